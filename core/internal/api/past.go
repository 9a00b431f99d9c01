package api

// ImportParams are the parameters of "import".
type ImportParams struct {
	Where
	// Sources are agents, other tools, or transcript files and folders. With none, all that can be found are read.
	Sources []string `json:"sources,omitempty"`
	// DryRun reads the sessions and stores nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// Imported is the result of "import". It counts only what was new.
type Imported struct {
	Sessions int `json:"sessions"`
	Prompts  int `json:"prompts"`
	Tasklets int `json:"tasklets"`
	Files    int `json:"files"`
	// ByTool counts the sessions by the agent that ran them.
	ByTool map[string]int `json:"by_tool"`
	// Known counts the sessions that had nothing new, and Foreign those that were read and are not this repository's.
	Known   int `json:"known"`
	Foreign int `json:"foreign"`
	// Folders are those outside the work trees that were taken for copies of this repository.
	Folders []string `json:"folders"`
	// Skipped is what could not be read.
	Skipped []Skip `json:"skipped"`
	// Answered is absent from a dry run.
	Answered *Answered `json:"answered,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Skip is a transcript that could not be read, or some of its records.
type Skip struct {
	Transcript string `json:"transcript"`
	What       string `json:"what"`
	Count      int    `json:"count"`
}

// Answered counts the work tree's lines that imported tasklets wrote.
type Answered struct {
	Lines int `json:"lines"`
	Files int `json:"files"`
	// Partial says that the count stopped before the last file, so there are at least so many.
	Partial bool `json:"partial,omitempty"`
	// Try is the file with the most, from Root.
	Root string `json:"root"`
	Try  string `json:"try,omitempty"`
}

// PastSessions is the result of "past_sessions": those of this repository that an import would be the first to read.
type PastSessions struct {
	Sessions int `json:"sessions"`
}

// ImportsParams are the parameters of "import_undo" and "import_share".
type ImportsParams struct {
	Where
	// DryRun only counts.
	DryRun bool `json:"dry_run,omitempty"`
}

// Imports is their result: what was taken out, or may now be shared.
type Imports struct {
	Sessions int `json:"sessions"`
	Tasklets int `json:"tasklets"`
	// Shared counts the tasklets that were taken out, and that sync had been allowed to send.
	Shared int `json:"shared,omitempty"`
}
