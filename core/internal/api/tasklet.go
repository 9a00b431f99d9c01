package api

// Tasklet is a run of prompts that ended in a change to files.
type Tasklet struct {
	ID string `json:"id"`
	// Title is one line that names the change.
	Title     string  `json:"title"`
	Summary   Summary `json:"summary"`
	SessionID string  `json:"session_id"`
	// Timestamp, Tool and Model are those of the prompt that changed files.
	Timestamp string `json:"timestamp"`
	Tool      string `json:"tool,omitempty"`
	Model     string `json:"model,omitempty"`
	// Author is the teammate who shared it. A tasklet that was recorded in this clone has none.
	Author string `json:"author,omitempty"`
	// Source is set for a tasklet that was read from another tool's records.
	Source Source `json:"source,omitempty"`
	// Retitled says that a person gave it its title.
	Retitled bool `json:"retitled,omitempty"`
	// Imported says that it was read from a transcript afterwards. NoBefore is then the files whose whole text before it is not known.
	Imported bool     `json:"imported,omitempty"`
	NoBefore []string `json:"no_before,omitempty"`
	// Absent is set when the conversation has no text.
	Absent Absence `json:"absent,omitempty"`
	// Vars holds the variables that label it, by canonical name.
	Vars map[string]string `json:"vars,omitempty"`
	// Tokens and Cost are summed over the prompts.
	Tokens Tokens  `json:"tokens"`
	Cost   float64 `json:"cost"`
	// Prompts is oldest first, and empty in a brief result.
	Prompts []Prompt `json:"prompts"`
	Files   []string `json:"files"`
	// Before is the first user checkpoint and After the last agent commit.
	// Both are commits in the store. A teammate's tasklet has neither.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Commits lists those in HEAD's history that brought in the tasklet's
	// changes, newest first. Blame and brief results may leave it out.
	Commits []string `json:"commits,omitzero"`
}

// Source is a format of another tool's.
type Source string

// The kinds of Source.
const (
	// SourceGitAI is one session's lines in the git-ai note on one commit.
	SourceGitAI Source = "git-ai"
)

// Summary is a tasklet's conversation in a few lines. Each string is one line of plain text.
type Summary struct {
	// Intent is what was wanted. It is empty if no prompt has any text.
	Intent    string   `json:"intent"`
	Decisions []string `json:"decisions"`
	Reasons   []string `json:"reasons"`
	// Title is the one that a model wrote with the summary, if it did.
	Title string `json:"title,omitempty"`
	// Model is the model that wrote the summary. When it is absent, every line is quoted from the conversation.
	Model string `json:"model,omitempty"`
}

// Prompt is a user's message and what the model said to it.
type Prompt struct {
	PromptID  string `json:"prompt_id"`
	SessionID string `json:"session_id"`
	// Type is "plan" or "build".
	Type      string     `json:"type"`
	Timestamp string     `json:"timestamp"`
	Text      string     `json:"text"`
	Reply     string     `json:"reply"`
	Questions []Question `json:"questions"`
	Tool      string     `json:"tool,omitempty"`
	Agent     string     `json:"agent,omitempty"`
	Model     string     `json:"model,omitempty"`
	Tokens    Tokens     `json:"tokens"`
	Cost      float64    `json:"cost"`
	// Commands is the shell commands that the agent ran, in order. Blame may leave them out.
	Commands []Command `json:"commands,omitzero"`
	// Forgotten says that its text, reply, questions and commands were erased.
	Forgotten bool `json:"forgotten,omitempty"`
}

// Command is a shell call of the agent's.
type Command struct {
	Text string `json:"text"`
	// ExitCode is absent if the agent did not tell it.
	ExitCode *int `json:"exit_code,omitempty"`
	// Stale says that the turn changed files after it ran, or that it did so itself after running tests.
	Stale bool `json:"stale,omitempty"`
	// Edits says that it changed files itself.
	Edits bool `json:"edits,omitempty"`
}

// Question is something that the model asked. Answers is empty if it was dismissed.
type Question struct {
	Text    string   `json:"text"`
	Options []string `json:"options"`
	Answers []string `json:"answers"`
}

