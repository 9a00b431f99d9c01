package agents

import (
	"io"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
)

// Archive reads the sessions that an agent has kept.
type Archive interface {
	// List finds the sessions in the agent's usual folder, reading as little of each as it can. It may leave out
	// those whose folder wanted refuses. An agent that was never used has none, which is no error.
	List(h host.Host, wanted func(dir string) bool) ([]Transcript, error)
	// Open tells from a file's first bytes whether it is one of the agent's transcripts.
	Open(h host.Host, file File) (Transcript, bool)
}

// File is a transcript's bytes, on disk or in git.
type File struct {
	// Name is for messages. Path is empty unless the file is on disk, where its subagents' may lie beside it.
	Name, Path string
	Size       int64
	// Stamp changes whenever the content does.
	Stamp string
	Open  func() (io.ReadCloser, error)
}

// Transcript is a past session that has not been read yet.
type Transcript struct {
	// Name is for messages, and Tool is the agent's name.
	Name, Tool string
	// Session is the id that live recording gives it. A subagent's transcript that comes alone has its parent's, and is Aside.
	Session string
	Aside   bool
	// Alias is the id by which the tool that kept it knows it, if that is another.
	Alias string
	// Dir is the folder in which it began, with slashes, as on the machine that ran it.
	Dir   string
	Began time.Time
	// Size is its bytes if they are known, and Stamp changes when it grows. Both cover its subagents.
	Size  int64
	Stamp string
	// Read tells the whole session, its subagents' work included. It stops at the listener's first error.
	Read func(Listener) error
	// Parts are its files, for an agent that spreads a session over several. Gather puts together those that were opened apart.
	Parts []Part
}

// Listener hears a past session. Each prompt comes before whatever names it, and a file's edits come in the order they were made.
type Listener interface {
	// Event takes a prompt, reply, question, command, usage or undo, with the ids that live recording gives it.
	// A command's Timestamp is when it began.
	Event(api.Event) error
	// Edit takes a change that succeeded, and that the agent alone made.
	Edit(Edit) error
	// Skip counts a record that is cut off, damaged or of an unknown kind. what is a few words, such as `a record of the unknown kind "x"`.
	Skip(what string)
}

// Edit is what a transcript tells of one change to one file. It has all that is known, so some of it may be redundant.
type Edit struct {
	// Prompt is the user's prompt under which it was made, also by a subagent.
	Prompt string
	// Time is when the call began or, if only that is known, when it ended.
	Time time.Time
	// Path is absolute, with slashes, and From is the name that the file had if the edit renamed it.
	// Dir is the folder in which the agent was working.
	Path, From, Dir string
	// Commit is one that was checked out during the session, if the transcript names any.
	Commit string
	// Created says that there was no such file, and Deleted that there is none now.
	Created, Deleted bool
	// Before and After are the whole file, or nil if the transcript does not hold it.
	Before, After *string
	// Replaced is an edit tool's arguments, in the order in which they were applied.
	Replaced []Replacement
	// Hunks is the change as a unified diff. Its white space need not be the file's.
	Hunks []Hunk
}

// Replacement puts one piece of text in place of another: of the only one, or with All of each.
type Replacement struct {
	Old, New string
	All      bool
}

// Hunk is a part of a unified diff.
type Hunk struct {
	// Line is where it starts in the file before, counted from 1, or 0 if that is not known.
	Line int
	// Lines have no line ends, and start with a space, "-" or "+".
	Lines []string
}
