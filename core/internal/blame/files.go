package blame

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// files is the code base around a version.
type files interface {
	// read is another file's text, or nil if there is no such file.
	read(path string) *diff.Text
	// changed lists the files that differ from a parent's.
	changed(parent objects.ID) *changes
}

// treeFiles is a commit's tree or a checkpoint's.
type treeFiles struct {
	engine *Engine
	// reader does not go to the network for what a checkpoint borrowed and has lost.
	reader objects.Reader
	tree   objects.ID
}

func (t treeFiles) read(path string) *diff.Text {
	entry, err := objects.Lookup(t.reader, t.tree, path)
	if !t.engine.check(err) || !entry.Exists() {
		return nil
	}
	t.engine.notePath(entry.ID, path)
	return t.engine.textFrom(t.reader, entry.ID)
}

func (t treeFiles) changed(parent objects.ID) *changes {
	e := t.engine
	commit, _ := e.commit(parent)
	key := [2]objects.ID{commit.Tree, t.tree}
	found, ok := e.changes.Get(key)
	if !ok {
		deltas, err := objects.DiffTrees(t.reader, commit.Tree, t.tree)
		if found = changesOf(deltas); e.check(err) {
			e.changes.Put(key, found, 400*len(deltas))
		}
	}
	return found
}

// workFiles is the work tree.
type workFiles struct{ engine *Engine }

func (w workFiles) read(path string) *diff.Text {
	s := w.engine.store
	if info := s.Disk.Lstat(s.Repo.Path(path)); !info.Exists || !info.Mode.IsRegular() || info.Size > maxNeighbour {
		return nil
	}
	data, err := s.Disk.Read(s.Repo.Path(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return diff.Parse(data).Unfolded()
}

// changed does not hash files: a delta's After only tells that a parent's file is still there.
func (w workFiles) changed(parent objects.ID) *changes {
	if found := w.engine.workChanges[parent]; found != nil {
		return found
	}
	s := w.engine.store
	status, err := s.Repo.Status("")
	var deltas []objects.Delta
	for _, file := range status.Changed {
		delta := objects.Delta{Path: file.Path, Before: objects.Entry{ID: w.engine.blobAt(parent, file.Path)}}
		if s.Disk.Lstat(s.Repo.Path(file.Path)).Exists {
			delta.After = delta.Before
		}
		deltas = append(deltas, delta)
	}
	for _, path := range status.Untracked {
		deltas = append(deltas, objects.Delta{Path: path})
	}
	found := changesOf(deltas)
	if w.engine.check(err) && w.engine.err == nil {
		w.engine.workChanges[parent] = found
	}
	return found
}

// changes is how a code base differs from a parent's. Each of its files may ask, so it is worked out once, and never altered.
type changes struct {
	all []objects.Delta
	// old has the files that the parent had, deleted those of them that are gone, and created the rest.
	old, deleted, created []objects.Delta
	// likeDeleted and likeCreated find those by their content, their last name or both.
	likeDeleted, likeCreated map[likeness][]objects.Delta
}

// likeness leaves empty what need not be the same.
type likeness struct {
	blob objects.ID
	name string
}

func changesOf(deltas []objects.Delta) *changes {
	c := &changes{all: deltas}
	for _, delta := range deltas {
		if !delta.Before.Exists() {
			c.created = append(c.created, delta)
			continue
		}
		if c.old = append(c.old, delta); !delta.After.Exists() {
			c.deleted = append(c.deleted, delta)
		}
	}
	return c
}

// alike lists up to maxCompared of some files: those with a file's content and name, then its content, then its name.
func alike(index *map[likeness][]objects.Delta, files []objects.Delta, blob objects.ID, file string) (found []objects.Delta) {
	keys := func(blob objects.ID, file string) []likeness {
		return []likeness{{blob, path.Base(file)}, {blob: blob}, {name: path.Base(file)}}
	}
	if *index == nil {
		*index = map[likeness][]objects.Delta{}
		for _, delta := range files {
			for _, key := range keys(cmp.Or(delta.Before.ID, delta.After.ID), delta.Path) {
				if len((*index)[key]) < maxCompared {
					(*index)[key] = append((*index)[key], delta)
				}
			}
		}
	}
	for _, key := range keys(blob, file) {
		found = withMore(found, (*index)[key])
	}
	return found
}

// withMore adds the files that a list lacks, until it has maxCompared.
func withMore(list, more []objects.Delta) []objects.Delta {
	had := list
	for _, delta := range more {
		if len(list) == maxCompared {
			break
		}
		if !slices.ContainsFunc(had, func(old objects.Delta) bool { return old.Path == delta.Path }) {
			list = append(list, delta)
		}
	}
	return list
}
