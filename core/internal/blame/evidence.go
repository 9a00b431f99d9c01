package blame

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// evidence is the source of this clone's own witnesses: the windows before a bound.
type evidence struct {
	*Engine
	bound store.Position
}

// side is a file before or after a recorded change. The one before tells which lines a person had already written.
type side struct {
	window *store.Window
	change *store.Change
	after  bool
}

func (s side) path() string { return string(s.change.Path) }

func (s side) blob() objects.ID {
	if s.after {
		return s.change.After.ID
	}
	return s.change.Before.ID
}

func (e *Engine) sideMap(s side) Map {
	if s.after {
		return e.agentMap(s.window, s.change)
	}
	return e.foundMap(s.window, s.path(), s.blob(), s.change.Base)
}

// sides lists both sides of the changes in the last few of some windows, in their order.
func (e *Engine) sides(positions []store.Position, last int, narrow narrowing) []side {
	// The index's keys can collide.
	return slices.DeleteFunc(e.anySides(positions[max(0, len(positions)-last):], narrow), func(s side) bool { return s.window.Imported })
}

func (e *Engine) anySides(positions []store.Position, narrow narrowing) (sides []side) {
	windows, err := e.store.Evidence.Windows(positions)
	e.check(err)
	for _, w := range windows {
		if len(w.Changes) <= maxCompared {
			for i := range w.Changes {
				sides = append(sides, side{w, &w.Changes[i], false}, side{w, &w.Changes[i], true})
			}
			continue
		}
		c := e.crowdOf(crowdKey{at: w.Position}, func() []*store.Window { return []*store.Window{w} })
		for _, i := range narrow(c) {
			sides = append(sides, side{w, &w.Changes[i], false}, side{w, &w.Changes[i], true})
		}
	}
	return sides
}

// only keeps the sides of a path.
func only(path string, sides []side) []side {
	return slices.DeleteFunc(sides, func(s side) bool { return s.path() != path })
}

func (e *Engine) sidesAt(path string, bound store.Position, newest int) []side {
	return only(path, e.sides(e.positions(e.store.Evidence.WithPath(path, bound)), newest, withPath(path)))
}

// interruptedAfter lists the file's changes that happened before someone else's, yet were recorded after a position.
func (e *Engine) interruptedAfter(position store.Position, v version) []side {
	return slices.DeleteFunc(e.sidesAt(v.path, v.bound, interruptedWindows), func(s side) bool {
		return !s.after || !s.change.Interrupted || s.window.Position <= position
	})
}

// byContent finds the sides that have some lines which their change added or removed.
func (e evidence) byContent(marks store.Marks) []side {
	ranked := e.vote(marks, contentWindows, func(mark uint32) ([]store.Position, error) { return e.store.Evidence.WithMark(mark, e.bound) })
	return slices.DeleteFunc(e.sides(ranked, contentWindows, withMarks(marks)), func(s side) bool {
		return s.after && s.change.Added.Shared(marks) == 0 || !s.after && s.change.Removed.Shared(marks) == 0
	})
}

func (e evidence) witness(s side, latest bool) witness {
	return witness{
		id: s, path: s.path(), name: s.path(), base: &s.change.Base, latest: latest, removed: !s.after,
		order: 2*int64(s.window.Position) + int64(oneIf(s.after)),
		text:  func(d *draft) *diff.Text { return d.recorded(s.blob()) }, lineMap: func() Map { return e.sideMap(s) }, step: s.step,
	}
}

