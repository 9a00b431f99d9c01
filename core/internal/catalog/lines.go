package catalog

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// MaxBlamed keeps a huge file from exhausting the module's memory.
const MaxBlamed = 64 << 20

// LineMap blames a file. Of the parameters it takes the revision, the contents and, for errors, the path as it was typed.
func (c *Catalog) LineMap(path string, params api.BlameParams) (*diff.Text, blame.Map, error) {
	st, engine := c.Store, c.Engine
	if params.Rev == "" {
		content := params.Contents
		if content == nil {
			var err error
			if content, err = c.WorkFile(path, params.Path); err != nil {
				return nil, nil, err
			}
		}
		text := diff.Parse(content)
		lineMap, err := engine.Uncommitted(path, content, text)
		return text, lineMap, err
	}
	commit, err := st.Repo.Resolve(params.Rev)
	if err != nil {
		return nil, nil, err
	}
	entry, err := objects.LookupIn(engine, commit, path)
	if err != nil {
		return nil, nil, err
	}
	if !entry.Exists() {
		return nil, nil, api.Errorf(api.CodeNotFound, "there is no file %s in %s", params.Path, params.Rev)
	}
	content, filtered, err := engine.Content(entry.ID, path)
	if err != nil {
		return nil, nil, err
	}
	derive := engine.Committed
	if filtered {
		derive = engine.Recorded
	}
	lineMap, err := derive(commit, path)
	return diff.Parse(content), lineMap, err
}

// WorkFile reads a file as git would store it: a symbolic link is the name of its target.
func (c *Catalog) WorkFile(path, asGiven string) ([]byte, error) {
	st := c.Store
	file := st.Repo.Path(path)
	switch info := st.Disk.Lstat(file); {
	case !info.Exists:
		return nil, api.Errorf(api.CodeNotFound, "there is no file %s in the work tree", asGiven)
	case info.Mode.Type() == fs.ModeSymlink:
		target, err := st.Disk.Readlink(file)
		return []byte(target), err
	case !info.Mode.IsRegular():
		return nil, api.Errorf(api.CodeNotFound, "%s is not a file", asGiven)
	case info.Size > MaxBlamed:
		return nil, api.Errorf(api.CodeFailed, "%s is larger than the %d MiB that can be blamed", asGiven, MaxBlamed>>20)
	}
	return st.Disk.Read(file)
}

// Ranges gives the part of a map between two lines, counted from 0.
func Ranges(lineMap blame.Map, from, to int) []api.Range {
	ranges := []api.Range{}
	for _, run := range lineMap {
		r := api.Range{Start: max(run.Start, from) + 1, End: min(run.End, to), Origin: run.Owner.Origin, Via: run.Owner.Via}
		if r.Start > r.End {
			continue
		}
		for _, author := range run.Owner.Chain {
			r.Tasklets = append(r.Tasklets, author.Tasklet)
		}
		ranges = append(ranges, r)
	}
	return ranges
}

// Deltas makes one delta of each file's changes that follow straight on from each other.
func (e *Entry) Deltas() []objects.Delta {
	var deltas []objects.Delta
	last := map[gitpath.Path]int{}
	for _, w := range e.Windows {
		for _, change := range w.Changes {
			if i, ok := last[change.Path]; ok && deltas[i].After == change.Before {
				deltas[i].After = change.After
				continue
			}
			last[change.Path] = len(deltas)
			deltas = append(deltas, objects.Delta{Path: string(change.Path), Before: change.Before, After: change.After})
		}
	}
	slices.SortStableFunc(deltas, func(a, b objects.Delta) int { return cmp.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(deltas, func(delta objects.Delta) bool { return delta.Before == delta.After })
}
