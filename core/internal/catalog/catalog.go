// Package catalog gives every tasklet of a repository through one interface, wherever it came from.
package catalog

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
)

// source is one place that tasklets come from.
type source interface {
	// list gives its tasklets, newest first. Those of notes are only this branch's.
	list() ([]*Entry, error)
	// starting gives all whose ids have a prefix.
	starting(prefix string) ([]*Entry, error)
	// find gives nil if the id is not the source's.
	find(id string) (*Entry, error)
	describe(e *Entry, brief bool) api.Tasklet
	// history gives a session's prompts, given the source's tasklets in it.
	history(session string, entries []*Entry) []api.Turn
	// written counts the lines that a tasklet wrote. It is -1 if only the commits can tell.
	written(e *Entry) (int, error)
	// forgettable tells why a tasklet's text cannot be erased, if it cannot.
	forgettable(e *Entry) error
}

// Entry is a tasklet without its conversation.
type Entry struct {
	ID, Session string
	Time        time.Time
	Files       []string
	// Position orders the tasklets in the evidence journal, and is zero for others and for imported ones.
	Position store.Position
	// Windows are its recorded changes. An entry from a list has none; Get and Resolve add them.
	Windows []*store.Window
	// Before and After are its checkpoints. Where there are none, NoCheckpoint may say why, and where to look.
	Before, After objects.ID
	NoCheckpoint  error
	// Commits is set if the source itself names the commits that brought it in.
	Commits []string
	// Imported says that its windows were read from a transcript, and NoBefore names the files that it did not tell whole.
	Imported bool
	NoBefore []string
	// Unlabelled says that its source has no place for variables.
	Unlabelled bool

	source source
	prompt string
	// record is what the source made it from.
	record any
}

// Catalog is one work tree's view of the tasklets. It lasts for one call, and collects what it could not read.
type Catalog struct {
	// NoCommands has Describe leave out the prompts' commands, which saves reading them.
	NoCommands bool
	*Repositories
	Store    *store.Store
	Engine   *blame.Engine
	Warnings []string

	// sources is in order of rank: a tasklet or a session hides any other of its id further on. The first two are in the store.
	sources []source
}

// Of gives a work tree's catalog.
func (r *Repositories) Of(st *store.Store) *Catalog {
	c := &Catalog{Repositories: r, Store: st, Engine: r.engine(st)}
	c.Engine.LookAgain()
	c.sources = []source{recorded{c, &store.Outliner{Store: st}}, &team{Catalog: c}, notes{c}}
	return c
}

// Warn keeps each warning once.
func (c *Catalog) Warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(c.Warnings, warning) {
			c.Warnings = append(c.Warnings, warning)
		}
	}
}

// WarnIfShallow is for a result that rests on the whole history.
func (c *Catalog) WarnIfShallow() {
	if c.Store.Repo.Shallowness() != "" {
		c.Warn("this clone is shallow, so lines can be missed: fetch the rest with 'git fetch --unshallow'")
	}
}

// Traced reports whether there is any evidence at all.
func (c *Catalog) Traced() (bool, error) {
	traced, err := c.Store.Traced()
	return traced || c.Engine.Notes.Refresh(), err
}

// All lists every tasklet, newest first.
func (c *Catalog) All() ([]*Entry, error) { return merge(c.sources, source.list) }

// Newest is the first count of All, and reads no more of this clone's journal than those take.
func (c *Catalog) Newest(count int) ([]*Entry, error) {
	entries, err := merge(c.sources, func(s source) ([]*Entry, error) {
		if own, ok := s.(recorded); ok {
			return own.newest(count)
		}
		return s.list()
	})
	return entries[:min(count, len(entries))], err
}

// Stored lists those that the store holds.
func (c *Catalog) Stored() ([]*Entry, error) { return merge(c.sources[:2], source.list) }

// merge joins the sources' lists.
func merge(sources []source, list func(source) ([]*Entry, error)) (all []*Entry, err error) {
	seen := map[string]bool{}
	for _, s := range sources {
		more, err := list(s)
		if err != nil {
			return nil, err
		}
		all = interleave(all, slices.DeleteFunc(more, func(e *Entry) bool {
			hidden := seen[e.ID]
			seen[e.ID] = true
			return hidden
		}))
	}
	return all, nil
}

// interleave joins two lists by time, newest first. Each keeps its own order, which a clock can contradict.
func interleave(first, second []*Entry) []*Entry {
	all := make([]*Entry, 0, len(first)+len(second))
	for _, e := range second {
		for len(first) > 0 && !first[0].Time.Before(e.Time) {
			all, first = append(all, first[0]), first[1:]
		}
		all = append(all, e)
	}
	return append(all, first...)
}

func (c *Catalog) find(id string) (*Entry, error) {
	for _, s := range c.sources {
		if e, err := s.find(id); e != nil || err != nil {
			return e, err
		}
	}
	return nil, nil
}

// Get finds a tasklet by its whole id. One that only a line's owner names still gets an entry, also beside an error.
func (c *Catalog) Get(id string) (*Entry, error) {
	e, err := c.find(id)
	return cmp.Or(e, &Entry{ID: id, source: c.sources[0]}), err
}

