package objects

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// versions writes edits of three files, with their trees and commits.
type versions struct {
	sample
	random *rand.Rand
	files  [3][]string
	tree   ID
	ids    []ID
}

func newVersions(t *testing.T) *versions {
	v := &versions{sample: newSample(t), random: rand.New(rand.NewPCG(1, 2))}
	for i := range 3 * 300 {
		v.files[i%3] = append(v.files[i%3], fmt.Sprintf("line %x\n", v.random.Uint64()))
	}
	return v
}

func (v *versions) Write(object Object) (ID, error) {
	v.ids = append(v.ids, object.ID())
	return v.Folder.Write(object)
}

func (v *versions) edit(times int) {
	for range times {
		n := v.random.IntN(3)
		v.files[n][v.random.IntN(300)] = fmt.Sprintf("edit %x\n", v.random.Uint64())
		blob, err := v.Write(Blob([]byte(strings.Join(v.files[n], ""))))
		v.check(err)
		v.tree, err = Patch(v, v.tree, map[string]Entry{fmt.Sprint("src/file", n): {filemode.Regular, blob}})
		v.check(err)
		_, err = v.Write(Commit{Tree: v.tree, Time: time.Unix(1e9, 0), Message: []byte("Edit\n")}.Object())
		v.check(err)
	}
}

func (v *versions) readAll(f *Folder) {
	v.t.Helper()
	defer f.Release()
	for _, id := range v.ids {
		if object, err := f.Read(id); err != nil || object.ID() != id {
			v.t.Fatalf("%s: %v", id, err)
		}
	}
}

func (s sample) glob(pattern string) []string {
	paths, err := filepath.Glob(s.path + "/" + pattern)
	s.check(err)
	return paths
}

func TestTidyMakesFewSmallPacksThatGitAccepts(t *testing.T) {
	v := newVersions(t)
	const rounds, edits = 24, 15
	for range rounds {
		v.edit(edits)
		v.check(v.Tidy(time.Now, time.Minute))
	}
	v.readAll(NewFolder(v.disk, v.path))
	v.git("fsck", "--strict", "--full")
	size, indexes := int64(0), v.glob("pack/*.idx")
	for _, index := range indexes {
		for line := range strings.Lines(v.git("verify-pack", "--stat-only", index)) {
			if rest, ok := strings.CutPrefix(line, "chain length = "); ok {
				if depth, _ := strconv.Atoi(rest[:strings.Index(rest, ":")]); depth > maxDepth {
					t.Errorf("a chain has %d deltas", depth)
				}
			}
		}
		size += v.disk.Lstat(strings.TrimSuffix(index, "idx") + "pack").Size
	}
	if loose := v.glob("??/*"); len(loose) > 0 || len(indexes) > 4 || size > rounds*edits*700 {
		t.Errorf("%d loose objects, %d packs, %d bytes", len(loose), len(indexes), size)
	}
}

func TestASliceGainsGroundWithNoTime(t *testing.T) {
	v := newVersions(t)
	v.edit(60)
	before := len(v.glob("??/*"))
	v.check(v.Tidy(time.Now, -time.Second))
	if packed := before - len(v.glob("??/*")); packed != minSlice {
		t.Errorf("packed %d objects", packed)
	}
}

func TestAReaderFollowsObjectsThatAnotherProcessMoves(t *testing.T) {
	v := newVersions(t)
	v.edit(10)
	v.check(v.Tidy(time.Now, time.Minute))
	reader := NewFolder(v.disk, v.path)
	reader.Has(ID{1})
	old := v.glob("pack/*")
	v.edit(10)
	v.check(v.Tidy(time.Now, time.Minute))
	if slices.Contains(v.glob("pack/*"), old[0]) {
		t.Fatal("the packs were not merged")
	}
	v.readAll(reader)
}

func TestWritingAgainHealsWhatWasCutShort(t *testing.T) {
	for _, pattern := range []string{"??/*", "pack/*.pack", "pack/*.idx"} {
		s, blob := newSample(t), Blob([]byte(strings.Repeat("some text\n", 50)))
		_, err := s.Write(blob)
		s.check(err)
		if pattern != "??/*" {
			s.check(s.Tidy(time.Now, time.Minute))
		}
		_, err = s.Write(blob)
		s.check(err)
		s.Release()
		file := s.glob(pattern)[0]
		s.check(os.Truncate(file, s.disk.Lstat(file).Size/2))
		id, err := s.Write(blob)
		s.check(err)
		(&versions{sample: s, ids: []ID{id}}).readAll(NewFolder(s.disk, s.path))
	}
}
