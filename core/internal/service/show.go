package service

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Show gives a tasklet with its changes.
func (s *Service) Show(params api.ShowParams) (api.Shown, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Shown{}, err
	}
	c := s.catalogue(st)
	entry, windows, err := c.resolve(params.ID)
	if err != nil {
		return api.Shown{}, err
	}
	tasklets := []api.Tasklet{c.describe(entry, false)}
	if err := s.addCommits(st, tasklets, entry.position); err != nil {
		return api.Shown{}, err
	}
	shown := api.Shown{Tasklet: tasklets[0], Changes: []api.Change{}}
	for _, delta := range joinChanges(windows) {
		change, err := describeChange(st, delta)
		if err != nil {
			c.warn("the change to " + change.Path + " cannot be shown: " + err.Error())
			continue
		}
		shown.Changes = append(shown.Changes, change)
	}
	shown.Warnings = c.warnings
	return shown, nil
}

// joinChanges makes one delta of each file's changes that follow straight on from each other.
func joinChanges(windows []*store.Window) []objects.Delta {
	var deltas []objects.Delta
	last := map[gitpath.Path]int{}
	for _, w := range windows {
		for _, change := range w.Changes {
			if i, ok := last[change.Path]; ok && deltas[i].After == change.Before {
				deltas[i].After = change.After
				continue
			}
			last[change.Path] = len(deltas)
			deltas = append(deltas, objects.Delta{Path: string(change.Path), Before: change.Before, After: change.After})
		}
	}
	slices.SortStableFunc(deltas, func(a, b objects.Delta) int { return cmp.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(deltas, func(delta objects.Delta) bool { return delta.Before == delta.After })
}

func describeChange(st *store.Store, delta objects.Delta) (api.Change, error) {
	change := api.Change{Path: gitpath.Quote(delta.Path), Status: "modified"}
	if !delta.Before.Exists() {
		change.Status = "added"
	} else if !delta.After.Exists() {
		change.Status = "deleted"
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
func (s *Service) File(params api.FileParams) (api.File, error) {
	defer s.registry.Release()
	if params.Side != "before" && params.Side != "after" {
		return api.File{}, api.Errorf(api.CodeUsage, `the side is "before" or "after", not %q`, params.Side)
	}
	st, path, err := s.registry.Holding(params.Dir, params.Path)
	if err != nil {
		return api.File{}, err
	}
	entry, windows, err := s.catalogue(st).resolve(params.ID)
	if err != nil {
		return api.File{}, err
	}
	if params.Fallback && entry.before.IsZero() {
		return s.fileFromCommits(st, entry, path, params.Side)
	}
	if entry.shared != nil {
		return api.File{}, api.Errorf(api.CodeNotFound,
			"tasklet %.8s was recorded by %s, and checkpoints are never shared: look at its commits with git show", entry.id, entry.shared.Author)
	}
	if entry.noted != nil {
		return api.File{}, api.Errorf(api.CodeNotFound,
			"tasklet %.8s comes from a git-ai note, and has no checkpoint: look at its commit with git show %.8s", entry.id, entry.noted.Commit)
	}
	var versions []objects.Entry
	for _, w := range windows {
		for _, change := range w.Changes {
			if string(change.Path) == path {
				versions = append(versions, change.Before, change.After)
			}
		}
	}
	checkpoint := entry.before
	if params.Side == "after" {
		checkpoint = entry.after
		slices.Reverse(versions)
	}
	var file objects.Entry
	if len(versions) > 0 {
		file = versions[0]
	} else {
		file, err = objects.LookupIn(st, checkpoint, path)
	}
	content, readErr := objects.ReadBlob(st, file.ID)
	if err = errors.Join(err, readErr); errors.Is(err, objects.ErrNotFound) && len(versions) == 0 {
		err = api.Errorf(api.CodeNotFound, "the tasklet did not change %s, and git has since pruned that version of it", params.Path)
	}
	return api.File{Exists: file.Exists(), Content: append([]byte{}, content...)}, err
}
