package store

import (
	"bytes"
	"encoding/binary"
	"sort"
	"time"
)

// arrivals relates a journal's order, which is that of arrival, to the time at
// which its witnesses were made. It is a cache, and the same whenever it is built.
type arrivals struct {
	// steps ascends in both fields: no witness from a step's end on was made in its period or an earlier one.
	steps []step
	end   Position
}

type step struct {
	period int64
	end    Position
}

// period is coarse, so that a busy day adds a few hundred steps at most.
func period(t time.Time) int64 { return t.Unix() >> 8 }

// Made is the earliest time at which a witness's work may have existed as a commit.
func (w *Witness) Made() time.Time {
	if w.Committed.Before(w.Authored) {
		return w.Committed
	}
	return w.Authored
}

// MadeBy is a position before which lie all the witnesses that were made by some
// time. It stays the same while only later work arrives. It needs RefreshArrivals.
func (e *Evidence) MadeBy(t time.Time) Position {
	steps := e.arrivals.steps
	if i := sort.Search(len(steps), func(i int) bool { return steps[i].period > period(t) }); i > 0 {
		return steps[i-1].end
	}
	return 0
}

// RefreshArrivals is Refresh for a caller of MadeBy.
func (e *Evidence) RefreshArrivals() (Position, error) {
	end, err := e.Refresh()
	if err != nil || e.arrivals.end == end {
		return end, err
	}
	a, path := &e.arrivals, e.index.dir+"/arrivals-1"
	if *a = decodeArrivals(ReadCached(e.disk, path)); a.end > end {
		*a = arrivals{}
	}
	if a.end == end {
		return end, nil
	}
	_, err = e.scan(a.end, func(at Position, record Record, _ error) {
		if record.Witness != nil && at < end {
			a.add(step{period(record.Witness.Made()), at + 1})
		}
	})
	if err != nil {
		*a = arrivals{}
		return end, err
	}
	a.end = end
	WriteCached(e.disk, path, a.encode())
	return end, nil
}

func (a *arrivals) add(s step) {
	keep := len(a.steps)
	for keep > 0 && a.steps[keep-1].period >= s.period {
		keep--
	}
	a.steps = append(a.steps[:keep], s)
}

func (a *arrivals) encode() []byte {
	data := binary.AppendVarint(nil, int64(a.end))
	for _, s := range a.steps {
		data = binary.AppendVarint(binary.AppendVarint(data, s.period), int64(s.end))
	}
	return data
}

func decodeArrivals(data []byte) arrivals {
	numbers := bytes.NewReader(data)
	next := func() int64 {
		number, _ := binary.ReadVarint(numbers) // The file has a checksum, and without one the end is 0.
		return number
	}
	a := arrivals{end: Position(next())}
	for numbers.Len() > 0 {
		a.steps = append(a.steps, step{next(), Position(next())})
	}
	return a
}
