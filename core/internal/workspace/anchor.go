package workspace

import (
	"encoding/json"
	"path"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/store"
)

// anchor is enough to find a repository after a tool call has renamed or removed its work tree.
type anchor struct {
	Root, CommonDir gitpath.Path
	// Inode is that of the work tree's .git, which a rename keeps.
	Inode uint64
}

// Anchor describes a work tree for Following.
func (r *Registry) Anchor(s *store.Store) string {
	text, _ := json.Marshal(anchor{gitpath.Path(s.Repo.Root), gitpath.Path(s.Repo.CommonDir), r.inodeOf(s.Repo.Root)}) // These types always encode.
	return string(text)
}

// Following gives the folder that stands for one which may be gone: the nearest that is left above it. If the
// anchor's whole work tree is gone, it is that work tree under its new name, or else the repository's main one.
func (r *Registry) Following(dir, anchored string) string {
	if !disk.IsAbs(dir) || r.exists(dir) {
		return dir
	}
	var a anchor
	if json.Unmarshal([]byte(anchored), &a) == nil && !r.exists(string(a.Root)) {
		for _, root := range r.Children(disk.Parent(string(a.Root))) {
			if a.Inode != 0 && r.inodeOf(root) == a.Inode {
				return root
			}
		}
		if common := string(a.CommonDir); path.Base(common) == ".git" && r.exists(common) {
			return disk.Parent(common)
		}
	}
	for !r.exists(dir) && disk.Parent(dir) != dir {
		dir = disk.Parent(dir)
	}
	return dir
}

func (r *Registry) exists(name string) bool { return r.host.Files.LstatAll([]string{name})[0].Exists }

func (r *Registry) inodeOf(root string) uint64 {
	return r.host.Files.LstatAll([]string{disk.Abs(root, ".git")})[0].Inode
}
