package api

// StatsParams are the parameters of "stats".
type StatsParams struct {
	Where
	// Range, as for "check", counts the lines that some commits added. Without it, all of HEAD's lines count.
	Range string `json:"range,omitempty"`
	// Depth is how many levels of a path name its folder. Zero means one.
	Depth int `json:"depth,omitempty"`
}

// Stats is the result of "stats".
type Stats struct {
	// Base and Tip are the commits compared. Base is absent when every line of Tip counts.
	Base string `json:"base,omitempty"`
	Tip  string `json:"tip"`
	// Files counts the text files that have a counted line.
	Files int   `json:"files"`
	Total Tally `json:"total"`
	// Generated is the lock files and those marked linguist-generated. No other count of lines or files includes them.
	Generated *Generated `json:"generated,omitempty"`
	// Each list has the most traced lines first. Only a folder has untraced lines.
	Models  []Group `json:"models"`
	Authors []Group `json:"authors"`
	Folders []Group `json:"folders"`
	// Vars has a list of values for each variable.
	Vars     map[string][]Group `json:"vars"`
	Warnings []string           `json:"warnings,omitempty"`
}

// Generated counts files that no person writes, and their lines.
type Generated struct {
	Files int `json:"files"`
	Tally
}

// Group is the tally of one model, author, folder or value.
type Group struct {
	// Name is empty for the tasklets that have no model, author or value. The top folder is ".".
	Name string `json:"name"`
	Tally
}

// Tally counts lines, and the tasklets that the commits brought in.
type Tally struct {
	Agent    int `json:"agent"`
	Mixed    int `json:"mixed"`
	Untraced int `json:"untraced"`
	// Work is absent for a folder, since one tasklet can span several.
	Work *Work `json:"work,omitempty"`
}

// Work is what some tasklets wrote and cost.
type Work struct {
	Tasklets int `json:"tasklets"`
	// Written and Remaining are as in Survival, with the tip in the work tree's place.
	Written   int    `json:"written"`
	Remaining int    `json:"remaining"`
	Tokens    Tokens `json:"tokens"`
	// Cost is the sum of those that were reported. CostUnknown counts the tasklets that have none.
	Cost        float64 `json:"cost"`
	CostUnknown int     `json:"cost_unknown,omitempty"`
}

// ReportParams are the parameters of "report".
type ReportParams struct {
	Where
	// Range is as for "check".
	Range string `json:"range"`
	// HTML asks for one self-contained page instead of Markdown.
	HTML bool `json:"html,omitempty"`
	// Brief keeps each tasklet's summary, and leaves out its conversation.
	Brief bool `json:"brief,omitempty"`
}

// Report is the result of "report". Its secrets are redacted.
type Report struct {
	Text     string   `json:"text"`
	Warnings []string `json:"warnings,omitempty"`
}
