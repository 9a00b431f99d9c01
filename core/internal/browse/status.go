package browse

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/catalog"
)

// Status describes a work tree.
func Status(c *catalog.Catalog, _ api.Where) (api.Status, error) {
	st := c.Store
	status := api.Status{
		Root: st.Repo.Root, Store: st.Dir, WindowsDir: capture.WindowsDir(st),
		Watch: append(st.Repo.HeadFiles(), st.Repo.NotesFiles()[0], st.Evidence.Path, st.Team.Path, st.NotedPath()),
	}
	head, err := st.Repo.Head()
	if err != nil {
		return status, err
	}
	status.Head = head.String()
	if status.Traced, err = c.Traced(); err != nil {
		return status, err
	}
	if !status.Traced || !st.Synced() {
		clone, err := c.Config.Clone(st.Repo)
		status.Unsynced = err == nil && clone.HasRemote // It is only a hint.
	}
	status.OpenWindows, err = capture.CountOpen(c.Host.System, st)
	return status, err
}

// Roots lists a work tree and its submodules.
func Roots(repos *catalog.Repositories, where api.Where) (api.Roots, error) {
	var roots []string
	for queue := []string{where.Dir}; len(queue) > 0; queue = queue[1:] {
		st, err := repos.Registry.At(queue[0])
		if err != nil && roots == nil {
			return api.Roots{}, err
		}
		if err != nil || slices.Contains(roots, st.Repo.Root) { // A broken submodule hides no other.
			continue
		}
		roots = append(roots, st.Repo.Root)
		paths, err := st.Repo.Submodules()
		if err != nil {
			return api.Roots{}, err
		}
		for _, path := range paths {
			queue = append(queue, st.Repo.Path(path))
		}
	}
	return api.Roots{Roots: roots}, nil
}
