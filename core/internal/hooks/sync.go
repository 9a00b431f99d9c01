package hooks

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// noteRoot remembers a work tree in which a call has changed files, unless the agent works in it.
func (h *handling) noteRoot(root string) {
	if h.Cwd != root {
		h.save(stateFile("root", root), root)
	}
}

// startSync starts automatic sync in those of the session's work trees that have it on.
func (h *handling) startSync() {
	if h.Subagent != "" || h.core.Start == nil {
		return
	}
	roots := []string{workspace.NewRegistry(h.Host).RootOf(h.Cwd)}
	for _, name := range h.list("root") {
		if root := ""; h.load(name, &root) && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	roots = slices.DeleteFunc(roots, func(root string) bool {
		if root == "" {
			return true
		}
		on, err := h.core.Syncs(api.Where{Dir: root})
		if err != nil && !api.HasCode(err, api.CodeNoRepository) {
			h.warn(fmt.Errorf("automatic sync cannot start: %w", err))
		}
		return !on
	})
	if len(roots) > 0 {
		h.start(job{Sync: roots})
	}
}

// sync waits for a sync that will soon be due, since no hook may follow this one.
func (h *handling) sync(root string) {
	const pause, tries = 2 * time.Second, 30
	synced, err := h.core.AutoSync(api.Where{Dir: root})
	for try := 1; err == nil && synced.Soon && try < tries; try++ {
		h.Host.System.Sleep(pause)
		synced, err = h.core.AutoSync(api.Where{Dir: root})
	}
	if err != nil && !api.HasCode(err, api.CodeNoRepository) {
		h.warn(fmt.Errorf("automatic sync cannot start: %w", err))
	}
	for _, warning := range synced.Warnings {
		h.warn(errors.New(warning))
	}
	if synced.Failure == "" {
		return
	}
	h.warn(errors.New("automatic sync failed: " + synced.Failure))
	if !synced.Repeated && h.Disk.Lstat(h.folder).Exists {
		h.save("news", "Tracelet: automatic sync failed: "+brief(synced.Failure))
	}
}

// news gives what a sync has left for the user, once.
func (h *handling) news() (message string) {
	if h.load("news", &message) {
		h.drop("news")
	}
	return message
}
