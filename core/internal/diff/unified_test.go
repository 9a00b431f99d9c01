package diff

import (
	"strings"
	"testing"
)

func TestUnified(t *testing.T) {
	// Each character of old and new is a line; in want, a bar is a line break.
	for _, c := range []struct {
		name, old, new, want string
		added, removed       int
	}{
		{"no change", "abc", "abc", "", 0, 0},
		{"created", "", "ab", "@@ -0,0 +1,2 @@|+a|+b|", 2, 0},
		{"emptied", "a", "", "@@ -1 +0,0 @@|-a|", 0, 1},
		{"spacing counts", "a b", "a\tb", "@@ -1,3 +1,3 @@| a|- |+\t| b|", 1, 1},
		{"near changes share a hunk", "abcdefgh", "AbcdefgH", "@@ -1,8 +1,8 @@|-a|+A| b| c| d| e| f| g|-h|+H|", 2, 2},
		{"far changes do not", "abcdefghi", "bcdefghI", "@@ -1,4 +1,3 @@|-a| b| c| d|@@ -6,4 +5,4 @@| f| g| h|-i|+I|", 1, 2},
	} {
		text := func(lines string) *Text { return parse(strings.Join(strings.Split(lines, ""), "\n")) }
		hunks, added, removed := Unified(text(c.old), text(c.new))
		if got := strings.ReplaceAll(hunks, "\n", "|"); got != c.want || added != c.added || removed != c.removed {
			t.Errorf("%s: got %q +%d -%d, want %q +%d -%d", c.name, got, added, removed, c.want, c.added, c.removed)
		}
	}
}
