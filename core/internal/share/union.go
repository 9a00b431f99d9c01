package share

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// The names in the shared tree.
const (
	recordsDir     = "records/"
	tombstonesDir  = "forgotten/"
	evidenceSuffix = ".evidence"
	textSuffix     = ".text"
)

func fanOut(dir, name string) string { return dir + name[:2] + "/" + name[2:] }

func isEvidence(name string) bool {
	return strings.HasPrefix(name, recordsDir) && strings.HasSuffix(name, evidenceSuffix)
}

func isText(name string) bool {
	return strings.HasPrefix(name, recordsDir) && strings.HasSuffix(name, textSuffix)
}

// buried is the tasklet whose tombstone a name is, or empty.
func buried(name string) string {
	if id := path.Base(path.Dir(name)) + path.Base(name); isID(id) && name == fanOut(tombstonesDir, id) {
		return id
	}
	return ""
}

// union is the remote's records and the kept ones together, as edits to the remote's tree.
type union struct {
	mirror *mirror
	// theirs is the remote's commit, and base its tree.
	theirs, base objects.ID
	edits        map[string]objects.Entry
	// arrived is the remote's files that were not kept before.
	arrived []objects.Delta
	// oversized marks the blobs that are never read.
	oversized map[objects.ID]bool
	forgotten map[string]bool
	// rewritten says that the remote's history holds forgotten text, so the next commit must have no parent.
	rewritten bool
	restored  int
}

// unite compares the two trees, at a cost that depends on their difference.
// Text comes out the same from either side, since tombstones alone decide what it loses.
func unite(m *mirror, theirs objects.ID, tombstones []string) (*union, error) {
	u := &union{mirror: m, theirs: theirs, edits: map[string]objects.Entry{}, forgotten: map[string]bool{}}
	ours, err := objects.ReadCommit(m, m.ref(keptRef))
	if err != nil {
		return nil, fmt.Errorf("the copy in %s is damaged, so delete that folder and sync again: %w", m.dir, err)
	}
	commit, err := objects.ReadCommit(m, theirs)
	var deltas []objects.Delta
	if u.base = commit.Tree; err == nil {
		deltas, err = objects.DiffTrees(&rationed{Reader: m}, ours.Tree, u.base)
	}
	if err != nil {
		return nil, fmt.Errorf("the remote's %s holds no traces, so delete it there and sync again: %w", tracesRef, err)
	}
	for _, id := range tombstones {
		u.forgotten[id] = true
	}
	for _, delta := range deltas {
		intact := delta.Before.Exists() && delta.Path == fanOut(recordsDir, delta.Before.ID.String())+evidenceSuffix
		if delta.After.Exists() && !intact {
			u.arrived = append(u.arrived, delta)
			if id := buried(delta.Path); id != "" {
				u.forgotten[id] = true
			}
		} else if u.edits[delta.Path] = delta.Before; buried(delta.Path) != "" {
			u.rewritten = true
		} else {
			u.restored++
		}
	}
	if err := u.measure(deltas); err != nil {
		return nil, err
	}
	for _, delta := range deltas {
		file, edited := u.edits[delta.Path]
		if !edited {
			file = delta.After
		}
		if err := u.scrub(delta.Path, file.ID, u.forgotten, !edited); err != nil {
			return nil, err
		}
	}
	return u, u.search(tombstones[min(m.Tombstones, len(tombstones)):])
}

// search takes newly forgotten tasklets out of every file. It reads them all, unless the remote already has the tombstones.
func (u *union) search(tombstones []string) error {
	sought := map[string]bool{}
	for _, id := range tombstones {
		there, err := u.hasTombstone(id)
		if err != nil {
			return err
		}
		if !there {
			sought[id] = true
		}
	}
	if len(sought) == 0 {
		return nil
	}
	files, err := objects.DiffTrees(&rationed{Reader: u.mirror}, objects.ID{}, u.base)
	if err == nil {
		err = u.measure(files)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		if edited, ok := u.edits[file.Path]; ok {
			file.After = edited
		}
		if err := u.scrub(file.Path, file.After.ID, sought, true); err != nil {
			return err
		}
	}
	return nil
}

