package store

import (
	"cmp"
	"hash/fnv"
	"slices"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// key is what the index finds records by. Keys can collide, so every query checks what it finds.
type key uint32

func keyOf(kind byte, value string) key {
	hash := fnv.New32a()
	_, _ = hash.Write(append([]byte{kind}, value...)) // It cannot fail.
	return key(hash.Sum32())
}

func pathKey(path string) key     { return keyOf('p', path) }
func taskletKey(id string) key    { return keyOf('t', id) }
func blobKey(id objects.ID) key   { return keyOf('b', string(id[:])) }
func commitKey(id objects.ID) key { return keyOf('c', string(id[:])) }
func sharedKey(id string) key     { return keyOf('s', id) }
func horizonKey() key             { return keyOf('h', "") }
func gapKey(path string) key      { return keyOf('g', path) }
func cutKey() key                 { return keyOf('x', "") }
func movesKey() key               { return keyOf('m', "") }

func (r Record) keys() []key {
	var keys []key
	if r.Witness != nil {
		keys = r.Witness.keys()
	}
	if r.Tasklet != nil { // The empty id finds them all.
		keys = append(keys, sharedKey(r.Tasklet.ID), sharedKey(""))
	}
	for _, digest := range r.Digests {
		keys = append(keys, blobKey(digest))
	}
	if r.Horizon != nil {
		keys = append(keys, horizonKey())
	}
	if r.Gap != nil {
		keys = append(keys, gapKey(string(r.Gap.Path)))
	}
	if r.Sighting != nil {
		if r.Sighting.Cut {
			keys = append(keys, cutKey())
		}
		for _, commit := range r.Sighting.Commits {
			keys = append(keys, commitKey(commit))
		}
	}
	if w := r.Window; w != nil && w.Imported {
		keys = append(keys, w.importedKeys()...)
	} else if w != nil {
		keys = append(keys, taskletKey(w.Tasklet))
		if w.Moves {
			keys = append(keys, movesKey())
		}
		for _, commit := range w.Commits {
			keys = append(keys, commitKey(commit))
		}
		for _, change := range w.Changes {
			keys = append(keys, pathKey(string(change.Path)))
			for _, side := range []objects.Entry{change.Before, change.After} {
				if side.Exists() {
					keys = append(keys, blobKey(side.ID))
				}
			}
			for _, mark := range slices.Concat(change.Added, change.Removed) {
				keys = append(keys, key(mark))
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Refresh takes in what has been appended, and returns where the journal now
// ends. The queries below see the journal as of the last Refresh.
func (e *Evidence) Refresh() (Position, error) {
	size := e.size()
	if size == e.index.end {
		return size, nil
	}
	e.index.load(size)
	return e.catchUp()
}

func (e *Evidence) catchUp() (end Position, err error) {
	end, err = e.scan(e.index.end, func(at Position, record Record, _ error) { e.index.add(at, record.keys()) })
	e.index.advance(end)
	return end, err
}

// find lists the positions under a key that lie before a bound, oldest first.
func (e *Evidence) find(k key, bound Position) ([]Position, error) {
	positions, ok := e.index.find(k)
	if !ok { // The index is damaged, or another process has merged its files.
		e.index.reset()
		e.index.load(e.size())
		if _, err := e.catchUp(); err != nil {
			return nil, err
		}
		if positions, ok = e.index.find(k); !ok {
			return e.findWithoutFiles(k, bound)
		}
	}
	before, _ := slices.BinarySearch(positions, bound)
	return positions[:before], nil
}

func (e *Evidence) findWithoutFiles(k key, bound Position) ([]Position, error) {
	e.index.reset()
	e.index.memoryOnly = true
	if _, err := e.catchUp(); err != nil {
		return nil, err
	}
	return e.find(k, bound)
}

// pick reads the records at some positions, passing over those of which it is given nil.
func pick[T any](e *Evidence, positions []Position, part func(Record) *T) (parts []*T, err error) {
	for _, position := range positions {
		record, err := e.at(position)
		if err != nil {
			return nil, err
		}
		if found := part(record); found != nil {
			parts = append(parts, found)
		}
	}
	return parts, nil
}

// Windows reads the windows at some positions, passing over any other record.
func (e *Evidence) Windows(positions []Position) ([]*Window, error) {
	return pick(e, positions, func(r Record) *Window { return r.Window })
}

// Gaps lists a path's gaps, oldest first.
func (e *Evidence) Gaps(path string) ([]*Gap, error) {
	positions, findErr := e.find(gapKey(path), e.index.end)
	gaps, err := pick(e, positions, func(r Record) *Gap { return r.Gap })
	return slices.DeleteFunc(gaps, func(gap *Gap) bool { return string(gap.Path) != path }), cmp.Or(findErr, err)
}

// CutSightings lists those that stand for more commits than they list, oldest first.
func (e *Evidence) CutSightings() ([]*Sighting, error) {
	positions, findErr := e.find(cutKey(), e.index.end)
	sightings, err := pick(e, positions, func(r Record) *Sighting { return r.Sighting })
	return slices.DeleteFunc(sightings, func(s *Sighting) bool { return !s.Cut }), cmp.Or(findErr, err)
}

// WithPath finds the windows before a bound that may have changed a path.
func (e *Evidence) WithPath(path string, bound Position) ([]Position, error) {
	return e.find(pathKey(path), bound)
}

// WithBlob finds the windows before a bound that may have a blob on either side.
func (e *Evidence) WithBlob(blob objects.ID, bound Position) ([]Position, error) {
	return e.find(blobKey(blob), bound)
}

// WithMark finds the windows before a bound that may have added or removed a line.
func (e *Evidence) WithMark(mark uint32, bound Position) ([]Position, error) {
	return e.find(key(mark), bound)
}

// WithMoves finds the windows before a bound that may have finished a move.
func (e *Evidence) WithMoves(bound Position) ([]Position, error) { return e.find(movesKey(), bound) }

// OfTasklet lists a tasklet's windows, oldest first.
func (e *Evidence) OfTasklet(id string) ([]*Window, error) {
	positions, err := e.find(taskletKey(id), e.index.end)
	if err != nil {
		return nil, err
	}
	windows, err := e.Windows(positions)
	return slices.DeleteFunc(windows, func(w *Window) bool { return w.Tasklet != id }), err
}

// FirstSeen tells from where on no window can have written a commit's content.
func (e *Evidence) FirstSeen(commit objects.ID) (at Position, seen bool, err error) {
	positions, err := e.find(commitKey(commit), e.index.end)
	for _, position := range positions {
		record, err := e.at(position)
		switch {
		case err != nil:
			return 0, false, err
		case record.Window != nil && slices.Contains(record.Window.Commits, commit):
			at, seen = position+1, true
		case !seen && record.Sighting != nil && slices.Contains(record.Sighting.Commits, commit):
			at, seen = position, true
		}
	}
	return at, seen, err
}

// Horizon is where tracing began: the journal's first whole record, or nil if that is no sighting.
func (e *Evidence) Horizon() (*Sighting, error) {
	const first, attempts = 1, 16 // Every append starts with a line end.
	if e.index.end == 0 && e.Empty() {
		return nil, nil
	}
	record, err := e.at(first)
	if err != nil || record.Sighting != nil || record.Window != nil {
		return record.Sighting, err
	}
	// A full disk has cut the first short, and perhaps some more.
	data, err := e.read(0, attempts*16<<10)
	for offset, line := range disk.Records(data) {
		if record, err := e.decode(Position(offset), line); err == nil {
			return record.Sighting, nil
		}
	}
	return nil, err
}

// Unbegun reports whether the journal has neither a horizon nor a window.
func (e *Evidence) Unbegun() bool {
	if horizon, err := e.Horizon(); horizon != nil || err != nil {
		return false
	}
	traced, err := e.HasWindows()
	return err == nil && !traced
}
