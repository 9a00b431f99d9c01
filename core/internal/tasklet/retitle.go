package tasklet

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Titled is the kind of entry that gives a tasklet a person's title. One without text takes it back.
const Titled api.EventKind = "title"

// Named is the kind of entry that hands a teammate the title that was derived with the diff, which they lack.
const Named api.EventKind = "named"

// MaxGivenTitle is how many characters a person's title may have.
const MaxGivenTitle = 120

// Retitle makes the entry that gives a title to the tasklet that a prompt ends. It refuses what it would have to cut.
func Retitle(session, prompt, title string) (Entry, error) {
	title = strings.TrimSpace(title)
	switch length := utf8.RuneCountInString(title); {
	case !utf8.ValidString(title):
		return Entry{}, api.Errorf(api.CodeUsage, "the title is not UTF-8")
	case strings.ContainsFunc(title, breaksLine):
		return Entry{}, api.Errorf(api.CodeUsage, "a title is one line, with no control characters")
	case title != "" && !strings.ContainsFunc(title, isVisible):
		return Entry{}, api.Errorf(api.CodeUsage, "the title has only invisible characters")
	case length > MaxGivenTitle:
		return Entry{}, api.Errorf(api.CodeUsage, "the title has %d characters, and the limit is %d", length, MaxGivenTitle)
	}
	return Entry{Event: api.Event{Event: Titled, SessionID: session, PromptID: prompt, Text: title}}, nil
}

func breaksLine(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }

// isVisible reports whether a character shows by itself.
func isVisible(r rune) bool {
	const blankBraille = '\u2800'
	return r != blankBraille && !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z, unicode.M, unicode.Other_Default_Ignorable_Code_Point)
}

// Retitles counts how often the tasklet that a prompt ends has been given a title, or had it taken back.
func (s *Session) Retitles(last string) int {
	if !s.Has(last) {
		return 0
	}
	return s.byID[last].retitles
}

// IsRetelling reports whether an event is about a whole tasklet, and so could quote any of its prompts.
func IsRetelling(e api.Event) bool {
	return e.Event == api.EventSummary || e.Event == Titled || e.Event == Named
}

// HasGivenTitle reports whether a person or a model wrote a tasklet's title, so that it must not be derived anew.
func HasGivenTitle(t api.Tasklet) bool { return t.Retitled || t.Summary.Title != "" }

// applyGivenTitle puts a person's title, or else a model's, or else its author's, in place of the derived one.
func (s *Session) applyGivenTitle(last string, tasklet *api.Tasklet) {
	if t := s.byID[last]; t != nil && t.named != "" && !s.Silences(api.Event{Event: Named, PromptID: last}) {
		tasklet.Title = t.named
	}
	if s.HasSummary(last) {
		tasklet.Summary.Title = fitTitle(s.byID[last].summary.Title, maxTitle)
	}
	if t := s.byID[last]; t != nil && t.title != "" && !s.Silences(api.Event{Event: Titled, PromptID: last}) {
		if title := fitTitle(t.title, MaxGivenTitle); title != "" {
			tasklet.Title, tasklet.Retitled = title, true
			return
		}
	}
	if tasklet.Summary.Title != "" {
		tasklet.Title = tasklet.Summary.Title
	}
}

// fitTitle holds what a model or a teammate wrote to one short line. Marks stay as they are, and an invisible title is none.
func fitTitle(title string, limit int) string {
	if !strings.ContainsFunc(title, isVisible) {
		return ""
	}
	return clip(strings.TrimSpace(strings.Join(strings.FieldsFunc(title, breaksLine), " ")), limit)
}
