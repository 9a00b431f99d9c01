package capture

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/shell"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxChildren is how many repositories a folder may hold for a call that names none to be traced in them all.
// A folder with more is a shelf of unrelated projects.
const maxChildren = 8

// reached lists the work trees in which a call that names no files may write: that of its folder, and those that
// its command line points to. Scanning any more would be slow, and would claim what people do there meanwhile.
func (r *recording) reached() (stores []*store.Store) {
	dir := r.callDir()
	touched := shell.Touched(r.event.Command, dir, r.userHome())
	roots := r.registry.RootsOf(append([]string{dir}, touched...))
	for _, name := range touched {
		if i := strings.IndexAny(name, "*?["); i >= 0 {
			folder := disk.Parent(name[:i+1])
			pattern, _, _ := strings.Cut(strings.TrimPrefix(name[len(folder):], "/"), "/")
			roots = append(roots, r.children(folder, pattern)...)
		} else if strings.HasPrefix(name, dir+"/") && r.home == nil {
			roots = append(roots, r.children(name, "*")...)
		}
	}
	// A script or an unknown tool that runs above some repositories says nothing of where it writes.
	if len(roots) == 0 && (r.event.Command == "" || slices.Contains(touched, dir)) {
		roots = r.children(dir, "*")
	}
	for _, root := range roots {
		if s, err := r.registry.At(root); err == nil && !slices.Contains(stores, s) { // The command may only read there.
			stores = append(stores, s)
		}
	}
	return stores
}

// callDir is the folder in which a shell call runs.
func (r *recording) callDir() string { return disk.Abs(r.dir, cmp.Or(r.event.Dir, ".")) }

func (r *recording) userHome() string {
	return disk.Slashed(cmp.Or(r.system.Getenv("HOME"), r.system.Getenv("USERPROFILE")))
}

// children lists the repositories whose names match, in a folder that is in none.
func (r *recording) children(folder, pattern string) []string {
	if r.registry.RootOf(folder) != "" || r.registry.SpansHome(folder) {
		return nil
	}
	roots := slices.DeleteFunc(r.registry.Children(folder), func(root string) bool {
		matches, _ := path.Match(pattern, path.Base(root))
		return !matches
	})
	if len(roots) > maxChildren {
		return nil
	}
	return roots
}

// following opens another work tree that the session has been in. If that is gone it may have been renamed,
// so the stores beside it are given instead, for the caller to look for its own traces in.
func (r *recording) following(root string) (stores []*store.Store, gone bool) {
	if s, err := r.registry.At(root); err == nil && s.Repo.Root == root {
		return []*store.Store{s}, false
	}
	for _, beside := range r.registry.Children(disk.Parent(root)) {
		if s, err := r.registry.At(beside); err == nil && s != r.home && s.Exists() {
			stores = append(stores, s)
		}
	}
	return stores, true
}
