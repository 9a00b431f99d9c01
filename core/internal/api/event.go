package api

// EventKind says what happened.
type EventKind string

// The kinds of Event.
const (
	// EventPrompt is a user's message. Sent again, it replaces the first.
	EventPrompt EventKind = "prompt"
	// EventReply is a piece of the model's answer, never its reasoning.
	EventReply EventKind = "reply"
	// EventQuestion is a question that the model asked, with the user's answers.
	EventQuestion EventKind = "question"
	// EventUsage is what one model request cost.
	EventUsage EventKind = "usage"
	// EventSummary is a model's summary of the tasklet that a prompt ends. Sent again, it replaces the first.
	EventSummary EventKind = "summary"
	// EventCommand is a shell command that ran, for a sender whose tool-start and tool-end cannot tell it.
	// Without text, it gives the exit code of the command with that part_id or call_id.
	EventCommand EventKind = "command"
	// EventUndo withdraws a prompt, so that it joins no later tasklet.
	EventUndo EventKind = "undo"
	// EventToolStart opens a window. Sent again, it restarts the window.
	EventToolStart EventKind = "tool-start"
	// EventToolEnd closes a window and claims what changed in it.
	EventToolEnd EventKind = "tool-end"
	// EventToolAbort closes a window and claims nothing.
	EventToolAbort EventKind = "tool-abort"
	// EventPersonEdit says that a person has just saved some files.
	EventPersonEdit EventKind = "person-edit"
	// EventIdle hints that the agent has stopped. It may repeat or never come.
	EventIdle EventKind = "idle"
)

// Event is one thing that an agent or an editor reports.
type Event struct {
	Event     EventKind `json:"event"`
	SessionID string    `json:"session_id,omitempty"`
	// PromptID is optional for tool-start, where it defaults to the session's latest.
	PromptID string `json:"prompt_id,omitempty"`
	// PartID names a reply, question, command or usage within its prompt. An event
	// replaces an earlier one with the same id; without an id it adds to them.
	PartID string `json:"part_id,omitempty"`

	// Type is "plan" or "build".
	Type      string `json:"type,omitempty"`
	Text      string `json:"text,omitempty"`
	Timestamp string `json:"timestamp,omitempty"`
	// Tool is the program that ran the agent, such as "opencode", "claude-code" or "codex".
	Tool  string `json:"tool,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Model is "provider/model".
	Model string `json:"model,omitempty"`

	Options []string `json:"options,omitempty"`
	// Answers is empty when the question was dismissed.
	Answers []string `json:"answers,omitempty"`

	// Decisions and Reasons belong to a summary, whose intent is in Text.
	Decisions []string `json:"decisions,omitempty"`
	Reasons   []string `json:"reasons,omitempty"`
	// Title belongs to a summary too, and is optional. It becomes the tasklet's title, unless a person has given one.
	Title string `json:"title,omitempty"`

	Tokens *Tokens `json:"tokens,omitempty"`
	// Cost is in US dollars.
	Cost float64 `json:"cost,omitempty"`

	CallID string `json:"call_id,omitempty"`
	// Paths are the only files that the call can change. When absent, it can change any.
	Paths []string `json:"paths,omitzero"`
	// Command is a shell call's command line, which joins the prompt's commands when the call ends. One that does
	// not mention git is not suspected of having copied from old commits.
	// The call is also traced in the linked and nested work trees that it names.
	Command string `json:"command,omitempty"`
	// ExitCode belongs to the end of a shell call, or to a command.
	ExitCode *int `json:"exit_code,omitempty"`
	// Listed says whether a call's command joins the prompt's. By default it does, unless the call ends in tool-abort.
	Listed *bool `json:"listed,omitempty"`
	// Stale belongs to a command: the turn changed files after it ran.
	Stale bool `json:"stale,omitempty"`
	// Editing belongs to a command: it changed files itself.
	Editing bool `json:"edits,omitempty"`
	// Dir is the folder in which a shell call runs. The call is also traced in the work tree that holds it.
	Dir string `json:"dir,omitempty"`
	// Deadline is when the sender of a tool-end stops waiting for the answer. What changes later is not claimed.
	Deadline string `json:"deadline,omitempty"`
	// Started is for the tool-end of a call that ran well after its tool-start, as when
	// a permission prompt came between. A file that last changed before then is not claimed.
	Started string `json:"started,omitempty"`
	// Added is for the tool-end of such a call with Paths: the lines that it wrote.
	// A run of changed lines that holds any other is not claimed. In a tool-start it is the lines that the call
	// will write. A person-edit then leaves its window alone, since an editor may be saving the call's own work.
	Added []string `json:"added,omitzero"`
	// Onward makes an undo withdraw all later prompts too.
	Onward bool `json:"onward,omitempty"`
	// PID is the agent's process. Once that has died, its open windows no
	// longer keep other sessions from claiming their changes.
	PID int `json:"pid,omitempty"`
}

// RecordParams are the parameters of "record".
type RecordParams struct {
	Where
	Event Event `json:"event"`
	// Hold lets a session begin in a folder that is in no work tree. Its conversation is then
	// held in the user's state folder, and each call is traced in the work trees that it touches.
	Hold bool `json:"hold,omitempty"`
	// Anchor is that of the session's latest prompt. It finds the repository again if a call has moved or removed Dir.
	Anchor string `json:"anchor,omitempty"`
}

// Recorded is the result of "record", given once the event is stored.
type Recorded struct {
	// Tasklet is set by a tool-end that claimed a change.
	Tasklet string `json:"tasklet,omitempty"`
	// Roots are the work trees in which it did.
	Roots []string `json:"roots,omitempty"`
	// Anchor is set by a prompt in a work tree. Its text has no promised meaning.
	Anchor string `json:"anchor,omitempty"`
	// RefreshPredicates is set by an idle event in a repository that has opted
	// in. Call "predicate_refresh" then, where no tool waits behind it.
	RefreshPredicates bool `json:"refresh_predicates,omitempty"`
	// Warnings says what was left untraced, and why.
	Warnings []Warning `json:"warnings,omitempty"`
}

// Warning has a kind for code to go by. Its JSON is the text alone.
type Warning struct {
	Kind WarningKind
	Text string
}

// WarningKind says why something was left untraced.
type WarningKind int

const (
	// WarningFault is a limit that was passed, or something that could not be read or written.
	WarningFault WarningKind = iota
	// WarningLate is a change that may date from after the event's deadline.
	WarningLate
)

// MarshalText gives the text.
func (w Warning) MarshalText() ([]byte, error) { return []byte(w.Text), nil }
