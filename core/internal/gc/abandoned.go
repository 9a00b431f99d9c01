package gc

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
)

const isBinary = "is binary, so a later version may rest on the agent's"

// sifting finds the tasklets that left nothing behind. Every doubt keeps one.
type sifting struct {
	// candidates is the tasklets that nothing has spoken for yet.
	candidates map[string]bool
	// touching holds, for a path, the windows of the first candidates that changed it.
	touching map[string][]*store.Window
	// converted marks those of the paths that git stores in another form than the work tree's.
	converted map[string]bool
	// held is the blobs that a work tree or a kept window starts from.
	held map[objects.ID]bool
	// unjudged says why some candidates cannot be proved abandoned.
	unjudged map[string]string
}

// abandoned lists, oldest first, the windows of the tasklets that ended before
// a time and that no commit, stash, work tree or other tasklet rests on. It names those that it cannot judge.
func abandoned(c *catalog.Catalog, cutoff time.Time) (windows []*store.Window, unjudged []api.Unjudged, err error) {
	st := c.Store
	if _, err := st.Evidence.Scan(func(w *store.Window) { windows = append(windows, w) }); err != nil {
		return nil, nil, err
	}
	f := &sifting{candidates: map[string]bool{}, touching: map[string][]*store.Window{}, held: map[objects.ID]bool{}, unjudged: map[string]string{}}
	for _, w := range windows {
		f.candidates[w.Tasklet] = true
	}
	for _, w := range windows {
		// Git has whatever was staged, stashed or committed as the agent left it.
		inGit := slices.ContainsFunc(w.Changes, func(c store.Change) bool {
			return c.After.Exists() && c.After.ID != c.Base && len(c.Added) > 0 && st.Repo.Has(c.After.ID)
		})
		if inGit || w.Imported || len(w.Commits) > 0 || !w.Time.Before(cutoff) {
			delete(f.candidates, w.Tasklet)
		}
	}
	for _, w := range windows {
		for _, change := range w.Changes {
			if f.candidates[w.Tasklet] {
				f.touching[string(change.Path)] = append(f.touching[string(change.Path)], w)
			}
		}
	}
	if _, err := st.Evidence.Refresh(); err != nil || len(f.candidates) == 0 {
		return nil, nil, err
	}
	if f.converted, err = st.Repo.Filtered(slices.Collect(maps.Keys(f.touching))); err != nil {
		return nil, nil, err
	}
	// The work trees come first: what is committed meanwhile is then seen in one place or the other.
	if err := f.keepUncommitted(c, windows); err != nil {
		return nil, nil, err
	}
	if err := f.keepCommitted(c); err != nil {
		return nil, nil, err
	}
	f.keepPredecessors(windows)
	for _, id := range slices.Sorted(maps.Keys(f.unjudged)) {
		if f.candidates[id] {
			unjudged = append(unjudged, api.Unjudged{Tasklet: id, Reason: f.unjudged[id]})
			delete(f.candidates, id)
		}
	}
	f.keepPredecessors(windows)
	return slices.DeleteFunc(windows, func(w *store.Window) bool { return !f.candidates[w.Tasklet] }), unjudged, nil
}

// doubt marks the candidates that changed a file which cannot be compared with their work.
func (f *sifting) doubt(path, why string) {
	for _, w := range f.touching[path] {
		f.unjudged[w.Tasklet] = gitpath.Quote(path) + " " + why
	}
}

func (f *sifting) keepCommitted(c *catalog.Catalog) error {
	st := c.Store
	horizon, err := st.Evidence.Horizon()
	if err != nil {
		return err
	}
	var older []objects.ID
	if horizon != nil {
		older = horizon.Commits
	}
	commits, err := st.Repo.Reachable(older)
	if err != nil {
		return err
	}
	for _, id := range progress.Each(c.Store.Progress, "Tracing commits", commits) {
		brought, err := c.Engine.Brought(id)
		if err = errors.Join(err, c.Engine.Damage()); err != nil {
			return err
		}
		for _, tasklet := range brought {
			delete(f.candidates, tasklet)
		}
		if err := f.keepAlikeIn(c, id); err != nil {
			return err
		}
	}
	return nil
}

func (f *sifting) keepAlikeIn(c *catalog.Catalog, id objects.ID) error {
	st := c.Store
	commit, err := objects.ReadCommit(st, id)
	if err != nil {
		return err
	}
	parent, _ := objects.ReadCommit(st, cmp.Or(commit.Parents...)) // A shallow clone's first commit adds everything.
	deltas, err := objects.DiffTrees(st, parent.Tree, commit.Tree)
	for _, delta := range deltas {
		f.held[delta.After.ID] = true
		if len(f.touching[delta.Path]) > 0 {
			before, _, _ := c.Engine.Content(delta.Before.ID, delta.Path) // Without it, every line counts as new.
			f.keepAlike(delta.Path, before, f.stored(c, delta.After.ID, delta.Path))
		}
	}
	return err
}

