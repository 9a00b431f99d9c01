package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"runtime"
	"slices"

	"github.com/go-git/go-billy/v5"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/lru"
)

// Evidence is a journal of records, with its index.
type Evidence struct {
	Path string

	disk    disk.Disk
	file    billy.File
	records *lru.Cache[Position, Record]
	index   index
	// arrivals is kept for the team's journal alone.
	arrivals arrivals

	hasWindows bool
}

// indexLayout names the keys that the index has. An older release's index lacks those of the records that it skips.
const indexLayout = "-2"

func newEvidence(d disk.Disk, dir, name string) *Evidence {
	return &Evidence{
		Path: dir + "/" + name + ".jsonl", disk: d,
		records: lru.New[Position, Record](16 << 20),
		index:   newIndex(d, dir+"/cache/index/"+name+indexLayout),
	}
}

func (e *Evidence) release() {
	if e.file != nil {
		disk.Close(e.file)
		e.file = nil
	}
	e.index.release()
	e.records.Rest()
	e.index.buckets.Rest()
}

// Append stores records.
func (e *Evidence) Append(records ...Record) error { return disk.Append(e.disk, e.Path, records...) }

// Empty reports whether the journal has no record yet.
func (e *Evidence) Empty() bool { return e.size() == 0 }

func (e *Evidence) size() Position { return Position(e.disk.Lstat(e.Path).Size) }

func (e *Evidence) read(from Position, size int) ([]byte, error) {
	if e.file == nil {
		file, err := e.disk.Open(e.Path)
		if err != nil {
			return nil, err
		}
		e.file = file
	}
	return disk.ReadAt(e.file, int64(from), size)
}

// readLines reads at least one whole line if there is one, and about size bytes.
func (e *Evidence) readLines(from Position, size int) ([]byte, error) {
	for ; ; size *= 4 {
		data, err := e.read(from, size)
		if finished := disk.Finished(data); err != nil || len(finished) > 0 || len(data) < size {
			return finished, err
		}
	}
}

func (e *Evidence) decode(at Position, line []byte) (Record, error) {
	if record, ok := e.records.Get(at); ok {
		return record, nil
	}
	var record Record
	if err := json.Unmarshal(line, &record); err != nil {
		return Record{}, err
	}
	if record.Imported != nil {
		record.Window, record.Imported = record.Imported, nil
		record.Window.Imported = true
	}
	if err := record.validate(); err != nil {
		return Record{}, err
	}
	if record.Window != nil {
		record.Window.Position = at
	}
	if record.Witness != nil {
		record.Witness.Position = at
	}
	if sighting := cmp.Or(record.Sighting, record.Horizon); sighting != nil {
		sighting.Position = at
	}
	e.records.Put(at, record, len(line))
	return record, nil
}

// at reads the record at a position. One that is damaged comes back empty.
func (e *Evidence) at(position Position) (Record, error) {
	if record, ok := e.records.Get(position); ok {
		return record, nil
	}
	line, err := e.line(position)
	if err != nil {
		return Record{}, err
	}
	record, _ := e.decode(position, line) // Scan reports the damage.
	return record, nil
}

func (e *Evidence) line(position Position) ([]byte, error) {
	data, err := e.readLines(position, 2048)
	line, _, _ := bytes.Cut(data, []byte("\n"))
	return line, err
}

// eachPiece visits the journal from a position on, in pieces of whole lines, and returns where they end.
func (e *Evidence) eachPiece(from Position, visit func(at Position, lines []byte)) (Position, error) {
	for size := e.size(); from < size; {
		data, err := e.readLines(from, int(min(size-from, 1<<20)))
		if err != nil || len(data) == 0 {
			return from, err
		}
		visit(from, data)
		from += Position(len(data))
		runtime.Gosched()
	}
	return from, nil
}

// scan visits the records from a position on, and returns where they end.
func (e *Evidence) scan(from Position, visit func(Position, Record, error)) (Position, error) {
	return e.eachPiece(from, func(at Position, lines []byte) {
		for offset, line := range disk.Records(lines) {
			record, err := e.decode(at+Position(offset), line)
			visit(at+Position(offset), record, err)
		}
	})
}

