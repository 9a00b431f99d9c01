package service

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/interop"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// catalogue puts tasklets together from the evidence and the conversations, and collects what it could not read.
type catalogue struct {
	store    *store.Store
	engine   *blame.Engine
	warnings []string
	// forgotten is read when the first teammate's tasklet is described.
	forgotten map[string]bool
}

func (s *Service) catalogue(st *store.Store) *catalogue {
	return &catalogue{store: st, engine: s.engine(st)}
}

// entry is what the evidence says of a tasklet.
type entry struct {
	id, session, prompt string
	position            store.Position
	time                time.Time
	before, after       objects.ID
	files               []string
	// shared is set for a teammate's tasklet, which has no position and no checkpoints.
	shared *store.SharedTasklet
	// noted is set for one in a git-ai note, which has neither.
	noted *interop.Tasklet
}

func (e *entry) add(w *store.Window) {
	if e.id == "" {
		*e = entry{id: w.Tasklet, session: w.Session, prompt: w.Prompt, position: w.Position, time: w.Time, before: w.Before}
	}
	e.after = w.After
	for _, change := range w.Changes {
		e.files = append(e.files, string(change.Path))
	}
	slices.Sort(e.files)
	e.files = slices.Compact(e.files)
}

func (c *catalogue) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(c.warnings, warning) {
			c.warnings = append(c.warnings, warning)
		}
	}
}

func (c *catalogue) warnIfShallow() {
	if c.store.Repo.Shallowness() != "" {
		c.warn("this clone is shallow, so lines can be missed: fetch the rest with 'git fetch --unshallow'")
	}
}

// stored lists the tasklets that were recorded here or received, newest first.
func (c *catalogue) stored() ([]*entry, error) {
	var entries []*entry
	byID := map[string]*entry{}
	problems, err := c.store.Evidence.Scan(func(w *store.Window) {
		if byID[w.Tasklet] == nil {
			byID[w.Tasklet] = &entry{}
			entries = append(entries, byID[w.Tasklet])
		}
		byID[w.Tasklet].add(w)
	})
	if err == nil {
		_, err = c.store.Evidence.Refresh()
	}
	c.warn(problems...)
	slices.Reverse(entries)
	if err != nil {
		return nil, err
	}
	return c.withTeam(entries, byID)
}

// one finds a tasklet by its whole id. The entry is empty if there is none, and only one recorded here has windows.
func (c *catalogue) one(id string) (*entry, []*store.Window, error) {
	windows, err := c.store.Evidence.OfTasklet(id)
	if err == nil && len(windows) == 0 {
		found, err := c.fromTeam(id)
		if err == nil && found.id == "" {
			for _, noted := range c.fromNotes(id) {
				if noted.id == id {
					return noted, nil, nil
				}
			}
		}
		return found, nil, err
	}
	found := &entry{}
	for _, w := range windows {
		found.add(w)
	}
	return found, windows, err
}

// resolve finds a tasklet by the start of its id.
func (c *catalogue) resolve(prefix string) (*entry, []*store.Window, error) {
	if prefix = strings.ToLower(prefix); prefix == "" {
		return nil, nil, api.Errorf(api.CodeUsage, "the tasklet's id is missing")
	}
	if _, err := c.store.Evidence.Refresh(); err != nil {
		return nil, nil, err
	}
	if found, windows, err := c.one(prefix); err != nil || found.id != "" {
		return found, windows, err
	}
	entries, err := c.stored()
	entries = append(slices.DeleteFunc(entries, func(e *entry) bool { return !strings.HasPrefix(e.id, prefix) }), c.fromNotes(prefix)...)
	switch {
	case err != nil:
		return nil, nil, err
	case len(entries) == 0:
		return nil, nil, api.Errorf(api.CodeNotFound, "there is no tasklet %q", prefix)
	case len(entries) > 1:
		return nil, nil, api.Errorf(api.CodeNotFound, "%d tasklets start with %q, such as %s and %s", len(entries), prefix, entries[0].id, entries[1].id)
	}
	return c.one(entries[0].id)
}

// describe adds the conversation. A tasklet whose conversation is lost keeps its lines.
func (c *catalogue) describe(e *entry, brief bool) api.Tasklet {
	var described api.Tasklet
	switch {
	case e.noted != nil:
		described = c.engine.Notes.Describe(e.noted, brief)
	case e.shared != nil:
		described = e.shared.Describe(c.teamText(e.id))
	default:
		described = c.describeOwn(e)
	}
	if brief {
		described.Prompts = []api.Prompt{}
	}
	return described
}

func (c *catalogue) describeOwn(e *entry) api.Tasklet {
	t := api.Tasklet{
		ID: e.id, SessionID: e.session, Timestamp: e.time.Format(time.RFC3339), Before: e.before.String(), After: e.after.String(),
		Title: "(conversation lost)", Summary: api.Summary{Decisions: []string{}, Reasons: []string{}},
		Prompts: []api.Prompt{}, Files: make([]string, len(e.files)),
	}
	for i, file := range e.files {
		t.Files[i] = gitpath.Quote(file)
	}
	if e.session == "" && !c.store.Team.Empty() { // Only a teammate's witness names it.
		t.Absent, t.Title = api.AbsenceUnshared, tasklet.Placeholder(api.AbsenceUnshared)
		return t
	}
	session, problems, err := c.store.Session(e.session)
	c.warn(problems...)
	switch {
	case err != nil:
		c.warn(fmt.Sprintf("the conversation of tasklet %s cannot be read: %v", e.id, err))
	case !session.Has(e.prompt):
		c.warn(fmt.Sprintf("the conversation of tasklet %s is missing", e.id))
	default:
		session.Describe(e.prompt, &t)
	}
	return t
}
