package capture

import (
	"cmp"
	"slices"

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
	dir := disk.Abs(r.dir, cmp.Or(r.event.Dir, "."))
	touched := shell.Touched(r.event.Command, dir, disk.Slashed(cmp.Or(r.system.Getenv("HOME"), r.system.Getenv("USERPROFILE"))))
	roots := r.registry.RootsOf(append([]string{dir}, touched...))
	// A script or an unknown tool that runs above some repositories says nothing of where it writes.
	if len(roots) == 0 && (r.event.Command == "" || slices.Contains(touched, dir)) && !r.registry.SpansHome(dir) {
		if children := r.registry.Children(dir); len(children) <= maxChildren {
			roots = children
		}
	}
	for _, root := range roots {
		if s, err := r.registry.At(root); err == nil { // The command may only read there.
			stores = append(stores, s)
		}
	}
	return stores
}
