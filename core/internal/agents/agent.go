// Package agents holds what all agents share: how one is described, and the terms into which
// its hooks' payloads and its transcripts are read. Each agent has a folder here, and a line in known.
package agents

import (
	"cmp"
	"time"
)

// Agent is all that Tracelet knows of one. Its JSON is generated into TypeScript.
type Agent struct {
	// Names are what the commands accept. The first is the events' tool.
	Names []string `json:"names"`
	Title string   `json:"title"`
	// Tested has the version that the tests run of each major one, oldest first. It is empty for an agent that has never been run.
	Tested []string `json:"-"`
	// Tools has a table for each major version that names them differently, oldest first.
	Tools []Tools `json:"tools"`
	// Setup and Dialect are nil for an agent that runs no hooks.
	Setup   *Setup  `json:"setup,omitempty"`
	Dialect Dialect `json:"-"`
	// Archive, unless it is nil, reads its past sessions.
	Archive Archive `json:"-"`
	// Writer, unless it is nil, asks its model for a summary.
	Writer *Writer `json:"-"`

	// Wrappers are the tags around what the agent itself puts before a user's message.
	// Reports are those around a message that is wholly the agent's.
	Wrappers, Reports []string `json:"-"`
	// Request, unless it is nil, takes away what the agent puts before a user's message without tags.
	Request func(message string) string `json:"-"`
	// ProcessVariable holds the id of the agent's process, if it gives that to its hooks.
	ProcessVariable string `json:"-"`
	// AsksUnseen says that any call may have waited for permission.
	AsksUnseen bool `json:"-"`
	// StopsUnseen says that no hook fires when the user stops a turn.
	StopsUnseen bool `json:"-"`
	// SteersUnseen says that no hook fires for a message that the user sends during a turn.
	SteersUnseen bool `json:"-"`
	// WritesLate says that an edit may reach the disk after its last hook.
	WritesLate bool `json:"-"`
	// RunFolder starts the name of a temporary folder that exists while one of its commands runs.
	// It is for an agent that gives no other sign of when the user allowed the command.
	RunFolder string `json:"-"`

	// Hosts names the agents whose hooks this one may run, and Sent tells its payloads from theirs.
	Hosts []string               `json:"-"`
	Sent  func(d *Delivery) bool `json:"-"`
}

// Name is the events' tool.
func (a *Agent) Name() string { return a.Names[0] }

// HookName is the agent that its hooks name in their command line.
func (a *Agent) HookName() string { return cmp.Or(a.Setup.Shares, a.Name()) }

// Tools sorts an agent's tools by name. One that is in no list may do anything.
type Tools struct {
	// ReadOnly change no file and say nothing worth keeping. The calls of a subagent or a script are reported one by one.
	ReadOnly []string `json:"readOnly"`
	// Shell run a command line, and Patch apply a patch such as ReadPatch reads.
	Shell []string `json:"shell"`
	Patch []string `json:"patch,omitempty"`
	// Edit change the file that one of FileArguments names.
	Edit          []string `json:"edit,omitempty"`
	FileArguments []string `json:"fileArguments,omitempty"`
	// Talk ask the user a question or show a plan.
	Talk []string `json:"-"`
}

// OwnTools are those of tracelet mcp that only read, each behind an agent's prefix.
func OwnTools(prefix string) (names []string) {
	for _, name := range []string{"why", "search", "pack", "read_predicate"} {
		names = append(names, prefix+"tracelet_"+name)
	}
	return names
}

// Call is a tool call that has begun.
type Call struct {
	// ID is the agent's or, if it gives none, made up. Key is then how the call is known again.
	ID, Key string
	// Named says that its arguments name the files that it changes.
	Named  bool
	Opened time.Time
	// Asked is when permission prompts came while it ran.
	Asked []time.Time
	// From is how long the transcript was when it began.
	From Cursor
}

// Outcome is what is known of a call that is over. Any time may be zero.
type Outcome struct {
	// Refused is a call that wrote nothing, or nothing that is the agent's alone.
	Refused        bool
	Started, Ended time.Time
	// Added is the lines that an edit wrote, or nil if it wrote the whole file.
	Added []string
	// Exit is a command's exit code, if the agent tells it. Unrun says that a command came back without having run.
	Exit  *int
	Unrun bool
}
