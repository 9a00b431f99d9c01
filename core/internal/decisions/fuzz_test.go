package decisions

import (
	"testing"

	"github.com/tracelet/tracelet/predicate"
)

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
