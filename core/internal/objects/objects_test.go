package objects

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// sample is a real repository, and a Folder on its objects.
type sample struct {
	*Folder
	t   *testing.T
	dir string
}

func newSample(t *testing.T) sample {
	dir := filepath.ToSlash(t.TempDir())
	s := sample{NewFolder(disk.Disk{Files: oshost.New().Files}, dir+"/.git/objects"), t, dir}
	t.Cleanup(s.Release)
	s.git("init")
	return s
}

func (s sample) git(args ...string) string {
	s.t.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=Sample", "-c", "user.email=sample@example.invalid"}, args...)...)
	git.Dir, git.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := git.Output()
	s.check(err)
	return strings.TrimSpace(string(out))
}

func (s sample) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s sample) id(text string) ID {
	id, err := ParseID(text)
	s.check(err)
	return id
}

// grow commits versions of a file that are alike enough for git to store as deltas.
func (s sample) grow(versions int) {
	text := strings.Repeat("a line that every version has\n", 100)
	for i := range versions {
		text += fmt.Sprintln("line", i)
		s.check(os.WriteFile(s.dir+"/file", []byte(text), 0o644))
		s.git("add", "file")
		s.git("commit", "-m", "Grow")
	}
}

func TestEveryObjectIsReadHoweverGitStoresIt(t *testing.T) {
	s := newSample(t)
	s.grow(8)
	ids := strings.Fields(s.git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)"))
	for _, command := range []string{
		"status", "maintenance run --task=loose-objects", "repack -adf", "-c repack.useDeltaBaseOffset=false repack -adf",
	} {
		s.git(strings.Fields(command)...)
		s.git("prune-packed")
		folder := NewFolder(s.disk, s.path)
		for _, text := range ids {
			if object, err := folder.Read(s.id(text)); err != nil || object.ID() != s.id(text) {
				t.Errorf("after git %s, %s: %v", command, text, err)
			}
		}
		if _, err := folder.Read(Blob([]byte("never stored")).ID()); !errors.Is(err, ErrNotFound) {
			t.Errorf("after git %s, a missing object gave %v", command, err)
		}
		folder.Release()
	}
}

func TestADamagedPackGivesErrors(t *testing.T) {
	s := newSample(t)
	s.grow(3)
	s.git("repack", "-ad")
	blob := s.id(s.git("rev-parse", "HEAD~2:file"))
	packs, _ := filepath.Glob(s.path + "/pack/*.pack")
	s.check(errors.Join(os.Chmod(packs[0], 0o644), os.Truncate(packs[0], 100)))
	if _, err := s.Read(blob); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want an error other than a missing object", err)
	}
}

func TestAPrunedCommitIsForgotten(t *testing.T) {
	s := newSample(t)
	s.grow(1)
	id := s.id(s.git("commit-tree", "HEAD^{tree}", "-m", "Unreachable"))
	_, err := ReadCommit(s, id)
	s.check(err)
	s.Release()
	s.git("prune")
	if _, err := ReadCommit(s, id); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestPatchedTreesAreGits(t *testing.T) {
	s := newSample(t)
	blob, err := s.Write(Blob([]byte("text\n")))
	s.check(err)
	file := Entry{filemode.Regular, blob}
	var tree ID
	for _, edits := range []map[string]Entry{
		{"a.b": file, "a/b": file, "a0": {filemode.Executable, blob}, "deep/er/link": {filemode.Symlink, blob}},
		{"a/b": {}, "a": file, "a0": {}, "a0/inside": file},
		{"deep/er/link": {}},
	} {
		patched, err := Patch(s, tree, edits)
		s.check(err)
		for path, entry := range edits {
			if entry.Exists() {
				s.git("update-index", "--add", "--replace", "--cacheinfo", fmt.Sprintf("%o,%s,%s", uint32(entry.Mode), blob, path))
			} else {
				s.git("update-index", "--force-remove", path)
			}
		}
		if want := s.git("write-tree"); patched.String() != want {
			t.Fatalf("%v: the tree is %s, and git's %s", edits, patched, want)
		}
		deltas, err := DiffTrees(s, tree, patched)
		s.check(err)
		if len(deltas) != len(edits) || slices.ContainsFunc(deltas, func(d Delta) bool { return d.After != edits[d.Path] }) {
			t.Errorf("%v: the difference is %v", edits, deltas)
		}
		tree = patched
	}
	s.git("fsck", "--strict")
}
