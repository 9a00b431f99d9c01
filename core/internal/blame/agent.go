package blame

import (
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// agentMap is the map of a file as a window left it. A line keeps its owner if
// the file had it, if git brought it, or if the tasklet took it from elsewhere.
// The window wrote the rest.
func (e *Engine) agentMap(w *store.Window, change *store.Change) Map {
	path := string(change.Path)
	return e.remember(e.key(ofAgent, change.After.ID, path, w.Position), func() Map {
		runtime.Gosched() // As in commitMap.
		found := e.foundMap(w, path, change.Before.ID, change.Base)
		s := newBuilder(e.text(change.After.ID).Named(path), "")
		if s.text.Len() == 0 {
			return nil
		}
		before, step := withOwners(e.text(change.Before.ID), found), api.Step{}
		removals, unread := e.removalsOf(w, change)
		if !change.Before.Exists() {
			if i := e.renamedFrom(change, s.text, removals); i >= 0 {
				before = withOwners(e.text(removals[i].blob), removals[i].lineMap())
				step = stepFrom(api.StepRename, removals[i].path())
				removals = slices.Delete(removals, i, i+1)
			}
		}
		alignment := diff.Align(before.text, s.text)
		s.keep(before, alignment.Links, step)
		for _, source := range change.Sources {
			e.arrive(s, w, change, source)
		}
		edited := map[int][]*Owner{}
		for _, r := range removals {
			e.takeMoved(s, change, r, edited)
		}
		// What could not be compared may have held the rest.
		for i := range s.open {
			if s.open[i] && s.text.Weight(i) > 0 && mayHave(unread, s.text.Mark(i)) {
				s.settle(i, nil)
			}
		}
		if e.readable(change.Before.ID) && !slices.ContainsFunc(change.Sources, func(from store.Source) bool { return !e.readable(from.Blob) }) &&
			!slices.ContainsFunc(removals, func(r removal) bool { return !e.readable(r.blob) }) {
			writeRest(s, w, before, alignment, edited)
		}
		return compress(s.owners)
	}).lineMap
}

// arrive settles the lines that came from a source.
func (e *Engine) arrive(s *builder, w *store.Window, change *store.Change, source store.Source) {
	path, step := string(source.Path), api.Step{}
	var m Map
	if source.Commit.IsZero() {
		m = e.foundMap(w, path, source.Blob, e.blobAt(w.Base, path))
	} else {
		m = e.pinnedMap(w, source.Commit, path, source.Blob)
	}
	if source.Path != change.Path {
		step = stepFrom(api.StepCopy, path)
		if !source.Commit.IsZero() && e.checkpointFiles(w).read(path) == nil {
			step.Kind = api.StepRename
		}
	}
	old := withOwners(e.text(source.Blob), m)
	s.keep(old, diff.Align(old.text, s.text).Links, step)
	if source.Blob == change.Before.ID { // The file repeats some of its own lines.
		s.keep(old, diff.Moves(old.text, nil, s.text, s.open), stepFrom(api.StepCopy, path))
	}
}

// removal is a change of the same tasklet that removed lines which this one adds.
type removal struct {
	change *store.Change
	// blob is the file while it still had them, at a time no later than this change.
	blob    objects.ID
	lineMap func() Map
}

func (r removal) path() string { return string(r.change.Path) }

// removalsOf lists them, the nearest first. An agent often writes the copy in one call and removes the original in the next.
// unread is the lines that the others removed, where there are too many to compare.
func (e *Engine) removalsOf(w *store.Window, change *store.Change) (removals []removal, unread []store.Marks) {
	if len(change.Added) == 0 {
		return nil, nil
	}
	tasklet := e.crowdOf(crowdKey{w.Tasklet, e.end}, func() []*store.Window {
		windows, err := e.store.Evidence.OfTasklet(w.Tasklet)
		e.check(err)
		return windows
	})
	others, common := tasklet.removing(change)
	if len(common) > 0 {
		unread = append(unread, common)
	}
	var earlier, later []removal
	for _, r := range others {
		other, c := r.Window, r.Change
		if other.Position == w.Position && c.Path == change.Path || !change.Added.MayShare(c.Removed) {
			continue
		}
		if other.Position <= w.Position {
			earlier = append(earlier, removal{c, c.Before.ID, func() Map { return e.foundMap(other, string(c.Path), c.Before.ID, c.Base) }})
		} else if other.Moves && other.Position < w.Position+store.MoveReach {
			// The lines must have been there already: the tasklet may be taking back its own.
			if first := tasklet.firstFrom(w.Position, c.Path); first.Before.Exists() {
				later = append(later, removal{c, first.Before.ID, func() Map { return e.foundMap(w, string(c.Path), first.Before.ID, first.Base) }})
			}
		}
	}
	slices.Reverse(earlier)
	removals = append(earlier, later...)
	// A removal that has most of the lines goes before the many that share an import.
	slices.SortStableFunc(removals, func(a, b removal) int {
		return change.Added.Shared(b.change.Removed) - change.Added.Shared(a.change.Removed)
	})
	compared := min(len(removals), maxCompared)
	for _, r := range removals[compared:] {
		unread = append(unread, r.change.Removed)
	}
	return removals[:compared], unread
}

func mayHave(sets []store.Marks, mark uint32) bool {
	return slices.ContainsFunc(sets, func(marks store.Marks) bool { return marks.MayHave(mark) })
}

// renamedFrom is the index of the removal whose deleted file a new one continues, or -1.
func (e *Engine) renamedFrom(change *store.Change, text *diff.Text, removals []removal) int {
	var deleted []objects.Delta
	for _, r := range removals {
		if !r.change.After.Exists() {
			deleted = append(deleted, objects.Delta{Path: r.path(), Before: objects.Entry{ID: r.blob}})
		}
	}
	path := e.bestRename(change.After.ID, text, changesOf(deleted).renamedTo(string(change.Path), change.After.ID))
	return slices.IndexFunc(removals, func(r removal) bool { return r.path() == path && !r.change.After.Exists() })
}

// takeMoved settles the blocks that a removal took out, and notes the lines that were changed on the way.
func (e *Engine) takeMoved(s *builder, change *store.Change, r removal, edited map[int][]*Owner) {
	if !slices.ContainsFunc(s.openMarks(), r.change.Removed.MayHave) {
		return
	}
	text, after := e.text(r.blob), e.text(r.change.After.ID)
	var gone []bool
	if r.blob == r.change.Before.ID {
		gone = diff.Align(text, after).Gone
	} else {
		gone = make([]bool, text.Len())
		for j := range gone {
			gone[j] = text.Weight(j) == 0 || r.change.Removed.Has(text.Mark(j)) || r.change.Removed.MayHave(text.Mark(j)) && len(after.Marked(text.Mark(j))) == 0
		}
	}
	links := diff.Moves(text, gone, s.text, s.open)
	beside := editedBeside(text, gone, s, links)
	if !slices.ContainsFunc(links, diff.Link.Kept) || len(beside) == 0 && coincides(text, gone, s, links) {
		return
	}
	old, step := withOwners(text, r.lineMap()), api.Step{Kind: api.StepMove}
	if r.change.Path != change.Path {
		step.Path = gitpath.Quote(r.path())
	}
	s.keep(old, links, step)
	for i, link := range beside {
		edited[i] = old.owners[link.From:link.To]
	}
}

// coincides reports whether all that seems to have moved is one ordinary line, out of
// a block that went nowhere and into one that is new. Its author wrote it again.
func coincides(old *diff.Text, gone []bool, s *builder, links []diff.Link) bool {
	at := -1
	for i, link := range links {
		if link.Kept() && s.text.Weight(i) > 0 {
			if at >= 0 || s.text.Weight(i) >= distinctRun {
				return false
			}
			at = i
		}
	}
	isNew := func(i int) bool { return i >= 0 && s.open[i] }
	return at >= 0 && (goneBeside(old, gone, int(links[at].From), -1) || goneBeside(old, gone, int(links[at].To)-1, +1)) &&
		(isNew(nextWeighty(s.text, at, -1)) || isNew(nextWeighty(s.text, at, +1)))
}

// writeRest gives the open lines to the window. Each carries on the chain of the line or the block that it replaced.
func writeRest(s *builder, w *store.Window, before blamed, alignment diff.Alignment, edited map[int][]*Owner) {
	replaced := slices.Clone(alignment.Gone)
	for _, link := range alignment.Links {
		if link.Kind == diff.Edited {
			clear(replaced[link.From:link.To])
		}
	}
	made := map[diff.Link]*Owner{}
	for i, link := range alignment.Links {
		if !s.open[i] {
			continue
		}
		if moved, ok := edited[i]; ok && link.Kind == diff.New {
			s.settle(i, written(w, moved))
			continue
		}
		if made[link] == nil {
			var owners []*Owner
			for j := int(link.From); j < int(link.To); j++ {
				if before.text.Weight(j) > 0 && (link.Kind == diff.Edited || replaced[j]) {
					owners = append(owners, before.owners[j])
				}
			}
			made[link] = written(w, owners)
		}
		s.settle(i, made[link])
	}
}

// Written counts the lines that were a tasklet's in each file as its windows, oldest first, left it.
func (e *Engine) Written(windows []*store.Window) (int, error) {
	return derive(e, func() (total int) {
		counted := map[gitpath.Path]bool{}
		for _, w := range slices.Backward(windows) {
			for j := range slices.Backward(w.Changes) {
				if change := &w.Changes[j]; !counted[change.Path] {
					counted[change.Path] = true
					for _, run := range e.agentMap(w, change).folded(e.text(change.After.ID)) {
						if run.Owner.head() == w.Tasklet {
							total += run.End - run.Start
						}
					}
				}
			}
		}
		return total
	})
}
