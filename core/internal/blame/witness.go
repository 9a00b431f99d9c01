package blame

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// witness is a recorded version of a file. The one before a change counts too:
// it knows which lines a person had already written.
type witness struct {
	window *store.Window
	change *store.Change
	after  bool
}

func (w witness) path() string { return string(w.change.Path) }

func (w witness) blob() objects.ID {
	if w.after {
		return w.change.After.ID
	}
	return w.change.Before.ID
}

// age orders this clone's witnesses from the oldest.
func (w witness) age() int64 {
	if w.after {
		return 2*int64(w.window.Position) + 1
	}
	return 2 * int64(w.window.Position)
}

func (e *Engine) witnessMap(w witness) Map {
	if w.after {
		return e.agentMap(w.window, w.change)
	}
	return e.foundMap(w.window, w.path(), w.blob(), w.change.Base)
}

// witnessesOf lists both sides of the changes to a path, or to any path, in the newest few windows. It is oldest first.
func (e *Engine) witnessesOf(positions []store.Position, newest int, path string) []witness {
	var witnesses []witness
	for _, w := range e.windows(positions, newest) {
		for i := range w.Changes {
			if change := &w.Changes[i]; path == "" || string(change.Path) == path {
				witnesses = append(witnesses, witness{w, change, false}, witness{w, change, true})
			}
		}
	}
	return witnesses
}

func (e *Engine) witnessesAt(path string, bound store.Position, newest int) []witness {
	return e.witnessesOf(e.positions(e.store.Evidence.WithPath(path, bound)), newest, path)
}

// search is the state of a draft's search for witnesses.
type search struct {
	// heard marks the witnesses that have had their turn.
	heard map[any]bool
	// vocabulary reads teammates' fingerprints, when first needed.
	vocabulary *fingerprint.Vocabulary
}

// vote finds the records that have most of some lines. It looks up a sample of them, and a rare line counts for more.
func (e *Engine) vote(marks store.Marks, most int, find func(uint32) ([]store.Position, error)) []store.Position {
	votes := map[store.Position]float64{}
	for _, mark := range marks[:min(len(marks), maxVoters)] {
		positions := e.positions(find(mark))
		for _, position := range positions[max(0, len(positions)-maxVotes):] {
			votes[position] += 1 / float64(len(positions))
		}
	}
	ranked := slices.SortedStableFunc(maps.Keys(votes), func(a, b store.Position) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(b, a))
	})
	return ranked[:min(len(ranked), most)]
}

// byContent finds the witnesses that wrote or removed some lines, likeliest first.
func (e *Engine) byContent(marks store.Marks, bound store.Position) []witness {
	ranked := e.vote(marks, contentWindows, func(mark uint32) ([]store.Position, error) { return e.store.Evidence.WithMark(mark, bound) })
	return slices.DeleteFunc(e.witnessesOf(ranked, contentWindows, ""), func(w witness) bool {
		if w.after {
			return w.change.Added.Shared(marks) == 0
		}
		return w.change.Removed.Shared(marks) == 0
	})
}

// latest is the last recorded state of the file on top of the same parent version, if any.
func (d *draft) latest() (witness, bool) {
	for _, w := range slices.Backward(d.engine.witnessesAt(d.path, d.bound, baseWindows)) {
		if w.change.Base == d.first.blob {
			return w, true
		}
	}
	return witness{}, false
}

// samePath accepts a witness recorded under the file's own name.
func (d *draft) samePath(w witness) bool { return w.path() == d.path }

// sameFile accepts a witness recorded under another name, if the file was renamed or copied from it.
func (d *draft) sameFile(w witness) bool {
	if d.samePath(w) || w.path() == d.formerPath {
		return true
	}
	if d.files.read(w.path()) == nil {
		return isRenamed(d.engine.text(w.blob()), d.text)
	}
	return d.first.blob.IsZero() && d.formerPath == "" && isCopy(d.engine.text(w.blob()), d.text)
}

// testimony presents a witness that was recorded here.
func (d *draft) testimony(w witness, latest bool) testimony {
	return testimony{
		id: w, latest: latest, age: w.age(), name: w.path(), blob: w.blob(),
		lineMap: func() Map { return d.engine.witnessMap(w) }, how: func() api.Step { return d.how(w) },
	}
}

