package blame

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Introduced maps, in each file, the traced lines that `git blame` gives to a commit: those
// for which another tool will look at that commit. The commit's own note counts if asked for.
func (e *Engine) Introduced(id objects.ID, withNote bool) (map[string]Map, error) {
	commit, err := objects.ReadCommit(e.store.Repo, id)
	if err != nil {
		return nil, err
	}
	parent, _ := objects.ReadCommit(e.store.Repo, cmp.Or(commit.Parents...)) // A shallow clone may lack it.
	deltas, err := objects.DiffTrees(e, parent.Tree, commit.Tree)
	if err != nil {
		return nil, err
	}
	boundary := slices.DeleteFunc(slices.Clone(commit.Parents), func(p objects.ID) bool { return !e.store.Repo.Has(p) })
	introduced := map[string]Map{}
	for _, delta := range deltas {
		if !delta.After.Exists() {
			continue
		}
		m, err := e.recorded(id, delta.Path)
		if err = cmp.Or(err, e.damage); err != nil {
			return nil, err
		}
		if withNote {
			m = e.withNotes(m, func() Map {
				if note := e.Notes.On(id); note != nil {
					return compress(e.claims(note, delta.Path, e.text(delta.After.ID).Len()))
				}
				return nil
			})
		}
		if len(m) == 0 {
			continue
		}
		runs, err := e.store.Repo.Blame(id, delta.Path, boundary, nil)
		if err != nil {
			return nil, err
		}
		lines := m[len(m)-1].End
		all, owners := m.expand(lines), make([]*Owner, lines)
		for _, run := range runs {
			if run.Commit == id && run.At < lines {
				copy(owners[run.At:], all[run.At:min(run.At+run.Count, lines)])
			}
		}
		if m = compress(owners); len(m) > 0 {
			introduced[delta.Path] = m
		}
	}
	return introduced, nil
}
