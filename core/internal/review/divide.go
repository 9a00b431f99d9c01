package review

import (
	"cmp"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/stats"
)

// divide adds the tasklets behind a file's changes to a set, and gives the changes that none explains, or nil.
func (k *comparison) divide(f changedFile, ids map[string]bool) (*api.Unexplained, error) {
	x, err := k.explain(f, nil)
	if err != nil {
		return nil, err
	}
	rest := api.Unexplained{ChangedFile: api.ChangedFile{
		Path: gitpath.Quote(f.path), From: gitpath.Quote(f.from), Status: effect.Status(f.old.Exists(), f.exists, f.from), Binary: x.opaque,
	}}
	links := diff.Align(x.Old.Named(f.path), x.New.Named(f.path)).Links
	for _, change := range x.Changes {
		var added, removed []int
		someExplained, replaced := false, false
		// Blank lines and brackets are all alike, so beside other lines they put no tasklet on the list.
		bare, unlisted := !hasWeight(x.Old, change.Old, change.OldEnd) && !hasWeight(x.New, change.New, change.NewEnd), map[string]bool{}
		listFor := func(text *diff.Text, i int) map[string]bool {
			if bare || text.Weight(i) > 0 {
				return ids
			}
			return unlisted
		}
		for i := change.New; i < change.NewEnd; i++ {
			if k.explainLine(x, i, links[i], listFor(x.New, i)) {
				someExplained, replaced = true, replaced || x.Added[i] == ""
			} else {
				added = append(added, i)
			}
		}
		for i := change.Old; i < change.OldEnd; i++ {
			if id := x.Removed[i]; id != "" {
				listFor(x.Old, i)[id], someExplained = true, true
			} else if !replaced { // Records from elsewhere may tell only what a tasklet wrote, and not what that replaced.
				removed = append(removed, i)
			}
		}
		if someExplained {
			added = slices.DeleteFunc(added, func(i int) bool { return x.New.Weight(i) == 0 })
			removed = slices.DeleteFunc(removed, func(i int) bool { return x.Old.Weight(i) == 0 })
		}
		if rest.Line == 0 && len(added)+len(removed) > 0 {
			rest.Line = min(append(added, change.New)[0]+1, x.New.Len())
		}
		rest.Added, rest.Removed = rest.Added+len(added), rest.Removed+len(removed)
	}
	whole, err := k.explainWhole(f, x, ids)
	if whole && rest.Added+rest.Removed == 0 {
		return nil, err
	}
	return &rest, err
}

func hasWeight(text *diff.Text, from, to int) bool {
	for i := from; i < to; i++ {
		if text.Weight(i) > 0 {
			return true
		}
	}
	return false
}

// explainLine adds the tasklets behind an added line, and reports whether they are all there is to it.
func (k *comparison) explainLine(x explained, i int, link diff.Link, ids map[string]bool) bool {
	if id := x.Added[i]; id != "" {
		ids[id] = true
	}
	r, _ := stats.RangeAt(x.ranges, i+1)
	// Only another layout or place of a line is not its author's doing.
	written := !link.Kept()
	for _, id := range r.Tasklets {
		if written && k.isNew(x, id) {
			ids[id] = true
		}
	}
	return x.Added[i] != "" || written && r.Origin == api.OriginAgent && k.isNew(x, r.Tasklets[0])
}

// isNew reports whether a tasklet has changes in a file that the base lacks.
func (k *comparison) isNew(x explained, id string) bool {
	return k.brought[id] || !k.earlier[id] || slices.ContainsFunc(x.Recorded, func(r blame.Recorded) bool { return r.Window.Tasklet == id })
}

// explainWhole adds the tasklets behind what no line shows: a new name or mode, an empty file, or binary content.
// It reports whether all of that is explained.
func (k *comparison) explainWhole(f changedFile, x explained, ids map[string]bool) (bool, error) {
	current := blobOf(f, x.content)
	var made []func(blame.Recorded) bool
	if f.from != "" {
		made = append(made, func(r blame.Recorded) bool { return string(r.Path) == f.from && !r.After.Exists() })
	}
	if x.opaque && current != f.old.ID || len(x.Changes) == 0 && f.exists != f.old.Exists() {
		made = append(made, func(r blame.Recorded) bool { return r.After.ID == current })
	}
	if f.mode != filemode.Empty && f.old.Exists() && f.mode != f.old.Mode {
		made = append(made, func(r blame.Recorded) bool { return r.Before.Mode == f.old.Mode && r.After.Mode != f.old.Mode })
	}
	all := true
	for _, did := range made {
		found := false
		for _, r := range x.Recorded {
			if did(r) {
				ids[r.Window.Tasklet], found = true, true
			}
		}
		if !found {
			shared, err := k.sharedBy(cmp.Or(f.from, f.path), ids)
			if err != nil {
				return false, err
			}
			all = all && shared
		}
	}
	return all, nil
}

// sharedBy adds the teammates' tasklets that the commits brought to a file, and reports whether there is one.
func (k *comparison) sharedBy(path string, ids map[string]bool) (bool, error) {
	if k.shared == nil {
		k.shared = map[string][]string{}
		for id, brought := range k.brought {
			if !brought {
				continue
			}
			e, err := k.Get(id)
			if err != nil {
				return false, err
			}
			for i := 0; len(e.Windows) == 0 && i < len(e.Files); i++ {
				k.shared[e.Files[i]] = append(k.shared[e.Files[i]], id)
			}
		}
	}
	for _, id := range k.shared[path] {
		ids[id] = true
	}
	return len(k.shared[path]) > 0, nil
}
