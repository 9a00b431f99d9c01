// Package survival finds what is left of tasklets in the work tree, and where their files are now.
package survival

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Of tells how much of some tasklets is left, and where.
func Of(c *catalog.Catalog, params api.SurvivalParams) (api.Survivals, error) {
	finder := newSurvey(c)
	result := api.Survivals{Tasklets: []api.Survival{}}
	for _, id := range params.IDs {
		entry, err := c.Resolve(id)
		if err != nil {
			return api.Survivals{}, err
		}
		wrote, err := finder.work(entry)
		if err != nil {
			return api.Survivals{}, err
		}
		survival, err := finder.survival(entry, wrote)
		if err != nil {
			return api.Survivals{}, err
		}
		result.Tasklets = append(result.Tasklets, survival)
	}
	result.Warnings = c.Warnings
	return result, nil
}

// survey looks for tasklets' lines in the work tree. Blame alone decides whose
// a line is; the survey only chooses the files to blame, and reads each once.
type survey struct {
	*catalog.Catalog

	ranges map[string][]api.Range
	marks  map[string]store.Marks
	// changed holds, for a commit, the files that may differ from it.
	changed map[objects.ID][]string
	dirty   []string
}

func newSurvey(c *catalog.Catalog) *survey {
	return &survey{
		Catalog: c, ranges: map[string][]api.Range{}, marks: map[string]store.Marks{}, changed: map[objects.ID][]string{},
	}
}

// work is what a tasklet wrote.
type work struct {
	lines int
	// marks is what to look for, in the files that changed since base.
	marks store.Marks
	base  objects.ID
}

func (v *survey) work(e *catalog.Entry) (work, error) {
	if e.Before.IsZero() {
		return v.committedWork(e)
	}
	return v.recordedWork(e.Windows)
}

// survival looks in the tasklet's own files, and further only if lines are missing there.
func (v *survey) survival(e *catalog.Entry, wrote work) (api.Survival, error) {
	found := api.Survival{ID: e.ID, Places: []api.Place{}}
	if err := v.collect(&found, e.Files); err != nil {
		return found, err
	}
	if found.Remaining < wrote.lines {
		others, err := v.suspects(e, wrote)
		if err = errors.Join(err, v.collect(&found, others)); err != nil {
			return found, err
		}
	}
	found.Written = cmp.Or(wrote.lines, found.Remaining)
	found.Remaining = min(found.Remaining, found.Written)
	slices.SortStableFunc(found.Places, func(a, b api.Place) int { return cmp.Compare(b.Lines, a.Lines) })
	return found, nil
}

func (v *survey) collect(found *api.Survival, paths []string) error {
	for _, path := range progress.Each(v.Store.Progress, "Blaming files", paths) {
		ranges, err := v.blame(path)
		if err != nil {
			return err
		}
		place := api.Place{Path: gitpath.Quote(path)}
		for _, r := range ranges {
			if r.Tasklets[0] == found.ID {
				place.Ranges, place.Lines = append(place.Ranges, r), place.Lines+r.End-r.Start+1
			}
		}
		if place.Lines > 0 {
			found.Places, found.Remaining = append(found.Places, place), found.Remaining+place.Lines
		}
	}
	return nil
}

func (v *survey) blame(path string) ([]api.Range, error) {
	ranges, known := v.ranges[path]
	if known {
		return ranges, nil
	}
	if content, err := v.WorkFile(path, path); err == nil { // One that is gone holds no lines.
		text := diff.Parse(content)
		lineMap, err := v.Engine.Uncommitted(path, content, text)
		if err != nil {
			return nil, err
		}
		ranges = catalog.Ranges(lineMap, 0, text.Len())
	}
	v.ranges[path] = ranges
	return ranges, nil
}

