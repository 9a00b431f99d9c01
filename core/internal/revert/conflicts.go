package revert

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// untraced stands among the tasklets in the way for a change that none of them made.
const untraced = ""

func (p *plan) explainConflicts(result *api.Reverted) error {
	result.Conflicts, result.InTheWay = []api.Conflict{}, []api.Tasklet{}
	all := map[string]bool{}
	for _, it := range p.items {
		if it.conflict == "" {
			continue
		}
		found := map[string]bool{}
		for _, step := range it.Steps {
			if err := p.findInTheWay(it, step, found); err != nil {
				return err
			}
		}
		delete(found, p.entry.ID)
		conflict := api.Conflict{Path: gitpath.Quote(it.current.path), Reason: it.conflict, Marked: it.marked, Untraced: found[untraced] || len(found) == 0}
		delete(found, untraced)
		conflict.Tasklets = append([]string{}, slices.Sorted(maps.Keys(found))...)
		result.Conflicts = append(result.Conflicts, conflict)
		maps.Copy(all, found)
	}
	var entries []*catalog.Entry
	for _, id := range slices.Sorted(maps.Keys(all)) {
		e, err := p.Get(id)
		if err != nil {
			return err
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b *catalog.Entry) int { return cmp.Compare(b.Position, a.Position) })
	for _, e := range entries {
		result.InTheWay = append(result.InTheWay, p.Describe(e, true))
	}
	slices.SortStableFunc(result.InTheWay, func(a, b api.Tasklet) int { return tasklet.LatestFirst(a.Timestamp, b.Timestamp) })
	return nil
}

// findInTheWay adds the tasklets that wrote or removed the lines of a conflict or, if it is not about lines, that changed its file later.
func (p *plan) findInTheWay(it *item, step effect.Step, found map[string]bool) error {
	before, after, err := step.Read(p.Store)
	if err != nil {
		return err
	}
	now := it.current
	d := blame.Diff{Path: now.path, Old: diff.Parse(after), New: diff.Parse(now.data)}
	if d.Path != it.Path {
		d.From = it.Path
	}
	touches, err := p.Engine.Touches(d, func(r blame.Recorded) bool { return p.entry.Windows[0].Precedes(r.Window) }, func(string) bool { return false })
	if err != nil || !it.marked {
		for _, r := range touches.Recorded {
			found[r.Window.Tasklet] = true
		}
		return err
	}
	lineMap, err := p.Engine.Uncommitted(now.path, now.data, d.New)
	ranges := catalog.Ranges(lineMap, 0, d.New.Len())
	standing, missing := effect.Obstacles(now.path, before, after, now.data, p.owner(it))
	if !step.Before.Exists() {
		standing = nil
		for _, change := range touches.Changes {
			for i := change.New; i < change.NewEnd; i++ {
				standing = append(standing, i)
			}
		}
	}
	for _, i := range standing {
		r, traced := stats.RangeAt(ranges, i+1)
		if d.New.Weight(i) == 0 {
			continue
		}
		if !traced || r.Origin == api.OriginMixed {
			found[touches.Added[i]] = true
		}
		// A line's chain holds those that it overwrote, and they too must go before this tasklet can.
		for _, id := range r.Tasklets[:min(len(r.Tasklets), cmp.Or(slices.Index(r.Tasklets, p.entry.ID)+1, 1))] {
			found[id] = true
		}
	}
	for _, j := range missing {
		if id := touches.Removed[j]; id != untraced || len(standing) == 0 {
			found[id] = true
		}
	}
	return err
}