// stored reads a version of git's as the work tree would hold it. It doubts a file for which that cannot be done.
func (f *sifting) stored(c *catalog.Catalog, blob objects.ID, path string) []byte {
	if blob.IsZero() {
		return nil
	}
	content, filtered, err := c.Engine.Content(blob, path)
	id := objects.Blob(content).ID()
	switch f.held[id] = true; {
	case err != nil:
		f.doubt(path, "has a version in git that cannot be read")
	case f.converted[path] && (!filtered || id == blob):
		f.doubt(path, "is stored by git in another form, which cannot be compared here")
	case diff.Parse(content).Binary():
		f.doubt(path, isBinary)
	}
	return content
}

// keepAlike keeps the tasklets that did to a file much of what another version
// does. A move or a rename owns no line, and yet the way to the lines' owners leads through it.
func (f *sifting) keepAlike(path string, before, after []byte) {
	added, removed := store.MarksBetween(diff.Parse(before), diff.Parse(after))
	most := func(part, whole store.Marks) bool { return len(part) > 0 && 2*part.Shared(whole) >= len(part) }
	for _, w := range f.touching[path] {
		for _, c := range w.Changes {
			if string(c.Path) == path && (most(c.Added, added) || len(c.Added) == 0 && most(c.Removed, removed)) {
				delete(f.candidates, w.Tasklet)
			}
		}
	}
}

func (f *sifting) keepUncommitted(c *catalog.Catalog, windows []*store.Window) error {
	st := c.Store
	worktrees, err := st.Repo.Worktrees()
	if err != nil {
		return err
	}
	for name, root := range worktrees {
		tree, err := c.Registry.At(root)
		if err == nil && tree.Dir == st.Dir && tree.Repo.Name() == name {
			if err := f.keepDirty(c.Of(tree)); err != nil {
				return err
			}
			continue
		}
		for _, w := range windows { // It may be on a disk that is not mounted.
			if w.Worktree == name {
				delete(f.candidates, w.Tasklet)
			}
		}
	}
	return nil
}

// keepDirty keeps the tasklets in the chains of a work tree's changed files, as they are on disk and as they are staged.
func (f *sifting) keepDirty(c *catalog.Catalog) error {
	tree := c.Store
	status, err := tree.Repo.Status("")
	if err != nil {
		return err
	}
	keep := func(path string, content []byte) error {
		entry, _ := objects.LookupIn(tree, status.Head, path)
		before, _, _ := c.Engine.Content(entry.ID, path) // Without it, every line counts as new.
		f.keepAlike(path, before, content)
		f.held[objects.Blob(content).ID()] = true
		lineMap, err := c.Engine.Uncommitted(path, content, diff.Parse(content))
		for _, run := range lineMap {
			for _, author := range run.Owner.Chain {
				delete(f.candidates, author.Tasklet)
			}
		}
		return errors.Join(err, c.Engine.Damage())
	}
	paths := status.Untracked
	for _, changed := range status.Changed {
		paths = append(paths, changed.Path)
		if head, _ := objects.LookupIn(tree, status.Head, changed.Path); changed.OnDisk && changed.Staged.ID != head.ID {
			if err := keep(changed.Path, f.stored(c, changed.Staged.ID, changed.Path)); err != nil {
				return err
			}
		}
	}
	// A file that has become ignored, or that git is told to overlook, is in no status.
	ignored, ignoredErr := tree.Repo.Ignored(slices.Collect(maps.Keys(f.touching)))
	overlooked, err := tree.Repo.Overlooked()
	if err = errors.Join(ignoredErr, err); err != nil {
		return err
	}
	paths = slices.AppendSeq(paths, maps.Keys(ignored))
	for _, path := range append(paths, slices.DeleteFunc(overlooked, func(path string) bool { return len(f.touching[path]) == 0 })...) {
		content, err := c.WorkFile(path, path)
		if err != nil && !api.HasCode(err, api.CodeNotFound) {
			f.doubt(path, "cannot be read in the work tree")
		} else if diff.Parse(content).Binary() {
			f.doubt(path, isBinary)
		}
		if err := keep(path, content); err != nil {
			return err
		}
	}
	return nil
}

// keepPredecessors keeps the tasklets that made a version which is held, until there are no more.
func (f *sifting) keepPredecessors(windows []*store.Window) {
	for count := -1; count != len(f.candidates); {
		count = len(f.candidates)
		for _, w := range slices.Backward(windows) {
			for _, c := range w.Changes {
				if c.After.Exists() && c.After.ID != c.Base && f.held[c.After.ID] {
					delete(f.candidates, w.Tasklet)
				}
				if f.candidates[w.Tasklet] {
					continue
				}
				f.held[c.Before.ID] = true
				for _, source := range c.Sources {
					f.held[source.Blob] = true
				}
			}
		}
	}
}
