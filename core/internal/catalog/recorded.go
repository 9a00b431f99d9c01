package catalog

import (
	"fmt"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/outline"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// recorded is the tasklets that were recorded in this clone, or imported into it.
type recorded struct {
	*Catalog
	outliner *store.Outliner
}

func (r recorded) add(e *Entry, w *store.Window) *Entry {
	if e == nil {
		e = &Entry{ID: w.Tasklet, Session: w.Session, prompt: w.Prompt, Position: w.Position, Time: w.Time, Before: w.Before, Imported: w.Imported, source: r}
		if w.Imported {
			e.Position = 0
		}
	}
	e.After = w.After
	for _, change := range w.Changes {
		if (change.Partial || change.Guessed) && !slices.Contains(e.Files, string(change.Path)) {
			e.NoBefore = append(e.NoBefore, gitpath.Quote(string(change.Path)))
		}
		e.Files = append(e.Files, string(change.Path))
	}
	slices.Sort(e.Files)
	e.Files = slices.Compact(e.Files)
	return e
}

func (r recorded) list() ([]*Entry, error) { return r.gather(r.Store.Evidence.Scan) }

// newest is a list that may end after its first count.
func (r recorded) newest(count int) ([]*Entry, error) {
	return r.gather(func(visit func(*store.Window)) ([]string, error) { return r.Store.Evidence.ScanNewest(count, visit) })
}

func (r recorded) gather(scan func(visit func(*store.Window)) (problems []string, err error)) (entries []*Entry, err error) {
	byID := map[string]*Entry{}
	problems, err := scan(func(w *store.Window) {
		known := byID[w.Tasklet]
		if e := r.add(known, w); known == nil {
			byID[e.ID], entries = e, append(entries, e)
		}
	})
	if err == nil {
		_, err = r.Store.Evidence.Refresh()
	}
	r.Warn(problems...)
	slices.Reverse(entries)
	imported := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !e.Imported })
	slices.SortStableFunc(imported, func(a, b *Entry) int { return b.Time.Compare(a.Time) })
	return interleave(slices.DeleteFunc(entries, func(e *Entry) bool { return e.Imported }), imported), err
}

func (r recorded) starting(prefix string) ([]*Entry, error) {
	return findStarting(r, r.Store.Evidence, "tasklet", prefix)
}

func (r recorded) find(id string) (e *Entry, err error) {
	windows, err := r.Store.Evidence.OfTasklet(id)
	for _, w := range windows {
		e = r.add(e, w)
		e.Windows = windows
	}
	return e, err
}

// describe lets a tasklet whose conversation is lost keep its lines.
func (r recorded) describe(e *Entry, _ bool) api.Tasklet {
	t := api.Tasklet{
		ID: e.ID, SessionID: e.Session, Timestamp: e.Time.Format(time.RFC3339), Before: e.Before.String(), After: e.After.String(),
		Title: "(conversation lost)", Summary: api.Summary{Decisions: []string{}, Reasons: []string{}},
		Imported: e.Imported, NoBefore: e.NoBefore, Prompts: []api.Prompt{}, Files: make([]string, len(e.Files)),
	}
	for i, file := range e.Files {
		t.Files[i] = gitpath.Quote(file)
	}
	if e.Session == "" && !r.Store.Team.Empty() { // Only a teammate's witness names it.
		t.Absent, t.Title = api.AbsenceUnshared, tasklet.Placeholder(api.AbsenceUnshared)
		return t
	}
	session, problems, err := r.Store.Tasklet(e.Session, e.prompt, store.Detail(!r.NoCommands))
	r.Warn(problems...)
	switch {
	case err != nil:
		r.Warn(fmt.Sprintf("the conversation of tasklet %s cannot be read: %v", e.ID, err))
	case !session.Has(e.prompt):
		r.Warn(fmt.Sprintf("the conversation of tasklet %s is missing", e.ID))
	default:
		session.DescribeWith(e.prompt, &t, func() outline.Outline { return r.outline(e) })
	}
	return t
}

func (r recorded) outline(e *Entry) outline.Outline {
	windows := e.Windows
	if windows == nil {
		windows, _ = r.Store.Evidence.OfTasklet(e.ID) // Without them the conversation alone gives the title.
	}
	return r.outliner.Outline(windows)
}

func (r recorded) history(id string, entries []*Entry) []api.Turn {
	session, problems, err := r.Store.Session(id)
	if r.Warn(problems...); err != nil {
		r.Warn("the conversation of session " + id + " cannot be read: " + err.Error())
		return nil
	}
	return session.History(id, among(entries))
}

func among(entries []*Entry) func(id string) bool {
	ids := map[string]bool{}
	for _, e := range entries {
		ids[e.ID] = true
	}
	return func(id string) bool { return ids[id] }
}

func (r recorded) written(e *Entry) (int, error) {
	if e.Before.IsZero() {
		return -1, nil
	}
	return r.Engine.Written(e.Windows)
}

func (recorded) forgettable(*Entry) error { return nil }

// Relabel replaces the variables of a tasklet whose conversation is in this clone's journals.
func (c *Catalog) Relabel(e *Entry, values map[string]string) error {
	session, err := c.Store.Turn(e.Session, e.prompt, store.Talk)
	if err != nil {
		return err
	}
	if !session.HasChanged(e.prompt) {
		return api.Errorf(api.CodeFailed, "the conversation of tasklet %s was not recorded here, so its variables cannot be changed here", e.ID)
	}
	return c.Store.Note(e.Session, tasklet.Label(e.Session, e.prompt, values))
}
