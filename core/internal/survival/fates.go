package survival

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// fates is what is known of how a tasklet's files went. It tells a renamed file from one that only looks like it.
type fates struct {
	Locator
	base, head objects.ID
	// reverted says for each file that the tasklet's reverts wrote whether they left it in place.
	reverted map[string]bool
	// adding says for a commit whether it added any file.
	adding map[objects.ID]bool
}

func (v Locator) fatesOf(e *catalog.Entry, base objects.ID) (fates, error) {
	head, headErr := v.Store.Repo.Head()
	deltas, err := v.Store.Reverts(e.ID)
	f := fates{v, base, head, map[string]bool{}, map[objects.ID]bool{}}
	for _, delta := range deltas {
		f.reverted[delta.Path] = delta.After.Exists()
	}
	return f, cmp.Or(headErr, err)
}

// mayBe reports whether a file can have been renamed to a path. It cannot if a revert deleted it, if the last
// commit that had it had both, or if the commit that deleted it made no other.
func (f fates) mayBe(file effect.File, path string) bool {
	if kept, reverted := f.reverted[file.Path]; path == file.From || reverted && !kept {
		return path == file.From
	}
	if f.has(f.head, file.Path) {
		// Under an old name that is in use again, HEAD may hold another file.
		return !f.has(f.head, path) || f.isFile(file.Path)
	}
	if f.deletions[f.base] == nil {
		f.deletions[f.base] = f.Store.Repo.Deletions(f.head, f.base)
	}
	deleting, known := f.deletions[f.base][file.Path]
	if !known {
		return true
	}
	commit, _ := objects.ReadCommit(f.Engine, deleting) // Git has just listed it.
	parent := cmp.Or(commit.Parents...)
	if _, known := f.adding[deleting]; !known {
		before, _ := objects.ReadCommit(f.Engine, parent)
		deltas, _ := objects.DiffTrees(f.Engine, before.Tree, commit.Tree)
		f.adding[deleting] = slices.ContainsFunc(deltas, func(delta objects.Delta) bool { return !delta.Before.Exists() })
	}
	return f.adding[deleting] && !f.has(parent, path)
}

func (f fates) has(commit objects.ID, path string) bool {
	entry, _ := objects.LookupIn(f.Engine, commit, path) // What cannot be read shows nothing.
	return entry.Exists()
}
