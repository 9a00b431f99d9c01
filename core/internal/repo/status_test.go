package repo

import (
	"strings"
	"testing"
)

func FuzzStatus(f *testing.F) {
	id := strings.Repeat("5d", 20)
	f.Add("# branch.oid " + id + "\x001 .M N... 100644 100644 100644 " + id + " " + id + " a b\x00? new\x00? nested/\x00" +
		"u UU N... 100644 100644 100644 100644 " + id + " " + id + " " + id + " both\x00")
	f.Fuzz(func(t *testing.T, output string) {
		status, _ := parseStatus(split([]byte(output), "\x00"))
		for _, changed := range status.Changed {
			if !strings.Contains(output, changed.Path) {
				t.Errorf("the path %q is made up", changed.Path)
			}
		}
	})
}
