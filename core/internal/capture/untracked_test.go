package capture

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracelet/tracelet/core/host"
)

func TestLimitUntracked(t *testing.T) {
	for name, c := range map[string]struct {
		pattern string
		count   int
		size    int64
		kept    int
		dropped []string
	}{
		"within the limits":         {"web/deps/%d", maxUntracked - 2, 1, maxUntracked, nil},
		"too many":                  {"web/deps/%d/index.js", maxUntracked, 1, 2, []string{"web/deps"}},
		"too heavy":                 {"out/%d", 17, maxFileSize, 2, []string{"out"}},
		"huge files are never read": {"out/%d", 17, maxFileSize + 1, 19, nil},
		"too many at the root":      {"%d", maxUntracked + 1, 1, 0, []string{"web", ""}},
	} {
		paths := []string{"main.go", "web/app.js"}
		for i := range c.count {
			paths = append(paths, fmt.Sprintf(c.pattern, i))
		}
		kept, dropped := limitUntracked(paths, func(paths []string) []host.Info {
			return slices.Repeat([]host.Info{{Size: c.size}}, len(paths))
		})
		if len(kept) != c.kept || !slices.Equal(dropped, c.dropped) {
			t.Errorf("%s: kept %d files and dropped %q", name, len(kept), dropped)
		}
	}
}
