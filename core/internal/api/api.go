// Package api holds the parameters and results of the core's methods. Their
// JSON form is public: fields may be added, and none may change.
//
// A path in a parameter is absolute or relative to Dir. A path in a result is
// relative to the root of the work tree; one that is not UTF-8, or starts with
// a double quote, is quoted as git quotes it. Times are RFC 3339.
package api

// Version is the release of the core.
const Version = "0.1.0"

// Where names the folder that a method works from.
type Where struct {
	// Dir is an absolute path inside a work tree.
	Dir string `json:"dir"`
	// Progress asks for a line of JSON on the module's stdout now and then, as the work advances:
	// {"stage": "Reading files", "done": 150, "total": 900}.
	Progress bool `json:"progress,omitempty"`
}

// WantsProgress serves whoever has a method's parameters without knowing their type.
func (w Where) WantsProgress() bool { return w.Progress }

// Progress is how far one stage of a slow call has come.
type Progress struct {
	// Stage is a phrase such as "Reading files".
	Stage string `json:"stage"`
	Done  int    `json:"done"`
	// Total is zero where it is not known. With Done zero too, the stage is a wait for another program.
	Total int `json:"total"`
}

// About is the result of "version".
type About struct {
	Version string `json:"version"`
	// Format is the newest store format that this release reads.
	Format int `json:"format"`
}

// Status is the result of "status". Asking for it creates nothing.
type Status struct {
	Root string `json:"root"`
	// Store is the folder of the private repository, which may not exist yet.
	Store string `json:"store"`
	// Head is empty before the first commit.
	Head string `json:"head"`
	// Traced is whether an agent's change has ever been recorded here.
	Traced bool `json:"traced"`
	// Unsynced is whether this clone has a remote, and has no traces or has never synced: teammates' traces may be waiting there.
	Unsynced bool `json:"unsynced,omitempty"`
	// OpenWindows counts the tool calls under way in this work tree.
	OpenWindows int `json:"open_windows"`
	// WindowsDir holds a file for each of them, and is otherwise empty or
	// absent, so a host can tell without the core that none is open.
	WindowsDir string `json:"windows_dir"`
	// Watch lists absolute paths of files, of which one changes when an agent
	// records a change, a conversation grows or HEAD moves. They need not exist yet.
	Watch []string `json:"watch"`
}

// Health is the result of "verify".
type Health struct {
	GitVersion string `json:"git_version"`
	Tasklets   int    `json:"tasklets"`
	// Problems holds one sentence for each thing that is still wrong, and Repairs for each that was mended.
	Problems []string `json:"problems"`
	Repairs  []string `json:"repairs"`
}
