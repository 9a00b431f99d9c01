package blame

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// Introduction is what a commit did to a file's line map, for a reader who goes by `git blame`.
type Introduction struct {
	// Added is the traced lines that git gives to the commit.
	Added Map
	// Of two equal lines, such as blank ones, git may take the other for the old one. Gained is the
	// lines that it takes for old and that have another owner now. Lost is those that have none, with the former.
	Gained, Lost Map
}

// Introduced tells that for each file where there is something to tell. The commit's own note counts if asked for.
func (e *Engine) Introduced(id objects.ID, withNote bool) (map[string]Introduction, error) {
	e.begin()
	commit, err := objects.ReadCommit(e.store.Repo, id)
	if err != nil {
		return nil, err
	}
	parent, _ := objects.ReadCommit(e.store.Repo, cmp.Or(commit.Parents...)) // A shallow clone may lack it.
	deltas, err := objects.DiffTrees(e, parent.Tree, commit.Tree)
	if err != nil {
		return nil, err
	}
	parents := slices.DeleteFunc(slices.Clone(commit.Parents), func(p objects.ID) bool { return !e.store.Repo.Has(p) })
	introduced := map[string]Introduction{}
	for _, delta := range progress.Each(e.store.Progress, "Blaming files", deltas) {
		if !delta.After.Exists() || e.isSealed(delta.Path) {
			continue
		}
		m, err := e.Recorded(id, delta.Path)
		if err = cmp.Or(err, e.damage); err != nil {
			return nil, err
		}
		if withNote {
			m = e.withNotes(m, func() Map {
				if note := e.Notes.On(id); note != nil {
					return compress(e.claims(note, delta.Path, e.text(delta.After.ID).Stored().Len()))
				}
				return nil
			})
		}
		if old, _ := e.Recorded(cmp.Or(parents...), delta.Path); len(m) == 0 && len(old) == 0 { // It was just derived.
			continue
		}
		runs, err := e.store.Repo.Blame(id, delta.Path, parents, nil)
		if err != nil {
			return nil, err
		}
		if introduced[delta.Path], err = e.introduction(id, m, runs); err != nil {
			return nil, err
		}
	}
	return introduced, nil
}

func (e *Engine) introduction(id objects.ID, m Map, runs []repo.Blamed) (Introduction, error) {
	lines := 0
	for _, run := range runs {
		lines = max(lines, run.At+run.Count, run.From+run.Count)
	}
	now, before := m.expand(lines), map[fileAt][]*Owner{}
	added, gained, lost := make([]*Owner, lines), make([]*Owner, lines), make([]*Owner, lines)
	for _, run := range runs {
		if run.Commit == id {
			copy(added[run.At:], now[run.At:run.At+run.Count])
			continue
		}
		from := fileAt{run.Commit, run.Path}
		if before[from] == nil {
			old, err := e.Recorded(from.commit, from.path)
			if err != nil {
				return Introduction{}, err
			}
			before[from] = old.expand(lines)
		}
		for i := range run.Count {
			switch is, was := now[run.At+i], before[from][run.From+i]; {
			case is == nil:
				lost[run.At+i] = was
			case was == nil || is.head() != was.head() || is.Origin != was.Origin:
				gained[run.At+i] = is
			}
		}
	}
	return Introduction{compress(added), compress(gained), compress(lost)}, nil
}
