package tasklet

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// IsImported reports whether a prompt came from a transcript, and was not recorded as it happened.
func (s *Session) IsImported(prompt string) bool { return s.Has(prompt) && s.byID[prompt].imported }

// Prompts lists the ids of all prompts, oldest first.
func (s *Session) Prompts() []string {
	ids := make([]string, len(s.turns))
	for i, t := range s.turns {
		ids[i] = t.prompt.PromptID
	}
	return ids
}

// FirstRecorded is the first prompt that was recorded as it happened.
func (s *Session) FirstRecorded() (prompt api.Event, ok bool) {
	if at := slices.IndexFunc(s.turns, func(t *turn) bool { return !t.imported }); at >= 0 {
		return s.turns[at].prompt, true
	}
	return prompt, false
}

// Prompt is the event that began a turn.
func (s *Session) Prompt(id string) api.Event { return s.byID[id].prompt }

// Lacking lists the entries of one of the session's turns that another session does not have yet.
func (s *Session) Lacking(prompt string, other *Session) (entries []Entry) {
	t, had := s.byID[prompt], other.byID[prompt]
	if had == nil {
		had = &turn{}
	}
	same := func(a, b api.Event) bool {
		x, _ := json.Marshal(a) // Events are plain data. Stored ones have lost their empty lists.
		y, _ := json.Marshal(b)
		return bytes.Equal(x, y)
	}
	// A subagent's transcript names its prompt without the words.
	if !other.Has(prompt) || t.prompt.Text != "" && (t.prompt.Text != had.prompt.Text || t.prompt.Type != had.prompt.Type || had.undone && !t.undone) {
		entries = append(entries, Entry{Event: t.prompt, Imported: t.imported})
	}
	for _, part := range t.parts {
		if !slices.ContainsFunc(had.parts, func(old api.Event) bool { return old.PartID == part.PartID && same(old, part) }) {
			entries = append(entries, Entry{Event: part})
		}
	}
	entries = append(entries, t.commandsBeyond(had)...)
	mark := func(kind api.EventKind, lacks bool) {
		if lacks {
			entries = append(entries, Entry{Event: api.Event{Event: kind, SessionID: t.prompt.SessionID, PromptID: prompt}})
		}
	}
	mark(api.EventUndo, t.undone && !had.undone)
	mark(Changed, t.changed && !had.changed)
	return entries
}
