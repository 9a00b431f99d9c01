package diff

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for content, want := range map[string][]string{
		"":                              nil,
		"\n":                            {""},
		"a\n\nb":                        {"a", "", "b"},
		"a\r\nb\rc\r":                   {"a", "b\rc"},
		"\xef\xbb\xbfa\n":               {"a"},
		"caf\xe9\n":                     {"caf\xe9"},
		"\xff\xfe\xe9\x00\r\x00\n\x00":  {"é"},
		"\xfe\xff\xd8\x3d\xde\x00\x00a": {"😀a"},
	} {
		if text := parse(content); text.Binary() || !slices.Equal(linesOf(text), want) {
			t.Errorf("%q has lines %q, want %q", content, linesOf(text), want)
		}
	}
}

func TestBinary(t *testing.T) {
	for _, content := range []string{"PK\x00\n", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if text := parse(content); !text.Binary() || text.Len() != 0 {
			t.Errorf("%q: Binary is %v with %d lines", content, text.Binary(), text.Len())
		}
	}
	if parse(strings.Repeat("a", binaryProbe) + "\x00").Binary() {
		t.Error("a late NUL made the text binary")
	}
}

func TestWeight(t *testing.T) {
	for line, want := range map[string]int{" ": 0, "\t});_": 0, "x = f(10)": 4, "é日😀": 3, "\xa9\xe9": 2} {
		if got := parse(line).Weight(0); got != want {
			t.Errorf("%q weighs %d, want %d", line, got, want)
		}
	}
}

// Marks are stored. The figures are FNV-1a's published values for "", "a" and
// "foobar".
func TestMarkNeverChanges(t *testing.T) {
	for line, want := range map[string]uint32{
		"\n":                      0x811c9dc5,
		"a":                       0xe40c292c,
		"foobar":                  0xbf9cf968,
		"\t'foo', \\\"bar\";\r\n": 0xbf9cf968,
	} {
		if got := parse(line).Mark(0); got != want {
			t.Errorf("%q has mark %#x, want %#x", line, got, want)
		}
	}
	for c := range 256 {
		line := string([]byte{'a', byte(c), 'b'})
		if c == 0 || c == '\n' {
			continue
		}
		skipped := parse(line).Mark(0) == parse("ab").Mark(0)
		if want := strings.IndexByte("\t\v\f\r '\"\\,;", byte(c)) >= 0; skipped != want {
			t.Errorf("byte %#x: skipped is %v", c, skipped)
		}
	}
}
