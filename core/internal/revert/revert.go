// Package revert takes one tasklet's changes out of the work tree, and keeps all others.
//
// It plans every file in memory (plan.go), and names what is in the way of a conflict (conflicts.go).
// It then saves the files in the store and replaces them (write.go). Undoing is the same work on the revert's own changes.
package revert

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/core/internal/survival"
)

// Revert plans a revert and, unless that is a dry run or has a conflict, carries it out.
func Revert(c *catalog.Catalog, params api.RevertParams) (api.Reverted, error) {
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.Reverted{}, err
	}
	find := toRevert
	if params.Undo {
		find = toUndo
	}
	subjects, err := find(c, entry)
	if err != nil {
		return api.Reverted{}, err
	}
	p, err := makePlan(c, entry, subjects)
	if err != nil {
		return api.Reverted{}, err
	}
	result, err := p.describe(params.WithContents)
	if err != nil {
		return api.Reverted{}, err
	}
	if params.Plan != "" && params.Plan != result.Plan {
		return api.Reverted{}, api.Errorf(api.CodeFailed, "the files have changed since the preview, so nothing was written")
	}
	w := writer{c.Store}
	if w.interrupted() && !params.Undo {
		c.Warn("an earlier revert was cut short: running it again finishes it, and adding --undo puts its files back")
	}
	if !params.DryRun && (len(result.Conflicts) == 0 || params.Conflicts) {
		if result.Saved, err = w.write(entry.ID, p.writes(), params.Undo); err != nil {
			return api.Reverted{}, err
		}
		result.Written = len(result.Files) > 0
	}
	result.Warnings = c.Warnings
	return result, nil
}

// subject is a file's changes, and its name in the work tree, which is empty if it is gone.
type subject struct {
	effect.File
	now string
}

func toRevert(c *catalog.Catalog, e *catalog.Entry) (subjects []subject, err error) {
	files, err := effect.Exact(c, e)
	if err != nil {
		return nil, err
	}
	located, err := survival.NewLocator(c).Locate(e, files)
	for i, file := range located {
		subjects = append(subjects, subject{files[i], gitpath.Unquote(file.Now)})
		for _, place := range file.Places {
			if place.Path != file.Now {
				c.Warn(fmt.Sprintf("%s keeps %s of the tasklet's, moved or copied there from %s", place.Path, stats.Count(place.Lines, "line"), file.Path))
			}
		}
	}
	return subjects, err
}

func toUndo(c *catalog.Catalog, e *catalog.Entry) (subjects []subject, err error) {
	deltas, err := c.Store.Reverts(e.ID)
	if err == nil && len(deltas) == 0 {
		err = api.Errorf(api.CodeNotFound, "tasklet %.8s has no revert to undo in this work tree", e.ID)
	}
	for _, file := range effect.Group(c.Store, deltas) {
		s := subject{File: file}
		for _, path := range []string{file.Former(), file.Path} {
			if info := c.Store.Disk.Lstat(c.Store.Repo.Path(path)); info.Exists && !info.Mode.IsDir() {
				s.now = path
			}
		}
		subjects = append(subjects, s)
	}
	return subjects, err
}