func (e evidence) ofFile(d *draft, which search) (offered []witness) {
	if which == imported {
		return nil
	}
	if which == interrupted {
		for _, s := range e.interruptedAfter(0, d.version) {
			offered = append(offered, e.witness(s, s.change.Base == d.first.blob))
		}
		return offered
	}
	offer := func(s side, latest bool) {
		if len(offered) < maxCandidates && !s.blob().IsZero() && !d.tried[s] && (s.path() == d.path || which == anyName && s.sameFile(d)) &&
			!slices.ContainsFunc(offered, func(w witness) bool { return w.id == s }) {
			offered = append(offered, e.witness(s, latest))
		}
	}
	for _, s := range slices.Backward(e.sidesAt(d.path, e.bound, baseWindows)) {
		if s.change.Base == d.first.blob {
			offer(s, true)
			break
		}
	}
	for _, s := range slices.Backward(e.sides(e.positions(e.store.Evidence.WithBlob(d.blob, e.bound)), identicalWindows, withBlob(d.blob, d.path))) {
		if s.blob() == d.blob {
			offer(s, false)
		}
	}
	asked := map[string]bool{"": true}
	offerRecent := func(path string) {
		if asked[path] {
			return
		}
		asked[path] = true
		for _, s := range slices.Backward(e.sidesAt(path, e.bound, recentWindows)) {
			if s.after {
				offer(s, false)
			}
		}
	}
	offerRecent(d.path)
	offerRecent(d.formerPath)
	for _, s := range e.byContent(d.openMarks()) {
		// The search goes by a sample of the lines, so under a former name it may find only an early version.
		before := len(offered)
		if offer(s, false); len(offered) > before && !asked[s.path()] && d.files.read(s.path()) == nil {
			offerRecent(s.path())
		}
	}
	return offered
}

func (e evidence) ofLines(marks store.Marks) (offered []witness) {
	for _, s := range e.byContent(marks) {
		offered = append(offered, e.witness(s, false))
	}
	slices.SortStableFunc(offered, func(a, b witness) int { return cmp.Compare(b.order, a.order) })
	return offered
}

func (e evidence) count(mark uint32, _ int) int {
	return len(e.positions(e.store.Evidence.WithMark(mark, e.bound)))
}

// sameFile reports whether a draft was renamed or copied from a side that has another name.
func (s side) sameFile(d *draft) bool {
	switch {
	case s.path() == d.formerPath:
		return true
	case d.files.read(s.path()) == nil:
		return IsRenamed(d.recorded(s.blob()), d.text)
	}
	return d.first.blob.IsZero() && d.formerPath == "" && d.copies(s.path(), d.recorded(s.blob()))
}

// beganAsCopy reports whether a window made a file out of another. The draft may then be its original, or a second copy of that.
func (d *draft) beganAsCopy(path string) bool {
	return slices.ContainsFunc(d.engine.sidesAt(path, d.bound, maxCompared), func(s side) bool {
		return slices.ContainsFunc(s.change.Sources, func(from store.Source) bool { return from.Path != s.change.Path })
	})
}

func (s side) step(d *draft) api.Step {
	switch {
	case s.path() != d.path && d.files.read(s.path()) == nil:
		return stepFrom(api.StepRename, s.path())
	case s.path() != d.path:
		return stepFrom(api.StepCopy, s.path())
	case s.change.Base == d.first.blob || len(d.parents) == 0 && d.commit.IsZero():
		return api.Step{}
	}
	// The rest of a change that was committed in two parts is no rewrite.
	if parent, _ := d.engine.commit(d.first.commit); slices.Contains(parent.Parents, s.window.Base) && d.first.lineMap.mentions(s.window.Tasklet) {
		return api.Step{}
	}
	return api.Step{Kind: api.StepRewrite}
}

// recordedMap is the map of the same content, if a window recorded it on top of the same parent.
func (e *Engine) recordedMap(v version, first parent) (Map, bool) {
	if v.unsaved != nil && v.unsaved.IsUnfolded() && e.erased(v.blob) {
		return nil, false // The map that an older release kept numbers other lines.
	}
	for _, w := range slices.Backward(only(v.path, e.sides(e.positions(e.store.Evidence.WithBlob(v.blob, v.bound)), baseWindows, withPath(v.path)))) {
		if w.blob() != v.blob || w.change.Base != first.blob {
			continue
		}
		if len(e.interruptedAfter(w.window.Position, v)) > 0 {
			break
		}
		if w.window.Base == first.commit || e.pinnedMap(w.window, w.window.Base, v.path, w.change.Base).equal(first.lineMap) {
			return e.sideMap(w), true
		}
	}
	return nil, false
}
