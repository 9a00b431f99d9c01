package browse

import (
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Show gives a tasklet with its changes.
func Show(c *catalog.Catalog, params api.ShowParams) (api.Shown, error) {
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.Shown{}, err
	}
	whole, err := c.Whole(entry)
	if err != nil {
		return api.Shown{}, err
	}
	shown := api.Shown{Tasklet: whole, Changes: []api.Change{}}
	deltas := entry.Deltas()
	shown.Restored = restored(entry, deltas)
	for _, delta := range deltas {
		change, err := describeChange(c.Store, delta)
		if err != nil {
			c.Warn("the change to " + change.Path + " cannot be shown: " + err.Error())
			continue
		}
		change.Excerpt = isExcerpt(entry, delta)
		shown.Changes = append(shown.Changes, change)
	}
	shown.Warnings = c.Warnings
	return shown, nil
}

// restored lists the files that a tasklet edited and left as it found them.
func restored(entry *catalog.Entry, deltas []objects.Delta) (paths []string) {
	seen := map[string]bool{}
	for _, delta := range deltas {
		seen[delta.Path] = true
	}
	for _, w := range entry.Windows {
		for _, change := range w.Changes {
			if path := string(change.Path); !seen[path] {
				paths, seen[path] = append(paths, gitpath.Quote(path)), true
			}
		}
	}
	slices.Sort(paths)
	return paths
}

func isExcerpt(entry *catalog.Entry, delta objects.Delta) bool {
	for _, w := range entry.Windows {
		for _, change := range w.Changes {
			if change.Partial && string(change.Path) == delta.Path && change.Before == delta.Before {
				return true
			}
		}
	}
	return false
}

func describeChange(st *store.Store, delta objects.Delta) (api.Change, error) {
	change := api.Change{Path: gitpath.Quote(delta.Path), Status: "modified"}
	if !delta.Before.Exists() {
		change.Status = "added"
	} else if !delta.After.Exists() {
		change.Status = "deleted"
	}
	if change.Erased = st.Erased(delta.Before.ID) || st.Erased(delta.After.ID); change.Erased {
		return change, nil
	}
	beforeData, beforeErr := objects.ReadBlob(st, delta.Before.ID)
	afterData, afterErr := objects.ReadBlob(st, delta.After.ID)
	before, after := diff.Parse(beforeData), diff.Parse(afterData)
	if change.Binary = before.Binary() || after.Binary(); !change.Binary {
		change.Diff, change.Added, change.Removed = diff.Unified(before, after)
	}
	return change, errors.Join(beforeErr, afterErr)
}

// File gives a file as it was before or after a tasklet.
func File(repos *catalog.Repositories, params api.FileParams) (api.File, error) {
	c, path, err := repos.Holding(params.Dir, params.Path)
	if err != nil {
		return api.File{}, err
	}
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.File{}, err
	}
	if params.Fallback && entry.Before.IsZero() {
		return fileFromCommits(c, entry, path, params.Side)
	}
	if entry.NoCheckpoint != nil {
		return api.File{}, entry.NoCheckpoint
	}
	var versions []objects.Entry
	var known []bool
	for _, w := range entry.Windows {
		for _, change := range w.Changes {
			if string(change.Path) == path {
				versions = append(versions, change.Before, change.After)
				known = append(known, !change.Partial && !change.Guessed, !change.Partial)
			}
		}
	}
	checkpoint := entry.Before
	if params.Side == "after" {
		checkpoint = entry.After
		slices.Reverse(versions)
		slices.Reverse(known)
	}
	if entry.Imported && (len(known) == 0 || !known[0]) {
		if params.Fallback {
			return fileFromCommits(c, entry, path, params.Side)
		}
		return api.File{}, api.Errorf(api.CodeNotFound, "tasklet %.8s was imported, and its transcript does not tell all of %s %s it", entry.ID, params.Path, params.Side)
	}
	var file objects.Entry
	if len(versions) > 0 {
		file = versions[0]
	} else {
		file, err = objects.LookupIn(c.Store, checkpoint, path)
	}
	if c.Store.Erased(file.ID) {
		return api.File{}, api.Errorf(api.CodeNotFound, "that version of %s was erased by 'tracelet forget --files'", params.Path)
	}
	content, readErr := objects.ReadBlob(c.Store, file.ID)
	if err = errors.Join(err, readErr); errors.Is(err, objects.ErrNotFound) && len(versions) == 0 {
		err = api.Errorf(api.CodeNotFound, "the tasklet did not change %s, and git has since pruned that version of it", params.Path)
	}
	return api.File{Exists: file.Exists(), Content: append([]byte{}, content...)}, err
}
