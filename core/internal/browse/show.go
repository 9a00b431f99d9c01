package browse

import (
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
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
	former := map[int]string{}
	if params.Renames && len(entry.Windows) > 0 && len(entry.NoBefore) == 0 {
		files, err := effect.Of(c, entry)
		if deltas = nil; err != nil {
			return api.Shown{}, err
		}
		for _, file := range files {
			former[len(deltas)] = file.From
			for _, step := range file.Steps {
				deltas = append(deltas, objects.Delta{Path: file.Path, Before: step.Before, After: step.After})
			}
		}
	}
	for i, delta := range progress.Each(c.Store.Progress, "Comparing files", deltas) {
		change, err := describeChange(c.Store, delta, former[i])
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

func describeChange(st *store.Store, delta objects.Delta, from string) (api.Change, error) {
	status := effect.Status(delta.Before.Exists(), delta.After.Exists(), from)
	change := api.Change{Path: gitpath.Quote(delta.Path), From: gitpath.Quote(from), Status: string(status)}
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
