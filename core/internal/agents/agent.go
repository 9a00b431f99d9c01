// Package agents holds what all agents share: how one is described, and the terms into which
// its hooks' payloads and its transcripts are read. Each agent has a folder here, and a line in known.
package agents

import "time"

// Timeout is how long an installed hook may take, in seconds.
const Timeout, ShortTimeout = 10, 3

// Agent is all that Tracelet knows of one. Its JSON is generated into TypeScript.
type Agent struct {
	// Names are what the commands accept. The first is the events' tool.
	Names []string `json:"names"`
	Title string   `json:"title"`
	// Tested has the version that the tests run of each major one, oldest first.
	Tested []string `json:"-"`
	// Tools has a table for each major version that names them differently, oldest first.
	Tools []Tools `json:"tools"`
	// Setup and Dialect are nil for an agent that runs no hooks.
	Setup   *Setup  `json:"setup,omitempty"`
	Dialect Dialect `json:"-"`
	// Archive reads its past sessions.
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
	// Guest tells whether another program has run this agent's hook, and if so rewrites the payload.
	// The guest is nil for a payload to pass over.
	Guest func(data []byte, p *Payload) (guest *Agent, is bool) `json:"-"`
}

// Name is the events' tool.
func (a *Agent) Name() string { return a.Names[0] }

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

// OwnTools are those of tracelet mcp that only read, as agents name them.
const OwnTools = ` mcp__tracelet__tracelet_why mcp__tracelet__tracelet_search mcp__tracelet__tracelet_pack mcp__tracelet__tracelet_read_predicate`

// Setup is what `tracelet install` must write, and where.
type Setup struct {
	Program string `json:"program"`
	// File is in the folder that FolderVariable names, or else in Folder below the user's home.
	File           string `json:"file"`
	FolderVariable string `json:"folderVariable"`
	Folder         string `json:"folder"`
	// AccountHome says that on Windows the agent asks the system for that home, and reads no variable.
	AccountHome bool `json:"accountHome,omitempty"`
	// OffSwitch is a setting in the file that turns all hooks off.
	OffSwitch string `json:"offSwitch,omitempty"`
	Hooks     []Hook `json:"hooks"`
}

// Hook is one entry of an agent's settings.
type Hook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

// Dialect reads what differs between the agents that run hooks.
type Dialect interface {
	// Parse reads one line of a transcript. It gives the zero Record for one of no interest.
	Parse(line []byte) Record
	// Plans reports whether the turn only plans.
	Plans(d *Delivery) bool
	// Provider is the first half of a model's name.
	Provider(d *Delivery) string
	// Transcript is the file in which the payload's own agent or subagent is logged.
	Transcript(p *Payload) string
	// Scripted reports whether a script made the call. Its result then goes to the script, and not into the transcript.
	Scripted(c *Call) bool
	// Ending tells how a call that has returned went.
	Ending(d *Delivery, c *Call) Outcome
}

// Call is a tool call that has begun.
type Call struct {
	ID string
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
