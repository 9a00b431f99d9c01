package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// team is the tasklets that sync has received. Each entry's record is a *store.SharedTasklet.
type team struct {
	*Catalog
	// forgotten is read when the first one is described.
	forgotten map[string]bool
}

func (s *team) entry(t *store.SharedTasklet) *Entry {
	e := &Entry{ID: t.ID, Session: t.Session, prompt: t.Prompt, Time: t.Time, source: s, record: t}
	for _, path := range t.Files {
		e.Files = append(e.Files, string(path))
	}
	return e
}

func (s *team) list() (entries []*Entry, err error) {
	if _, err := s.Store.Team.Refresh(); err != nil {
		return nil, err
	}
	shared, err := s.Store.Team.SharedTasklets()
	for _, t := range shared {
		entries = append(entries, s.entry(t))
	}
	return entries, err
}

func (s *team) starting(prefix string) ([]*Entry, error) {
	return findStarting(s, s.Store.Team, "id", prefix)
}

func (s *team) find(id string) (*Entry, error) {
	if _, err := s.Store.Team.Refresh(); err != nil {
		return nil, err
	}
	t, err := s.Store.Team.SharedTasklet(id)
	if t == nil {
		return nil, err
	}
	e := s.entry(t)
	e.NoCheckpoint = api.Errorf(api.CodeNotFound,
		"tasklet %.8s was recorded by %s, and checkpoints are never shared: look at its commits with git show", id, t.Author)
	return e, err
}

func (s *team) describe(e *Entry, _ bool) api.Tasklet {
	return e.record.(*store.SharedTasklet).Describe(s.text(e.ID))
}

// text is nil for a tasklet that came without text, or has been forgotten.
func (s *team) text(id string) (text *store.SharedText, forgotten bool) {
	if s.forgotten == nil {
		tombstones, err := s.Store.Tombstones()
		if err != nil {
			s.Warn(fmt.Sprintf("the list of forgotten tasklets cannot be read: %v", err))
		}
		s.forgotten = map[string]bool{}
		for _, id := range tombstones {
			s.forgotten[id] = true
		}
	}
	if s.forgotten[id] {
		return nil, true
	}
	text, err := s.Store.TeamText(id)
	if err != nil {
		s.Warn(fmt.Sprintf("the conversation of tasklet %s cannot be read: %v", id, err))
	} else if text != nil && len(s.forgotten) > 0 {
		text.Without(s.forgotten)
	}
	return text, false
}

// history has only the prompts that belong to the shared tasklets.
func (s *team) history(id string, entries []*Entry) []api.Turn {
	var session tasklet.Session
	titles := map[string]string{}
	for _, e := range slices.Backward(entries) {
		shared := e.record.(*store.SharedTasklet)
		text, forgotten := s.text(e.ID)
		if shared.Replay(&session, text); text == nil {
			titles[e.ID] = shared.Describe(nil, forgotten).Title
		}
	}
	turns := session.History(id, among(entries))
	for i, turn := range turns {
		turns[i].Title = cmp.Or(titles[turn.Tasklet], turn.Title)
	}
	return turns
}

func (*team) written(*Entry) (int, error) { return -1, nil }

func (*team) forgettable(*Entry) error { return nil }
