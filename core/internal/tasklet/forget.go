package tasklet

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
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
	e.Title = ""
	return e
}

// PromptKey names one prompt in a tombstone. It has the form of a tasklet's id.
func PromptKey(session, prompt string) string { return objects.Digest("prompt", session, prompt)[:20] }

// span is a group with the withdrawn prompts among its own, which often hold the same words.
func (s *Session) span(last string) []*turn {
	end := slices.Index(s.turns, s.byID[last])
	start := max(end, 0)
	for start > 0 && !s.turns[start-1].changed {
		start--
	}
	return s.turns[start : end+1]
}

// Span lists the prompts to forget with the tasklet that a prompt ends.
func (s *Session) Span(last string) (prompts []string) {
	for _, t := range s.span(last) {
		prompts = append(prompts, t.prompt.PromptID)
	}
	return prompts
}

// Forget makes the entries that forget those of some prompts which the session has.
func (s *Session) Forget(prompts []string) (entries []Entry) {
	for _, prompt := range prompts {
		if s.Has(prompt) {
			entries = append(entries, s.byID[prompt].tombstone())
		}
	}
	return entries
}

// Silences reports whether an event may hold no text: it is of a forgotten turn, or a summary or title that could quote one.
func (s *Session) Silences(e api.Event) bool {
	return s.IsForgotten(e.PromptID) || IsRetelling(e) && slices.ContainsFunc(s.span(e.PromptID), isForgotten)
}

func isForgotten(t *turn) bool { return t.forgotten }

// HasSummary reports whether the tasklet that a prompt ends has a model's summary.
func (s *Session) HasSummary(last string) bool {
	t := s.byID[last]
	return t != nil && t.summary != nil && !s.Silences(*t.summary)
}

// IsForgotten reports whether a prompt's turn may hold no text.
func (s *Session) IsForgotten(prompt string) bool { return s.Has(prompt) && s.byID[prompt].forgotten }

func (t *turn) tombstone() Entry {
	return Entry{Event: api.Event{Event: Forgotten, SessionID: t.prompt.SessionID, PromptID: t.prompt.PromptID}}
}

func (t *turn) dropText() {
	t.prompt, t.summary, t.commands, t.title, t.named = WithoutText(t.prompt), nil, nil, "", ""
	t.parts = slices.DeleteFunc(t.parts, func(part api.Event) bool { return part.Event == api.EventQuestion })
	for i, part := range t.parts {
		t.parts[i] = WithoutText(part)
	}
}
