package past

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
	"github.com/tracelet/tracelet/predicate"
)

// places tells this repository's folders from other projects'.
type places struct {
	*catalog.Catalog
	// homes is the roots of its work trees.
	homes []string
	// related tells whether another repository has some of this one's commits, and ignored whether git ignores a path.
	related, ignored map[string]bool
}

func newPlaces(c *catalog.Catalog) (*places, error) {
	roots, err := c.Store.Repo.Worktrees()
	return &places{Catalog: c, homes: slices.Collect(maps.Values(roots)), related: map[string]bool{}, ignored: map[string]bool{}}, err
}

// isHome reports whether a folder is in one of the work trees, or was.
func (p *places) isHome(dir string) bool {
	if root := p.Registry.RootOf(dir); root != "" {
		return slices.Contains(p.homes, root)
	}
	return rootAmong(p.homes, dir) != ""
}

// mayHold reports whether a session that began in a folder is worth reading. One in an unrelated repository never is.
func (p *places) mayHold(dir string) bool {
	root := p.Registry.RootOf(dir)
	if root == "" || p.isHome(dir) || !p.Store.Disk.Lstat(dir).Exists && p.Registry.SpansHome(root) {
		return true
	}
	related, known := p.related[root]
	if !known {
		if other, err := repo.Discover(p.Host, root); err == nil {
			head, _ := other.Head() // What cannot be read relates it to nothing.
			moves, _ := other.MovesSince(0)
			related = p.Store.Repo.Has(head) || slices.ContainsFunc(moves, func(move repo.Move) bool { return p.Store.Repo.Has(move.To) })
			other.Release()
		}
		p.related[root] = related
	}
	return related
}

// rootAmong is the deepest of some folders that holds a path, or empty.
func rootAmong(roots []string, name string) (deepest string) {
	for _, root := range roots {
		if _, inside := workspace.Relative(root, name); (inside || name == root) && len(root) > len(deepest) {
			deepest = root
		}
	}
	return deepest
}

// findRoot learns from an edit where the session had a copy of the repository: in a work tree, or in a folder
// that is gone or on another machine. Such a folder must be proved, by what the agent wrote there being here.
func (s *session) findRoot(edit agents.Edit) {
	known := rootAmong(s.roots, edit.Path)
	if name, _ := workspace.Relative(known, edit.Path); known != "" && (s.history.has(name) || s.Store.Disk.Lstat(edit.Path).Exists) {
		return
	}
	if known == "" && s.Store.Disk.Lstat(edit.Path).Exists && s.places.isHome(path.Dir(edit.Path)) {
		s.roots = append(s.roots, s.spelledRoot(edit.Path))
		return
	}
	for at := range len(edit.Path) {
		root, name := cmp.Or(edit.Path[:at], "/"), edit.Path[at+1:]
		if edit.Path[at] != '/' || len(root) <= len(known) || !s.hasFile(name) {
			continue
		}
		// Where the session is known to be this repository's, a name that fits the folder it ran in is enough.
		ranThere := rootAmong([]string{root}, cmp.Or(edit.Dir, s.Dir)) != ""
		commit, _ := objects.ParseID(edit.Commit)
		if ranThere && (s.inGit || known != "" || s.Store.Repo.Has(commit)) || (s.named || s.inGit || s.places.mayHold(root)) && s.proves(edit, name) {
			s.roots = append(s.roots, root)
			return
		}
	}
}

// hasFile reports whether the repository has or had a file.
func (s *session) hasFile(name string) bool {
	if s.history.has(name) {
		return true
	}
	info := s.Store.Disk.Lstat(s.Store.Repo.Path(name))
	return info.Exists && info.Mode.IsRegular()
}

// spelledRoot is a work tree's root as a path spells it that leads there through a symbolic link.
func (s *session) spelledRoot(name string) string {
	root := disk.Parent(name)
	for disk.Parent(root) != root && !s.Store.Disk.Lstat(root+"/.git").Exists {
		root = disk.Parent(root)
	}
	return root
}

// proves reports whether the lines that an edit wrote are in a later version of a file here.
func (s *session) proves(edit agents.Edit, name string) bool {
	before, after := excerpts(edit)
	text := diff.Parse([]byte(after))
	added, _ := store.MarksBetween(diff.Parse([]byte(before)), text)
	holds := func(content []byte) bool {
		here, weight, all := store.AllMarks(diff.Parse(content)), 0, true
		for i := range text.Len() {
			if mark := text.Mark(i); text.Weight(i) > 0 && !here.Has(mark) {
				all = false
			} else if added.Has(mark) {
				weight += text.Weight(i)
			}
		}
		// Projects share boilerplate, so most of what was written must be here.
		return weight >= provingWeight && 2*added.Shared(here) > len(added) || all && weight >= leastWeight
	}
	for _, blob := range s.history.after(name, edit.Time) {
		if content, err := objects.ReadBlob(s.Store, blob); err == nil && holds(content) {
			return true
		}
	}
	content, _ := s.WorkFile(name, name) // One that is gone proves nothing.
	return holds(content)
}

// place gives a path from the repository's root, unless it is outside, or is a file that recording would leave alone.
func (s *session) place(absolute string) (name string, ok bool) {
	root := rootAmong(s.roots, absolute)
	name, ok = workspace.Relative(root, absolute)
	_, isPredicate := predicate.SourceOf(name)
	if root == "" || !ok || isPredicate || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git")
	}) {
		return "", false
	}
	if s.history.has(name) {
		return name, true
	}
	ignored, known := s.places.ignored[name]
	if !known {
		if ignored = s.Registry.RootOf(disk.Parent(s.Store.Repo.Path(name))) != s.Store.Repo.Root; !ignored { // It is a submodule's.
			answers, err := s.Store.Repo.Ignored([]string{name})
			ignored = err != nil || answers[name] // Git refuses a path that lies beyond a symbolic link.
		}
		s.places.ignored[name] = ignored
	}
	return name, !ignored
}