// Resolve finds a tasklet by the start of its id.
func (c *Catalog) Resolve(prefix string) (*Entry, error) {
	if prefix = strings.ToLower(prefix); prefix == "" {
		return nil, api.Errorf(api.CodeUsage, "the tasklet's id is missing")
	}
	if _, err := c.Store.Evidence.Refresh(); err != nil {
		return nil, err
	}
	if e, err := c.find(prefix); e != nil || err != nil {
		return e, err
	}
	entries, err := merge(c.sources, func(s source) ([]*Entry, error) { return s.starting(prefix) })
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 0:
		return nil, api.Errorf(api.CodeNotFound, "there is no tasklet %q", prefix)
	case len(entries) > 1:
		return nil, api.Errorf(api.CodeNotFound, "%d tasklets start with %q, such as %s and %s", len(entries), prefix, entries[0].ID, entries[1].ID)
	}
	return c.Get(entries[0].ID)
}

// findStarting is starting for a source whose journal has its ids in a field.
func findStarting(s source, journal *store.Evidence, field, prefix string) (entries []*Entry, err error) {
	ids, err := journal.Starting(field, prefix)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		e, err := s.find(id)
		if err != nil {
			return nil, err
		} else if e != nil {
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return b.Time.Compare(a.Time) })
	return entries, err
}

// Describe adds the conversation, and with brief only what is derived from it.
func (c *Catalog) Describe(e *Entry, brief bool) api.Tasklet {
	t := e.source.describe(e, brief)
	if brief {
		t.Prompts = []api.Prompt{}
	}
	for i := 0; c.NoCommands && i < len(t.Prompts); i++ {
		t.Prompts[i].Commands = nil
	}
	return t
}

// Credit is Describe for a result that names every tasklet's author. user is the author of those recorded here.
func (c *Catalog) Credit(e *Entry, brief bool, user string) api.Tasklet {
	t := c.Describe(e, brief)
	if len(e.Windows) > 0 {
		t.Author = user
	}
	return t
}

// User is the author of the tasklets that were recorded in this clone, or empty.
func (c *Catalog) User() string {
	clone, _ := c.Config.Clone(c.Store.Repo) // Without it they have no author.
	return clone.Author
}

// Whole describes a tasklet with its commits.
func (c *Catalog) Whole(e *Entry) (api.Tasklet, error) {
	tasklets := []api.Tasklet{c.Describe(e, false)}
	err := c.AddCommits(tasklets, e.Position)
	return tasklets[0], err
}

// AddCommits fills in the commits of tasklets that were all recorded from a position on.
func (c *Catalog) AddCommits(tasklets []api.Tasklet, since store.Position) error {
	head, err := c.Store.Repo.Head()
	if err != nil || !slices.ContainsFunc(tasklets, func(t api.Tasklet) bool { return t.Commits == nil }) {
		return err
	}
	commits, err := c.Engine.Commits(head, since)
	for i := range tasklets {
		if tasklets[i].Commits == nil {
			tasklets[i].Commits = append([]string{}, commits[tasklets[i].ID]...)
		}
	}
	return err
}

// CommitsOf lists the commits that brought in a tasklet, newest first.
func (c *Catalog) CommitsOf(e *Entry) ([]string, error) {
	tasklets := []api.Tasklet{{ID: e.ID, Commits: e.Commits}}
	err := c.AddCommits(tasklets, e.Position)
	return tasklets[0].Commits, err
}

// Around gives the commits before and after some, which are newest first. Both are zero if there are none.
func (c *Catalog) Around(commits []string) (before, after objects.ID, err error) {
	if len(commits) == 0 {
		return before, after, nil
	}
	oldest, oldestErr := objects.ParseID(commits[len(commits)-1])
	after, afterErr := objects.ParseID(commits[0])
	commit, err := objects.ReadCommit(c.Engine, oldest)
	return cmp.Or(commit.Parents...), after, cmp.Or(oldestErr, afterErr, err)
}

// Without is a copy of the entry that lacks some of its files.
func (e *Entry) Without(files map[string]bool) *Entry {
	rest := *e
	rest.Files, rest.Windows = slices.DeleteFunc(slices.Clone(e.Files), func(path string) bool { return files[path] }), nil
	for _, w := range e.Windows {
		window := *w
		window.Changes = slices.DeleteFunc(slices.Clone(w.Changes), func(change store.Change) bool { return files[string(change.Path)] })
		rest.Windows = append(rest.Windows, &window)
	}
	return &rest
}

// Written counts the lines that a tasklet wrote. It is -1 if only its commits can tell.
func (c *Catalog) Written(e *Entry) (int, error) { return e.source.written(e) }

// Forgettable tells why a tasklet's text cannot be erased, if it cannot.
func (c *Catalog) Forgettable(e *Entry) error { return e.source.forgettable(e) }

// Prompt is the id of the prompt that ends it.
func (e *Entry) Prompt() string { return e.prompt }

// Histories visits the prompts of one session or, with none named, of each.
func (c *Catalog) Histories(only string, visit func(session string, turns []api.Turn)) error {
	entries, err := c.All()
	if err != nil {
		return err
	}
	ids := []string{only}
	if only == "" {
		if ids, err = c.Store.SessionIDs(); err != nil {
			return err
		}
	}
	type key struct {
		source  source
		session string
	}
	within := map[key][]*Entry{}
	for _, e := range entries {
		within[key{e.source, e.Session}] = append(within[key{e.source, e.Session}], e)
		if only == "" {
			ids = append(ids, e.Session)
		}
	}
	slices.Sort(ids)
	for _, id := range progress.Each(c.Store.Progress, "Reading sessions", slices.Compact(ids)) {
		runtime.Gosched()
		for _, s := range c.sources {
			if turns := s.history(id, within[key{s, id}]); len(turns) > 0 {
				visit(id, turns)
				break
			}
		}
	}
	return nil
}
