package arrival

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// copySearch finds the files that a shell call copied. This file has the exact copies, and near.go the others.
type copySearch struct {
	*Arrivals
	// unstaged is the files that now differ from the index.
	unstaged map[string]objects.Entry
	// originals names each blob of the work tree before the call. It is listed when first needed.
	originals map[objects.ID]string
	// namesakes lists its files by their last name, once originals has those that were as in git too.
	namesakes map[string][]string
	// removed is the files that git took away, which it may have renamed.
	removed []string
	// folders is those that files may have been copied out of.
	folders []string
	// changed marks the files that differ after the call. files and ignored have those that were read.
	changed map[string]bool
	files   map[store.Source]original
	ignored map[string]store.Marks
}

// findCopies gives each file that is a copy of another that one as its source.
func (a *Arrivals) findCopies(changes []*Pending, deltas []objects.Delta, unstaged map[string]objects.Entry) error {
	c := &copySearch{Arrivals: a, unstaged: unstaged, changed: map[string]bool{}, files: map[store.Source]original{}, ignored: map[string]store.Marks{}}
	for _, folder := range a.window.Git.Folders {
		c.folders = append(c.folders, string(folder))
	}
	// What the call itself deleted, blame follows as a rename or a move.
	deleted, gone, moved := map[objects.ID]bool{}, map[string]bool{}, map[uint32]bool{}
	for _, p := range changes {
		if !p.After.Exists() {
			deleted[p.Before.ID], gone[string(p.Path)] = true, true
		}
		for _, mark := range p.Removed {
			moved[mark] = true
		}
	}
	for _, delta := range deltas {
		if c.changed[delta.Path] = true; !delta.After.Exists() && !gone[delta.Path] {
			c.removed = append(c.removed, delta.Path)
		}
	}
	var rest []*Pending
	for _, p := range changes {
		if len(p.untyped) == 0 || deleted[p.After.ID] {
			continue
		}
		source, err := c.exact(p)
		if err != nil {
			return err
		}
		if !source.Blob.IsZero() {
			c.take(p, source)
			p.untyped = nil
		} else if open := slices.DeleteFunc(slices.Clone(p.untyped), func(mark uint32) bool { return moved[mark] }); len(open) > 0 {
			rest = append(rest, p)
			p.untyped = open
		}
	}
	return c.findNear(rest)
}

// take adds a source, and looks in its folder for the originals of other files.
func (c *copySearch) take(p *Pending, source store.Source) {
	p.Sources = append(p.Sources, source)
	if folder := path.Dir(string(source.Path)); source.Commit.IsZero() && source.Path != p.Path && path.Base(string(source.Path)) == path.Base(string(p.Path)) && !slices.Contains(c.folders, folder) {
		c.folders = append(c.folders, folder)
	}
}

// exact looks for the very same content in the work tree, and then anywhere in git.
func (c *copySearch) exact(p *Pending) (store.Source, error) {
	s, blob := c.store, p.After.ID
	if source := c.backedUp(p); !source.Blob.IsZero() {
		return source, nil
	}
	_, unstaged := c.unstaged[string(p.Path)]
	old := c.old(blob) || c.old(p.InGit)
	if len(p.Added) >= minCopied {
		// Git has whatever the call has staged, so only a file that is not staged is a sign of an older copy.
		inGit := old || (unstaged || !p.Before.Exists()) && s.Repo.Has(blob)
		if err := c.list(inGit); err != nil {
			return store.Source{}, err
		}
		if name, ok := c.originals[blob]; ok && name != string(p.Path) {
			return store.Source{Path: gitpath.Path(name), Blob: blob}, nil
		}
		if inGit && unstaged {
			if commit, name := s.Repo.SearchUntil(c.deadline).Introducing(c.history.reached, blob); name != "" {
				return store.Source{Commit: commit, Path: gitpath.Path(name), Blob: blob}, nil
			}
		}
	}
	// Where it was need not be known: blame finds the lines that an agent once wrote by their content.
	if old && (len(p.Added) >= minCopied || c.readsHistory() || blob == p.Base) {
		return store.Source{Path: p.Path, Blob: blob}, nil
	}
	return store.Source{}, nil
}

// backedUp finds the file that one such as "f.bak" or "f~" is an exact copy of, however short.
func (c *copySearch) backedUp(p *Pending) store.Source {
	name := strings.TrimSuffix(string(p.Path), "~")
	if name == string(p.Path) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if name == string(p.Path) || name == "" || strings.HasSuffix(name, "/") {
		return store.Source{}
	}
	if entry, err := objects.Lookup(c.store, c.window.Tree, name); err != nil || entry.ID != p.After.ID {
		return store.Source{}
	}
	return store.Source{Path: gitpath.Path(name), Blob: p.After.ID}
}

// list fills originals. Listing the whole tree is slow, so unless asked it takes only the files that differ from git's.
func (c *copySearch) list(whole bool) error {
	if c.namesakes != nil || c.originals != nil && !whole {
		return nil
	}
	var from objects.ID
	if base, err := objects.ReadCommit(c.store, c.window.Base); err == nil && !whole {
		from = base.Tree
	}
	files, err := objects.DiffTrees(c.store, from, c.window.Tree)
	if c.originals = make(map[objects.ID]string, len(files)); whole {
		c.namesakes = make(map[string][]string, len(files))
	}
	for _, file := range slices.Backward(files) {
		if c.originals[file.After.ID] = file.Path; whole {
			c.namesakes[path.Base(file.Path)] = append(c.namesakes[path.Base(file.Path)], file.Path)
		}
	}
	return err
}