// Tokens counts a model's work.
type Tokens struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	Reasoning  int `json:"reasoning"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// LogParams are the parameters of "log". A tasklet must pass every filter that is set.
type LogParams struct {
	Where
	// Commit keeps the tasklets whose changes this revision contains.
	Commit string `json:"commit,omitempty"`
	// Range keeps those that a revision's history brought in, or the commits of A..B.
	Range string `json:"range,omitempty"`
	// Paths keeps those that changed one of these files, folders or globs, or are behind its present lines.
	Paths []string `json:"paths,omitempty"`
	// Session is the start of a session's id.
	Session string `json:"session,omitempty"`
	// Model is part of a model's name, in any case.
	Model string `json:"model,omitempty"`
	// Since and Until include their ends.
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"`
	// Grep is a Go regular expression, sought in any case in prompts, replies, questions and answers.
	Grep string `json:"grep,omitempty"`
	// Text keeps those that added or removed it, so that a file has it more often or less.
	Text string `json:"text,omitempty"`
	// Vars holds conditions: NAME=VALUE, or NAME for any value.
	Vars []string `json:"vars,omitempty"`
	// Limit, unless zero, is the most tasklets to return.
	Limit int `json:"limit,omitempty"`
	// Brief leaves out prompts and commits.
	Brief bool `json:"brief,omitempty"`
}

// Log is the result of "log".
type Log struct {
	// Tasklets is newest first.
	Tasklets []Tasklet `json:"tasklets"`
	// Warnings names the records that could not be read.
	Warnings []string `json:"warnings,omitempty"`
}

// ShowParams are the parameters of "show".
type ShowParams struct {
	Where
	// ID may be cut short while it stays unique.
	ID string `json:"id"`
	// Renames makes one change of a file that the tasklet renamed, in place of a deletion and an addition.
	Renames bool `json:"renames,omitempty"`
}

// Shown is the result of "show".
type Shown struct {
	Tasklet
	// Changes holds the agent's edits alone, so a file appears once more for
	// each time that something else changed it during the tasklet, and for each excerpt.
	Changes []Change `json:"changes"`
	// Restored lists the files whose edits cancel out, so that they have no change.
	Restored []string `json:"restored,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Change is what a tasklet did to a file.
type Change struct {
	Path string `json:"path"`
	// From is its earlier name, if renames were asked for and it is one.
	From string `json:"from,omitempty"`
	// Status is "added", "modified" or "deleted", or with From "renamed".
	Status  string `json:"status"`
	Binary  bool   `json:"binary,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Erased says that "forget" took one of its two versions, so it has no diff and no counts.
	Erased bool `json:"erased,omitempty"`
	// Excerpt says that a transcript told only these lines of the file, so the diff's line numbers are not the file's.
	Excerpt bool `json:"excerpt,omitempty"`
	// Diff is the hunks of a unified diff, without file headers.
	Diff string `json:"diff"`
}

// FileParams are the parameters of "file".
type FileParams struct {
	Where
	ID   string `json:"id"`
	Path string `json:"path"`
	// Side is "before" or "after".
	Side string `json:"side"`
	// Fallback lets the tasklet's commits stand in where this machine has no checkpoint.
	Fallback bool `json:"fallback,omitempty"`
	// Rev asks for a commit's file, in place of ID and Side.
	Rev string `json:"rev,omitempty"`
}

// File is the result of "file": a file as it was before or after a tasklet.
type File struct {
	Exists bool `json:"exists"`
	// Content is the exact bytes, in base64.
	Content []byte `json:"content"`
	// Commit is set after a fallback. The file is that commit's, or for "before" its parent's.
	Commit string `json:"commit,omitempty"`
}

// Patch is the result of "patch": a tasklet's changes alone.
type Patch struct {
	// Content, in base64, is what "git apply" takes.
	Content  []byte   `json:"content"`
	Warnings []string `json:"warnings,omitempty"`
}

// RetitleParams are the parameters of "retitle". An empty title brings back the derived one.
type RetitleParams struct {
	Where
	ID    string `json:"id"`
	Title string `json:"title"`
}
