package blame

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// algorithm must grow with any change to this package or to diff that can change a map.
const algorithm = 3

// mapKey is everything that a map depends on.
type mapKey struct {
	// id is a commit, or a blob in a window or without a commit.
	id    objects.ID
	path  string
	kind  mapKind
	bound store.Position
	// moves counts the windows that finished a move late enough to change a map under this bound.
	moves int
	// team is how much has been received from other clones.
	team    store.Position
	shallow string
}

type mapKind uint8

const (
	ofCommit mapKind = iota
	ofOrphan
	ofWorkTree
	ofAgent
)

func (e *Engine) key(kind mapKind, id objects.ID, path string, bound store.Position) mapKey {
	moves := e.positions(e.store.Evidence.WithMoves(bound + store.MoveReach))
	return mapKey{id, path, kind, bound, len(moves), e.teamEnd, e.shallow}
}

// cache keeps maps in memory, and those of a few commits on disk.
type cache struct {
	store *store.Store
	maps  map[mapKey]Map
	runs  int
	// unsaved is the commits' maps that this call derived, in the order they were finished.
	unsaved []mapKey
}

func newCache(s *store.Store) cache { return cache{store: s, maps: map[mapKey]Map{}} }

// remember derives a map once. Nothing is evicted within a call, which could make its cost exponential.
func (e *Engine) remember(key mapKey, derive func() Map) Map {
	m, ok := e.cache.maps[key]
	if !ok && !e.stopped() {
		m = derive()
		e.keep(key, m)
	}
	return m
}

// keep remembers a map, unless a failure may have spoilt it.
func (e *Engine) keep(key mapKey, m Map) {
	if e.err != nil {
		return
	}
	c := &e.cache
	if _, known := c.maps[key]; !known && key.kind == ofCommit {
		c.unsaved = append(c.unsaved, key)
	}
	c.maps[key] = m
	c.runs += len(m) + 4
}

// commitMap finds a commit's map in memory or on disk.
func (c *cache) commitMap(key mapKey) (Map, bool) {
	if m, ok := c.maps[key]; ok {
		return m, true
	}
	var saved savedMap
	if !c.load("maps", key, &saved) {
		return nil, false
	}
	var m Map
	for _, run := range saved.Runs {
		m = append(m, Run{run[0], run[1], saved.Owners[run[2]]})
	}
	c.maps[key] = m
	return m, true
}

// finish saves the maps that the next walk will reach first, and some on the way back for walks that start there.
func (c *cache) finish() {
	const newest, stride, maxRuns = 4, 64, 600_000
	for i, key := range c.unsaved {
		if i >= len(c.unsaved)-newest || i%stride == stride-1 {
			c.save("maps", key, flatten(c.maps[key]))
		}
	}
	if c.unsaved = nil; c.runs > maxRuns {
		c.maps, c.runs = map[mapKey]Map{}, 0
	}
}

type savedMap struct {
	Owners []*Owner `json:"owners"`
	// Runs holds a start, an end and an index into Owners.
	Runs [][3]int `json:"runs"`
}

func flatten(m Map) savedMap {
	var saved savedMap
	numbers := map[*Owner]int{}
	for _, run := range m {
		number, ok := numbers[run.Owner]
		if !ok {
			number, numbers[run.Owner] = len(saved.Owners), len(saved.Owners)
			saved.Owners = append(saved.Owners, run.Owner)
		}
		saved.Runs = append(saved.Runs, [3]int{run.Start, run.End, number})
	}
	return saved
}

func (c *cache) path(folder string, key mapKey) string {
	return c.store.CachePath(folder, cmp.Or(key.path, key.id.String()), fmt.Sprint(algorithm, key.bound, key.moves, key.team), key.id.String(), key.path, key.shallow)
}

func checksum(data []byte) []byte { return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(data)) }

func (c *cache) save(folder string, key mapKey, value any) {
	if data, err := json.Marshal(value); err == nil {
		// A store that is full or read-only still answers.
		_ = c.store.Disk.Replace(c.path(folder, key), append(append(checksum(data), '\n'), data...))
	}
}

func (c *cache) load(folder string, key mapKey, into any) bool {
	file, err := c.store.Disk.Read(c.path(folder, key))
	sum, data, _ := bytes.Cut(file, []byte("\n"))
	return err == nil && bytes.Equal(sum, checksum(data)) && json.Unmarshal(data, into) == nil
}
