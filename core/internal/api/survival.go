package api

// SurvivalParams are the parameters of "survival".
type SurvivalParams struct {
	Where
	// IDs names the tasklets. Each may be cut short while it stays unique.
	IDs []string `json:"ids"`
}

// Survivals is the result of "survival".
type Survivals struct {
	// Tasklets is in the order asked for.
	Tasklets []Survival `json:"tasklets"`
	Warnings []string   `json:"warnings,omitempty"`
}

// Survival is what the work tree's saved files still hold of a tasklet.
type Survival struct {
	ID string `json:"id"`
	// Written counts the lines that were the tasklet's when it ended or,
	// where this machine has no checkpoint, in the commit that has the most of them.
	Written int `json:"written"`
	// Remaining counts those that still are, mixed ones included. It never
	// exceeds Written, though copying or re-wrapping can make Places hold more.
	Remaining int `json:"remaining"`
	// Places follows renames and moves. The file with the most lines is first.
	Places []Place `json:"places"`
}

// Place is the lines of one file that a tasklet wrote last.
type Place struct {
	Path   string  `json:"path"`
	Lines  int     `json:"lines"`
	Ranges []Range `json:"ranges"`
}