// scrub rewrites a text file without some tasklets and prompts, and adds their tombstones.
func (u *union) scrub(name string, blob objects.ID, forgotten map[string]bool, onRemote bool) error {
	if !isText(name) || len(forgotten) == 0 || u.oversized[blob] {
		return nil
	}
	data, err := u.read(blob)
	if err != nil {
		return err
	}
	var kept []byte
	for line := range bytes.Lines(data) {
		applied := []string{subject(line)}
		if !forgotten[applied[0]] {
			line, applied = withoutPrompts(line, forgotten)
			kept = append(kept, line...)
		}
		for _, id := range applied {
			if err := u.bury(id); err != nil {
				return err
			}
		}
	}
	if bytes.Equal(kept, data) {
		return nil
	}
	u.rewritten, u.mirror.Soiled = u.rewritten || onRemote, true
	return u.put(name, kept)
}

func (u *union) hasTombstone(id string) (bool, error) {
	if !isID(id) {
		return true, nil // There can be none.
	}
	entry, err := objects.Lookup(u.mirror, u.base, fanOut(tombstonesDir, id))
	return entry.Exists(), err
}

func (u *union) bury(id string) error {
	if there, err := u.hasTombstone(id); there || err != nil {
		return err
	}
	return u.put(fanOut(tombstonesDir, id), nil)
}

func (u *union) put(name string, data []byte) error {
	id, err := u.mirror.Write(objects.Blob(data))
	u.edits[name] = objects.Entry{Mode: filemode.Regular, ID: id}
	return err
}

func (u *union) read(blob objects.ID) ([]byte, error) {
	if err := u.mirror.lock.breathe(); err != nil {
		return nil, err
	}
	return objects.ReadBlob(u.mirror, blob)
}

// measure learns from git which blobs are too large, so that none of them is ever inflated here.
func (u *union) measure(deltas []objects.Delta) error {
	var ids []byte
	for _, delta := range deltas {
		for _, side := range []objects.Entry{delta.Before, delta.After} {
			if side.Exists() {
				ids = append(append(ids, side.ID.String()...), '\n')
			}
		}
	}
	if len(ids) == 0 {
		return nil
	}
	if u.oversized == nil {
		u.oversized = map[objects.ID]bool{}
	}
	out, err := u.mirror.git(host.Command{Args: []string{"cat-file", "--batch-check=%(objectname) %(objectsize)"}, Stdin: ids})
	for line := range strings.Lines(string(out)) {
		name, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
		id, _ := objects.ParseID(name)
		if size, err := strconv.Atoi(digits); err != nil || size > maxFile {
			u.oversized[id] = true
		}
	}
	return err
}

// commit is the union's, and the remote's own if that lacks nothing.
func (u *union) commit() (objects.ID, error) {
	if len(u.edits) == 0 {
		return u.theirs, nil
	}
	tree, err := objects.Patch(u.mirror, u.base, u.edits)
	if err != nil {
		return tree, err
	}
	if u.rewritten {
		return u.mirror.commit(tree, objects.ID{})
	}
	return u.mirror.commit(tree, u.theirs)
}

// keep makes the union the mirror's own. Soiled is saved first, so that a crash cannot skip the pruning.
func (u *union) keep(tombstones int) error {
	m := u.mirror
	commit, err := u.commit()
	if err == nil && m.Soiled {
		err = m.save()
	}
	if err == nil {
		err = m.setRef(keptRef, commit)
	}
	if err != nil {
		return err
	}
	m.Tombstones = tombstones
	return m.save()
}

// names lists the files that a push would write.
func (u *union) names() []string { return slices.Sorted(maps.Keys(u.edits)) }

// rationed stops a walk through trees that are far more or larger than a shared
// tree's. A few small trees that repeat each other can name billions of files.
type rationed struct {
	objects.Reader
	trees, size int
}

func (r *rationed) Read(id objects.ID) (objects.Object, error) {
	const maxTrees, maxSize = 4096, 64 << 20
	object, err := r.Reader.Read(id)
	if object.Type == plumbing.TreeObject {
		r.trees, r.size = r.trees+1, r.size+len(object.Data)
	}
	if r.trees > maxTrees || r.size > maxSize {
		return objects.Object{}, errors.New("it has too many files")
	}
	return object, err
}
