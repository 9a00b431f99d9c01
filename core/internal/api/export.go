package api

// ExportParams are the parameters of "export_git_ai" and "export_agent_trace".
type ExportParams struct {
	Where
	// Range is A..B, or one commit.
	Range string `json:"range"`
	// DryRun tells what "export_git_ai" would do, and writes no note.
	DryRun bool `json:"dry_run,omitempty"`
}

// ExportedNotes is the result of "export_git_ai". Each list holds commits, oldest first. A commit with no traced line is in none.
type ExportedNotes struct {
	Written []string `json:"written"`
	// Unchanged have the very note already.
	Unchanged []string `json:"unchanged"`
	// Kept have a note that is another tool's, has been edited, or names a tasklet that this clone lacks.
	Kept     []string `json:"kept"`
	Warnings []string `json:"warnings,omitempty"`
}

// ExportedTraces is the result of "export_agent_trace".
type ExportedTraces struct {
	// Records has one line of JSON for each commit with a traced line, oldest first.
	Records  []string `json:"records"`
	Warnings []string `json:"warnings,omitempty"`
}
