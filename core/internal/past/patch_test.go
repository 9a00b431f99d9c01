package past

import (
	"testing"

	"github.com/tracelet/tracelet/core/internal/agents"
)

func TestApply(t *testing.T) {
	hunk := func(line int, lines ...string) agents.Edit {
		return agents.Edit{Hunks: []agents.Hunk{{Line: line, Lines: lines}}}
	}
	replace := func(old, text string, all bool) agents.Edit {
		return agents.Edit{Replaced: []agents.Replacement{{Old: old, New: text, All: all}}}
	}
	for name, c := range map[string]struct {
		edit         agents.Edit
		before, want string
		how          fit
	}{
		"at its line":              {hunk(2, " b", "-c", "+C"), "a\nb\nc\nd\n", "a\nb\nC\nd\n", exact},
		"further down":             {hunk(1, " b", "+x"), "a\nb\n", "a\nb\nx\n", shifted},
		"with tabs as spaces":      {hunk(1, "   a", "+b"), "\ta\n", "\ta\nb\n", exact},
		"with Windows line ends":   {hunk(1, " a", "+b"), "a\r\n", "a\r\nb\r\n", exact},
		"after a line with no end": {hunk(1, " a", "+b"), "a", "a\nb\n", exact},
		"nowhere":                  {hunk(1, "-z"), "a\n", "", misfit},
		"one piece":                {replace("b\nc", "x", false), "a\r\nb\r\nc\r\n", "a\r\nx\r\n", shifted},
		"every piece":              {replace("a", "b", true), "a a\n", "b b\n", shifted},
		"an ambiguous piece":       {replace("a", "b", false), "a a\n", "", misfit},
	} {
		if got, how := apply(c.edit, c.before); got != c.want || how != c.how {
			t.Errorf("%s: got %q, fit %d", name, got, how)
		}
	}
}

func TestInvertedHunksUndo(t *testing.T) {
	hunks := []agents.Hunk{{Line: 1, Lines: []string{"+x", "+y", " a"}}, {Line: 3, Lines: []string{"-c", "+C"}}}
	after, _ := applyHunks(hunks, "a\nb\nc\n")
	if before, how := applyHunks(inverted(hunks), after); before != "a\nb\nc\n" || how != exact {
		t.Errorf("got %q, fit %d", before, how)
	}
}
