package stats

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/survival"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Of counts the lines of HEAD, or those that some commits added, by who wrote them.
func Of(c *catalog.Catalog, params api.StatsParams) (api.Stats, error) {
	census, err := Take(c, params.Range, nil)
	if err != nil {
		return api.Stats{}, err
	}
	return census.Sum(cmp.Or(params.Depth, 1)), nil
}

// Census blames what changed between two commits.
type Census struct {
	*catalog.Catalog
	// inspect, if set, is shown each file. Its tasklets then keep their prompts.
	inspect func(Compared)

	Span  repo.Span
	Files []File
	// Tasklets is oldest first.
	Tasklets []Tasklet

	// brought holds the commits that brought in each tasklet.
	brought map[string][]string
	// counted holds each tasklet's counted lines, and held all that it has in the same files.
	counted map[string]api.Tally
	held    map[string]int
	removed map[string]int
	// generated is the files that count for no tasklet.
	generated map[string]bool
}

// Compared is a changed file. A binary one has no content and no hunks.
type Compared struct {
	repo.FileChange
	api.Tally
	Old, New []byte
	Hunks    []diff.Hunk
	Ranges   []api.Range
	// Removers has the tasklet that removed each line of Old, if one did.
	Removers  []string
	Generated bool
}

// Take counts a range or, given none, all of HEAD.
func Take(of *catalog.Catalog, text string, inspect func(Compared)) (*Census, error) {
	c := &Census{Catalog: of, inspect: inspect, brought: map[string][]string{}, counted: map[string]api.Tally{}, held: map[string]int{}, removed: map[string]int{}}
	return c, c.take(text)
}

