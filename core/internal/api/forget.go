package api

// ForgetParams are the parameters of "forget".
type ForgetParams struct {
	Where
	// ID is a tasklet's id, which may be cut short while it stays unique, a session's or a prompt's.
	// "SESSION/PROMPT" names one session's prompt, and "SESSION/" a session alone.
	ID string `json:"id,omitempty"`
	// IDs names more. Nothing is erased unless all are found.
	IDs []string `json:"ids,omitempty"`
	// Files also erases the tasklets' stored versions of files that git does not have.
	Files bool `json:"files,omitempty"`
	// DryRun tells what would go, and changes nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// Forgot is the result of "forget".
type Forgot struct {
	// ID is the first that was given, in full.
	ID string `json:"id"`
	// Tasklets lists those whose whole conversation goes, and Prompts each turn that still had its text.
	Tasklets []string       `json:"tasklets"`
	Prompts  []ErasedPrompt `json:"prompts"`
	// Summaries lists the tasklets that lose a summary which a model wrote.
	Summaries []string `json:"summaries"`
	// Versions lists the stored versions of files that go.
	Versions []ErasedVersion `json:"versions"`
	// Copies lists the other work trees whose copy of the text goes too.
	Copies []string `json:"copies"`
	// Synced is whether this clone has ever synced, so that a remote may hold the text until the next sync.
	Synced bool `json:"synced"`
	// Remains says, in sentences, what forgetting does not reach.
	Remains  []string `json:"remains"`
	Warnings []string `json:"warnings,omitempty"`
}

// ErasedPrompt is a prompt that goes, with its replies and questions.
type ErasedPrompt struct {
	SessionID string `json:"session_id"`
	PromptID  string `json:"prompt_id"`
	// Title is given by a dry run only, so that the output of a real one is no new copy.
	Title string `json:"title,omitempty"`
}

// ErasedVersion is a stored version of a file that goes.
type ErasedVersion struct {
	// Root is set for another work tree's.
	Root string `json:"root,omitempty"`
	// Path is empty if the store no longer knows the file's name.
	Path string `json:"path"`
	Blob string `json:"blob"`
}
