package repo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// Git's own files can be half written, so no id may come of them that they do not spell out.
func FuzzRefFiles(f *testing.F) {
	id := strings.Repeat("1f", 20)
	for _, seed := range []string{"ref: refs/heads/main\n", id + "\n", id + " refs/heads/main\n", id + " " + id + " A 1 +0000\tcommit: a\n"} {
		f.Add(seed)
	}
	dir := filepath.ToSlash(f.TempDir())
	r := &Repo{GitDir: dir, CommonDir: dir, disk: disk.Disk{Files: oshost.New().Files}}
	if err := r.disk.MakeFolder(dir + "/logs"); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"HEAD", "packed-refs", "logs/HEAD"} {
			if err := os.WriteFile(dir+"/"+name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		moves, err := r.MovesSince(0)
		if err != nil {
			t.Fatal(err)
		}
		_, loose := r.readRef(dir + "/HEAD")
		for _, move := range append(moves, Move{To: loose}, Move{To: r.readPackedRef("refs/heads/main")}) {
			if !move.To.IsZero() && !strings.Contains(strings.ToLower(text), move.To.String()) {
				t.Errorf("%s is not in %q", move.To, text)
			}
		}
	})
}
