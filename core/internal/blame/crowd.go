package blame

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// crowd indexes the changes of a window or a tasklet that has many. Each of its files searches
// the others, which would otherwise be quadratic. The lists hold places in all, in order.
type crowd struct {
	all            []Recorded
	byPath         map[gitpath.Path][]int
	byBlob         map[objects.ID][]int
	added, removed map[uint32][]int
	// sampled is the changes that removed more lines than their marks tell.
	sampled []int
}

// crowdKey is a window's position, or a tasklet and the journal's end.
type crowdKey struct {
	tasklet string
	at      store.Position
}

func (e *Engine) crowdOf(key crowdKey, windows func() []*store.Window) *crowd {
	c, ok := e.crowds.Get(key)
	if ok {
		return c
	}
	c = &crowd{}
	for _, w := range windows() {
		for i := range w.Changes {
			c.all = append(c.all, Recorded{Window: w, Change: &w.Changes[i]})
		}
	}
	size := len(c.all)
	if c.isLarge() {
		size = c.index()
	}
	if e.err == nil {
		e.crowds.Put(key, c, 64*size)
	}
	return c
}

// isLarge is false for a crowd that has no index, since going through it costs less.
func (c *crowd) isLarge() bool { return len(c.all) > maxCompared }

func (c *crowd) index() (entries int) {
	c.byPath, c.byBlob, c.added, c.removed = map[gitpath.Path][]int{}, map[objects.ID][]int{}, map[uint32][]int{}, map[uint32][]int{}
	for i, r := range c.all {
		change := r.Change
		c.byPath[change.Path] = append(c.byPath[change.Path], i)
		for _, blob := range slices.Compact([]objects.ID{change.Before.ID, change.After.ID}) {
			c.byBlob[blob] = append(c.byBlob[blob], i)
		}
		for _, mark := range change.Added {
			c.added[mark] = append(c.added[mark], i)
		}
		for _, mark := range change.Removed {
			c.removed[mark] = append(c.removed[mark], i)
		}
		if entries += 3 + len(change.Added) + len(change.Removed); change.Removed.Sampled() {
			c.sampled = append(c.sampled, i)
		}
	}
	return entries
}

// narrowing picks the changes of a large crowd that are worth looking at.
type narrowing func(*crowd) []int

func withPath(path string) narrowing {
	return func(c *crowd) []int { return c.byPath[gitpath.Path(path)] }
}

// withBlob puts a file's own change among the few that it takes of many identical files.
func withBlob(blob objects.ID, path string) narrowing {
	return func(c *crowd) []int {
		return inOrder(c.byBlob[blob][:min(len(c.byBlob[blob]), maxCandidates)], c.byPath[gitpath.Path(path)])
	}
}

// withMarks takes those that added or removed most of some lines. A line that many have points to none.
func withMarks(marks store.Marks) narrowing {
	return func(c *crowd) []int {
		votes := map[int]int{}
		for _, mark := range marks {
			for _, list := range [][]int{c.added[mark], c.removed[mark]} {
				for i := 0; len(list) <= maxCompared && i < len(list); i++ {
					votes[list[i]]++
				}
			}
		}
		ranked := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
		return inOrder(ranked[:min(len(ranked), maxCompared)])
	}
}

// removing lists the changes that may have removed a line which another adds, and the marks of the lines that too many removed to list.
func (c *crowd) removing(change *store.Change) (found []Recorded, common store.Marks) {
	if !c.isLarge() || change.Added.Sampled() {
		return c.all, nil
	}
	places := withBlob(change.After.ID, string(change.Path))(c)
	for _, mark := range change.Added {
		if list := c.removed[mark]; len(list) > maxCompared {
			common = append(common, mark)
		} else {
			places = append(places, list...)
		}
	}
	return c.pick(inOrder(places, c.sampled)), common
}

// firstFrom is the first change to a path in a window from a position on. There must be one.
func (c *crowd) firstFrom(position store.Position, path gitpath.Path) *store.Change {
	list := c.all
	if c.isLarge() {
		list = c.pick(c.byPath[path])
	}
	return list[slices.IndexFunc(list, func(r Recorded) bool { return r.Window.Position >= position && r.Change.Path == path })].Change
}

func (c *crowd) pick(places []int) []Recorded {
	picked := make([]Recorded, len(places))
	for i, place := range places {
		picked[i] = c.all[place]
	}
	return picked
}

func inOrder(lists ...[]int) []int {
	places := slices.Concat(lists...)
	slices.Sort(places)
	return slices.Compact(places)
}
