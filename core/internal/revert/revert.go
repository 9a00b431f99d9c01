// Package revert takes one tasklet's changes out of the work tree, and keeps all others.
//
// It plans every file in memory (plan.go), and names what is in the way of a conflict (conflicts.go).
// It then saves the files in the store and replaces them (write.go). Undoing is the same work on the revert's own changes.
package revert

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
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
		writes := p.writes()
		if result.Saved, err = w.write(entry.ID, writes, params.Undo); err != nil {
			return api.Reverted{}, err
		}
		result.Written = len(writes) > 0
		warnOfStaged(c, writes)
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
	if err != nil {
		return nil, err
	}
	files := effect.Group(c.Store, deltas)
	located, err := survival.NewLocator(c).Locate(e, files)
	for i, file := range located {
		s := subject{files[i], gitpath.Unquote(file.Now)}
		// A revert that was cut short can leave a renamed file under its former name alone.
		if s.now == "" && s.From != "" && c.Store.Disk.Lstat(c.Store.Repo.Path(s.From)).Exists {
			s.now = s.From
		}
		subjects = append(subjects, s)
	}
	return subjects, err
}

// warnOfStaged names the written files of which a commit would still take the version in the index.
func warnOfStaged(c *catalog.Catalog, writes []write) {
	status, _ := c.Store.Repo.Status("") // It is only a hint.
	written := map[string]bool{}
	for _, each := range writes {
		written[each.new.path] = true
	}
	var staged []string
	for _, file := range status.Changed {
		if !written[file.Path] || !file.OnDisk {
			continue
		}
		if committed, _ := objects.LookupIn(c.Engine, status.Head, file.Path); file.Staged != committed {
			staged = append(staged, file.Path)
		}
	}
	if len(staged) > 0 {
		c.Warn("the index keeps what was staged in " + stats.Count(len(staged), "file") + ", such as " + staged[0] + ", so stage the result before you commit")
	}
}

func (p *plan) describe(withContents bool) (api.Reverted, error) {
	result := api.Reverted{ID: p.entry.ID, Title: p.Describe(p.entry, true).Title, Files: []api.RevertedFile{}}
	var fingerprints []string
	for _, it := range p.items {
		if !it.changes() {
			continue
		}
		var f api.RevertedFile
		if f.Path = gitpath.Quote(it.wanted.path); !it.wanted.exists() {
			f.Path = gitpath.Quote(it.current.path)
		} else if it.current.exists() && it.current.path != it.wanted.path {
			f.From = gitpath.Quote(it.current.path)
		}
		f.Status = effect.Status(it.current.exists(), it.wanted.exists(), f.From)
		if f.Mode = effect.Mode(it.current.mode, it.wanted.mode); it.current.path != it.Path {
			f.Was = gitpath.Quote(it.Path)
		}
		before, after := diff.Parse(it.current.data), diff.Parse(it.wanted.data)
		if f.Binary = before.Binary() || after.Binary(); !f.Binary {
			f.Diff, f.Added, f.Removed = diff.Unified(before, after)
		}
		if withContents {
			f.Before, f.After = it.current.data, it.wanted.data
		}
		result.Files = append(result.Files, f)
		for _, side := range []file{it.current, it.wanted} {
			fingerprints = append(fingerprints, side.path, side.mode.String(), objects.Blob(side.data).ID().String())
		}
	}
	result.Plan = objects.Digest(fingerprints...)
	return result, p.explainConflicts(&result)
}
