package past

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// session listens to one transcript.
type session struct {
	*importing
	transcript
	id string
	// told is the conversation so far, and had is what the store has of it.
	told, had *tasklet.Session
	// live is the first prompt that was recorded as it happened. Nothing from then on is imported.
	live      api.Event
	liveSince time.Time
	// roots is the folders in which it had the repository, and held the edits that wait to be placed.
	roots     []string
	held      []agents.Edit
	heldBytes int
	anyEdit   bool
	// edited marks the files that it has changed, and stored has the windows that its tasklets have already.
	edited  map[string]bool
	stored  map[string][]*store.Window
	open    *window
	windows []*store.Window
	// commands wait until it is known which of them an edit followed.
	commands []api.Event
	// failure is the store's, which ends the import. A transcript's own only ends its reading.
	failure error
}

// read imports one session.
func (m *importing) read(t transcript) error {
	id, err := m.idOf(t)
	if err != nil {
		return err
	}
	if m.known.shared[undated(id)] && m.known.sessions[undated(id)] == "" {
		m.result.Known++
		return nil
	}
	had, _, err := m.Store.Session(id)
	if err != nil {
		return err
	}
	s := &session{
		importing: m, transcript: t, id: id, told: &tasklet.Session{}, had: had,
		roots: slices.Clone(m.places.homes), edited: map[string]bool{}, stored: map[string][]*store.Window{},
	}
	if live, ok := had.FirstRecorded(); ok {
		s.live = live
		if s.liveSince, _ = time.Parse(time.RFC3339, live.Timestamp); !t.Began.Before(s.liveSince.Add(-time.Second)) {
			m.result.Known++
			m.known.stamps[stampOf(t)] = true
			return nil
		}
	}
	if t.Dir != "" && m.places.isHome(t.Dir) && rootAmong(s.roots, t.Dir) == "" {
		s.roots = append(s.roots, s.spelledRoot(t.Dir))
	}
	readErr := t.Read(s)
	if s.failure != nil {
		return s.failure
	}
	if readErr != nil {
		m.skip(t.Name, readErr.Error())
	}
	if err := errors.Join(s.placeHeld(), s.close()); err != nil {
		return err
	}
	if err := s.save(); err != nil || readErr != nil {
		return err
	}
	m.known.stamps[stampOf(t)] = true
	return nil
}

// idOf is the id under which a session is stored. Entire can hold two transcripts
// of one, if the agent began its file anew, and then the later may have another id.
func (m *importing) idOf(t transcript) (string, error) {
	own, twin := cmp.Or(t.Alias, t.Session), m.known.sessions[undated(t.Session)]
	if twin == "" || twin == own || own == t.Session {
		return cmp.Or(twin, own), nil
	}
	if had, _, err := m.Store.Session(own); err != nil || had.Latest() != "" {
		return own, err
	}
	had, _, err := m.Store.Session(twin)
	if err != nil || t.Began.After(had.LatestTime()) {
		return own, err
	}
	return twin, nil
}

// Skip implements agents.Listener.
func (s *session) Skip(what string) { s.skip(s.Name, what) }

// Event implements agents.Listener.
func (s *session) Event(e api.Event) error {
	s.beat()
	if e.SessionID = s.id; e.PromptID == "" {
		return nil
	}
	if e.Event == api.EventCommand {
		e.Text = tasklet.CutCommand(e.Text)
	}
	if err := capture.Validate(e); err != nil && (e.Event != api.EventPrompt || e.Text != "") {
		s.Skip("an event that cannot be stored: " + err.Error())
	} else if e.Event == api.EventCommand {
		s.commands = append(s.commands, e)
	} else if e.Event == api.EventPrompt && (e.Text != "" || !s.told.Has(e.PromptID)) || e.Event != api.EventPrompt && s.told.Has(e.PromptID) {
		s.told.Apply(tasklet.Entry{Event: e, Imported: e.Event == api.EventPrompt})
	}
	return nil
}

// Edit implements agents.Listener.
func (s *session) Edit(edit agents.Edit) error {
	if s.anyEdit = true; !s.told.Has(edit.Prompt) {
		s.Skip("an edit without its prompt, as a subagent's is without its session's transcript")
		return nil
	}
	if edit.Time.IsZero() {
		s.Skip("an edit whose time is missing, or is not written like 2026-03-14T09:00:00+01:00")
		return nil
	}
	before, after := excerpts(edit)
	if edit.Before != nil {
		s.heldBytes += len(*edit.Before)
	}
	if s.held, s.heldBytes = append(s.held, edit), s.heldBytes+len(before)+len(after)+256; s.heldBytes > maxHeld {
		s.failure = s.placeHeld()
	}
	return s.failure
}

// placeHeld first looks at all the edits, since a later one may prove the folder of an earlier.
func (s *session) placeHeld() error {
	held := s.held
	s.held, s.heldBytes = nil, 0
	s.findRoots(held)
	for _, edit := range held {
		if err := s.add(edit); err != nil {
			return err
		}
	}
	return nil
}

// barred reports whether a turn was forgotten, or recorded as it happened.
func (s *session) barred(prompt string) bool {
	if s.known.forgotten[tasklet.PromptKey(s.id, prompt)] || s.known.forgotten[tasklet.ID(s.id, prompt)] ||
		s.had.IsForgotten(prompt) || s.had.Has(prompt) && !s.had.IsImported(prompt) {
		return true
	}
	if s.liveSince.IsZero() {
		return false
	}
	// The hook and the transcript give one prompt slightly different times, and sometimes different ids.
	told := s.told.Prompt(prompt)
	sent, _ := time.Parse(time.RFC3339, told.Timestamp)
	return !sent.Before(s.liveSince) || told.Text == s.live.Text && s.liveSince.Sub(sent) < time.Minute
}

// wants reports whether the store lacks an edit.
func (s *session) wants(edit agents.Edit) (bool, error) {
	if s.barred(edit.Prompt) {
		return false, nil
	}
	return s.isNew(edit.Prompt, edit.Time)
}

// isNew reports whether a time is after a turn's last stored window.
func (s *session) isNew(prompt string, at time.Time) (bool, error) {
	id := tasklet.ID(s.id, prompt)
	stored, known := s.stored[id]
	if !known && s.had.Has(prompt) {
		_, err := s.Store.Evidence.Refresh()
		if err == nil {
			stored, err = s.Store.Evidence.OfTasklet(id)
		}
		if s.stored[id] = stored; err != nil {
			return false, err
		}
	}
	return len(stored) == 0 || at.After(stored[len(stored)-1].Time), nil
}
