package agents

import (
	"strings"
	"testing"
)

func TestReplacedLines(t *testing.T) {
	for _, c := range [][4]string{
		{"a = 1\nb = 2\nc = 3\n", "b", "x", "x = 2\n"},
		{"a = 1\nb = 2\nc = 3\n", "1\nb", "9\nnew\nb", "a = 9\nnew\nb = 2\n"},
		{"a\nb\nc\n", "b\n", "x\n", "x\n"},
		{"a\nb\nc\n", "b\n", "", ""},
		{"a\nb\nc\n", "b\n", "x", "xc\n"},
		{"a\nxb\nc\n", "b\n", "", "xc\n"},
		{"f(a, a)\nb\ng(a)", "a", "z", "f(z, z)\ng(z)\n"},
	} {
		if got := replacedLines(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q with %q for %q: got %q, want %q", c[0], c[2], c[1], got, c[3])
		}
	}
}

func TestPatchWritesKeepBlankLines(t *testing.T) {
	d := &Delivery{Payload: &Payload{Writes: PatchWrites("*** Add File: a\n+x\n+\n*** Delete File: b")}}
	if got := strings.Join(d.Written(), "|"); got != "x|" || len(d.Writes) != 2 {
		t.Errorf("lines %q, writes %v", got, d.Writes)
	}
}
