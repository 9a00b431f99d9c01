package blame

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// team is the teammates' witnesses that a version can draw on: those made before it.
// Time sets them apart, and not the order in which they arrived, since clones must agree.
type team struct {
	engine *Engine
	until  time.Time
	// end is where in the journal they end.
	end store.Position
}

// teamAt is the team of a version that was made at some time.
func (e *Engine) teamAt(made time.Time) team {
	until := made.Add(clockSkew).Truncate(time.Second)
	e.walk.until = max(e.walk.until, until.Unix())
	return team{e, until, e.store.Team.MadeBy(until)}
}

// wholeTeam is the team of a version that has no time.
func (e *Engine) wholeTeam() team { return e.teamAt(time.Unix(1<<40, 0)) }

// read lists the team's witnesses at some positions, newest first.
func (t team) read(positions []store.Position, err error) []*store.Witness {
	t.engine.check(err)
	witnesses, err := t.engine.store.Team.Witnesses(positions)
	t.engine.check(err)
	witnesses = slices.DeleteFunc(witnesses, func(w *store.Witness) bool { return w.Made().After(t.until) })
	slices.SortStableFunc(witnesses, func(a, b *store.Witness) int { return compareShared(b, a) })
	return witnesses
}

// compareShared orders witnesses from the oldest.
func compareShared(a, b *store.Witness) int {
	return cmp.Or(a.Committed.Compare(b.Committed), cmp.Compare(a.Commit.String(), b.Commit.String()), cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Revision, b.Revision))
}

// exactly lists the witnesses of one very change, newest first.
func (t team) exactly(path string, base, blob objects.ID) []*store.Witness {
	return slices.DeleteFunc(t.with(path, cmp.Or(blob, base)), func(w *store.Witness) bool { return w.Base != base || w.Blob != blob })
}

// with lists a path's witnesses that may have a blob on either side, newest first.
func (t team) with(path string, blob objects.ID) []*store.Witness {
	if t.end == 0 {
		return nil
	}
	return slices.DeleteFunc(t.read(t.engine.store.Team.WithVersion(path, blob, t.end)), func(w *store.Witness) bool { return string(w.Path) != path })
}

// contests reports whether a teammate's claim to a line denies what was recorded here.
func (e *Engine) contests(own, claimed *Owner) bool {
	return own != nil && own.Origin == api.OriginAgent && !(Map{{Owner: claimed}}).mentions(own.head()) && e.recordedHere(own.head())
}

// sharedMap is the map that a teammate published for this change. It reads no file.
func (e *Engine) sharedMap(v version, first parent) (Map, bool) {
	witnesses := v.team.exactly(v.path, first.blob, v.blob)
	// The same change can be made twice, so its own commit's witness goes first.
	at := slices.IndexFunc(witnesses, func(w *store.Witness) bool { return w.Commit == v.commit })
	if at < 0 {
		at = slices.IndexFunc(witnesses, func(w *store.Witness) bool { return e.mayLend(w, v.commit) })
	}
	if at < 0 {
		return nil, false
	}
	return applySpans(witnesses[at], witnesses[at].Spans, first.lineMap), true
}

func applySpans(w *store.Witness, spans []store.Span, base Map) Map {
	var m Map
	add := func(run Run) {
		if last := len(m) - 1; last >= 0 && m[last].End == run.Start && m[last].Owner.equal(run.Owner) {
			m[last].End = run.End
		} else {
			m = append(m, run)
		}
	}
	for _, span := range spans {
		if len(m) > maxSharedRuns {
			return nil
		}
		start, count, owner := span[0], span[1], span[2]
		if owner >= 0 {
			add(Run{start, start + count, (*Owner)(&w.Owners[owner])})
			continue
		}
		from := -1 - owner
		first, _ := slices.BinarySearchFunc(base, from, func(run Run, line int) int { return cmp.Compare(run.End-1, line) })
		for _, run := range base[first:] {
			if run.Start >= from+count {
				break
			}
			add(Run{max(run.Start, from) + start - from, min(run.End, from+count) + start - from, run.Owner})
		}
	}
	return m
}

