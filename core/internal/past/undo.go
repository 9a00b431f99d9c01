package past

import (
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/store"
)

func importedWindows(s *store.Store) (windows []*store.Window, end store.Position, err error) {
	if end, err = s.Evidence.Refresh(); err != nil {
		return nil, 0, err
	}
	positions, findErr := s.Evidence.Imports()
	windows, err = s.Evidence.Windows(positions)
	return slices.DeleteFunc(windows, func(w *store.Window) bool { return !w.Imported }), end, errors.Join(findErr, err)
}

// tally counts the sessions and tasklets of the windows from a position on.
func tally(windows []*store.Window, from store.Position) api.Imports {
	sessions, tasklets := map[string]bool{}, map[string]bool{}
	for _, w := range windows {
		if w.Position >= from {
			sessions[w.Session], tasklets[w.Tasklet] = true, true
		}
	}
	return api.Imports{Sessions: len(sessions), Tasklets: len(tasklets)}
}

// Share lets sync send what has been imported so far.
func Share(c *catalog.Catalog, params api.ImportsParams) (api.Imports, error) {
	windows, end, err := importedWindows(c.Store)
	result := tally(windows, c.Store.SharedImports())
	if err != nil || params.DryRun || result.Tasklets == 0 {
		return result, err
	}
	return result, c.Store.ShareImports(end)
}

// Undo takes out all that was imported. Its versions of files go with the next gc.
func Undo(c *catalog.Catalog, params api.ImportsParams) (api.Imports, error) {
	s := c.Store
	windows, _, windowsErr := importedWindows(s)
	ids, err := s.SessionIDs()
	if err = errors.Join(windowsErr, err); err != nil {
		return api.Imports{}, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		session, _, readErr := s.Session(id)
		err = errors.Join(err, readErr)
		return readErr != nil || !slices.ContainsFunc(session.Prompts(), func(prompt string) bool { return session.IsImported(prompt) && !session.IsForgotten(prompt) })
	})
	result := tally(windows, 0)
	result.Sessions, result.Shared = len(ids), result.Tasklets-tally(windows, s.SharedImports()).Tasklets
	if err != nil || params.DryRun || !s.Exists() {
		return result, err
	}
	// In an order that another run can finish, whether it undoes or imports.
	return result, holding(c, func() (err error) {
		if err = errors.Join(s.Disk.Delete(stampsPath(s)), s.Drop(windows)); err == nil {
			err = s.DropImportHorizons()
		}
		for _, id := range ids {
			if err == nil {
				err = s.DropImportedTurns(id)
			}
		}
		return errors.Join(err, s.Disk.Replace(s.NotedPath(), nil))
	})
}
