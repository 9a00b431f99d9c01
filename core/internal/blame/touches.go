package blame

import (
	"math"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Diff is two versions of a file, by their stored lines. From is its earlier name, if it was renamed.
type Diff struct {
	Path, From string
	Old, New   *diff.Text
}

// Touches says which tasklet made each change of a Diff. Unlike blame, it counts a change of layout or of place.
type Touches struct {
	Changes []diff.Change
	// Removed has a tasklet for each old line, and Added for each new one. It is empty where a line is unchanged, or no tasklet changed it.
	Removed, Added []string
	// Recorded is the changes that counted, oldest first.
	Recorded []Recorded
}

// Recorded is one change of a window.
type Recorded struct {
	*store.Change
	Window *store.Window
}

// Touches explains a diff by the recorded changes that count, and by what the given teammates' tasklets removed.
func (e *Engine) Touches(d Diff, counts func(Recorded) bool, shared func(tasklet string) bool) (Touches, error) {
	t := newTouching(e, d)
	_, err := derive(e, func() struct{} {
		t.byTeammates(shared)
		t.byRecorded(e.end, math.MaxInt32, counts)
		return struct{}{}
	})
	return t.finish(), err
}

// Removers gives for each old line of a diff the tasklet that removed it, if it is one of some.
func (e *Engine) Removers(d Diff, among func(tasklet string) bool) ([]string, error) {
	touches, err := e.Touches(d, func(r Recorded) bool { return among(r.Window.Tasklet) }, among)
	return touches.Removed, err
}

// removalsIn gives the marks of the lines that each of a commit's tasklets removed.
func (e *Engine) removalsIn(d Diff, bound store.Position, tasklets []string) map[string]store.Marks {
	t := newTouching(e, d)
	t.byRecorded(bound, maxTouching, func(r Recorded) bool {
		return slices.Contains(tasklets, r.Window.Tasklet) && e.mayShare(r.Window.Tasklet)
	})
	removals := map[string]store.Marks{}
	for i, tasklet := range t.finish().Removed {
		if tasklet != "" && d.Old.Weight(i) > 0 {
			removals[tasklet] = append(removals[tasklet], d.Old.Mark(i))
		}
	}
	for tasklet, marks := range removals {
		removals[tasklet] = store.MarksOf(marks)
	}
	return removals
}

// touching is Touches in the making. It names a tasklet for any line, and finish keeps those that the diff shows.
type touching struct {
	Touches
	Diff
	engine *Engine
	// removedBy and addedBy hold the marks of the lines that each tasklet removed and added.
	removedBy, addedBy map[markOf]bool
}

type markOf struct {
	tasklet string
	mark    uint32
}

func newTouching(e *Engine, d Diff) *touching {
	d.Old, d.New = d.Old.Named(d.Path), d.New.Named(d.Path)
	return &touching{
		Touches: Touches{Changes: diff.Changes(d.Old, d.New), Removed: make([]string, d.Old.Len()), Added: make([]string, d.New.Len())},
		Diff:    d, engine: e, removedBy: map[markOf]bool{}, addedBy: map[markOf]bool{},
	}
}

func (t *touching) paths() []string {
	return slices.DeleteFunc([]string{t.From, t.Path}, func(path string) bool { return path == "" })
}

// byTeammates has only marks to go by, so it starts from the lines that the diff removes once.
func (t *touching) byTeammates(shared func(tasklet string) bool) {
	e, lines := t.engine, map[uint32][]int{}
	for _, change := range t.Changes {
		for i := change.Old; i < change.OldEnd; i++ {
			lines[t.Old.Mark(i)] = append(lines[t.Old.Mark(i)], i)
		}
	}
	for _, path := range t.paths() {
		witnesses, err := e.store.Team.Witnesses(e.positions(e.store.Team.WithPath(path, e.teamEnd)))
		e.check(err)
		for _, w := range witnesses {
			for _, tasklet := range w.Tasklets {
				if string(w.Path) != path || !shared(tasklet) || path == t.From && w.Blob.IsZero() { // A rename removes no line.
					continue
				}
				for _, mark := range w.Removals[tasklet] {
					if t.removedBy[markOf{tasklet, mark}] = true; len(lines[mark]) == 1 {
						t.Removed[lines[mark][0]] = tasklet
					}
				}
			}
		}
	}
}

// byRecorded plays the file's changes in their order, so the last to touch a line has it.
func (t *touching) byRecorded(bound store.Position, newest int, counts func(Recorded) bool) {
	e := t.engine
	for _, path := range t.paths() {
		for _, s := range slices.Concat(e.importedSides(path), e.sidesAt(path, bound, newest)) {
			if r := (Recorded{s.change, s.window}); s.after && counts(r) {
				t.Recorded = append(t.Recorded, r)
			}
		}
	}
	slices.SortStableFunc(t.Recorded, func(a, b Recorded) int {
		return oneIf(b.Window.Precedes(a.Window)) - oneIf(a.Window.Precedes(b.Window))
	})

	// A tasklet that renamed the file deleted one and made another, which together are one change.
	isRename := func(r Recorded) bool { return string(r.Path) == t.From && !r.After.Exists() }
	renamed := map[string]objects.ID{}
	for _, r := range t.Recorded {
		if isRename(r) {
			renamed[r.Window.Tasklet] = r.Before.ID
		}
	}
	var lost []bool
	for _, r := range t.Recorded[max(0, len(t.Recorded)-maxTouching):] {
		before := r.Before.ID
		if before.IsZero() {
			before = renamed[r.Window.Tasklet]
		}
		if isRename(r) || r.Guessed || !e.readable(before) || !e.readable(r.After.ID) {
			continue
		}
		if lost == nil {
			lost = diff.Align(t.Old, t.New).Gone
		}
		runtime.Gosched()
		t.play(r, t.stored(before), t.stored(r.After.ID), lost)
		t.takeBack(r, lost)
	}
}

func (t *touching) stored(blob objects.ID) *diff.Text {
	return t.engine.text(blob).Stored().Named(t.Path)
}

// play credits one change with the lines of the diff that it touched. lost tells which old lines the new version has in no form.
func (t *touching) play(r Recorded, before, after *diff.Text, lost []bool) {
	tasklet, gone := r.Window.Tasklet, diff.Align(before, after).Gone
	removed, added := make([]bool, before.Len()), make([]bool, after.Len())
	var sources []*diff.Text
	for _, blob := range r.Brought() {
		sources = append(sources, t.stored(blob))
	}
	for _, change := range diff.Changes(before, after) {
		for i := change.Old; i < change.OldEnd; i++ { // What a source lacks too, git removed.
			removed[i] = !slices.ContainsFunc(sources, func(source *diff.Text) bool { return len(source.Marked(before.Mark(i))) == 0 })
			t.removedBy[markOf{tasklet, before.Mark(i)}] = removed[i] && gone[i]
		}
		for j := change.New; j < change.NewEnd; j++ {
			added[j] = !slices.ContainsFunc(sources, func(source *diff.Text) bool { return len(source.Marked(after.Mark(j))) > 0 })
			t.addedBy[markOf{tasklet, after.Mark(j)}] = added[j]
		}
	}
	for i, link := range diff.Align(t.Old, before).Links {
		for old := link.From; link.Kept() && old < link.To; old++ {
			switch {
			case removed[i] && (gone[i] || !lost[old]):
				t.Removed[old] = tasklet
			case lost[old]: // It was still here after this change, so an earlier removal did not last.
				t.Removed[old] = ""
			}
		}
	}
	for j, link := range diff.Align(after, t.New).Links {
		if link.Kept() && added[link.From] && slices.Equal(after.Line(int(link.From)), t.New.Line(j)) {
			t.Added[j] = tasklet
		}
	}
}

// takeBack withdraws a change's removals if the last checkpoint before the next commit has the lines again.
func (t *touching) takeBack(r Recorded, lost []bool) {
	if r.Window.Imported || len(r.Removed) == 0 {
		return
	}
	e := t.engine
	last, err := e.store.Evidence.LastBeforeCommit(r.Window)
	if !e.check(err) || last == nil {
		return
	}
	entry, err := objects.LookupIn(e.store, last.Before, string(r.Path))
	if !e.check(err) || entry.ID == r.After.ID {
		return
	}
	for _, link := range diff.Align(t.Old, t.stored(entry.ID)).Links {
		for old := link.From; link.Kept() && old < link.To; old++ {
			if lost[old] && t.Removed[old] == r.Window.Tasklet {
				t.Removed[old], t.removedBy[markOf{r.Window.Tasklet, t.Old.Mark(int(old))}] = "", false
			}
		}
	}
}

func (t *touching) finish() Touches {
	removed, added := make([]string, t.Old.Len()), make([]string, t.New.Len())
	for _, change := range t.Changes {
		spread(t.Old, t.Removed, removed, change.Old, change.OldEnd, t.removedBy)
		spread(t.New, t.Added, added, change.New, change.NewEnd, t.addedBy)
	}
	return Touches{t.Changes, removed, added, t.Recorded}
}

// spread copies the tasklets of the lines [from,to). Two diffs can pick different ones among equal lines, so a line
// with no tasklet joins its neighbour's if it is blank or a bracket, or if that tasklet changed one like it.
func spread(text *diff.Text, found, into []string, from, to int, changed map[markOf]bool) {
	join := func(i int, tasklet string) {
		if into[i] == "" && (text.Weight(i) == 0 || changed[markOf{tasklet, text.Mark(i)}]) {
			into[i] = tasklet
		}
	}
	copy(into[from:to], found[from:to])
	for i := from + 1; i < to; i++ {
		join(i, into[i-1])
	}
	for i := to - 2; i >= from; i-- {
		join(i, into[i+1])
	}
}