func (c *Census) take(text string) error {
	missed := c.Engine.Notes.Watch()
	if err := c.findCommits(text); err != nil {
		return err
	}
	c.Warn(missed()...)
	if traced, err := c.Traced(); err == nil && !traced {
		c.Warn("this clone has no traces: if a team shares some, fetch them with 'tracelet sync'")
	}
	c.WarnIfShallow()
	changes, err := c.Store.Repo.Changes(c.Span.Base, c.Span.Tip)
	if err != nil {
		return err
	}
	// A range is blamed in full. Of a whole repository, only what the evidence points to.
	var traceable map[string]bool
	if text == "" {
		if traceable, err = c.traceable(); err != nil {
			return err
		}
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	if c.generated, err = c.Store.Repo.Generated(paths); err != nil {
		return err
	}
	blamed := func(change repo.FileChange) bool { return !change.Binary && (text != "" || traceable[change.Path]) }
	prepare := func(helper *catalog.Catalog, change repo.FileChange) {
		if blamed(change) {
			_, _ = helper.Engine.Committed(c.Span.Tip, change.Path)
		}
	}
	for _, change := range catalog.Ahead(c.Catalog, "Blaming files", changes, prepare) {
		file := Compared{FileChange: change, Generated: c.generated[change.Path], Tally: api.Tally{Untraced: change.Added}}
		if blamed(change) {
			if err := c.count(&file); err != nil {
				return err
			}
		}
		c.Files = append(c.Files, File{Path: change.Path, Generated: file.Generated, Tally: file.Tally})
		if c.inspect != nil {
			c.inspect(file)
		}
	}
	return c.findTasklets()
}

func (c *Census) findCommits(text string) (err error) {
	if text != "" {
		if c.Span, err = c.Store.Repo.Span(text); err != nil {
			return err
		}
		for _, commit := range progress.Each(c.Store.Progress, "Tracing commits", c.Span.Commits) {
			ids, err := c.Engine.Brought(commit)
			if err != nil {
				return err
			}
			for _, id := range ids {
				c.brought[id] = append(c.brought[id], commit.String())
			}
		}
		return nil
	}
	if c.Span.Tip, err = c.Store.Repo.Head(); err != nil {
		return err
	}
	if c.Span.Tip.IsZero() {
		return api.Errorf(api.CodeNotFound, "there is no commit yet, and only committed lines are counted")
	}
	if err := c.readNotes(); err != nil {
		return err
	}
	c.brought, err = c.Engine.AllCommits(c.Span.Tip)
	return err
}

// readNotes gets every note of the history into the cache. Real ones run to hundreds of megabytes.
func (c *Census) readNotes() error {
	if !c.Engine.Notes.Refresh() {
		return nil
	}
	commits, err := c.Store.Repo.Commits([]objects.ID{c.Span.Tip}, nil, math.MaxInt32)
	read := func(in *catalog.Catalog, commit objects.ID) {
		if noted := in.Engine.NotedIn([]objects.ID{commit}); len(noted) > 0 {
			in.Engine.Notes.Written(noted[0])
		}
	}
	for _, commit := range catalog.Ahead(c.Catalog, "Reading notes", commits, read) {
		c.Engine.Notes.On(commit)
	}
	return err
}

// traceable adds the tasklets' own files, since one may have put a file back as it was when tracing began.
func (c *Census) traceable() (map[string]bool, error) {
	paths, err := c.Engine.Traceable(c.Span.Tip)
	if err != nil {
		return nil, err
	}
	if paths == nil {
		paths = map[string]bool{}
	}
	for id := range c.brought {
		found, err := c.Get(id)
		if err != nil {
			return nil, err
		}
		for _, path := range found.Files {
			paths[path] = true
		}
	}
	noted, err := c.Engine.NotedBefore(c.Span.Tip)
	if err != nil || len(noted) == 0 {
		return paths, err
	}
	// A file that has changed since the first note may be a noted one under another name.
	first, firstErr := objects.ReadCommit(c.Engine, noted[len(noted)-1].Commit)
	tip, tipErr := objects.ReadCommit(c.Engine, c.Span.Tip)
	deltas, err := objects.DiffTrees(c.Engine, first.Tree, tip.Tree)
	for _, delta := range deltas {
		paths[delta.Path] = true
	}
	return paths, cmp.Or(firstErr, tipErr, err)
}

func (c *Census) count(file *Compared) error {
	runtime.Gosched()
	before, beforeErr := objects.ReadBlob(c.Engine, file.Before)
	after, afterErr := objects.ReadBlob(c.Engine, file.After)
	if err := errors.Join(beforeErr, afterErr); errors.Is(err, objects.ErrTooLarge) {
		c.Warn(file.Path + " is too large to blame, so its lines count as untraced")
		return nil
	} else if err != nil {
		return err
	}
	lineMap, err := c.Engine.Committed(c.Span.Tip, file.Path)
	if err != nil {
		return err
	}
	c.Warn(c.Engine.Warnings()...)
	old, text := diff.Parse(before), diff.Parse(after)
	file.Old, file.New, file.Tally = before, after, api.Tally{}
	file.Hunks, file.Ranges = diff.Hunks(old, text), catalog.Ranges(lineMap, 0, text.Len())
	for _, r := range file.Ranges {
		if !file.Generated {
			c.held[r.Tasklets[0]] += r.End - r.Start + 1
		}
	}
	for _, hunk := range file.Hunks {
		for _, row := range hunk.Rows {
			if row.Sign != '+' {
				continue
			}
			r, traced := RangeAt(file.Ranges, row.New+1)
			file.Tally = WithLine(file.Tally, r.Origin)
			if !traced {
				continue
			}
			tally := c.counted[r.Tasklets[0]] // The tasklet is listed either way.
			if !file.Generated {
				tally = WithLine(tally, r.Origin)
			}
			c.counted[r.Tasklets[0]] = tally
		}
	}
	if c.inspect == nil || file.Removed == 0 {
		return nil
	}
	file.Removers, err = c.Engine.Removers(blame.Diff{Path: file.Path, From: file.From, Old: old, New: text}, func(id string) bool { return len(c.brought[id]) > 0 })
	for _, id := range file.Removers {
		if !file.Generated {
			c.removed[id]++
		}
	}
	return err
}

func (c *Census) findTasklets() error {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(c.brought)), maps.Keys(c.counted))
	slices.Sort(ids)
	user, positions := c.User(), map[string]store.Position{}
	for _, id := range progress.Each(c.Store.Progress, "Counting tasklets", slices.Compact(ids)) {
		runtime.Gosched()
		found, err := c.Get(id)
		if err != nil {
			return err
		}
		positions[id] = found.Position
		t := Tasklet{Tasklet: c.Credit(found, c.inspect == nil, user), Tally: c.counted[id], Removed: c.removed[id]}
		if commits := c.brought[id]; len(commits) > 0 {
			written, err := survival.Written(c.Catalog, found.Without(c.generated), commits)
			if err != nil {
				return err
			}
			written = cmp.Or(written, c.held[id])
			t.Work = &api.Work{Tasklets: 1, Written: written, Remaining: min(written, c.held[id]), Tokens: t.Tokens, Cost: t.Cost}
			if t.Cost == 0 {
				t.Work.CostUnknown = 1
			}
		}
		c.Tasklets = append(c.Tasklets, t)
	}
	slices.SortStableFunc(c.Tasklets, func(a, b Tasklet) int {
		return cmp.Or(tasklet.LatestFirst(b.Timestamp, a.Timestamp), cmp.Compare(positions[a.ID], positions[b.ID]))
	})
	return nil
}

// Sum groups what was counted, and files by the first depth levels of their folder.
func (c *Census) Sum(depth int) api.Stats {
	sum := Sum(c.Tasklets, c.Files, depth)
	sum.Base, sum.Tip, sum.Warnings = c.Span.Base.String(), c.Span.Tip.String(), c.Warnings
	return sum
}
