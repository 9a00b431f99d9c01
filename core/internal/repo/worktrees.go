package repo

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Worktrees maps the Name of each work tree that git has registered to where its root should be.
func (r *Repo) Worktrees() (map[string]string, error) {
	roots := map[string]string{"main": disk.Parent(r.CommonDir)}
	names, err := r.disk.Names(r.CommonDir + "/worktrees")
	for _, name := range names {
		folder := r.CommonDir + "/worktrees/" + name
		link, _ := r.disk.Read(folder + "/gitdir") // Without it the root is wrong, and cannot be opened.
		roots[linkedName(name)] = disk.Parent(disk.Abs(folder, strings.TrimSpace(string(link))))
	}
	roots[r.Name()] = r.Root
	return roots, err
}

func linkedName(folder string) string { return objects.Digest(folder)[:12] }

// Reachable lists the commits that any ref, reflog, stash or work tree leads to and some others do not, oldest first.
func (r *Repo) Reachable(exclude []objects.ID) ([]objects.ID, error) {
	input := []byte{}
	for _, id := range exclude {
		input = append(input, "^"+id.String()+"\n"...)
	}
	out, err := r.gitWithInput(input, "rev-list", "--ignore-missing", "--all", "--reflog", "--topo-order", "--reverse", "--stdin")
	return parseIDs(out), err
}
