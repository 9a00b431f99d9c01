package objects

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// Each benchmark sets a codec of this package against go-git's. None touches the disk, so they also run as wasip1.

func against(b *testing.B, own, goGit func() error) {
	for i, run := range []func() error{own, goGit} {
		b.Run([]string{"own", "go-git"}[i], func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func failure[T any](_ T, err error) error { return err }

// encoded spares go-git a copy and a hash of the object.
type encoded struct {
	plumbing.EncodedObject
	object Object
}

func (e encoded) Hash() plumbing.Hash       { return plumbing.Hash{1} }
func (e encoded) Type() plumbing.ObjectType { return e.object.Type }
func (e encoded) Size() int64               { return int64(len(e.object.Data)) }
func (e encoded) Reader() (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(e.object.Data)), nil
}

func BenchmarkTree(b *testing.B) {
	entries := map[string]Entry{}
	for i := range 100 {
		entries[fmt.Sprintf("file%02d.go", i)] = Entry{filemode.Regular, ID{1}}
	}
	tree := encodeTree(entries)
	b.Run("lookup", func(b *testing.B) {
		against(b, func() error { return failure(Lookup(only(tree), ID{1}, "file50.go")) },
			func() error { return new(object.Tree).Decode(encoded{object: tree}) })
	})
	b.Run("encode", func(b *testing.B) {
		against(b, func() error { encodeTree(entries); return nil }, func() error {
			var t object.Tree
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				t.Entries = append(t.Entries, object.TreeEntry{Name: name, Mode: entries[name].Mode, Hash: plumbing.Hash(entries[name].ID)})
			}
			return t.Encode(&plumbing.MemoryObject{})
		})
	})
}

func BenchmarkCommit(b *testing.B) {
	commit := Commit{Tree: ID{1}, Parents: []ID{{2}}, Time: time.Unix(1e9, 0), Message: []byte("Edit\n\nSay why.\n")}
	stored, theirs := commit.Object(), new(object.Commit)
	b.Run("decode", func(b *testing.B) {
		against(b, func() error { return failure(ReadCommit(only(stored), ID{1})) }, func() error { return theirs.Decode(encoded{object: stored}) })
	})
	b.Run("encode", func(b *testing.B) {
		against(b, func() error { commit.Object(); return nil }, func() error { return theirs.Encode(&plumbing.MemoryObject{}) })
	})
}

// packed holds some unlike source files in a builder, and a pack that reads them.
func packed(count, lines int) (*builder, *pack, []ID) {
	builder := newBuilder(NewFolder(disk.Disk{}, ""))
	var ids []ID
	for i := range count {
		var text strings.Builder
		for line := range lines {
			fmt.Fprintf(&text, "\tvalue%d := compute(%d, options)\n", line, i*line*7919+i)
		}
		blob := Blob([]byte(text.String()))
		ids = append(ids, blob.ID())
		builder.put(ids[i], blob.Type, len(blob.Data), ID{}, builder.compress(blob.Data))
	}
	p, files := &pack{}, memfs.New()
	p.data, _ = files.Create("pack") // Memory takes everything.
	p.index, _ = files.Create("idx")
	_, _ = p.data.Write(builder.data)
	p.scanner = packfile.NewScanner(io.NewSectionReader(p.data, 0, 1<<30))
	index, _ := builder.index(ID{})
	_, _ = p.index.Write(index)
	return builder, p, ids
}

func BenchmarkFirstSearchOfAnIndex(b *testing.B) {
	_, p, ids := packed(20_000, 1)
	against(b, func() error { return failure((&pack{index: p.index}).find(ids[0])) }, func() error {
		index := idxfile.NewMemoryIndex()
		if err := idxfile.NewDecoder(io.NewSectionReader(p.index, 0, 1<<30)).Decode(index); err != nil {
			return err
		}
		return failure(index.FindOffset(plumbing.Hash(ids[0])))
	})
}

// Merging packs copies entries that are compressed already, which go-git's encoder cannot take.
func BenchmarkMergePack(b *testing.B) {
	from, p, ids := packed(50, 100)
	storage, hashes := memory.NewStorage(), []plumbing.Hash{}
	var entries []packEntry
	for _, id := range ids {
		blob, _, _ := p.readEntry(int64(from.entries[id].offset))
		entries = append(entries, packEntry{id: id, kind: blob.Type, size: len(blob.Data), compressed: from.compress(blob.Data)})
		theirs := storage.NewEncodedObject().(*plumbing.MemoryObject)
		theirs.SetType(blob.Type)
		_, _ = theirs.Write(blob.Data) // Memory takes everything.
		hash, _ := storage.SetEncodedObject(theirs)
		hashes = append(hashes, hash)
	}
	against(b, func() error {
		from.reset()
		for _, entry := range entries {
			from.put(entry.id, entry.kind, entry.size, ID{}, entry.compressed)
		}
		checksum(from.data)
		return nil
	}, func() error { return failure(packfile.NewEncoder(io.Discard, storage, false).Encode(hashes, 0)) })
}
