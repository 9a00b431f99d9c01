package tasklet

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Forgotten is the kind of entry that says a prompt's turn has no text from now on, whatever arrives.
const Forgotten api.EventKind = "forget"

// Placeholder is the title of a tasklet that has no text.
func Placeholder(why api.Absence) string {
	switch why {
	case api.AbsenceForgotten:
		return "(forgotten)"
	case api.AbsenceWithheld:
		return "(shared without its conversation)"
	default:
		return "(not shared)"
	}
}

// WithoutText keeps of an event only what is no one's words.
func WithoutText(e api.Event) api.Event {
	e.Text, e.Options, e.Answers, e.Decisions, e.Reasons = "", nil, nil, nil, nil
	return e
}

// Forget makes the entries that forget the tasklet which a prompt ends. They
// cover the withdrawn prompts among its own, which often hold the same words.
func (s *Session) Forget(last string) []Entry {
	var entries []Entry
	for i := slices.Index(s.turns, s.byID[last]); i >= 0 && (entries == nil || !s.turns[i].changed); i-- {
		entries = append(entries, s.turns[i].tombstone())
	}
	return entries
}

// IsForgotten reports whether a prompt's turn may hold no text.
func (s *Session) IsForgotten(prompt string) bool { return s.Has(prompt) && s.byID[prompt].forgotten }

// Ending is the prompt that ends the tasklet to which a prompt belongs, or empty while it waits for one.
func (s *Session) Ending(prompt string) string {
	if at := slices.Index(s.turns, s.byID[prompt]); at >= 0 {
		for _, t := range s.turns[at:] {
			if t.changed {
				return t.prompt.PromptID
			}
		}
	}
	return ""
}

func (t *turn) tombstone() Entry {
	return Entry{Event: api.Event{Event: Forgotten, SessionID: t.prompt.SessionID, PromptID: t.prompt.PromptID}}
}

func (t *turn) dropText() {
	t.prompt, t.summary = WithoutText(t.prompt), nil
	t.parts = slices.DeleteFunc(t.parts, func(part api.Event) bool { return part.Event == api.EventQuestion })
	for i, part := range t.parts {
		t.parts[i] = WithoutText(part)
	}
}
