package capture

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// journal is where a session's conversation is written first.
type journal interface {
	Session(id string) (*tasklet.Session, []string, error)
	Tasklet(id, prompt string, detail store.Detail) (*tasklet.Session, []string, error)
	Turn(id, prompt string, detail store.Detail) (*tasklet.Session, error)
	Silences(id string, entry tasklet.Entry) (bool, error)
	Note(session string, entries ...tasklet.Entry) error
	StartCommand(session, call string, command store.Running) error
	TakeCommand(session, call string) (store.Running, error)
	OutdateCommands(session, prompt string) error
	ExpireCommands(now time.Time)
}

func (r *recording) journal() journal {
	if r.held != nil {
		return r.held
	}
	return r.home
}

// entry is the part of the event that belongs in a conversation.
func (r *recording) entry() tasklet.Entry {
	e := r.event
	e.CallID, e.Paths, e.Command, e.Dir, e.PID = "", nil, "", "", 0
	e.Deadline, e.Started, e.Added, e.Onward, e.ExitCode, e.Listed = "", "", nil, false, nil, nil
	e.Timestamp = strings.ToUpper(e.Timestamp)
	return tasklet.Entry{Event: e}
}

// prompt stores the prompt, and scans while the model is still thinking.
func (r *recording) prompt() error {
	if held := r.registry.Held(); held != nil {
		defer held.Expire(r.system.Now())
	}
	if r.home != nil {
		if err := r.home.Create(); err != nil {
			return err
		}
		r.result.Anchor = r.registry.Anchor(r.home)
	}
	r.journal().ExpireCommands(r.system.Now())
	if err := r.journal().Note(r.event.SessionID, r.entry()); err != nil || r.home == nil {
		return err
	}
	if _, err := r.survey(r.home); err != nil {
		r.warn("the work tree could not be scanned: %v", err)
	}
	return nil
}

func (r *recording) addToPrompt() error { return r.noteInTurn(r.entry(), nil) }

// noteInTurn adds an entry to its prompt's turn, and to each copy of that. needed may be nil.
func (r *recording) noteInTurn(entry tasklet.Entry, needed func(*tasklet.Session) bool) error {
	session, err := r.sessionWith(entry.PromptID)
	if err != nil || needed != nil && !needed(session) {
		return err
	}
	if silenced, err := r.journal().Silences(r.event.SessionID, entry); err != nil {
		return err
	} else if silenced { // A copy that was made after the turn was forgotten has no tombstone of its own.
		entry.Event = tasklet.WithoutText(entry.Event)
	}
	told := map[*store.Store]bool{}
	for _, root := range session.Elsewhere(entry.PromptID) {
		stores, gone := r.following(root)
		for _, other := range stores {
			if told[other] || !other.Exists() || gone && !r.isIn(other, cmp.Or(entry.PromptID, session.Latest())) {
				continue
			}
			told[other] = true
			if err := other.Note(r.event.SessionID, entry); err != nil {
				r.warn("the conversation in %s was not updated: %v", other.Repo.Root, err)
			}
		}
	}
	return r.journal().Note(r.event.SessionID, entry)
}

func (r *recording) isIn(s *store.Store, prompt string) bool {
	session, err := s.Turn(r.event.SessionID, prompt, store.Talk)
	return err == nil && session.Has(prompt)
}

func (r *recording) undo() error {
	if _, err := r.sessionWith(r.event.PromptID); err != nil {
		return err
	}
	prompts := []string{r.event.PromptID}
	if r.event.Onward {
		session, _, err := r.journal().Session(r.event.SessionID)
		if err != nil {
			return err
		}
		prompts = session.From(r.event.PromptID)
	}
	for _, r.event.PromptID = range prompts {
		if err := r.addToPrompt(); err != nil {
			return err
		}
	}
	return nil
}

// sessionWith reads a prompt's turn, which the event's session must hold; with none named, the latest.
func (r *recording) sessionWith(prompt string) (*tasklet.Session, error) {
	detail := store.Talk
	if kind := r.event.Event; kind == api.EventToolEnd || kind == api.EventCommand { // Only these look at earlier commands.
		detail = store.Whole
	}
	session, err := r.journal().Turn(r.event.SessionID, prompt, detail)
	switch {
	case err != nil:
		return nil, err
	case prompt != "" && !session.Has(prompt):
		return nil, api.Errorf(api.CodeUsage, "session %.60q has no prompt %.60q: send the prompt event first", r.event.SessionID, prompt)
	case session.Latest() == "":
		return nil, api.Errorf(api.CodeUsage, "session %.60q has no prompt: send a prompt event first", r.event.SessionID)
	}
	return session, nil
}

// endTasklet notes that a prompt changed files in a store. Another
// repository's store gets the tasklet's conversation too, and no other.
func (r *recording) endTasklet(s *store.Store, prompt string) error {
	id := r.event.SessionID
	session, err := r.journal().Turn(id, prompt, store.Whole)
	if err != nil {
		return err
	}
	changed := tasklet.Entry{Event: api.Event{Event: tasklet.Changed, SessionID: id, PromptID: prompt}}
	if r.held == nil && s.Dir == r.home.Dir {
		if session.HasChanged(prompt) {
			return nil
		}
		return s.Note(id, append(r.labels(prompt, s), changed)...)
	}
	if slices.Contains(session.Elsewhere(prompt), s.Repo.Root) {
		return nil
	}
	if session, _, err = r.journal().Tasklet(id, prompt, store.Whole); err != nil {
		return err
	}
	if err := s.Note(id, slices.Concat(session.Entries(prompt), r.labels(prompt, r.home, s), []tasklet.Entry{changed})...); err != nil {
		return err
	}
	changed.Elsewhere = s.Repo.Root
	if session.HasChanged(prompt) {
		return r.journal().Note(id, changed)
	}
	return r.journal().Note(id, append(r.labels(prompt, r.home), changed)...)
}

// labels gives a new tasklet the variables of some work trees, of which the last wins.
func (r *recording) labels(prompt string, stores ...*store.Store) []tasklet.Entry {
	all := map[string]string{}
	for _, s := range stores {
		if s == nil {
			continue
		}
		values, err := s.Vars()
		if err != nil {
			r.warn("the tasklet was not labelled: %v", err)
			continue
		}
		maps.Copy(all, values)
	}
	if len(all) == 0 {
		return nil
	}
	return []tasklet.Entry{tasklet.Label(r.event.SessionID, prompt, all)}
}
