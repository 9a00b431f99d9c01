// Package effect tells what a tasklet did to files, apart from what others did, and takes that out of a later version.
package effect

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// File is the changes to one file.
type File struct {
	// Path is its last name, and From its first if that was another.
	Path, From string
	// Steps is oldest first. There are several where something else changed the file in between.
	Steps []Step
}

// Step is a run of changes that follow straight on from each other.
type Step struct{ Before, After objects.Entry }

// Before is the file as the first step found it.
func (f File) Before() objects.Entry { return f.Steps[0].Before }

// After is the file as the last step left it.
func (f File) After() objects.Entry { return f.Steps[len(f.Steps)-1].After }

// Former is its first name.
func (f File) Former() string { return cmp.Or(f.From, f.Path) }

// Of lists a tasklet's files by path. Where no change was recorded here, the commits that brought it in stand in.
func Of(c *catalog.Catalog, e *catalog.Entry) ([]File, error) {
	if len(e.Windows) > 0 {
		return Group(c.Engine, recorded(e)), nil
	}
	commits, commitsErr := c.CommitsOf(e)
	files, _, err := InCommits(c, e, commits)
	return files, cmp.Or(commitsErr, err)
}

// InCommits is what some commits, newest first, did to a tasklet's files, with the newest of them.
func InCommits(c *catalog.Catalog, e *catalog.Entry, commits []string) ([]File, objects.ID, error) {
	before, after, err := c.Around(commits)
	var deltas []objects.Delta
	for _, path := range e.Files {
		old, oldErr := objects.LookupIn(c.Engine, before, path)
		current, currentErr := objects.LookupIn(c.Engine, after, path)
		deltas, err = append(deltas, objects.Delta{Path: path, Before: old, After: current}), cmp.Or(err, oldErr, currentErr)
	}
	return Group(c.Engine, deltas), after, err
}

func recorded(e *catalog.Entry) (deltas []objects.Delta) {
	for _, w := range e.Windows {
		for _, change := range w.Changes {
			deltas = append(deltas, objects.Delta{Path: string(change.Path), Before: change.Before, After: change.After})
		}
	}
	return deltas
}

// Exact is Of for a use that needs every byte of the tasklet's own changes. It fails where they are not all known.
func Exact(c *catalog.Catalog, e *catalog.Entry) ([]File, error) {
	if len(e.Windows) == 0 {
		return nil, cmp.Or(e.NoCheckpoint, api.Errorf(api.CodeNotFound, "tasklet %.8s has no checkpoint on this machine", e.ID))
	}
	for _, w := range e.Windows {
		for _, change := range w.Changes {
			switch {
			case change.Partial || change.Guessed:
				return nil, api.Errorf(api.CodeNotFound, "tasklet %.8s was imported, and its transcript does not tell all of %s", e.ID, change.Path)
			case c.Store.Erased(change.Before.ID) || c.Store.Erased(change.After.ID):
				return nil, api.Errorf(api.CodeNotFound, "a version of %s was erased by 'tracelet forget --files'", change.Path)
			case len(change.Sources) > 0 && !change.Sources[0].Commit.IsZero():
				c.Warn("the change to " + string(change.Path) + " includes lines that git brought while the agent worked")
			}
		}
	}
	return Of(c, e)
}

// Group joins changes, oldest first, into files. A file that is deleted and one that is made become one if they are alike.
// Files whose changes cancel out are left out.
func Group(r objects.Reader, deltas []objects.Delta) []File {
	steps := map[string][]Step{}
	for _, delta := range deltas {
		steps[delta.Path] = append(steps[delta.Path], Step{delta.Before, delta.After})
	}
	paths := slices.Sorted(maps.Keys(steps))
	var gone, made []Version
	for _, path := range paths {
		// The versions next to a rename are the most alike.
		switch first, last := steps[path][0], steps[path][len(steps[path])-1]; {
		case first.Before.Exists() && !last.After.Exists():
			gone = append(gone, Blob(r, path, last.Before.ID))
		case !first.Before.Exists() && last.After.Exists():
			made = append(made, Blob(r, path, first.After.ID))
		}
	}
	former := map[string]string{}
	for from, to := range Renames(gone, made) {
		old := steps[from]
		steps[to][0].Before = old[len(old)-1].Before
		former[to], steps[to], steps[from] = from, slices.Concat(old[:len(old)-1], steps[to]), nil
	}
	var files []File
	for _, path := range paths {
		file := File{Path: path, From: former[path], Steps: joined(steps[path])}
		if file.From != "" && len(file.Steps) == 0 {
			file.Steps = []Step{{steps[path][0].Before, steps[path][0].Before}}
		}
		if len(file.Steps) > 0 {
			files = append(files, file)
		}
	}
	return files
}

func joined(steps []Step) (runs []Step) {
	for _, step := range steps {
		if last := len(runs) - 1; last >= 0 && runs[last].After == step.Before {
			runs[last].After = step.After
		} else {
			runs = append(runs, step)
		}
	}
	return slices.DeleteFunc(runs, func(step Step) bool { return step.Before == step.After })
}

// Status says what became of a file.
func Status(before, after bool, from string) api.FileStatus {
	switch {
	case !after:
		return api.FileDeleted
	case !before:
		return api.FileAdded
	case from != "":
		return api.FileRenamed
	}
	return api.FileModified
}

// Mode is a file's new mode as git spells it, if it had another.
func Mode(before, after filemode.FileMode) string {
	if before == after || before == filemode.Empty || after == filemode.Empty {
		return ""
	}
	return strings.TrimPrefix(after.String(), "0")
}

// Overview counts a file's changes. A version that was erased has no lines to count.
func Overview(r objects.Reader, f File) (api.ChangedFile, error) {
	changed := api.ChangedFile{Path: gitpath.Quote(f.Path), From: gitpath.Quote(f.From), Status: Status(f.Before().Exists(), f.After().Exists(), f.From)}
	changed.Mode = Mode(f.Before().Mode, f.After().Mode)
	for _, step := range f.Steps {
		before, after, err := step.Read(r)
		if errors.Is(err, objects.ErrNotFound) || errors.Is(err, objects.ErrTooLarge) {
			continue
		} else if err != nil {
			return changed, err
		}
		old, current := diff.Parse(before), diff.Parse(after)
		if old.Binary() || current.Binary() {
			changed.Binary = true
			continue
		}
		for _, change := range diff.Changes(old, current) {
			changed.Added, changed.Removed = changed.Added+change.NewEnd-change.New, changed.Removed+change.OldEnd-change.Old
		}
	}
	return changed, nil
}

// Read gives both sides' bytes.
func (s Step) Read(r objects.Reader) (before, after []byte, err error) {
	before, beforeErr := objects.ReadBlob(r, s.Before.ID)
	after, err = objects.ReadBlob(r, s.After.ID)
	return before, after, cmp.Or(beforeErr, err)
}
