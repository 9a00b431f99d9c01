package capture

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/disk"
)

func FuzzMentionedPaths(f *testing.F) {
	f.Add(`cd "../a b" && git -C x\ y status; pushd /c/w; cat 'D:\e' //s/t/u; popd`)
	f.Fuzz(func(t *testing.T, command string) {
		for _, dir := range []string{"/work", "C:/work", "//server/share/work"} {
			paths := mentionedPaths(dir, command)
			if len(paths) > maxMentioned {
				t.Errorf("%d paths", len(paths))
			}
			for _, path := range paths {
				if !strings.HasPrefix(path, "/") && disk.Volume(path) == "" {
					t.Errorf("in %s, %q is not absolute", dir, path)
				}
			}
		}
	})
}