// Scan visits every window, oldest first, and names the records that cannot be read.
func (e *Evidence) Scan(visit func(*Window)) (problems []string, err error) {
	_, err = e.scan(0, func(at Position, record Record, err error) {
		if err != nil {
			problems = append(problems, unreadable(e.Path, int64(at), err))
		} else if record.Window != nil {
			visit(record.Window)
		}
	})
	return problems, err
}

// Starting lists the values of a field that have a prefix, in any record. It decodes none, so the caller checks each.
func (e *Evidence) Starting(field, prefix string) (values []string, err error) {
	sought := []byte(`"` + field + `":"` + prefix)
	_, err = e.eachPiece(0, func(_ Position, lines []byte) {
		for _, rest := range bytes.Split(lines, sought)[1:] {
			rest, _, _ = bytes.Cut(rest, []byte(`"`))
			values = append(values, prefix+string(rest))
		}
	})
	return values, err
}

// Since visits the readable records from a position on.
func (e *Evidence) Since(from Position, visit func(Record)) error {
	_, err := e.scan(from, func(_ Position, record Record, _ error) { visit(record) })
	return err
}

// MoveReach is how far apart in the journal the two halves of a move may lie, when the copy comes before the removal.
const MoveReach Position = 256 << 10

// Lately lists a tasklet's windows within MoveReach of the end. It needs no
// index, so recording never waits for one to be built.
func (e *Evidence) Lately(tasklet string) ([]*Window, error) {
	size := e.size()
	if size == 0 {
		return nil, nil
	}
	from := max(0, size-MoveReach)
	data, err := e.read(from, int(size-from))
	var windows []*Window
	prefix := []byte(`{"window":{"tasklet":"` + tasklet)
	for offset, line := range disk.Records(data) {
		if bytes.HasPrefix(line, prefix) {
			if record, err := e.decode(from+Position(offset), line); err == nil {
				windows = append(windows, record.Window)
			}
		}
	}
	return slices.Clip(windows), err
}

// LastBeforeCommit is the last window of a work tree that follows one with no sign of a commit in between, or nil.
// It looks no further than MoveReach.
func (e *Evidence) LastBeforeCommit(after *Window) (last *Window, err error) {
	data, err := e.read(after.Position, int(min(e.size()-after.Position, MoveReach)))
	for offset, line := range disk.Records(data) {
		record, _ := e.decode(after.Position+Position(offset), line) // Scan reports the damage.
		w := record.Window
		if record.Sighting != nil || w != nil && len(w.Commits) > 0 {
			break
		}
		if w != nil && offset > 0 && w.Worktree == after.Worktree {
			last = w
		}
	}
	return last, err
}

// HasWindows reports whether an agent's change has ever been recorded or imported.
func (e *Evidence) HasWindows() (bool, error) {
	for from, size := Position(0), e.size(); !e.hasWindows && from < size; {
		data, err := e.readLines(from, 32<<10)
		if err != nil || len(data) == 0 {
			return false, err
		}
		e.hasWindows = bytes.Contains(data, []byte(`{"window":`)) || bytes.Contains(data, []byte(`{"imported":`))
		from += Position(len(data))
	}
	return e.hasWindows, nil
}

// BeforeLastSighting lists the windows between the last two sightings, if
// the journal ends with one: the work that the newest commits are likely to hold.
func (e *Evidence) BeforeLastSighting() ([]*Window, error) {
	const reach = 32 << 10
	size := e.size()
	if size == 0 {
		return nil, nil
	}
	from := max(0, size-reach)
	data, err := e.read(from, int(size-from))
	var windows []*Window
	for end, last := len(disk.Finished(data))-1, true; end > 0; last = false {
		start := bytes.LastIndexByte(data[:end], '\n') + 1
		record, _ := e.decode(from+Position(start), data[start:end]) // The first line may be cut off.
		if (record.Window == nil) != last {
			break
		}
		if !last {
			windows = append(windows, record.Window)
		}
		end = len(bytes.TrimRight(data[:start], "\n"))
	}
	slices.Reverse(windows)
	return windows, err
}
