package objects

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// seedFolder holds two blobs, of which one can be a delta.
func seedFolder(f *testing.F) (*Folder, []ID) {
	folder := NewFolder(disk.Disk{Files: oshost.New().Files}, filepath.ToSlash(f.TempDir()))
	var ids []ID
	for _, end := range []string{"one\n", "two\n"} {
		id, err := folder.Write(Blob([]byte(strings.Repeat("a line of both\n", 20) + end)))
		if ids = append(ids, id); err != nil {
			f.Fatal(err)
		}
	}
	return folder, ids
}

func FuzzLooseObject(f *testing.F) {
	folder, ids := seedFolder(f)
	seed, _ := os.ReadFile(folder.loosePath(ids[0]))
	compressor := newBuilder(folder)
	f.Add(seed)
	f.Add([]byte("blob 3\x00abc"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = folder.decodeLoose(data)
		if object, err := folder.decodeLoose(compressor.compress(data)); err == nil && !bytes.HasSuffix(data, object.Data) {
			t.Errorf("%q was read as %q", data, object.Data)
		}
	})
}

// Whatever a pack and its index hold, an inspection that passes them means that they read true.
func FuzzPack(f *testing.F) {
	folder, ids := seedFolder(f)
	if err := folder.Tidy(time.Now, time.Minute); err != nil {
		f.Fatal(err)
	}
	folder.Has(ID{})
	stem := folder.packs[0].path
	folder.Release()
	packed, _ := os.ReadFile(stem + ".pack")
	index, _ := os.ReadFile(stem + ".idx")
	f.Add(packed, index)
	f.Fuzz(func(t *testing.T, packed, index []byte) {
		if err := errors.Join(os.WriteFile(stem+".pack", packed, 0o600), os.WriteFile(stem+".idx", index, 0o600)); err != nil {
			t.Fatal(err)
		}
		fresh := NewFolder(folder.disk, folder.path)
		defer fresh.Release()
		_, _ = fresh.offsetsIn(&pack{disk: folder.disk, path: stem})
		sound := fresh.soundPack(stem)
		for _, id := range ids {
			if object, err := fresh.Read(id); sound && (err != nil || object.ID() != id) {
				t.Errorf("a pack passed, and %s reads wrong: %v", id, err)
			}
		}
	})
}

// only answers every id with the same object.
type only Object

func (o only) Read(ID) (Object, error) { return Object(o), nil }

func FuzzTree(f *testing.F) {
	f.Add(encodeTree(map[string]Entry{"a": {filemode.Regular, ID{1}}, "b": {filemode.Dir, ID{2}}}).Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		tree := only{plumbing.TreeObject, data}
		entries, err := ReadTree(tree, ID{1})
		if _, lookErr := Lookup(tree, ID{1}, "b/a"); err == nil && lookErr != nil {
			t.Errorf("a tree of %d entries cannot be searched: %v", len(entries), lookErr)
		}
	})
}

func FuzzCommit(f *testing.F) {
	f.Add(Commit{Tree: ID{1}, Parents: []ID{{2}}, Time: time.Unix(1e9, 0), Message: []byte("Edit\n")}.Object().Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		commit, err := ReadCommit(only{plumbing.CommitObject, data}, ID{1})
		if err != nil || commit.Tree.IsZero() || slices.Contains(commit.Parents, ID{}) {
			return
		}
		again, err := ReadCommit(only(commit.Object()), ID{1})
		if err != nil || again.Tree != commit.Tree || !slices.Equal(again.Parents, commit.Parents) || !bytes.Equal(again.Message, commit.Message) {
			t.Errorf("%+v came back as %+v: %v", commit, again, err)
		}
	})
}
