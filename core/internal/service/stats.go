package service

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Stats counts the lines of HEAD, or those that some commits added, by who wrote them.
func (s *Service) Stats(params api.StatsParams) (api.Stats, error) {
	defer s.registry.Release()
	if params.Depth < 0 {
		return api.Stats{}, api.Errorf(api.CodeUsage, "the depth %d is negative", params.Depth)
	}
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Stats{}, err
	}
	c := s.newCensus(st)
	if err := c.take(params.Range); err != nil {
		return api.Stats{}, err
	}
	return c.sum(cmp.Or(params.Depth, 1)), nil
}

// census blames what changed between two commits.
type census struct {
	*catalogue
	// user is the author of the tasklets that were recorded in this clone.
	user string
	// inspect, if set, is shown each file. Its tasklets then keep their prompts.
	inspect func(compared)

	span  repo.Span
	files []stats.File
	// tasklets is oldest first.
	tasklets []stats.Tasklet

	// brought holds the commits that brought in each tasklet.
	brought map[string][]string
	// counted holds each tasklet's counted lines, and held all that it has in the same files.
	counted map[string]api.Tally
	held    map[string]int
}

// compared is a changed file. A binary one has no content and no hunks.
type compared struct {
	repo.FileChange
	api.Tally
	before, after []byte
	hunks         []diff.Hunk
	ranges        []api.Range
}

func (s *Service) newCensus(st *store.Store) *census {
	clone, _ := s.config.Clone(st.Repo) // Without it they have no author.
	return &census{
		catalogue: s.catalogue(st), user: clone.Author,
		brought: map[string][]string{}, counted: map[string]api.Tally{}, held: map[string]int{},
	}
}

// take counts a range or, given none, all of HEAD.
func (c *census) take(text string) error {
	missed := c.engine.Notes.Watch()
	if err := c.findCommits(text); err != nil {
		return err
	}
	c.warn(missed()...)
	if traced, err := c.traced(); err == nil && !traced {
		c.warn("this clone has no traces: if a team shares some, fetch them with 'tracelet sync'")
	}
	c.warnIfShallow()
	changes, err := c.store.Repo.Changes(c.span.Base, c.span.Tip)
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
	for _, change := range changes {
		file := compared{FileChange: change, Tally: api.Tally{Untraced: change.Added}}
		if !change.Binary && (text != "" || traceable[change.Path]) {
			if err := c.count(&file); err != nil {
				return err
			}
		}
		c.files = append(c.files, stats.File{Path: change.Path, Tally: file.Tally})
		if c.inspect != nil {
			c.inspect(file)
		}
	}
	return c.findTasklets()
}

func (c *census) findCommits(text string) (err error) {
	if text != "" {
		if c.span, err = c.store.Repo.Span(text); err != nil {
			return err
		}
		for _, commit := range c.span.Commits {
			ids, err := c.engine.Brought(commit)
			if err != nil {
				return err
			}
			for _, id := range ids {
				c.brought[id] = append(c.brought[id], commit.String())
			}
		}
		return nil
	}
	if c.span.Tip, err = c.store.Repo.Head(); err != nil {
		return err
	}
	if c.span.Tip.IsZero() {
		return api.Errorf(api.CodeNotFound, "there is no commit yet, and only committed lines are counted")
	}
	c.brought, err = c.engine.AllCommits(c.span.Tip)
	return err
}

// traceable adds the tasklets' own files, since one may have put a file back as it was when tracing began.
func (c *census) traceable() (map[string]bool, error) {
	paths, err := c.engine.Traceable(c.span.Tip)
	if err != nil {
		return nil, err
	}
	if paths == nil {
		paths = map[string]bool{}
	}
	for id := range c.brought {
		found, _, err := c.one(id)
		if err != nil {
			return nil, err
		}
		for _, path := range found.files {
			paths[path] = true
		}
	}
	noted, err := c.engine.NotedBefore(c.span.Tip)
	if err != nil || len(noted) == 0 {
		return paths, err
	}
	// A file that has changed since the first note may be a noted one under another name.
	first, firstErr := objects.ReadCommit(c.engine, noted[len(noted)-1].Commit)
	tip, tipErr := objects.ReadCommit(c.engine, c.span.Tip)
	deltas, err := objects.DiffTrees(c.engine, first.Tree, tip.Tree)
	for _, delta := range deltas {
		paths[delta.Path] = true
	}
	return paths, cmp.Or(firstErr, tipErr, err)
}

func (c *census) count(file *compared) error {
	runtime.Gosched()
	before, beforeErr := objects.ReadBlob(c.engine, file.Before)
	after, afterErr := objects.ReadBlob(c.engine, file.After)
	if err := errors.Join(beforeErr, afterErr); errors.Is(err, objects.ErrTooLarge) {
		c.warn(file.Path + " is too large to blame, so its lines count as untraced")
		return nil
	} else if err != nil {
		return err
	}
	lineMap, err := c.engine.Committed(c.span.Tip, file.Path)
	if err != nil {
		return err
	}
	c.warn(c.engine.Warnings()...)
	text := diff.Parse(after)
	file.before, file.after, file.Tally = before, after, api.Tally{}
	file.hunks, file.ranges = diff.Hunks(diff.Parse(before), text), rangesOf(lineMap, 0, text.Len())
	for _, r := range file.ranges {
		c.held[r.Tasklets[0]] += r.End - r.Start + 1
	}
	for _, hunk := range file.hunks {
		for _, row := range hunk.Rows {
			if row.Sign != '+' {
				continue
			}
			r, traced := stats.RangeAt(file.ranges, row.New+1)
			file.Tally = stats.WithLine(file.Tally, r.Origin)
			if traced {
				c.counted[r.Tasklets[0]] = stats.WithLine(c.counted[r.Tasklets[0]], r.Origin)
			}
		}
	}
	return nil
}

func (c *census) findTasklets() error {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(c.brought)), maps.Keys(c.counted))
	slices.Sort(ids)
	survey, positions := newSurvey(c.store, c.engine), map[string]store.Position{}
	for _, id := range slices.Compact(ids) {
		runtime.Gosched()
		found, windows, err := c.one(id)
		if err != nil {
			return err
		}
		found.id, positions[id] = id, found.position
		t := stats.Tasklet{Tasklet: c.describe(found, c.inspect == nil), Tally: c.counted[id]}
		if len(windows) > 0 {
			t.Author = c.user
		}
		if commits := c.brought[id]; len(commits) > 0 {
			var written int
			switch {
			case found.noted != nil:
				written = c.engine.Notes.Written(found.noted)
			case found.before.IsZero():
				var wrote work
				wrote, err = survey.mostWorkIn(commits, found)
				written = wrote.lines
			default:
				written, err = c.engine.Written(windows)
			}
			if err != nil {
				return err
			}
			written = cmp.Or(written, c.held[id])
			t.Work = &api.Work{Tasklets: 1, Written: written, Remaining: min(written, c.held[id]), Tokens: t.Tokens, Cost: t.Cost}
		}
		c.tasklets = append(c.tasklets, t)
	}
	slices.SortStableFunc(c.tasklets, func(a, b stats.Tasklet) int {
		return cmp.Or(latestFirst(b.Timestamp, a.Timestamp), cmp.Compare(positions[a.ID], positions[b.ID]))
	})
	return nil
}

func (c *census) sum(depth int) api.Stats {
	sum := stats.Sum(c.tasklets, c.files, depth)
	sum.Base, sum.Tip, sum.Warnings = c.span.Base.String(), c.span.Tip.String(), c.warnings
	return sum
}
