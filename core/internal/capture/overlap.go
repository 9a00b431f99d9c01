package capture

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// overlap is a span of time in which a file's changes are not a window's to
// claim, because a person or another window could have made them. A window that
// ends leaves one for each change it saw with the windows that are still open.
type overlap struct {
	Path gitpath.Path `json:"path"`
	// Start is zero for a person's save: how the file was just before it is not known.
	Start  time.Time     `json:"start,omitzero"`
	End    time.Time     `json:"end"`
	Before objects.Entry `json:"before,omitzero"`
	After  objects.Entry `json:"after,omitzero"`
}

// covers reports whether the call could change a path.
func (w *window) covers(path string) bool {
	_, named := w.Files[gitpath.Path(path)]
	return named || w.shell()
}

// yieldsTo reports whether a change made while both windows are open is lost to this one.
// Naming a path beats a shell. Between equals it is untraced, unless both are one tasklet's.
func (w *window) yieldsTo(other *window) bool {
	if w.shell() != other.shell() {
		return w.shell()
	}
	return w.tasklet() != other.tasklet()
}

// neighbours is what else was going on in a work tree during a window.
type neighbours struct {
	store  *store.Store
	window *window
	end    time.Time
	open   []*window
	closed map[string][]overlap
}

// findNeighbours lists the open windows before it reads what closed ones left.
// A window leaves its overlaps before it closes, so none can slip between the two.
func (r *recording) findNeighbours(s *store.Store, w *window) (*neighbours, error) {
	open, _, err := openWindows(r.system, s)
	if err != nil {
		return nil, err
	}
	n := &neighbours{store: s, window: w, end: r.system.Now(), closed: map[string][]overlap{}}
	n.open = slices.DeleteFunc(open, func(other *window) bool { return other.name() == w.name() })
	data, err := s.Disk.Read(notesPath(s, w.name()))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, line := range disk.Records(data) {
		var o overlap
		if json.Unmarshal(line, &o) == nil {
			n.closed[string(o.Path)] = append(n.closed[string(o.Path)], o)
		}
	}
	return n, nil
}

// overlaps lists the spans in which a path is not the window's, by their start.
func (r *recording) overlaps(n *neighbours, delta objects.Delta) ([]overlap, error) {
	spans := slices.Clone(n.closed[delta.Path])
	for _, other := range n.open {
		if !other.covers(delta.Path) || !n.window.yieldsTo(other) || other.PID != 0 && !r.system.Alive(other.PID) {
			continue
		}
		before := other.Files[gitpath.Path(delta.Path)]
		if other.shell() {
			var err error
			if before, err = objects.Lookup(n.store, other.Snapshot.Tree, delta.Path); err != nil {
				return nil, err
			}
		}
		if other.yieldsTo(n.window) {
			r.noteGap(n.store, api.GapOverlap, objects.Delta{Path: delta.Path, Before: before, After: delta.After})
		}
		spans = append(spans, overlap{Start: other.Start, End: n.end, Before: before, After: delta.After})
	}
	slices.SortStableFunc(spans, func(a, b overlap) int { return a.Start.Compare(b.Start) })
	return spans, nil
}

// between cuts a delta into the steps that lie outside every overlap.
func between(delta objects.Delta, start time.Time, spans []overlap) []arrival.Step {
	var steps []arrival.Step
	state, since := delta.Before, start
	add := func(to objects.Entry, interrupted bool) {
		if to != state {
			steps = append(steps, arrival.Step{Delta: objects.Delta{Path: delta.Path, Before: state, After: to}, Interrupted: interrupted})
		}
	}
	for _, span := range spans {
		if span.Start.After(since) {
			add(span.Before, true)
		}
		if !span.End.Before(since) {
			state, since = span.After, span.End
		}
	}
	add(delta.After, false)
	return steps
}

// tell leaves what the window saw with the open windows that must not claim it again.
func (n *neighbours) tell(deltas []objects.Delta) error {
	var err error
	for _, other := range n.open {
		if n.window.shell() && !other.shell() {
			continue
		}
		var spans []overlap
		for _, delta := range deltas {
			if other.covers(delta.Path) {
				spans = append(spans, overlap{gitpath.Path(delta.Path), n.window.Start, n.end, delta.Before, delta.After})
			}
		}
		if len(spans) > 0 {
			err = errors.Join(err, disk.Append(n.store.Disk, notesPath(n.store, other.name()), spans...))
		}
	}
	return err
}

// personEdit takes what has happened to some files so far away from the open windows.
func (r *recording) personEdit() error {
	for s, paths := range r.namedPaths() {
		open, _, err := openWindows(r.system, s)
		if err != nil {
			return err
		}
		for _, w := range open {
			for _, path := range paths {
				if err := r.notePersonEdit(s, w, path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *recording) notePersonEdit(s *store.Store, w *window, path string) error {
	if !w.covers(path) || w.Own != nil {
		return nil
	}
	known, err := objects.Lookup(s, w.Snapshot.Tree, path)
	if err != nil {
		return err
	}
	if !known.Exists() { // An ignored file stays out of the store.
		if ignored, err := s.Repo.Ignored([]string{path}); err != nil || ignored[path] {
			return err
		}
	}
	saved, ok, err := r.readFile(s, path, known.Mode)
	if !ok {
		return err
	}
	return disk.Append(s.Disk, notesPath(s, w.name()), overlap{Path: gitpath.Path(path), End: r.system.Now(), After: saved})
}
