package api

// Predicate is the record of the decisions behind a source file.
type Predicate struct {
	// Path is the predicate's own file.
	Path string `json:"path"`
	// Source is the file beside it that it describes, and SourceFile is what the predicate calls that file.
	Source     string `json:"source"`
	SourceFile string `json:"source_file"`
	// LastModified is empty if it cannot be read.
	LastModified string `json:"last_modified"`
	Author       string `json:"author"`
	Description  string `json:"description"`
	// OneLiner and Short are plain text.
	OneLiner string `json:"one_liner"`
	Short    string `json:"short"`
	// Long is empty in a list. It is not sanitised.
	Long string `json:"long"`
	// Format is that of Long: "markdown", "plain" or "html".
	Format        string         `json:"format"`
	Frameworks    []string       `json:"frameworks"`
	Patterns      []string       `json:"patterns"`
	Dependencies  []string       `json:"dependencies"`
	Alternatives  []string       `json:"alternatives"`
	Tradeoffs     []string       `json:"tradeoffs"`
	Relationships []Relationship `json:"relationships"`
	Tags          []string       `json:"tags"`
	// Problems is in the order of their lines. With an error among them, the other fields hold what could be read.
	Problems []PredicateProblem `json:"problems"`
}

// Relationship ties a source to another file or folder.
type Relationship struct {
	// Target is as the predicate spells it.
	Target string `json:"target"`
	// Type is depends_on, influences, related_to, supersedes, blocks, implements,
	// uses, imports, extends, configures, tests or documents.
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	// Path is the target in the work tree, and absent if there is none. Only results have it.
	Path string `json:"path,omitempty"`
	// Line is in the predicate's file. Only results have it.
	Line int `json:"line,omitempty"`
}

// PredicateProblem is one fault in a predicate.
type PredicateProblem struct {
	Path string `json:"path"`
	// Line counts from 1.
	Line int `json:"line"`
	// Severity is "error" or "warning".
	Severity string `json:"severity"`
	// Kind is "schema", or from a check also "stale", "orphan", "misnamed" or "missing-target".
	Kind string `json:"kind"`
	// Message names the cause, and Mend says what to do.
	Message string `json:"message"`
	Mend    string `json:"mend"`
}

// PredicateReadParams are the parameters of "predicate_read".
type PredicateReadParams struct {
	Where
	// Path is a source or its predicate. The repository is the one that holds it.
	Path string `json:"path"`
}

// PredicateRead is the result of "predicate_read" and "predicate_write".
type PredicateRead struct {
	Root string `json:"root"`
	// Path is where the predicate is, or would be.
	Path   string `json:"path"`
	Source string `json:"source"`
	// Predicate is absent if the source has none.
	Predicate *Predicate `json:"predicate,omitempty"`
	// Stale says how the source has changed since the predicate was written, if it has.
	Stale string `json:"stale,omitempty"`
}

// PredicateListParams are the parameters of "predicate_list".
type PredicateListParams struct {
	Where
	// Paths keeps the predicates of these sources, and in these folders.
	Paths []string `json:"paths,omitempty"`
	// Tags keeps those that have every one of these tags, in any case.
	Tags []string `json:"tags,omitempty"`
}

// PredicateList is the result of "predicate_list".
type PredicateList struct {
	Root string `json:"root"`
	// Predicates is in the order of their sources, and leaves out those that git ignores.
	Predicates []Predicate `json:"predicates"`
}

// PredicateValidateParams are the parameters of "predicate_validate", which needs no repository.
type PredicateValidateParams struct {
	Where
	// Paths are predicates, their sources, or folders. With none it is the whole work tree.
	Paths []string `json:"paths,omitempty"`
	// Text stands in for the one file of Paths, which need not exist. The encoding that it declares is ignored.
	Text *string `json:"text,omitempty"`
}

// PredicateCheckParams are the parameters of "predicate_check".
type PredicateCheckParams struct {
	Where
	// Paths keeps the predicates of these sources, and in these folders.
	Paths []string `json:"paths,omitempty"`
	// Fix lets predicates and their targets follow renamed files, and removes committed predicates of deleted files.
	Fix bool `json:"fix,omitempty"`
}

// PredicateReport is the result of "predicate_validate" and "predicate_check".
type PredicateReport struct {
	// Root is empty outside a work tree. The path of a file outside it is absolute.
	Root string `json:"root"`
	// Files counts the predicates that were looked at.
	Files    int                `json:"files"`
	Problems []PredicateProblem `json:"problems"`
	// Fixed holds one sentence for each mend that was made.
	Fixed []string `json:"fixed,omitempty"`
}

// PredicateGenerateParams are the parameters of "predicate_generate".
type PredicateGenerateParams struct {
	Where
	// Paths are sources or folders. A folder, or with no paths the work tree,
	// stands for its files that have traced lines or a generated predicate.
	Paths []string `json:"paths,omitempty"`
}

// PredicateRefreshParams are the parameters of "predicate_refresh", which
// generates for the files that a session changed, if the repository has opted in.
type PredicateRefreshParams struct {
	Where
	SessionID string `json:"session_id"`
}

// PredicatesGenerated is the result of "predicate_generate" and "predicate_refresh".
type PredicatesGenerated struct {
	Root  string               `json:"root"`
	Files []PredicateGenerated `json:"files"`
	// Warnings names the files that were passed over because git may encrypt them.
	Warnings []string `json:"warnings,omitempty"`
}

// PredicateGenerated is what became of one source's predicate.
type PredicateGenerated struct {
	Path   string `json:"path"`
	Source string `json:"source"`
	// Status is "created", "updated", "unchanged", "failed", or "skipped" if there was nothing worth saying and no file was written.
	Status string `json:"status"`
	// Tasklets counts those whose lines survive in the source.
	Tasklets int `json:"tasklets"`
	// Cited counts the tasklets that the predicate's sections credit.
	Cited int `json:"cited"`
	// Error says why it failed.
	Error string `json:"error,omitempty"`
}

// PredicateWriteParams are the parameters of "predicate_write". A field that
// is absent keeps its value, and a list replaces the whole list. A new
// predicate needs the three levels. Secrets are redacted. If the result would
// not be valid nothing is written, and a usage error lists each fault and its mend.
type PredicateWriteParams struct {
	Where
	// Path is a source that exists, or its predicate.
	Path          string         `json:"path"`
	Author        *string        `json:"author,omitempty"`
	Description   *string        `json:"description,omitempty"`
	OneLiner      *string        `json:"one_liner,omitempty"`
	Short         *string        `json:"short,omitempty"`
	Long          *string        `json:"long,omitempty"`
	Format        *string        `json:"format,omitempty"`
	Frameworks    []string       `json:"frameworks,omitzero"`
	Patterns      []string       `json:"patterns,omitzero"`
	Dependencies  []string       `json:"dependencies,omitzero"`
	Alternatives  []string       `json:"alternatives,omitzero"`
	Tradeoffs     []string       `json:"tradeoffs,omitzero"`
	Relationships []Relationship `json:"relationships,omitzero"`
	Tags          []string       `json:"tags,omitzero"`
}
