package term

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestLineSpellsOutWhatATerminalActsOn(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext 日本語 \ufffd":     "plain\ttext 日本語 \ufffd",
		"\U0001F469\u200d\U0001F4BB": "\U0001F469\u200d\U0001F4BB",
		"\x1b]0;title\a":             `\x1b]0;title\x07`,
		"one\rtwo\nthree\b\x7f":      `one\x0dtwo\x0athree\x08\x7f`,
		"\u009b2J":                   `\u009b2J`,
		"a\u202eb\u2066c\u2028":      `a\u202eb\u2066c\u2028`,
		"caf\xe9 \x9b":               `caf\xe9 \x9b`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLines(t *testing.T) {
	if got, want := Lines("a\r\n\nb\rc\n"), []string{"a", "", `b\x0dc`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONKeepsItsValue(t *testing.T) {
	const text = "é\x7f\u009b\u202e\\"
	document, _ := json.Marshal(text)
	safe := JSON(document)
	var back string
	if err := json.Unmarshal(safe, &back); err != nil || back != text || string(safe) != `"é\u007f\u009b\u202e\\"` {
		t.Errorf("got %s, which reads as %q (%v)", safe, back, err)
	}
}

func TestClipAndPadCountColumns(t *testing.T) {
	for text, want := range map[string]string{
		"abc":                 "abc   ",
		"abcdef":              "abcdef",
		"abcdefg":             "abcde…",
		"abcd efg":            "abcd… ",
		"日本語":                 "日本語",
		"日本語です":               "日本… ",
		"abcde\u0301e\u0301f": "abcde\u0301…",
	} {
		if got := Pad(Clip(text, 6), 6); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestExpandTabs(t *testing.T) {
	if got, want := ExpandTabs("\t日本\tx"), "        日本    x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrap(t *testing.T) {
	for line, want := range map[string][]string{
		"":                      {""},
		"one two 10":            {"one two 10"},
		"one two three four":    {"one two", "three four"},
		"  one two three":       {"  one two", "  three"},
		"see a/very/long/path.": {"see", "a/very/long/path."},
		"日本語 日本語":               {"日本語", "日本語"},
	} {
		if got := Wrap(line, 10); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", line, got, want)
		}
	}
}
