package blame

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Witnesses describes for other clones each file to which a commit brought a
// tasklet that was recorded here. Fork is where the commit's branch left the one
// that it will be merged into, or the zero ID. With it, an excerpt covers the whole
// branch, which is what a squash will hold, and not just this commit.
func (e *Engine) Witnesses(id, fork objects.ID) ([]*store.Witness, error) {
	return derive(e, func() (witnesses []*store.Witness) {
		commit, exists := e.commit(id)
		if !exists || !slices.ContainsFunc(e.brought(id), e.mayShare) {
			return nil
		}
		for _, delta := range (treeFiles{e, e, commit.Tree}).changed(cmp.Or(commit.Parents...)).all {
			found := map[string]bool{}
			e.broughtTo(id, commit, delta, found)
			if tasklets := slices.Sorted(maps.Keys(found)); slices.ContainsFunc(tasklets, e.mayShare) && !e.coincides(id, delta) {
				witnesses = append(witnesses, e.describe(id, commit, fork, delta, tasklets))
			}
		}
		return witnesses
	})
}

// coincides reports whether a teammate has claimed, in this very commit, all that seems to
// be this clone's. Then two agents wrote the same lines, and this one's may never have been pushed.
func (e *Engine) coincides(id objects.ID, delta objects.Delta) bool {
	theirs := slices.DeleteFunc(e.wholeTeam().exactly(delta.Path, delta.Before.ID, delta.After.ID), func(w *store.Witness) bool { return w.Commit != id })
	if len(theirs) == 0 {
		return false
	}
	text := e.text(delta.After.ID).Named(delta.Path)
	own, claimed := e.commitMap(id, delta.Path, e.end).expand(text.Len()), e.mapOf(theirs[0], nil).expand(text.Len())
	contested := false
	for i, link := range diff.Align(e.text(delta.Before.ID), text).Links {
		if link.Kept() || text.Weight(i) == 0 || own[i] == nil || !e.recordedHere(own[i].head()) {
			continue
		}
		if contested = claimed[i] != nil && e.contests(own[i], claimed[i]); !contested {
			return false
		}
	}
	return contested
}

func (e *Engine) recordedHere(tasklet string) bool {
	windows, err := e.store.Evidence.OfTasklet(tasklet)
	e.check(err)
	return len(windows) > 0 && !windows[0].Imported
}

func (e *Engine) mayShare(tasklet string) bool {
	windows, err := e.store.Evidence.OfTasklet(tasklet)
	e.check(err)
	return e.store.MayShare(windows)
}

func (e *Engine) describe(id objects.ID, commit objects.Commit, fork objects.ID, delta objects.Delta, tasklets []string) *store.Witness {
	parent := cmp.Or(commit.Parents...)
	w := &store.Witness{
		Commit: id, Before: slices.Compact(slices.DeleteFunc([]objects.ID{parent, fork}, objects.ID.IsZero)),
		Authored: commit.Authored.UTC(), Committed: commit.Time.UTC(),
		Path: gitpath.Path(delta.Path), Base: delta.Before.ID, Blob: delta.After.ID, Tasklets: tasklets,
	}
	old := withOwners(e.text(delta.Before.ID), e.parentMap(parent, delta.Path, e.boundOf(id)))
	current := withOwners(e.text(delta.After.ID).Named(delta.Path), e.commitMap(id, delta.Path, e.end))
	var forked *diff.Text
	if !fork.IsZero() && fork != parent {
		forked = e.text(e.blobAt(fork, delta.Path))
	}
	d := description{w, map[*Owner]int{}, e.isSealed(delta.Path)}
	if w.Lines = d.lines(old, current, forked); old.text.IsUnfolded() || current.text.IsUnfolded() {
		unfolded := w.Lines
		if forked != nil {
			forked = forked.Stored()
		}
		w.Lines, w.Unfolded = d.lines(old.folded(), current.folded(), forked), &unfolded
	}
	w.Added = store.MarksOf(w.Added)
	if d.sealed {
		return w
	}
	if len(lineless(w)) > 0 {
		_, w.Removed = store.MarksBetween(old.text, current.text)
	}
	w.Removals = e.removalsIn(Diff{Path: delta.Path, Old: old.text.Stored(), New: current.text.Stored()}, e.boundOf(id), tasklets)
	return w
}

// description is a witness in the making.
type description struct {
	witness *store.Witness
	numbers map[*Owner]int
	// sealed keeps the marks and fingerprints of a file that git encrypts, since short words can be guessed from them.
	sealed bool
}

func (d description) number(owner *Owner) int {
	if _, ok := d.numbers[owner]; !ok {
		d.numbers[owner], d.witness.Owners = len(d.witness.Owners), append(d.witness.Owners, store.Owner(*owner))
	}
	return d.numbers[owner]
}

// lines describes a change, and adds its owners and marks to the witness. Forked is the file at the fork, or nil.
func (d description) lines(old, current blamed, forked *diff.Text) (w store.Lines) {
	// An inherited line points at the parent's, whose owner the reader may know better.
	fresh := make([]bool, current.text.Len())
	for i, link := range diff.Align(old.text, current.text).Links {
		if owner := current.owners[i]; link.Kept() && owner.equal(old.owners[link.From]) {
			w.Spans = extend(w.Spans, i, -1-int(link.From))
		} else if owner != nil {
			w.Spans, fresh[i] = extend(w.Spans, i, d.number(owner)), !link.Kept()
		}
	}
	if d.sealed {
		return w
	}
	if forked != nil {
		for i, link := range diff.Align(forked, current.text).Links {
			fresh[i] = fresh[i] || !link.Kept() && current.owners[i] != nil
		}
	}

	lines, last := 0, -1
	for i := 0; i < len(fresh) && lines < maxExcerpt; i++ {
		if !slices.Contains(fresh[max(0, i-excerptContext):min(len(fresh), i+excerptContext+1)], true) {
			continue
		}
		if i != last+1 {
			w.Excerpt, lines = w.Excerpt.AppendGap(), lines+1
		}
		if owner := current.owners[i]; owner != nil {
			w.ExcerptSpans = extend(w.ExcerptSpans, lines, d.number(owner))
		}
		if fresh[i] && current.text.Weight(i) > 0 {
			d.witness.Added = append(d.witness.Added, current.text.Mark(i))
		}
		w.Excerpt, lines, last = w.Excerpt.Append(current.text, i), lines+1, i
	}
	if lines > 0 && last != len(fresh)-1 {
		w.Excerpt = w.Excerpt.AppendGap()
	}
	return w
}

// extend adds a line to some spans.
func extend(spans []store.Span, line, owner int) []store.Span {
	if n := len(spans) - 1; n >= 0 && spans[n][0]+spans[n][1] == line {
		if last := &spans[n]; owner >= 0 && owner == last[2] || owner < 0 && last[2] < 0 && owner == last[2]-last[1] {
			last[1]++
			return spans
		}
	}
	return append(spans, store.Span{line, 1, owner})
}
