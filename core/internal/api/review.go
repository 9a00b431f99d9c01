package api

// ReviewParams are the parameters of "review". With neither field, it takes the uncommitted changes.
type ReviewParams struct {
	Where
	// Branch takes all that the work tree has changed since its branch left Base.
	Branch bool `json:"branch,omitempty"`
	// Base is a revision, and implies Branch. The default is the nearest of the remote's default branch, main and master.
	Base string `json:"base,omitempty"`
}

// Review is the result of "review": the work tree's changes, by the tasklets that made them.
type Review struct {
	// Base is the name of what was compared with, and Commit the commit. Before the first commit there is none.
	Base   string `json:"base"`
	Commit string `json:"commit,omitempty"`
	// Tasklets is oldest first.
	Tasklets []Reviewed `json:"tasklets"`
	// Unexplained is the files with changes that no tasklet made. Its counts are of those lines alone.
	Unexplained []Unexplained `json:"unexplained"`
	Warnings    []string      `json:"warnings,omitempty"`
}

// Reviewed is a tasklet in a review.
type Reviewed struct {
	// Tasklet has no prompts.
	Tasklet Tasklet `json:"tasklet"`
	// Reason is one line that says why, or is empty if the title says all that is known.
	Reason string        `json:"reason"`
	Files  []TaskletFile `json:"files"`
	// Outcome is how its tests ended or, if none ran, its last command. It is absent if it ran no command.
	Outcome *Tests `json:"outcome,omitempty"`
}

// Unexplained is a file's changes that no tasklet made.
type Unexplained struct {
	ChangedFile
	// Line is the first of them in the work tree's file.
	Line int `json:"line,omitempty"`
}

// RemovalsParams are the parameters of "removals".
type RemovalsParams struct {
	Where
	Path string `json:"path"`
	// Rev is the commit that has the file. The default is HEAD.
	Rev string `json:"rev,omitempty"`
	// Contents, in base64, stands in for its text there, as a staged version does.
	Contents []byte `json:"contents,omitzero"`
}

// Removals is the result of "removals": who took out the lines of an earlier version that the work tree lacks.
type Removals struct {
	// Ranges is in order. A line that a person removed is in none.
	Ranges []Removal `json:"ranges"`
	// Tasklets have no prompts.
	Tasklets map[string]Tasklet `json:"tasklets"`
	Warnings []string           `json:"warnings,omitempty"`
}

// Removal is a run of lines that one tasklet removed or replaced. They count from 1, and include both ends.
type Removal struct {
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Tasklet string `json:"tasklet"`
}
