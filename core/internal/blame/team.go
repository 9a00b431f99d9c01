package blame

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// team is the source of teammates' witnesses: those made before a version.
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
	slices.SortStableFunc(witnesses, func(a, b *store.Witness) int {
		return cmp.Or(b.Committed.Compare(a.Committed), cmp.Compare(b.Commit.String(), a.Commit.String()),
			cmp.Compare(b.Path, a.Path), cmp.Compare(b.Revision, a.Revision))
	})
	return witnesses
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

// sharedMap is the map that a teammate published for this change. It reads no file, but for a notebook.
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
	return e.mapOf(witnesses[at], first.lineMap), true
}

// mapOf is the map of a witness's blob, given that of its base.
func (e *Engine) mapOf(w *store.Witness, base Map) Map {
	switch {
	case w.Unfolded != nil:
		return applySpans(w, w.Unfolded.Spans, base)
	case lang.DialectOfName(string(w.Path)) == lang.Notebook:
		return applySpans(w, w.Spans, base.folded(e.text(w.Base))).unfolded(e.text(w.Blob))
	}
	return applySpans(w, w.Spans, base)
}

func applySpans(w *store.Witness, spans []store.Span, base Map) (m Map) {
	for _, span := range spans {
		if len(m) > maxSharedRuns {
			return nil
		}
		start, count, owner := span[0], span[1], span[2]
		if owner >= 0 {
			m = m.with(Run{start, start + count, (*Owner)(&w.Owners[owner])})
			continue
		}
		from := -1 - owner
		first, _ := slices.BinarySearchFunc(base, from, func(run Run, line int) int { return cmp.Compare(run.End-1, line) })
		for _, run := range base[first:] {
			if run.Start >= from+count {
				break
			}
			m = m.with(Run{max(run.Start, from) + start - from, min(run.End, from+count) + start - from, run.Owner})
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
	if _, asked := e.walk.later[key]; !asked {
		unreached, err := e.store.Repo.Commits([]objects.ID{id}, w.Before, 1)
		e.check(err)
		e.walk.later[key] = len(unreached) > 0
	}
	return e.walk.later[key]
}

// byContent finds the witnesses that have some of the lines, newest first.
func (t team) byContent(marks store.Marks) []*store.Witness {
	if t.end == 0 {
		return nil
	}
	find := func(mark uint32) ([]store.Position, error) { return t.engine.store.Team.WithMark(mark, t.end) }
	return slices.DeleteFunc(t.read(t.engine.vote(marks, maxShared, find), nil), func(w *store.Witness) bool { return w.Added.Shared(marks) == 0 })
}

func (t team) witness(w *store.Witness) witness {
	path, lines := string(w.Path), cmp.Or(w.Unfolded, &w.Lines)
	var text *diff.Text
	return witness{
		id: w, path: path, excerpt: true, order: w.Committed.Unix(), name: w.Commit.String() + path,
		lineMap: func() Map { return applySpans(w, lines.ExcerptSpans, nil).unfolded(text) },
		text: func(d *draft) *diff.Text {
			if !t.engine.mayLend(w, d.commit) {
				return nil
			}
			if w.Unfolded == nil && d.text.IsUnfolded() {
				text = w.Excerpt.Text(storedWords(d.text)).UnfoldedExcerpt()
			} else {
				text = lines.Excerpt.Text(d.words()).Named(d.path)
			}
			return text
		},
		step: func(d *draft) api.Step {
			if path != d.path {
				return stepFrom(api.StepRename, path)
			}
			return api.Step{Kind: api.StepRewrite}
		},
	}
}

func (t team) ofFile(d *draft, which search) (offered []witness) {
	if which != anyName {
		return nil
	}
	marks := d.openMarks()
	found := t.byContent(marks)
	for _, w := range t.with(d.path, d.first.blob) {
		// Its lines may all have been edited since, so that no mark leads to it.
		if w.Base == d.first.blob && !slices.Contains(found, w) {
			found = append(found, w)
		}
	}
	for _, w := range found {
		path := string(w.Path)
		sameFile := path == d.path || path == d.formerPath || 2*w.Added.Shared(marks) > len(w.Added) && d.files.read(path) == nil
		if !d.tried[w] && sameFile && t.engine.mayLend(w, d.commit) {
			d.words() // Of the lines that are open now, even if another witness settles some first.
			offered = append(offered, t.witness(w))
		}
	}
	return offered
}

func (t team) ofLines(marks store.Marks) (offered []witness) {
	for _, w := range t.byContent(marks) {
		offered = append(offered, t.witness(w))
	}
	return offered
}

func (t team) count(mark uint32, limit int) (count int) {
	for at := t.engine.positions(t.engine.store.Team.WithMark(mark, t.end)); count < limit && len(at) > 0; at = at[1:] {
		count += len(t.read(at[:1], nil))
	}
	return count
}

// words is the vocabulary that reads excerpts: that of the lines which were open at its first use.
func (d *draft) words() *fingerprint.Vocabulary {
	if d.vocabulary == nil {
		d.vocabulary = fingerprint.NewVocabulary(d.text, d.open)
	}
	return d.vocabulary
}
