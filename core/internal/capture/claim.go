package capture

import (
	"errors"
	"maps"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// claim records what changed in a window by the call's own doing.
func (r *recording) claim(s *store.Store, w *window) error {
	if w.shell() {
		return r.claimShell(s, w)
	}
	var deltas []objects.Delta
	for _, path := range slices.Sorted(maps.Keys(w.Files)) {
		before := w.Files[path]
		after, ok, err := r.readFile(s, string(path), before.Mode)
		if err != nil {
			return err
		}
		if ok && after != before {
			deltas = append(deltas, objects.Delta{Path: string(path), Before: before, After: after})
		}
	}
	if deltas = r.sinceStart(s, r.timely(s, w, deltas)); len(deltas) == 0 {
		return nil
	}
	n, err := r.findNeighbours(s, w)
	if err != nil {
		return err
	}
	var changes []store.Change
	own := r.ownLines(n)
	for _, delta := range deltas {
		spans, err := r.overlaps(n, delta)
		if err != nil {
			return err
		}
		for _, step := range between(delta, w.Start, spans) {
			if step.Before, err = beforeOwnLines(s, step.Delta, own); err != nil {
				return err
			}
			if step.Before == step.After {
				continue
			}
			change, err := describe(s, w, step)
			if err != nil {
				return err
			}
			changes = append(changes, change)
		}
	}
	// The latest snapshot has what parallel calls did meanwhile, which keeps them in one run.
	current := lastSnapshot(s)
	if current.Tree.IsZero() || current.Base != w.Snapshot.Base {
		current = w.Snapshot
	}
	if current.Tree, err = r.store(s, w, current, changes, nil); err != nil {
		return err
	}
	return errors.Join(n.tell(deltas), r.noteDisplaced(s, w, deltas), s.Disk.ReplaceJSON(snapshotPath(s), current))
}

// describe makes the evidence for a step, and has the store own its blobs.
func describe(s *store.Store, w *window, step arrival.Step) (store.Change, error) {
	change := store.Change{Path: gitpath.Path(step.Path), Before: step.Before, After: step.After, Interrupted: step.Interrupted}
	before, beforeErr := s.Text(step.Before.ID)
	after, afterErr := s.Text(step.After.ID)
	if err := errors.Join(beforeErr, afterErr, s.Own(step.Before.ID), s.Own(step.After.ID)); err != nil {
		return change, err
	}
	change.Added, change.Removed = store.MarksBetween(before, after)
	if before.HasJujutsuConflict() { // Taking a side out of its diff is not writing it.
		sides, err := s.Write(objects.Blob(before.JujutsuSides()))
		if err != nil {
			return change, err
		}
		change.Sources = []store.Source{{Path: change.Path, Blob: sides}}
	}
	// The base's version is a help, not a need: a partial clone may lack it, and the call may have pruned it.
	if base, err := objects.LookupIn(s, w.Snapshot.Base, step.Path); err == nil {
		change.Base = base.ID
		_ = s.Own(base.ID)
	}
	runtime.Gosched()
	return change, nil
}

// store writes checkpoints and evidence for a window's changes, and returns the
// code base after them. A file that changed in several steps is in as many records.
func (r *recording) store(s *store.Store, w *window, around snapshot, changes []store.Change, commits []objects.ID) (objects.ID, error) {
	tree := around.Tree
	if len(changes) == 0 {
		return tree, nil
	}
	earlier, err := s.Evidence.Lately(w.tasklet())
	if err != nil {
		return tree, err
	}
	var records []store.Record
	for _, round := range rounds(changes) {
		evidence := &store.Window{
			Tasklet: w.tasklet(), Session: w.Session, Prompt: w.Prompt, Time: r.system.Now().UTC(),
			Worktree: w.Worktree, Base: w.Snapshot.Base, Merging: w.Merging, Changes: round, Moves: finishesMove(round, earlier),
		}
		befores, afters := map[string]objects.Entry{}, map[string]objects.Entry{}
		for _, change := range round {
			befores[string(change.Path)], afters[string(change.Path)] = change.Before, change.After
		}
		before, err := objects.Patch(s, tree, befores)
		if err != nil {
			return tree, err
		}
		if tree, err = objects.Patch(s, before, afters); err != nil {
			return tree, err
		}
		before, beforeErr := withoutSpares(s, around, before)
		after, afterErr := withoutSpares(s, around, tree)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return tree, err
		}
		if evidence.Before, evidence.After, err = s.Checkpoint(evidence.Tasklet, before, after); err != nil {
			return tree, err
		}
		records, earlier = append(records, store.Record{Window: evidence}), append(earlier, evidence)
	}
	records[len(records)-1].Window.Commits = commits
	if err := s.Evidence.Append(records...); err != nil {
		return tree, err
	}
	r.result.Tasklet, r.editedFor = w.tasklet(), w.Prompt
	if root := gitpath.Quote(s.Repo.Root); !slices.Contains(r.result.Roots, root) {
		r.result.Roots = append(r.result.Roots, root)
	}
	return tree, r.endTasklet(s, w.Prompt)
}

// rounds sorts changes into lists that hold each path once.
func rounds(changes []store.Change) [][]store.Change {
	var lists [][]store.Change
	seen := map[gitpath.Path]int{}
	for _, change := range changes {
		round := seen[change.Path]
		if seen[change.Path]++; round == len(lists) {
			lists = append(lists, nil)
		}
		lists[round] = append(lists[round], change)
	}
	return lists
}

// finishesMove reports whether the changes may remove a line that one of the earlier windows added.
func finishesMove(changes []store.Change, earlier []*store.Window) bool {
	removed := map[uint32]bool{}
	for _, change := range changes {
		if change.Removed.Sampled() && len(earlier) > 0 {
			return true
		}
		for _, mark := range change.Removed {
			removed[mark] = true
		}
	}
	for _, w := range earlier {
		for _, change := range w.Changes {
			if change.Added.Sampled() && len(removed) > 0 || slices.ContainsFunc(change.Added, func(mark uint32) bool { return removed[mark] }) {
				return true
			}
		}
	}
	return false
}
