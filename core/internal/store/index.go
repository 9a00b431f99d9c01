package store

import (
	"cmp"
	"slices"

	"github.com/go-git/go-billy/v5"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/lru"
)

// tailLimit is how much of the journal a new process may have to read before it can answer.
const tailLimit = 24 << 10

// index finds the journal's records by key. It is a cache, in the manner of a
// log-structured merge tree: sorted segments on disk cover the journal from
// its start, and the tail after them is held in memory. A segment's name is
// the range that it covers, so processes that race write the same files.
type index struct {
	disk disk.Disk
	dir  string
	// memoryOnly is set once the segments have proved unreadable even when rebuilt.
	memoryOnly bool

	segments []*segment
	open     map[*segment]billy.File
	buckets  *lru.Cache[bucketID, []byte]
	tail     map[key][]Position
	end      Position
}

type posting struct {
	key key
	at  Position
}

func newIndex(d disk.Disk, dir string) index {
	x := index{disk: d, dir: dir, open: map[*segment]billy.File{}}
	x.reset()
	return x
}

func (x *index) reset() {
	x.segments, x.tail, x.end = nil, map[key][]Position{}, 0
	x.buckets = lru.New[bucketID, []byte](8 << 20)
}

// covered is where the segments end and the tail starts.
func (x *index) covered() Position {
	if len(x.segments) == 0 {
		return 0
	}
	return x.segments[len(x.segments)-1].to
}

// load takes up the segments on disk, if they reach further than what is in memory.
func (x *index) load(size Position) {
	if size < x.end {
		x.reset()
	}
	if x.memoryOnly || x.end > 0 && size-x.covered() < tailLimit {
		return
	}
	names, _ := x.disk.Names(x.dir) // Without them, the index is built anew.
	var found, chain []*segment
	for _, name := range names {
		if s, ok := parseSegmentName(name); ok && s.to <= size {
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b *segment) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
	reach := Position(0)
	for _, s := range found {
		if s.from == reach {
			chain, reach = append(chain, s), s.to
		} else if s.from < reach {
			x.remove(s) // A merge has replaced it.
		}
	}
	if reach > x.end {
		x.segments, x.tail, x.end = chain, map[key][]Position{}, reach
	}
}

func (x *index) add(at Position, keys []key) {
	for _, k := range keys {
		x.tail[k] = append(x.tail[k], at)
	}
}

// advance notes that the journal is indexed up to end, and saves a long tail.
// It merges the newest segments into it while they are of its size, so there are
// O(log n) segments and each posting is written O(log n) times.
func (x *index) advance(end Position) {
	x.end = end
	fresh := &segment{from: x.covered(), to: end}
	if x.memoryOnly || end-fresh.from < tailLimit {
		return
	}
	var postings []posting
	for k, positions := range x.tail {
		for _, at := range positions {
			postings = append(postings, posting{k, at})
		}
	}
	keep := len(x.segments)
	for ; keep > 0 && x.segments[keep-1].to-x.segments[keep-1].from < 2*(end-fresh.from); keep-- {
		older, ok := x.readAll(x.segments[keep-1])
		if !ok {
			break
		}
		postings, fresh.from = append(postings, older...), x.segments[keep-1].from
	}
	if x.disk.Replace(x.path(fresh), encodeSegment(postings)) != nil {
		return // The store may be read-only. The tail stays in memory.
	}
	for _, merged := range x.segments[keep:] {
		x.remove(merged)
	}
	x.segments, x.tail = append(x.segments[:keep], fresh), map[key][]Position{}
}

// find lists the positions under a key, oldest first. It fails if a segment is gone or damaged.
func (x *index) find(k key) (positions []Position, ok bool) {
	for _, s := range x.segments {
		if positions, ok = x.search(s, k, positions); !ok {
			x.remove(s)
			return nil, false
		}
	}
	return append(positions, x.tail[k]...), true
}

func (x *index) remove(s *segment) {
	x.release()                  // Windows removes no open file.
	_ = x.disk.Remove(x.path(s)) // A leftover is removed by the next load.
}