// mayLend reports whether a commit can hold a witness's work: it was not made
// before it, and is no ancestor of it. Dates far apart save asking git.
func (e *Engine) mayLend(w *store.Witness, id objects.ID) bool {
	commit, exists := e.commit(id)
	switch {
	case id.IsZero() || !exists || id == w.Commit || commit.Time.After(w.Committed.Add(clockSkew)):
		return true
	case commit.Time.Before(w.Authored.Add(-clockSkew)) || slices.Contains(w.Before, id):
		return false
	}
	key := [2]objects.ID{id, w.Commit}
	later, asked := e.walk.later[key]
	if !asked {
		unreached, err := e.store.Repo.Commits([]objects.ID{id}, w.Before, 1)
		e.check(err)
		later, e.walk.later[key] = len(unreached) > 0, len(unreached) > 0
	}
	return later
}

// byContent finds the witnesses that have some of the lines, newest first.
func (t team) byContent(marks store.Marks) []*store.Witness {
	if t.end == 0 {
		return nil
	}
	e := t.engine
	positions := e.vote(marks, maxShared, func(mark uint32) ([]store.Position, error) { return e.store.Team.WithMark(mark, t.end) })
	return slices.DeleteFunc(t.read(positions, nil), func(w *store.Witness) bool { return w.Added.Shared(marks) == 0 })
}

// excerpt is a witness's lines in this version's words.
func (d *draft) excerpt(w *store.Witness) *diff.Text {
	if d.vocabulary == nil {
		d.vocabulary = fingerprint.NewVocabulary(d.text, d.open())
	}
	return w.Excerpt.Text(d.vocabulary)
}

// teamTestimonies lists the teammates' witnesses of this file that have not been heard.
func (d *draft) teamTestimonies() []testimony {
	e := d.engine
	marks := d.openMarks()
	found := d.team.byContent(marks)
	for _, w := range d.team.with(d.path, d.first.blob) {
		// Its lines may all have been edited since, so that no mark leads to it.
		if w.Base == d.first.blob && !slices.Contains(found, w) {
			found = append(found, w)
		}
	}
	var testimonies []testimony
	for _, w := range found {
		path, how := string(w.Path), api.Step{Kind: api.StepRewrite}
		if path != d.path {
			how = api.Step{Kind: api.StepRename, Path: gitpath.Quote(path)}
		}
		sameFile := path == d.path || path == d.formerPath || 2*w.Added.Shared(marks) > len(w.Added) && d.files.read(path) == nil
		if !d.heard[w] && sameFile && e.mayLend(w, d.commit) {
			testimonies = append(testimonies, testimony{
				id: w, text: d.excerpt(w), partial: true, age: w.Committed.Unix(), name: w.Commit.String() + path,
				lineMap: func() Map { return applySpans(w, w.ExcerptSpans, nil) }, how: func() api.Step { return how },
			})
		}
	}
	return testimonies
}

// takeFromTeam settles the blocks that teammates' witnesses have in other files, which have lost them.
func (d *draft) takeFromTeam(witnesses []*store.Witness) {
	for _, w := range witnesses {
		if path := string(w.Path); path != d.path && !d.done() && d.engine.mayLend(w, d.commit) {
			d.take(path, d.excerpt(w), distinctRun, func() Map { return applySpans(w, w.ExcerptSpans, nil) })
		}
	}
}

// brought finds the teammates' tasklets that left no line to show for a change.
func (t team) brought(id objects.ID, delta objects.Delta, removed store.Marks, found map[string]bool) {
	if t.end == 0 {
		return
	}
	e := t.engine
	for _, w := range t.exactly(delta.Path, delta.Before.ID, delta.After.ID) {
		if e.mayLend(w, id) {
			for _, tasklet := range w.Tasklets {
				found[tasklet] = true
			}
		}
	}
	positions := e.vote(removed, maxShared, func(mark uint32) ([]store.Position, error) { return e.store.Team.WithRemoval(delta.Path, mark, t.end) })
	for _, w := range t.read(positions, nil) {
		if string(w.Path) == delta.Path && 2*w.Removed.Shared(removed) > len(w.Removed) && e.mayLend(w, id) {
			for _, tasklet := range lineless(w) {
				found[tasklet] = true
			}
		}
	}
}

// lineless lists a witness's tasklets that wrote none of its commit's lines.
func lineless(w *store.Witness) []string {
	wrote := map[string]bool{}
	for _, span := range w.Spans {
		if owner := span[2]; owner >= 0 {
			for _, author := range w.Owners[owner].Chain {
				wrote[author.Tasklet] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(w.Tasklets), func(tasklet string) bool { return wrote[tasklet] })
}
