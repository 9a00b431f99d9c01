package blame

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// algorithm must grow with any change to this package or to diff that can change a map.
const algorithm = 7

// mapKey is everything that a map depends on, but for what its stamp covers.
type mapKey struct {
	// id is a commit, or a blob in a window or without a commit.
	id    objects.ID
	path  string
	kind  mapKind
	bound store.Position
	// moves counts the windows that finished a move late enough to change a map under this bound.
	moves int
	// began is the time of the earliest horizon, which a teammate's can move.
	began   int64
	shallow string
	// imports is the position of the last imported window.
	imports store.Position
}

type mapKind uint8

const (
	ofCommit mapKind = iota
	ofPruned
	ofWorkTree
	ofAgent
)

func (e *Engine) key(kind mapKind, id objects.ID, path string, bound store.Position) mapKey {
	moves := e.positions(e.store.Evidence.WithMoves(bound + store.MoveReach))
	key := mapKey{id: id, path: path, kind: kind, bound: bound, moves: len(moves), shallow: e.shallow, imports: e.lastImport}
	if e.earliest != nil {
		key.began = e.earliest.Time.UnixNano()
	}
	return key
}

// stamp tells which of the teammates' records a result could draw on. Only one that was made by then can outdate it.
type stamp struct {
	// Until is the latest limit of any team that its derivation asked, in seconds since 1970.
	Until int64          `json:"until"`
	Team  store.Position `json:"team"`
}

type cached struct {
	lineMap Map
	stamp
}

// stamped runs a derivation, and tells what it drew on. The caller draws on the same.
func (e *Engine) stamped(derive func()) stamp {
	outer := e.walk.until
	e.walk.until = 0
	derive()
	until := e.walk.until
	e.walk.until = max(outer, until)
	return stamp{until, e.store.Team.MadeBy(time.Unix(until, 0))}
}

// holds reports whether a stamped result is still right. If so, the caller now draws on it.
func (e *Engine) holds(s stamp) bool {
	if e.store.Team.MadeBy(time.Unix(s.Until, 0)) != s.Team {
		return false
	}
	e.walk.until = max(e.walk.until, s.Until)
	return true
}

// cache keeps maps in memory, and those of a few commits on disk.
type cache struct {
	maps map[mapKey]cached
	runs int
	// unsaved is the commits' maps that this call derived, in the order they were finished.
	unsaved []mapKey
}

// remember derives a map once. Nothing is evicted within a call, which could make its cost exponential.
func (e *Engine) remember(key mapKey, derive func() Map) cached {
	c, ok := e.recall(key)
	if !ok && !e.stopped() {
		if c, ok = e.recallKept(key); !ok {
			c = e.watched(key, derive)
		}
		e.keep(key, c)
	}
	return c
}

// recall finds a map in memory.
func (e *Engine) recall(key mapKey) (cached, bool) {
	if c, ok := e.cache.maps[key]; ok && e.holds(c.stamp) {
		return c, true
	}
	delete(e.cache.maps, key)
	return cached{}, false
}

// keep remembers a map, unless a failure may have spoilt it.
func (e *Engine) keep(key mapKey, m cached) {
	if e.err == nil && e.cache.put(key, m) && key.kind == ofCommit {
		e.cache.unsaved = append(e.cache.unsaved, key)
		// A long walk that is cancelled can go on from here.
		if len(e.cache.unsaved)%savedStride == 0 && e.damage == nil && !e.locked {
			e.save("maps", key, m.stamp, flatten(m.lineMap))
		}
	}
}

func (c *cache) put(key mapKey, m cached) (isNew bool) {
	_, had := c.maps[key]
	if c.maps[key] = m; !had {
		c.runs += len(m.lineMap) + 4
	}
	return !had
}

// recallCommit finds a commit's map in memory or on disk.
func (e *Engine) recallCommit(key mapKey) (c cached, ok bool) {
	if c, ok = e.recall(key); !ok && e.keeping == nil {
		var saved savedMap
		if c.stamp, ok = e.load("maps", key, &saved); ok {
			c.lineMap = saved.lineMap()
			e.cache.put(key, c)
		}
	}
	return c, ok
}

// finish saves each file's maps that its next walk will reach first.
func (e *Engine) finish() {
	c, newer := &e.cache, map[string]int{}
	for _, key := range slices.Backward(c.unsaved) {
		if m, n := c.maps[key], newer[key.path]; n < savedNewest {
			e.save("maps", key, m.stamp, flatten(m.lineMap))
		}
		newer[key.path]++
	}
	if c.unsaved = nil; c.runs > maxCachedRuns {
		c.maps, c.runs = map[mapKey]cached{}, 0
	}
}

type savedMap struct {
	Owners []*Owner `json:"owners"`
	// Runs holds a start, an end and an index into Owners.
	Runs [][3]int `json:"runs"`
}

func (saved savedMap) lineMap() (m Map) {
	for _, run := range saved.Runs {
		m = append(m, Run{run[0], run[1], saved.Owners[run[2]]})
	}
	return m
}

func flatten(m Map) (saved savedMap) {
	numbers := map[*Owner]int{}
	for _, run := range m {
		if _, ok := numbers[run.Owner]; !ok {
			numbers[run.Owner], saved.Owners = len(numbers), append(saved.Owners, run.Owner)
		}
		saved.Runs = append(saved.Runs, [3]int{run.Start, run.End, numbers[run.Owner]})
	}
	return saved
}

func (e *Engine) cachePath(folder string, key mapKey) string {
	return e.store.CachePath(folder, cmp.Or(key.path, key.id.String()), fmt.Sprint(algorithm, key.bound, key.moves, key.began, key.imports), key.id.String(), key.path, key.shallow)
}

type cacheFile struct {
	stamp
	Value any `json:"value"`
}

func (e *Engine) save(folder string, key mapKey, s stamp, value any) {
	if data, err := json.Marshal(cacheFile{s, value}); err == nil {
		e.store.Cache(e.cachePath(folder, key), data)
	}
}

// load reads a saved value that still holds.
func (e *Engine) load(folder string, key mapKey, into any) (stamp, bool) {
	file, data := cacheFile{Value: into}, store.ReadCached(e.store.Disk, e.cachePath(folder, key))
	ok := data != nil && json.Unmarshal(data, &file) == nil && e.holds(file.stamp)
	return file.stamp, ok
}

// Warm derives HEAD's maps of the files that agents changed lately, for as long
// as a clock allows. Each commit then costs one small step when it is new, and
// not a long walk when someone first asks for blame. What it finishes is kept.
func (e *Engine) Warm(now func() time.Time, budget time.Duration) {
	deadline := now().Add(budget)
	e.late = func() bool { return now().After(deadline) }
	defer func() { e.late = nil }()
	head, err := e.store.Repo.Head()
	windows, readErr := e.store.Evidence.BeforeLastSighting()
	if err != nil || readErr != nil || head.IsZero() {
		return // Blame will report it.
	}
	var paths []string
	for _, w := range slices.Backward(windows) {
		for _, change := range w.Changes {
			if path := string(change.Path); w.Base != head && len(paths) < maxWarmed && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range paths {
		if _, err := e.Recorded(head, path); err != nil {
			return
		}
	}
}
