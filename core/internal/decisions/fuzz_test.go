package decisions

import (
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/predicate"
)

func FuzzSentences(f *testing.F) {
	f.Add("- **Fix**: [`a.py`](/home/a/(b)/a.py:3) now says \"é\" instead of `--x`, so that it ends (line 3).")
	f.Fuzz(func(_ *testing.T, text string) {
		s := newShare(Author{Lines: len(text)}, newFile("a.py", text))
		s.Prompts = []api.Prompt{{Text: text, Reply: text, Questions: []api.Question{{Text: text, Answers: []string{text}}}}}
		for _, p := range pointsOf(s.Tasklet) {
			s.bears(p)
			s.holds(p)
		}
		s.introduction()
		shorten(describes(text), 20)
	})
}

func FuzzStamp(f *testing.F) {
	f.Add(`source="ab" text="cd" tasklets="12 34" generated="56"`)
	f.Fuzz(func(t *testing.T, text string) {
		first := readStamp(&predicate.Predicate{Stamp: text})
		again := readStamp(&predicate.Predicate{Stamp: first.String()})
		if again.String() != first.String() {
			t.Errorf("%q comes back as %q", first, again)
		}
	})
}
