package api

// VarsParams are the parameters of "vars". With nothing to set or unset it only reads.
type VarsParams struct {
	Where
	// Set holds NAME=VALUE pairs, and Unset names.
	Set   []string `json:"set,omitempty"`
	Unset []string `json:"unset,omitempty"`
	// Tasklet chooses a recorded tasklet's variables instead of the work tree's, which label the tasklets that follow.
	Tasklet string `json:"tasklet,omitempty"`
}

// Vars is the result of "vars".
type Vars struct {
	Vars map[string]string `json:"vars"`
	// Missing lists the names that the repository requires and Vars lacks.
	Missing []string `json:"missing"`
}

// CheckParams are the parameters of "check".
type CheckParams struct {
	Where
	// Range is A..B or A...B, which both mean the commits of B that A lacks, or one commit.
	Range string `json:"range"`
	// Require adds comma-separated names to the repository's.
	Require []string `json:"require,omitempty"`
}

// Checked is the result of "check".
type Checked struct {
	Required []string `json:"required"`
	// Commits counts those in the range, and Tasklets those that they brought in.
	Commits  int `json:"commits"`
	Tasklets int `json:"tasklets"`
	// Failures is in the order of the commits, newest first.
	Failures []Unlabelled `json:"failures"`
	Warnings []string     `json:"warnings,omitempty"`
}

// Unlabelled is a tasklet that lacks required variables.
type Unlabelled struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Commit  string   `json:"commit"`
	Missing []string `json:"missing"`
}