// suspects lists the other files that may have received a tasklet's lines:
// those that changed since it began, and hold a rare line of it or most of its lines.
func (v *survey) suspects(e *catalog.Entry, wrote work) ([]string, error) {
	const rare = 4
	slices.Sort(wrote.marks)
	sought := slices.Compact(wrote.marks)
	paths, err := v.changedSince(wrote.base)
	holders, suspects := map[uint32][]string{}, map[string]bool{}
	for _, path := range paths {
		if _, own := slices.BinarySearch(e.Files, path); own {
			continue
		}
		shared := 0
		for _, mark := range v.marksOf(path) {
			if sought.Has(mark) {
				holders[mark], shared = append(holders[mark], path), shared+1
			}
		}
		if 2*shared > len(sought) {
			suspects[path] = true
		}
	}
	for _, paths := range holders {
		if len(paths) <= rare {
			for _, path := range paths {
				suspects[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(suspects)), err
}

// recordedWork seeks the lines that some windows added. For a file that is gone it
// seeks all the lines, so that a rename is found even if a person edited the tasklet's.
func (v *survey) recordedWork(windows []*store.Window) (work, error) {
	var marks store.Marks
	for _, w := range windows {
		for _, change := range w.Changes {
			marks = append(marks, change.Added...)
			if !v.Store.Disk.Lstat(v.Store.Repo.Path(string(change.Path))).Exists {
				content, _ := objects.ReadBlob(v.Store, change.After.ID) // Without it, the added lines must do.
				marks = append(marks, store.AllMarks(diff.Parse(content))...)
			}
		}
	}
	lines, err := v.Engine.Written(windows)
	return work{lines, marks, windows[0].Base}, err
}

// committedWork is for a tasklet with no checkpoint on this machine: its lines in the commits that brought it in.
func (v *survey) committedWork(e *catalog.Entry) (work, error) {
	commits, err := v.CommitsOf(e)
	if err != nil {
		return work{}, err
	}
	return v.mostWorkIn(commits, e)
}

// Written counts the lines that a tasklet wrote, given the commits that brought it in.
func Written(c *catalog.Catalog, e *catalog.Entry, commits []string) (int, error) {
	if written, err := c.Written(e); written >= 0 || err != nil {
		return written, err
	}
	wrote, err := newSurvey(c).mostWorkIn(commits, e)
	return wrote.lines, err
}

// mostWorkIn takes the commit that has the most of a tasklet's lines: a later one may bring back only a part.
func (v *survey) mostWorkIn(commits []string, e *catalog.Entry) (most work, err error) {
	for _, name := range commits {
		commit, parseErr := objects.ParseID(name)
		wrote, err := v.workIn(commit, e)
		if err = errors.Join(parseErr, err); err != nil {
			return work{}, err
		}
		if most.base.IsZero() || wrote.lines > most.lines {
			most = wrote
		}
	}
	return most, nil
}

func (v *survey) workIn(commit objects.ID, e *catalog.Entry) (work, error) {
	wrote := work{base: commit}
	for _, path := range e.Files {
		file, lookErr := objects.LookupIn(v.Engine, wrote.base, path)
		content, readErr := objects.ReadBlob(v.Engine, file.ID)
		lineMap, blameErr := v.Engine.Committed(wrote.base, path)
		if err := errors.Join(lookErr, readErr, blameErr); err != nil {
			return wrote, err
		}
		text := diff.Parse(content)
		for _, r := range catalog.Ranges(lineMap, 0, text.Len()) {
			for i := r.Start - 1; i < r.End && r.Tasklets[0] == e.ID; i++ {
				wrote.lines, wrote.marks = wrote.lines+1, append(wrote.marks, text.Mark(i))
			}
		}
	}
	return wrote, nil
}

func (v *survey) marksOf(path string) store.Marks {
	const maxSearched = 2 << 20
	marks, known := v.marks[path]
	if !known && v.Store.Disk.Lstat(v.Store.Repo.Path(path)).Size <= maxSearched {
		runtime.Gosched()
		content, _ := v.WorkFile(path, path) // One that is gone holds no lines.
		marks = store.AllMarks(diff.Parse(content))
		v.marks[path] = marks
	}
	return marks
}

// changedSince lists the files that may differ from a commit's: all of them, if it has been pruned.
func (v *survey) changedSince(base objects.ID) ([]string, error) {
	if paths, known := v.changed[base]; known {
		return paths, nil
	}
	if len(v.changed) == 0 {
		status, err := v.Store.Repo.Status("")
		if err != nil {
			return nil, err
		}
		v.dirty = status.Untracked
		for _, file := range status.Changed {
			v.dirty = append(v.dirty, file.Path)
		}
	}
	head, err := v.Store.Repo.Head()
	if err != nil {
		return nil, err
	}
	now, err := objects.ReadCommit(v.Engine, head)
	if err != nil {
		return nil, err
	}
	then, _ := objects.ReadCommit(v.Store.Repo, base)
	deltas, err := objects.DiffTrees(v.Engine, then.Tree, now.Tree)
	if errors.Is(err, objects.ErrNotFound) {
		deltas, err = objects.DiffTrees(v.Engine, objects.ID{}, now.Tree)
	}
	paths := slices.Clone(v.dirty)
	for _, delta := range deltas {
		paths = append(paths, delta.Path)
	}
	slices.Sort(paths)
	v.changed[base] = slices.Compact(paths)
	return v.changed[base], err
}
