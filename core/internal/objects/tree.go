package objects

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is a name's mode and object in a tree. The zero Entry is an absent name.
type Entry struct {
	Mode filemode.FileMode
	ID   ID
}

// Exists is false for the zero Entry.
func (e Entry) Exists() bool { return !e.ID.IsZero() }

// file keeps a file or a symbolic link, and turns a folder or a submodule into nothing.
func (e Entry) file() Entry {
	if e.Mode.IsFile() {
		return e
	}
	return Entry{}
}

// subtree is the zero ID for anything but a folder.
func (e Entry) subtree() ID {
	if e.Mode == filemode.Dir {
		return e.ID
	}
	return ID{}
}

// MarshalText writes "100644 <id>".
func (e Entry) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%o %x", uint32(e.Mode), e.ID[:]), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Entry) UnmarshalText(text []byte) (err error) {
	mode, id, _ := bytes.Cut(text, []byte(" "))
	if e.Mode, err = filemode.New(string(mode)); err != nil {
		return err
	}
	return e.ID.UnmarshalText(id)
}

// scanTree visits a tree's entries until visit returns false. The zero ID is an empty tree.
// With go-git's decoder, which copies every entry, finding one name of 100 takes nine times as long.
func scanTree(r Reader, tree ID, visit func(name []byte, entry Entry) bool) error {
	if tree.IsZero() {
		return nil
	}
	data, err := readAs(r, tree, plumbing.TreeObject)
	for err == nil && len(data) > 0 {
		space, end := bytes.IndexByte(data, ' '), bytes.IndexByte(data, 0)
		if space < 0 || end < space || len(data) <= end+idSize {
			return fmt.Errorf("tree %s is damaged", tree)
		}
		entry := Entry{ID: ID(data[end+1:][:idSize])}
		for _, digit := range data[:space] {
			entry.Mode = entry.Mode<<3 | filemode.FileMode(digit-'0')
		}
		if !visit(data[space+1:end], entry) {
			break
		}
		data = data[end+1+idSize:]
	}
	return err
}

// ReadTree lists one folder.
func ReadTree(r Reader, tree ID) (map[string]Entry, error) {
	entries := map[string]Entry{}
	return entries, scanTree(r, tree, func(name []byte, entry Entry) bool {
		entries[string(name)] = entry
		return true
	})
}

// Lookup finds a file or a symbolic link by its path.
func Lookup(r Reader, tree ID, path string) (Entry, error) {
	found := Entry{filemode.Dir, tree}
	for part := range strings.SplitSeq(path, "/") {
		folder := found.subtree()
		found = Entry{}
		err := scanTree(r, folder, func(name []byte, entry Entry) bool {
			if string(name) == part {
				found = entry
			}
			return !found.Exists()
		})
		if err != nil {
			return Entry{}, err
		}
	}
	return found.file(), nil
}

// LookupIn is Lookup in a commit's tree.
func LookupIn(r Reader, commit ID, path string) (Entry, error) {
	c, err := ReadCommit(r, commit)
	if err != nil {
		return Entry{}, err
	}
	return Lookup(r, c.Tree, path)
}

// Delta is a file that differs between two trees.
type Delta struct {
	Path          string
	Before, After Entry
}

// DiffTrees lists the files that differ, in order of path. It reads only the folders that do.
func DiffTrees(r Reader, before, after ID) ([]Delta, error) {
	deltas, err := diffTrees(r, "", before, after, nil)
	slices.SortStableFunc(deltas, func(a, b Delta) int { return cmp.Compare(a.Path, b.Path) })
	return deltas, err
}

func diffTrees(r Reader, prefix string, before, after ID, deltas []Delta) ([]Delta, error) {
	if before == after {
		return deltas, nil
	}
	old, err := ReadTree(r, before)
	if err != nil {
		return nil, err
	}
	current, err := ReadTree(r, after)
	if err != nil {
		return nil, err
	}
	for name := range old {
		if _, kept := current[name]; !kept {
			current[name] = Entry{}
		}
	}
	for name, now := range current {
		was := old[name]
		if was == now {
			continue
		}
		if was.file() != now.file() {
			deltas = append(deltas, Delta{prefix + name, was.file(), now.file()})
		}
		if deltas, err = diffTrees(r, prefix+name+"/", was.subtree(), now.subtree(), deltas); err != nil {
			return nil, err
		}
	}
	return deltas, nil
}

// Patch sets files in a tree by path; the zero Entry deletes one. It writes
// every tree on the way to them, even one that comes out unchanged.
func Patch(rw ReadWriter, tree ID, edits map[string]Entry) (ID, error) {
	entries, err := patch(rw, tree, edits)
	if err != nil {
		return ID{}, err
	}
	return rw.Write(encodeTree(entries))
}

func patch(rw ReadWriter, tree ID, edits map[string]Entry) (map[string]Entry, error) {
	entries, err := ReadTree(rw, tree)
	if err != nil {
		return nil, err
	}
	folders := map[string]map[string]Entry{}
	for path, entry := range edits {
		name, rest, nested := strings.Cut(path, "/")
		switch {
		case nested && folders[name] == nil:
			folders[name] = map[string]Entry{rest: entry}
		case nested:
			folders[name][rest] = entry
		case entry.Exists():
			entries[name] = entry
		case entries[name].Mode != filemode.Dir:
			delete(entries, name)
		}
	}
	for name, inner := range folders {
		if edits[name].Exists() {
			continue // A file took the folder's place.
		}
		children, err := patch(rw, entries[name].subtree(), inner)
		if err != nil {
			return nil, err
		}
		if len(children) > 0 {
			id, err := rw.Write(encodeTree(children))
			if err != nil {
				return nil, err
			}
			entries[name] = Entry{filemode.Dir, id}
		} else if entries[name].Mode == filemode.Dir {
			delete(entries, name)
		}
	}
	return entries, nil
}

// encodeTree takes a third of the time of go-git's encoder.
func encodeTree(entries map[string]Entry) Object {
	// Git sorts a folder as if its name ended in a slash.
	names := slices.Collect(maps.Keys(entries))
	for i, name := range names {
		if entries[name].Mode == filemode.Dir {
			names[i] += "/"
		}
	}
	slices.Sort(names)
	var data []byte
	for _, name := range names {
		name = strings.TrimSuffix(name, "/")
		entry := entries[name]
		data = append(strconv.AppendUint(data, uint64(entry.Mode), 8), ' ')
		data = append(append(append(data, name...), 0), entry.ID[:]...)
	}
	return Object{plumbing.TreeObject, data}
}
