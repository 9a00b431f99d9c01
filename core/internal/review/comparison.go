package review

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// comparison is the work tree against a commit of its history.
type comparison struct {
	*catalog.Catalog
	base objects.ID
	// brought is the tasklets that the commits since then brought in, and earlier those of the commits until then.
	brought, earlier map[string]bool
	files            []changedFile
	// shared lists the brought tasklets that were recorded elsewhere, by file, once that is needed.
	shared map[string][]string
}

// changedFile differs between the commit and the work tree, as far as git can tell without reading it.
type changedFile struct {
	path, from string
	old        objects.Entry
	exists     bool
	// mode is empty unless git tracks the file. Only git knows whether the disk's modes count.
	mode filemode.FileMode
}

func compare(c *catalog.Catalog, base objects.ID) (*comparison, error) {
	k := &comparison{Catalog: c, base: base, brought: map[string]bool{}, earlier: map[string]bool{}}
	status, err := c.Store.Repo.Status("")
	if err != nil {
		return nil, err
	}
	from, fromErr := objects.ReadCommit(c.Engine, base)
	to, toErr := objects.ReadCommit(c.Engine, status.Head)
	deltas, err := objects.DiffTrees(c.Engine, from.Tree, to.Tree)
	modes := map[string]filemode.FileMode{}
	for _, delta := range deltas {
		modes[delta.Path] = delta.After.Mode
	}
	for _, changed := range status.Changed {
		modes[changed.Path] = changed.Mode
		committed, _ := objects.Lookup(c.Engine, to.Tree, changed.Path) // It is only for a warning.
		if changed.OnDisk && changed.Staged != committed {
			if content, _ := c.WorkFile(changed.Path, ""); blobOf(changedFile{exists: content != nil}, content) == committed.ID {
				c.Warn(changed.Path + " has staged changes that the work tree lacks, and a review shows only the work tree")
			}
		}
	}
	for _, path := range status.Untracked {
		modes[path] = filemode.Empty
	}
	if err = cmp.Or(fromErr, toErr, err); err != nil {
		return nil, err
	}
	if err := k.findFiles(from.Tree, modes); err != nil || len(k.files) == 0 {
		return k, err
	}
	return k, k.findCommits(status.Head)
}

func (k *comparison) findFiles(tree objects.ID, modes map[string]filemode.FileMode) error {
	files := map[string]changedFile{}
	var gone, made []effect.Version
	for _, path := range slices.Sorted(maps.Keys(modes)) {
		old, err := objects.Lookup(k.Engine, tree, path)
		if err != nil {
			return err
		}
		info := k.Store.Disk.Lstat(k.Store.Repo.Path(path))
		f := changedFile{path: path, old: old, mode: modes[path], exists: info.Exists && !info.Mode.IsDir()}
		switch {
		case !f.exists && !old.Exists():
			continue
		case !f.exists:
			gone = append(gone, effect.Blob(k.Engine, path, old.ID))
		case !old.Exists():
			made = append(made, effect.OnDisk(k.Catalog, path))
		}
		files[path] = f
	}
	for from, to := range effect.Renames(gone, made) {
		files[to] = changedFile{path: to, from: from, old: files[from].old, mode: modes[to], exists: true}
		delete(files, from)
	}
	k.files = slices.SortedFunc(maps.Values(files), func(a, b changedFile) int { return cmp.Compare(a.path, b.path) })
	return nil
}

func (k *comparison) findCommits(head objects.ID) error {
	if head.IsZero() {
		return nil
	}
	since := map[string]bool{}
	graph, graphErr := k.Store.Repo.Graph([]objects.ID{head}, []objects.ID{k.base})
	for _, row := range graph {
		since[row[0].String()] = true
	}
	commits, err := k.Engine.AllCommits(head)
	for id, names := range commits {
		for _, name := range names {
			k.brought[id], k.earlier[id] = k.brought[id] || since[name], k.earlier[id] || !since[name]
		}
	}
	return cmp.Or(graphErr, err)
}

// explained is a changed file with who changed each of its lines.
type explained struct {
	blame.Diff
	blame.Touches
	content []byte
	// ranges is the blame of the work tree's file.
	ranges []api.Range
	// opaque says that it has no lines to compare, being binary or too large.
	opaque bool
}

// explain compares a file's old text, or what stands in for it, with the work tree's.
func (k *comparison) explain(f changedFile, old []byte) (x explained, err error) {
	if old == nil {
		if old, _, err = k.Engine.Content(f.old.ID, cmp.Or(f.from, f.path)); errors.Is(err, objects.ErrTooLarge) {
			x.opaque = true
		} else if err != nil {
			return x, err
		}
	}
	if f.exists && k.Store.Disk.Lstat(k.Store.Repo.Path(f.path)).Size > catalog.MaxBlamed {
		x.opaque = true
	} else if f.exists {
		if x.content, err = k.WorkFile(f.path, f.path); err != nil {
			return x, err
		}
	}
	x.Diff = blame.Diff{Path: f.path, From: f.from, Old: diff.Parse(old), New: diff.Parse(x.content)}
	if x.opaque = x.opaque || x.Old.Binary() || x.New.Binary(); x.opaque {
		x.Old, x.New = diff.Parse(nil), diff.Parse(nil)
	}
	wrote := map[string]bool{}
	if x.New.Len() > 0 {
		lineMap, err := k.Engine.Uncommitted(f.path, x.content, x.New)
		if err != nil {
			return x, err
		}
		x.ranges = catalog.Ranges(lineMap, 0, x.New.Len())
	}
	for _, r := range x.ranges {
		for _, id := range r.Tasklets {
			wrote[id] = true
		}
	}
	current, marks := blobOf(f, x.content), store.AllMarks(x.New)
	x.Touches, err = k.Engine.Touches(x.Diff, func(r blame.Recorded) bool {
		id := r.Window.Tasklet
		// What the commit already holds of a tasklet is no change, but the rest of one that was committed in part is.
		pending := !k.earlier[id] || r.Base == f.old.ID || r.After.ID == current
		return k.brought[id] || pending && (r.After.ID == current || wrote[id] || k.lasts(r, marks))
	}, func(id string) bool { return k.brought[id] })
	return x, err
}

// lasts reports whether a change that left no line of its own can still be in the file: it was made in this work tree, and
// the file has what it added. One that was thrown away, or lies on another branch, must not explain a person's.
func (k *comparison) lasts(r blame.Recorded, marks store.Marks) bool {
	here := r.Window.Imported || r.Window.Worktree == k.Store.Repo.Name()
	return here && 2*r.Added.Shared(marks) >= len(r.Added)
}

func blobOf(f changedFile, content []byte) objects.ID {
	if !f.exists {
		return objects.ID{}
	}
	return objects.Blob(content).ID()
}
