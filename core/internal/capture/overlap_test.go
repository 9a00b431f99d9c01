package capture

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// The window opens at second 10, and finds version a of its file turned into z.
func TestBetween(t *testing.T) {
	version := func(name byte) objects.Entry { return objects.Entry{Mode: filemode.Regular, ID: objects.ID{name}} }
	span := func(start, end int64, before, after byte) overlap {
		return overlap{Start: time.Unix(start, 0), End: time.Unix(end, 0), Before: version(before), After: version(after)}
	}
	for name, c := range map[string]struct {
		spans []overlap
		want  string // "!" marks a step that was interrupted.
	}{
		"alone":           {nil, "az "},
		"in the middle":   {[]overlap{span(12, 14, 'b', 'c')}, "ab! cz "},
		"already running": {[]overlap{span(5, 14, 'x', 'c')}, "cz "},
		"all of it":       {[]overlap{span(12, 14, 'a', 'z')}, ""},
		"one in another":  {[]overlap{span(11, 18, 'b', 'e'), span(12, 14, 'c', 'd')}, "ab! ez "},
		"two apart":       {[]overlap{span(11, 12, 'a', 'b'), span(14, 15, 'c', 'z')}, "bc! "},
		"a person's save": {[]overlap{{End: time.Unix(13, 0), After: version('c')}}, "cz "},
	} {
		got := ""
		for _, step := range between(objects.Delta{Before: version('a'), After: version('z')}, time.Unix(10, 0), c.spans) {
			got += fmt.Sprintf("%c%c%s ", step.Before.ID[0], step.After.ID[0], map[bool]string{true: "!"}[step.Interrupted])
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
