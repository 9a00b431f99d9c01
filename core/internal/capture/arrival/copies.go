package arrival

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

const (
	// minCopied is the fewest lines that count as copied. A line or two are as likely to have been written again.
	minCopied = 3
	// A new file was copied and then edited if it mostly consists of nearCopy of a neighbour's lines, and of minNearCopied at least.
	nearCopy      = 0.8
	minNearCopied = 8
	// One call's search reads at most maxRead files, and spends a budget: 1 for a comparison, and more to list a folder or ask git.
	maxRead                         = 64
	copyBudget, folderCost, gitCost = 4096, 8, 512
)

// copySearch finds the files that a shell call copied.
type copySearch struct {
	*Arrivals
	// unstaged is the files that now differ from the index.
	unstaged map[string]objects.Entry
	// originals names each blob of the work tree before the call. It is listed when first needed.
	originals map[objects.ID]string
	// whole is set once originals has the files that were as in git, too.
	whole bool
	// removed is the files that git took away, which it may have renamed.
	removed []string
	lines   map[objects.ID]store.Marks
	budget  int
}

// FindCopies gives each file that is a copy of another that one as its source.
func (a *Arrivals) FindCopies(changes []store.Change, deltas []objects.Delta, unstaged map[string]objects.Entry) error {
	search := &copySearch{Arrivals: a, unstaged: unstaged, lines: map[objects.ID]store.Marks{}, budget: copyBudget}
	// What the call itself deleted, blame follows as a rename or a move.
	deleted, gone := map[objects.ID]bool{}, map[string]bool{}
	for _, change := range changes {
		if !change.After.Exists() {
			deleted[change.Before.ID], gone[string(change.Path)] = true, true
		}
	}
	for _, delta := range deltas {
		if !delta.After.Exists() && !gone[delta.Path] {
			search.removed = append(search.removed, delta.Path)
		}
	}
	for i := range changes {
		change := &changes[i]
		if len(change.Added) == 0 || deleted[change.After.ID] {
			continue
		}
		source := search.backedUp(change)
		var err error
		if source.Blob.IsZero() && len(change.Added) >= minCopied {
			if source, err = search.exact(change); err == nil && source.Blob.IsZero() && !change.Before.Exists() {
				source = search.near(change, gone)
			}
		}
		if err == nil && !source.Blob.IsZero() && source.Path != change.Path {
			change.Sources, err = append(change.Sources, source), a.store.Own(source.Blob)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// backedUp finds the file that one such as "f.bak" or "f~" is an exact copy of, however short.
func (c *copySearch) backedUp(change *store.Change) store.Source {
	name := strings.TrimSuffix(string(change.Path), "~")
	if name == string(change.Path) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if name == string(change.Path) || name == "" || strings.HasSuffix(name, "/") {
		return store.Source{}
	}
	if entry, err := objects.Lookup(c.store, c.window.Tree, name); err != nil || entry.ID != change.After.ID {
		return store.Source{}
	}
	return store.Source{Path: gitpath.Path(name), Blob: change.After.ID}
}

// exact looks for the very same content in the work tree, and then in history.
func (c *copySearch) exact(change *store.Change) (store.Source, error) {
	s, blob := c.store, change.After.ID
	// Git has whatever the call has staged, so only a file that is not staged is a sign of an older copy.
	_, unstaged := c.unstaged[string(change.Path)]
	inGit := (unstaged || !change.Before.Exists()) && s.Repo.Has(blob)
	if c.originals == nil || inGit && !c.whole {
		// Listing the whole tree is slow, and needed only if git has such a file.
		var from objects.ID
		if base, err := objects.ReadCommit(s, c.window.Base); err == nil && !inGit {
			from = base.Tree
		}
		files, err := objects.DiffTrees(s, from, c.window.Tree)
		if err != nil {
			return store.Source{}, err
		}
		c.originals, c.whole = make(map[objects.ID]string, len(files)), inGit
		for _, file := range slices.Backward(files) {
			c.originals[file.After.ID] = file.Path
		}
	}
	if name, ok := c.originals[blob]; ok {
		return store.Source{Path: gitpath.Path(name), Blob: blob}, nil
	}
	if inGit && unstaged && c.spend(gitCost) {
		if commit, name := s.Repo.Introducing(c.guesses.reached, blob); name != "" {
			return store.Source{Commit: commit, Path: gitpath.Path(name), Blob: blob}, nil
		}
	}
	return store.Source{}, nil
}

// spend reports whether the search can afford more work.
func (c *copySearch) spend(cost int) bool {
	c.budget -= cost
	return c.budget >= 0
}

// near looks among the files of its kind in a new file's folder, and those that git removed.
func (c *copySearch) near(change *store.Change, gone map[string]bool) (best store.Source) {
	if !c.spend(folderCost) {
		return best
	}
	folder, _ := path.Split(string(change.Path))
	siblings, _ := c.store.Disk.Names(c.store.Repo.Path(folder)) // The call may have removed the folder again.
	slices.Sort(siblings)
	for i, name := range siblings {
		siblings[i] = folder + name
	}
	most := 0
	for i, name := range slices.Concat(c.removed, siblings) {
		if path.Ext(name) != path.Ext(string(change.Path)) || gone[name] || !c.spend(1) {
			continue
		}
		entry, err := objects.Lookup(c.store, c.window.Tree, name)
		if err != nil || !entry.Exists() {
			continue
		}
		lines := c.linesOf(entry.ID)
		shared := lines.Shared(change.Added)
		renamed := i < len(c.removed) && 2*shared >= len(lines)
		copied := shared >= minNearCopied && float64(shared) >= nearCopy*float64(len(lines)) && 2*shared >= len(change.Added)
		if shared > most && (renamed || copied) {
			best, most = store.Source{Path: gitpath.Path(name), Blob: entry.ID}, shared
		}
	}
	return best
}

func (c *copySearch) linesOf(blob objects.ID) store.Marks {
	lines, known := c.lines[blob]
	if !known && len(c.lines) < maxRead {
		if text, err := c.store.Text(blob); err == nil {
			lines, _ = store.MarksBetween(diff.Parse(nil), text)
		}
		c.lines[blob] = lines
	}
	return lines
}
