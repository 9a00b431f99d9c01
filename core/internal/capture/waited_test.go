package capture

import (
	"strings"
	"testing"
)

func TestUndoOwn(t *testing.T) {
	for _, c := range []struct {
		name, before, after, added, found string
	}{
		{"only the call", "a\nb\n", "a\nB\n", "B", ""},
		{"layout does not count", "a\n", "a\n\tx = 'y'\n", `  x = "y"`, ""},
		{"a deletion", "a\nb\n", "a\n", "", ""},
		{"a line above", "a\nb\nc\n", "mine\na\nb\nC\n", "C", "mine\na\nb\nc\n"},
		{"a line below", "a\nb\n", "A\nA2\nb\nmine", "A\nA2", "a\nb\nmine"},
		{"a line that touches the call's", "a\n", "a\nmine\nnew\n", "new", "a\nmine\nnew\n"},
		{"a blank line where the call only deleted", "a\nb\nc\n", "\na\nb\n", "", "\na\nb\n"},
		{"line ends stay", "a\r\nb\r\n", "mine\r\na\r\nB\r\n", "B", "mine\r\na\r\nb\r\n"},
		{"UTF-16", "\xff\xfea\x00\n\x00", "\xff\xfem\x00\n\x00a\x00\n\x00B\x00", "B", "\xff\xfem\x00\n\x00a\x00\n\x00B\x00"},
	} {
		added := strings.FieldsFunc(c.added, func(r rune) bool { return r == '\n' })
		own := map[uint32]bool{}
		for _, mark := range marksOf(added) {
			own[mark] = true
		}
		found, mixed := undoOwn([]byte(c.before), []byte(c.after), own)
		if mixed != (c.found != "") || mixed && string(found) != c.found {
			t.Errorf("%s: found %q, mixed %v; want %q", c.name, found, mixed, c.found)
		}
	}
}
