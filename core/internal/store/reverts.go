package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// revertRef leads to a pair of commits for each revert of a tasklet in this work tree that has not been undone.
func (s *Store) revertRef(tasklet string) string {
	return s.Dir + "/refs/reverts/" + s.Repo.Name() + "/" + tasklet
}

func (s *Store) lastRevert(tasklet string) (objects.ID, error) {
	data, err := s.readOptional(s.revertRef(tasklet))
	if len(data) == 0 {
		return objects.ID{}, err
	}
	return objects.ParseID(strings.TrimSpace(string(data)))
}

// ObjectsDir is the store's objects, for git to read.
func (s *Store) ObjectsDir() string { return s.Dir + "/objects" }

// Trees makes a tree of each side of some deltas, whose paths all differ.
func (s *Store) Trees(deltas []objects.Delta) (before, after objects.ID, err error) {
	befores, afters := map[string]objects.Entry{}, map[string]objects.Entry{}
	for _, delta := range deltas {
		befores[delta.Path], afters[delta.Path] = delta.Before, delta.After
	}
	before, beforeErr := objects.Patch(s, objects.ID{}, befores)
	after, err = objects.Patch(s, objects.ID{}, afters)
	return before, after, cmp.Or(beforeErr, err)
}

// KeepRevert commits the files that a revert is about to change, as they are and as they will be, and gives the first commit.
// The store must own their blobs.
func (s *Store) KeepRevert(tasklet string, deltas []objects.Delta) (saved objects.ID, err error) {
	tip, tipErr := s.lastRevert(tasklet)
	before, after, err := s.Trees(deltas)
	if err = cmp.Or(tipErr, err); err != nil {
		return saved, err
	}
	commit := func(subject string, tree, parent objects.ID) (objects.ID, error) {
		parents := slices.DeleteFunc([]objects.ID{parent}, objects.ID.IsZero)
		return s.Write(commitOf(tasklet, subject, s.system.Now(), tree, parents).Object())
	}
	if saved, err = commit("Before a revert", before, tip); err != nil {
		return saved, err
	}
	if tip, err = commit("After a revert", after, saved); err != nil {
		return saved, err
	}
	return saved, s.Disk.ReplaceDurably(s.revertRef(tasklet), []byte(tip.String()+"\n"))
}

// Reverts lists what the tasklet's reverts changed, oldest first.
func (s *Store) Reverts(tasklet string) (all []objects.Delta, err error) {
	tip, err := s.lastRevert(tasklet)
	for err == nil && !tip.IsZero() {
		after, afterErr := objects.ReadCommit(s, tip)
		before, beforeErr := objects.ReadCommit(s, cmp.Or(after.Parents...))
		deltas, diffErr := objects.DiffTrees(s, before.Tree, after.Tree)
		all, tip, err = append(deltas, all...), cmp.Or(before.Parents...), cmp.Or(afterErr, beforeErr, diffErr)
	}
	return all, err
}

// DropReverts forgets them, once they have been undone.
func (s *Store) DropReverts(tasklet string) error { return s.Disk.Delete(s.revertRef(tasklet)) }
