package blame

import (
	"runtime"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Traceable picks the files of a commit that are worth blaming. Of those that
// differ from where tracing began, it takes the ones that the evidence names,
// that are new and so may be renamed, or that gained a line which the evidence has.
func (e *Engine) Traceable(id objects.ID) (map[string]bool, error) {
	return derive(e, func() map[string]bool {
		var began objects.ID
		if e.earliest != nil {
			var err error
			began, err = e.store.Repo.MergeBase(id, e.earliest.Commits)
			e.check(err)
		}
		commit, _ := e.commit(id)
		paths := map[string]bool{}
		for _, delta := range (treeFiles{e, e, commit.Tree}).changed(began) {
			runtime.Gosched()
			if delta.After.Exists() && (!began.IsZero() && !delta.Before.Exists() || e.inEvidence(delta)) {
				paths[delta.Path] = true
			}
		}
		return paths
	})
}

func (e *Engine) inEvidence(delta objects.Delta) bool {
	if len(e.witnessesAt(delta.Path, e.end, 1)) > 0 || len(e.positions(e.store.Team.WithPath(delta.Path, e.teamEnd))) > 0 {
		return true
	}
	added, _ := store.MarksBetween(e.text(delta.Before.ID), e.text(delta.After.ID))
	return len(e.byContent(added, e.end)) > 0 || len(e.wholeTeam().byContent(added)) > 0
}
