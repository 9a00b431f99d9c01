package api

// RevertParams are the parameters of "revert".
type RevertParams struct {
	Where
	// ID may be cut short while it stays unique.
	ID string `json:"id"`
	// Undo takes back the tasklet's revert, and keeps what has changed since.
	Undo   bool `json:"undo,omitempty"`
	DryRun bool `json:"dry_run,omitempty"`
	// Conflicts writes the files in spite of conflicts, with git's markers.
	Conflicts bool `json:"conflicts,omitempty"`
	// WithContents asks for each file's bytes before and after.
	WithContents bool `json:"with_contents,omitempty"`
	// Plan, from a dry run, makes the call fail unless it would still do the same.
	Plan string `json:"plan,omitempty"`
}

// Reverted is the result of "revert". A conflict is a result, not an error.
type Reverted struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Written says that the work tree was changed.
	Written bool `json:"written"`
	// Files is what was written, or would be, with markers where there is a conflict.
	Files     []RevertedFile `json:"files"`
	Conflicts []Conflict     `json:"conflicts"`
	// InTheWay is the later tasklets behind the conflicts, newest first and without their prompts.
	InTheWay []Tasklet `json:"in_the_way"`
	Plan     string    `json:"plan"`
	// Saved is the commit in the store that holds the files as they were.
	Saved    string   `json:"saved,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// RevertedFile is what a revert does to a file of the work tree.
type RevertedFile struct {
	ChangedFile
	// Was is what the tasklet called it, if it has been renamed since.
	Was string `json:"was,omitempty"`
	// Diff is the hunks of a unified diff, without file headers.
	Diff string `json:"diff"`
	// Before and After are in base64.
	Before []byte `json:"before,omitempty"`
	After  []byte `json:"after,omitempty"`
}

// Conflict is a file from which a tasklet's change cannot be taken out.
type Conflict struct {
	Path string `json:"path"`
	// Reason completes a sentence that starts with the path.
	Reason string `json:"reason"`
	// Marked says that markers can show it. Any other file with a conflict is left as it is.
	Marked bool `json:"marked,omitempty"`
	// Tasklets is the ids of those in the way. Untraced says that a change which no tasklet made is in the way.
	Tasklets []string `json:"tasklets"`
	Untraced bool     `json:"untraced,omitempty"`
}
