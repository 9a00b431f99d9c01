package blame

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Two bounds lie before every window's position.
const (
	// untraceable is for a commit that existed before anyone began tracing.
	untraceable store.Position = 0
	// teamOnly is for one that existed before this clone began, after a teammate had or an imported session had run.
	teamOnly store.Position = 1
)

// horizon is where tracing began, for this clone or for the team.
type horizon struct {
	*store.Sighting
	// recent marks the commits known not to lie behind it.
	recent map[objects.ID]bool
	// older, once listed, marks the commits that lie behind it and not behind the team's.
	older map[objects.ID]bool
}

var noHorizon = &horizon{Sighting: &store.Sighting{}}

// findHorizons sets this clone's horizon, and the earliest of all. Either is nil if it is not known.
func (e *Engine) findHorizons() error {
	cut, err := e.store.Evidence.CutSightings()
	if err != nil {
		return err
	}
	for _, sighting := range cut {
		e.walk.cut = append(e.walk.cut, &horizon{Sighting: sighting, recent: map[objects.ID]bool{}})
	}
	own, err := e.store.Evidence.Horizon()
	previous := cmp.Or(e.horizon, noHorizon)
	if e.horizon = nil; own != nil {
		e.horizon = &horizon{Sighting: own, recent: map[objects.ID]bool{}}
		if previous.Time.Equal(own.Time) { // An ancestor stays one.
			e.horizon.older = previous.older
		}
	}
	e.earliest = e.horizon
	for _, others := range []struct {
		journal *store.Evidence
		has     bool
	}{{e.store.Evidence, e.lastImport > 0}, {e.store.Team, e.teamEnd > 0}} {
		if err != nil || !others.has {
			continue
		}
		var first *store.Sighting
		if first, err = others.journal.EarliestHorizon(); first == nil {
			e.earliest = nil
			break
		} else if e.earliest == nil || first.Time.Before(e.earliest.Time) {
			e.earliest = &horizon{Sighting: first, recent: map[objects.ID]bool{}}
		}
	}
	return err
}

// boundOf is the position from which no window can have written a commit.
func (e *Engine) boundOf(id objects.ID) store.Position {
	bound, ok := e.walk.bounds[id]
	if ok {
		return bound
	}
	bound, seen, err := e.store.Evidence.FirstSeen(id)
	e.check(err)
	switch {
	case e.horizon != nil && (seen && bound == e.horizon.Position || !seen && e.behind(e.horizon, id)):
		bound = teamOnly
		if e.earliest == e.horizon {
			bound = untraceable
		}
	case !seen:
		bound = e.end
		if i := slices.IndexFunc(e.walk.cut, func(h *horizon) bool { return e.behind(h, id) }); i >= 0 {
			bound = e.walk.cut[i].Position
		}
	}
	// A teammate's horizon is only a claim, so it cannot hide what was traced here.
	if (e.horizon == nil || bound == teamOnly) && e.earliest != nil && e.earliest != e.horizon && e.behind(e.earliest, id) {
		bound = untraceable
	}
	e.walk.bounds[id] = bound
	return bound
}

// behind reports whether a commit is one of a horizon's, or their ancestor. Its date only saves asking git.
func (e *Engine) behind(h *horizon, id objects.ID) bool {
	if h.recent[id] {
		return false
	}
	if h.older[id] || slices.Contains(h.Commits, id) {
		return true
	}
	if commit, exists := e.commit(id); !exists || commit.Time.After(h.Time) {
		return false
	}
	recent, err := e.store.Repo.Commits([]objects.ID{id}, h.Commits, maxListed)
	e.check(err)
	for _, other := range recent {
		h.recent[other] = true
	}
	if len(recent) == 0 && h != e.earliest && h.older == nil {
		e.listOlder(h)
	}
	return len(recent) == 0
}

// listOlder serves a clone that joined late. Its walks go on behind its own horizon, and would ask git about each commit there.
func (e *Engine) listOlder(h *horizon) {
	if commits, err := e.store.Repo.Commits(h.Commits, cmp.Or(e.earliest, noHorizon).Commits, math.MaxInt32); e.check(err) {
		h.older = map[objects.ID]bool{}
		for _, id := range commits {
			h.older[id] = true
		}
	}
}
