package store

import (
	"slices"
	"testing"

	"github.com/tracelet/tracelet/core/internal/diff"
)

func TestMarksCountCopiesAndIgnoreLayout(t *testing.T) {
	before := diff.Parse([]byte("say('a')\nreturn\nold\nlast\n"))
	after := diff.Parse([]byte("last\n\tsay(\"a\");\nreturn\n}\n\nreturn\n"))
	added, removed := MarksBetween(before, after)
	if !slices.Equal(added, Marks{before.Mark(1)}) || !slices.Equal(removed, Marks{before.Mark(2)}) {
		t.Errorf("added %v, removed %v", added, removed)
	}
}
