package capture

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/predicate"
)

// claimShell compares two scans, and takes away what others did and what git brought.
func (r *recording) claimShell(s *store.Store, w *window) error {
	end, err := r.scan(s, true)
	if err != nil {
		return err
	}
	r.claimCreated(s, w, end)
	deltas, err := objects.DiffTrees(s, w.Snapshot.Tree, end.Tree)
	if err != nil {
		return err
	}
	deltas = r.sinceStart(s, r.timely(s, w, realDeltas(s, w, end.snapshot, deltas)))
	if len(deltas) == 0 && end.Base == w.Snapshot.Base && s.Repo.IndexStamp() == w.Git.Index {
		return nil
	}
	began := &arrival.Window{Base: w.Snapshot.Base, Tree: w.Snapshot.Tree, Git: w.Git, Start: w.Start, Opened: w.opened(s), Now: r.system.Now}
	history, err := arrival.Read(s, began, end.Status)
	if err != nil || r.movedLate(s) {
		return err
	}
	n, err := r.findNeighbours(s, w)
	if err != nil {
		return err
	}
	var steps []arrival.Step
	for _, delta := range slices.DeleteFunc(r.sinceStart(s, history.WithCommitted(deltas)), w.Snapshot.hides) {
		spans, err := r.overlaps(n, delta)
		if err != nil {
			return err
		}
		if len(spans) == 0 {
			steps = append(steps, history.ThroughCommits(delta)...)
			continue
		}
		for _, step := range between(delta, w.Start, spans) {
			step.Arrived = history.Commits
			steps = append(steps, step)
		}
	}
	steps = slices.DeleteFunc(steps, history.CheckedOut)
	steps = slices.DeleteFunc(steps, func(s arrival.Step) bool {
		_, isPredicate := predicate.SourceOf(s.Path) // Tracelet may write one at any time.
		return isPredicate
	})
	steps = r.limitSteps(s, steps)
	pending, err := r.describeSteps(s, w, end, steps)
	if err == nil {
		pending, err = history.Explain(pending, deltas, end.read)
	}
	if err != nil {
		return err
	}
	var changes []store.Change
	for _, p := range pending {
		if changes = append(changes, p.Change); p.Unknown {
			r.warn("%s is not traced: the search for where its new lines came from was cut short", p.Path)
			r.noteGap(s, api.GapSearch, objects.Delta{Path: string(p.Path), Before: p.Before, After: p.After})
		}
	}
	r.findRestored(s, w, changes)
	_, err = r.store(s, w, w.Snapshot, changes, history.Made)
	return errors.Join(err, n.tell(deltas), r.noteDisplaced(s, w, deltas))
}

// realDeltas drops the files that only came into sight or left it, as when an ignore rule changes.
func realDeltas(s *store.Store, w *window, end snapshot, deltas []objects.Delta) []objects.Delta {
	paths, deleted := make([]string, len(deltas)), map[objects.ID]bool{}
	for i, delta := range deltas {
		paths[i] = delta.Path
		if !delta.After.Exists() {
			deleted[delta.Before.ID] = true
		}
	}
	opened := w.opened(s)
	var kept []objects.Delta
	for i, info := range lstatAll(s, paths) {
		delta := deltas[i]
		stillThere := !delta.After.Exists() && info.Exists && !info.Mode.IsDir() && info.Changed < opened && !behindLink(s, delta.Path)
		// Moving a folder leaves the times of its files alone.
		alreadyThere := !delta.Before.Exists() && info.Exists && info.Changed < opened && !deleted[delta.After.ID]
		if !stillThere && !alreadyThere && !w.foreign[delta.After.ID] && !w.Snapshot.hides(delta) && !end.hides(delta) {
			kept = append(kept, delta)
		}
	}
	return kept
}

// behindLink reports whether one of a path's folders has become a symbolic link.
func behindLink(s *store.Store, name string) bool {
	folder := disk.Parent(s.Repo.Path(name))
	resolved, err := s.Disk.Realpath(folder)
	return err == nil && disk.Clean(resolved) != folder
}

// describeSteps makes the evidence for each step, as if the agent had written it all.
func (r *recording) describeSteps(s *store.Store, w *window, end scanned, steps []arrival.Step) ([]*arrival.Pending, error) {
	var paths []string
	for _, step := range steps {
		if s.Repo.Has(step.Before.ID) || w.Git.History { // Any other version was read from the disk.
			paths = append(paths, step.Path)
		}
	}
	filtered, err := s.Repo.Filtered(paths)
	if err != nil {
		return nil, err
	}
	var changes []*arrival.Pending
	for _, step := range steps {
		inGit := step.Delta
		step.Delta, err = r.asOnDisk(s, step.Delta, end, filtered[step.Path])
		if fault, ok := errors.AsType[unreadable](err); ok {
			if slices.Contains(w.Snapshot.Uncopied, gitpath.Path(step.Path)) {
				fault.error = errNoRoom
			}
			r.warn("%s is not traced: %v", step.Path, fault)
			continue
		}
		if err != nil {
			return nil, err
		}
		if step.Before == step.After {
			continue
		}
		change, err := describe(s, w, step)
		if err != nil {
			return nil, err
		}
		changes = append(changes, &arrival.Pending{Change: change, InGit: inGit.After.ID, Filtered: filtered[step.Path], Arrived: step.Arrived})
	}
	return changes, nil
}

// asOnDisk gives both sides as the work tree held them. A scan takes a clean
// file from git, whose form of it may have other line ends or be an LFS pointer.
func (r *recording) asOnDisk(s *store.Store, delta objects.Delta, end scanned, filtered bool) (objects.Delta, error) {
	final, err := objects.Lookup(s, end.Tree, delta.Path)
	if err != nil {
		return delta, err
	}
	if _, read := end.read[delta.Path]; !read && final == delta.After && final.Exists() {
		onDisk, err := storeFile(s, delta.Path, s.Disk.Lstat(s.Repo.Path(delta.Path)), final.Mode)
		if err != nil {
			return delta, err
		}
		if onDisk.Exists() { // It is not in a sparse checkout.
			delta.After, filtered = onDisk, filtered || onDisk.ID != final.ID
		}
	}
	before, beforeErr := objects.ReadBlob(s, delta.Before.ID)
	after, afterErr := objects.ReadBlob(s, delta.After.ID)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return delta, unreadable{err}
	}
	crlf := []byte("\r\n")
	if (filtered || bytes.Contains(after, crlf) && !bytes.Contains(before, crlf)) && s.Repo.Has(delta.Before.ID) {
		if before, err = s.Repo.CheckedOut(delta.Before.ID, delta.Path); err != nil {
			return delta, unreadable{err}
		}
		if len(before) <= maxFileSize {
			delta.Before.ID, err = s.Write(objects.Blob(before))
		}
	}
	if max(len(before), len(after)) > maxFileSize {
		return delta, unreadable{errTooLarge}
	}
	return delta, err
}
