package past

import (
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/repo"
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

// place gives a path from the repository's root, unless it is outside, or is a file that recording would leave alone.
func (s *session) place(absolute string) (name string, ok bool) {
	root := rootAmong(s.roots, absolute)
	name, ok = workspace.Relative(root, absolute)
	return name, root != "" && ok && s.traceable(name)
}

func (s *session) traceable(name string) bool {
	if _, isPredicate := predicate.SourceOf(name); isPredicate || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git")
	}) {
		return false
	}
	if s.history.has(name) {
		return true
	}
	ignored, known := s.places.ignored[name]
	if !known {
		if ignored = s.Registry.RootOf(disk.Parent(s.Store.Repo.Path(name))) != s.Store.Repo.Root; !ignored { // It is a submodule's.
			answers, err := s.Store.Repo.Ignored([]string{name})
			ignored = err != nil || answers[name] // Git refuses a path that lies beyond a symbolic link.
		}
		s.places.ignored[name] = ignored
	}
	return !ignored
}
