package api

// PackParams are the parameters of "pack", which needs no repository. At most one of Tasklet, Range and Lines may be set.
type PackParams struct {
	Where
	// Path is a folder or a file. It defaults to Dir or, with a scope, to the whole work tree.
	Path string `json:"path,omitempty"`
	Goal string `json:"goal,omitempty"`
	// Mode is "debug", "review", "explain" or "refactor". It defaults to the template's, to "review" for a Range, or to "debug".
	Mode     string `json:"mode,omitempty"`
	ErrorLog string `json:"error_log,omitempty"`
	// ErrorLogCut says that ErrorLog is only the end of a longer one.
	ErrorLogCut bool `json:"error_log_cut,omitempty"`
	// Include and Exclude are globs, from the pack's root. Exclude wins.
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// MaxFileBytes defaults to 50,000, and MaxTokens to no limit.
	MaxFileBytes int `json:"max_file_bytes,omitempty"`
	MaxTokens    int `json:"max_tokens,omitempty"`

	// ByAgent says that no person named the files.
	ByAgent bool `json:"-"`

	// Require holds comma-separated names, and Vars NAME=VALUE pairs.
	Require   []string   `json:"require,omitempty"`
	Vars      []string   `json:"vars,omitempty"`
	VarsFiles []VarsFile `json:"vars_files,omitempty"`
	// Template names a goal, whose placeholders TemplateVars and then the variables fill.
	Template     string   `json:"template,omitempty"`
	TemplateVars []string `json:"template_vars,omitempty"`

	Tasklet string `json:"tasklet,omitempty"`
	// Range is as for "check".
	Range string    `json:"range,omitempty"`
	Lines []Excerpt `json:"lines,omitempty"`

	// Output is the Markdown file to write. Without it nothing is written, and the result has the text.
	Output string `json:"output,omitempty"`
	// WithText asks for the text as well as the file.
	WithText bool `json:"with_text,omitempty"`
}

// VarsFile is a JSON object of variables.
type VarsFile struct {
	// Name stands in error messages.
	Name string `json:"name"`
	// Content is the exact bytes, in base64.
	Content []byte `json:"content"`
}

// Excerpt is a run of lines. They count from 1 and include both ends.
type Excerpt struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Pack is the result of "pack". Its paths start from Root.
type Pack struct {
	Root string `json:"root"`
	// Output is absolute, and absent if nothing was written.
	Output string   `json:"output,omitempty"`
	Text   string   `json:"text,omitempty"`
	Files  []string `json:"files"`
	// Diffs lists the files whose changes it shows, and Predicates those whose predicate it tells.
	Diffs      []string `json:"diffs"`
	Predicates []string `json:"predicates"`
	// Tokens is an estimate: a quarter of the bytes, rounded up.
	Tokens   int        `json:"tokens"`
	LeftOut  []Omission `json:"left_out"`
	Warnings []string   `json:"warnings,omitempty"`
}

// Omission is something that a pack does not hold, or holds in part.
type Omission struct {
	// Path ends in a slash for a folder. For what is no file it is a phrase, such as "error log".
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Templates is the result of "templates".
type Templates struct {
	// Templates is in the order of their names.
	Templates []Template `json:"templates"`
	// Warnings names the files that could not be read.
	Warnings []string `json:"warnings,omitempty"`
}

// Template is a goal with placeholders.
type Template struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Mode        string `json:"mode,omitempty"`
	// Path is absent for a built-in template.
	Path string `json:"path,omitempty"`
	Text string `json:"text"`
	// Needs lists the placeholders that have no default.
	Needs []string `json:"needs"`
}
