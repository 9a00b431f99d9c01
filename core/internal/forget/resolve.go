package forget

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/share"
)

// meaning is a session, or with a prompt one turn of it.
type meaning struct{ session, prompt string }

func (m meaning) String() string { return m.session + "/" + m.prompt }

// resolve adds what an id names, and gives the id in full. A whole id of any kind goes before the start of a tasklet's.
func (f *forgetting) resolve(id string) (string, error) {
	if id == "" {
		return "", api.Errorf(api.CodeUsage, "the id is missing")
	}
	var entry *catalog.Entry
	err := api.Errorf(api.CodeNotFound, "there is no held session or prompt %.60q, and this folder is in no repository", id)
	if f.here != nil {
		entry, err = f.here.Resolve(id)
	}
	meanings := f.meanings(id)
	switch {
	case err == nil && (len(meanings) == 0 || strings.EqualFold(entry.ID, id)):
		return entry.ID, f.addTasklet(entry)
	case err != nil && !api.HasCode(err, api.CodeNotFound):
		return "", err
	case len(meanings) == 0 && strings.HasPrefix(err.Error(), "there is no tasklet"):
		return "", api.Errorf(api.CodeNotFound, "there is no tasklet, session or prompt %.60q", id)
	case len(meanings) == 0:
		return "", err
	case len(meanings) > 1:
		return "", api.Errorf(api.CodeUsage, "%q names %d prompts or sessions: name one as SESSION/PROMPT, or a whole session as SESSION/, such as %q or %q",
			id, len(meanings), meanings[0], meanings[1])
	}
	return id, f.addTurns(meanings[0])
}

func (f *forgetting) meanings(id string) (found []meaning) {
	for _, turn := range f.turns {
		whole, one := meaning{session: turn.SessionID}, meaning{turn.SessionID, turn.PromptID}
		if (id == whole.session || id == whole.String()) && !slices.Contains(found, whole) {
			found = append(found, whole)
		}
		if id == one.prompt || id == one.String() {
			found = append(found, one)
		}
	}
	return found
}

func (f *forgetting) erasure(session string) *share.Erasure {
	at := slices.IndexFunc(f.erasures, func(e share.Erasure) bool { return e.Session == session })
	if at < 0 {
		at, f.erasures = len(f.erasures), append(f.erasures, share.Erasure{Session: session})
	}
	return &f.erasures[at]
}

func union(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (f *forgetting) addTasklet(entry *catalog.Entry) error {
	if err := f.here.Forgettable(entry); err != nil {
		return err
	}
	e := f.erasure(entry.Session)
	e.Tasklets = union(e.Tasklets, entry.ID)
	for _, turn := range f.turns {
		if turn.Tasklet == entry.ID {
			e.Prompts = union(e.Prompts, turn.PromptID)
		}
	}
	sessions, err := f.sessions(entry.Session)
	for _, session := range sessions {
		e.Prompts = union(e.Prompts, session.Span(entry.Prompt())...)
	}
	return err
}

func (f *forgetting) addTurns(m meaning) error {
	e := f.erasure(m.session)
	for _, turn := range f.turns {
		if turn.SessionID != m.session || m.prompt != "" && turn.PromptID != m.prompt {
			continue
		}
		if e.Prompts = union(e.Prompts, turn.PromptID); turn.Tasklet == "" {
			continue
		}
		entry, err := f.here.Get(turn.Tasklet)
		if err == nil {
			err = f.here.Forgettable(entry)
		}
		if err != nil {
			return err
		}
		if m.prompt == "" {
			e.Tasklets = union(e.Tasklets, turn.Tasklet)
		}
	}
	return nil
}
