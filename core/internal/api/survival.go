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

// LocateParams are the parameters of "locate".
type LocateParams struct {
	Where
	// ID may be cut short while it stays unique.
	ID string `json:"id"`
	// Path, from the work tree's root, asks which of the tasklet's files goes or went by that name.
	// Current says that it is a name in the work tree, which matters where another file has taken an old name.
	Path    string `json:"path,omitempty"`
	Current bool   `json:"current,omitempty"`
}

// Located is the result of "locate": where a tasklet's files and lines are now, and what they were called.
type Located struct {
	Files []TaskletFile `json:"files"`
	// Asked is the file that Path names, if any.
	Asked    *TaskletFile `json:"asked,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
}

// ChangedFile is an overview of a change to a file.
type ChangedFile struct {
	// Path is its name after the change or, if that deleted it, before. From is its name before a rename.
	Path    string     `json:"path"`
	From    string     `json:"from,omitempty"`
	Status  FileStatus `json:"status"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Binary  bool       `json:"binary,omitempty"`
	// Mode is its new mode, such as "100755", if that changed.
	Mode string `json:"mode,omitempty"`
	// Generated is a lock file, or one marked linguist-generated.
	Generated bool `json:"generated,omitempty"`
}

// FileStatus is what became of a file.
type FileStatus string

// The kinds of FileStatus.
const (
	// FileAdded did not exist before.
	FileAdded FileStatus = "added"
	// FileModified kept its name.
	FileModified FileStatus = "modified"
	// FileDeleted does not exist after.
	FileDeleted FileStatus = "deleted"
	// FileRenamed has another name, and perhaps other content.
	FileRenamed FileStatus = "renamed"
)

// TaskletFile is a file that a tasklet changed. Without a checkpoint, its status and counts are those of the tasklet's commits.
type TaskletFile struct {
	ChangedFile
	// Now is its name in the work tree, unless it is gone, and Line the first of the tasklet's changes there.
	Now  string `json:"now,omitempty"`
	Line int    `json:"line,omitempty"`
	// Places holds what is left of the lines that the tasklet wrote in it: in Now first, then wherever they were moved or copied.
	Places []Place `json:"places"`
}