// testimonies lists the witnesses worth aligning that have not been heard yet.
func (d *draft) testimonies(accept func(witness) bool) []testimony {
	e := d.engine
	var found []witness
	latest, ok := d.latest()
	if ok {
		found = append(found, latest)
	}
	for _, w := range slices.Backward(e.witnessesOf(e.positions(e.store.Evidence.WithBlob(d.blob, d.bound)), identicalWindows, "")) {
		if w.blob() == d.blob {
			found = append(found, w)
		}
	}
	for _, path := range []string{d.path, d.formerPath} {
		if path != "" {
			recent := slices.DeleteFunc(e.witnessesAt(path, d.bound, recentWindows), func(w witness) bool { return !w.after })
			slices.Reverse(recent)
			found = append(found, recent...)
		}
	}
	var chosen []testimony
	for _, w := range append(found, e.byContent(d.openMarks(), d.bound)...) {
		if len(chosen) < maxCandidates && !w.blob().IsZero() && !d.heard[w] && accept(w) &&
			!slices.ContainsFunc(chosen, func(t testimony) bool { return t.id == w }) {
			chosen = append(chosen, d.testimony(w, w == latest))
		}
	}
	return chosen
}

// consult lets witnesses of the whole file lend, the best fit first, until the search finds no more.
func (d *draft) consult(find func() []testimony) {
	for round, progress := 0, true; progress && round < maxRounds && !d.done(); round++ {
		progress = false
		var hearings []*hearing
		for _, t := range find() {
			h := d.hear(t)
			if hearings = append(hearings, h); h.latest && h.explainsAll() {
				break
			}
		}
		for len(hearings) > 0 && !d.done() {
			best := slices.MaxFunc(hearings, compareFit)
			hearings = slices.DeleteFunc(hearings, func(h *hearing) bool { return h == best })
			d.heard[best.id] = true
			progress = best.lend() || progress
		}
	}
}

// compareFit is the one total order of witnesses, from the worst.
func compareFit(a, b *hearing) int {
	rank := map[bool]int{true: 1}
	return cmp.Or(cmp.Compare(a.fit(), b.fit()), rank[a.latest]-rank[b.latest], cmp.Compare(b.extra, a.extra),
		cmp.Compare(a.age, b.age), cmp.Compare(a.name, b.name))
}

// how is the step by which a witness's lines reach this version.
func (d *draft) how(w witness) api.Step {
	switch {
	case !d.samePath(w) && d.files.read(w.path()) == nil:
		return api.Step{Kind: api.StepRename, Path: gitpath.Quote(w.path())}
	case !d.samePath(w):
		return api.Step{Kind: api.StepCopy, Path: gitpath.Quote(w.path())}
	case w.change.Base == d.first.blob || len(d.parents) == 0 && d.lost == nil && d.commit.IsZero():
		return api.Step{}
	}
	// The rest of a change that was committed in two parts is no rewrite.
	if parent, _ := d.engine.commit(d.first.commit); slices.Contains(parent.Parents, w.window.Base) && d.first.lineMap.mentions(w.window.Tasklet) {
		return api.Step{}
	}
	return api.Step{Kind: api.StepRewrite}
}

// interruptedAfter lists the file's changes that happened before someone else's, yet were recorded after a position.
func (e *Engine) interruptedAfter(position store.Position, v version) []witness {
	return slices.DeleteFunc(e.witnessesAt(v.path, v.bound, interruptedWindows), func(w witness) bool {
		return !w.after || !w.change.Interrupted || w.window.Position <= position
	})
}

// mendInterrupted hears those changes again. The window that interrupted one was
// recorded first, so it took the lines for a person's.
func (d *draft) mendInterrupted() {
	for _, w := range d.engine.interruptedAfter(0, d.version) {
		for i, owner := range d.owners {
			if owner == nil && d.settled[i] && !d.inherited[i] {
				d.settled[i] = false
			}
		}
		d.hear(d.testimony(w, w.change.Base == d.first.blob)).lend()
	}
}
