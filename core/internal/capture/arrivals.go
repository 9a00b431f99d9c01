package capture

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

const maxStashes = 32

// gitState is what a shell window notes at its start, to tell afterwards what git did.
type gitState struct {
	Index   host.Info    `json:"index"`
	Reflog  int64        `json:"reflog"`
	Tips    []objects.ID `json:"tips,omitempty"`
	Stashes []objects.ID `json:"stashes,omitempty"`
	// Staged is the index's version of the files that have changed again since.
	Staged gitpath.Map[objects.ID] `json:"staged,omitempty"`
	// Mentioned tells whether the command line has "git" in it. It is nil when the command is not known.
	Mentioned *bool `json:"mentioned,omitempty"`
	// AddsWorkTree tells whether it has "worktree" in it. Linked is then the linked work trees that there were.
	AddsWorkTree bool           `json:"adds_worktree,omitempty"`
	Linked       []gitpath.Path `json:"linked,omitempty"`
}

func readGitState(s *store.Store, survey surveyed, command string) *gitState {
	state := &gitState{Index: s.Repo.IndexStamp(), Reflog: s.Repo.ReflogMark(), Staged: gitpath.Map[objects.ID]{}}
	state.Tips = survey.tips[:min(len(survey.tips), guessTips)]
	if command != "" {
		state.Mentioned = new(strings.Contains(command, "git"))
	}
	if state.AddsWorkTree = strings.Contains(command, "worktree"); state.AddsWorkTree {
		state.Linked = linkedWorkTrees(s)
	}
	for _, changed := range survey.Changed {
		if changed.OnDisk && changed.Staged.Exists() {
			state.Staged[gitpath.Path(changed.Path)] = changed.Staged.ID
		}
	}
	if survey.stashed {
		state.Stashes = readStashes(s)
	}
	return state
}

// readStashes lists the commits that hold stashed files, newest first.
func readStashes(s *store.Store) (commits []objects.ID) {
	for _, id := range s.Repo.Stashes(maxStashes) {
		commits = append(commits, id)
		if stash, err := objects.ReadCommit(s, id); err == nil && len(stash.Parents) > 2 {
			commits = append(commits, stash.Parents[2]) // Its untracked files.
		}
	}
	return commits
}

// arrivals is what git did during a shell window.
type arrivals struct {
	store  *store.Store
	window *window
	// ran is whether git is known to have run.
	ran bool
	// moves counts the entries that it added to HEAD's reflog.
	moves int
	// renamed has the former names of some paths.
	renamed map[string][]string
	// commits is those whose content git certainly brought into the work tree, oldest first.
	commits []objects.ID
	// committed is each path's versions in the commits that the agent made.
	committed map[string][]committedVersion
	// made is those commits, and HEAD if it was built on them.
	made []objects.ID
	// filtered tells whether git converts a committed path. It is nil until needed.
	filtered func(path string) bool
}

type committedVersion struct {
	entry objects.Entry
	// arrived is how many of arrivals.commits came before it.
	arrived int
}

func readArrivals(s *store.Store, w *window, head objects.ID) (*arrivals, error) {
	a := &arrivals{store: s, window: w, committed: map[string][]committedVersion{}}
	moves, err := s.Repo.MovesSince(w.Git.Reflog)
	a.moves = len(moves)
	staged := s.Repo.IndexStamp() != w.Git.Index
	if err == nil && len(moves) == 0 && (head != w.Snapshot.Base || staged && w.Git.Reflog == 0) {
		moves, err = inferMoves(s, w, head)
	}
	if err != nil {
		return nil, err
	}
	a.ran = len(moves) > 0 || staged || w.Git.Mentioned != nil && *w.Git.Mentioned
	for _, move := range moves {
		if !move.Authored {
			a.add(move.To)
		} else if err := a.addAuthored(move.To); err != nil {
			return nil, err
		}
	}
	if len(a.made) > 0 && !slices.Contains(a.made, head) && !slices.Contains(w.Git.Tips, head) {
		a.made = append(a.made, head)
	}
	a.add(s.Repo.Incoming()...)
	// Stashing writes the index and the reflog. Without those signs, a new entry may be another work tree's.
	if !staged || a.moves == 0 && s.Repo.Shared() {
		return a, nil
	}
	return a, a.addStashed()
}

// addStashed counts what the call has put into the stash as committed, for the files that it did not commit.
func (a *arrivals) addStashed() error {
	for _, id := range readStashes(a.store) {
		stash, err := objects.ReadCommit(a.store, id)
		if err != nil || slices.Contains(a.window.Git.Stashes, id) {
			return nil // It is not this call's, and nor are the older ones.
		}
		deltas, err := a.changedBy(stash)
		if err != nil {
			return err
		}
		for _, delta := range deltas {
			if len(a.committed[delta.Path]) == 0 {
				a.committed[delta.Path] = []committedVersion{{delta.After, len(a.commits)}}
			}
		}
	}
	return nil
}

func (a *arrivals) changedBy(commit objects.Commit) ([]objects.Delta, error) {
	parent, err := objects.ReadCommit(a.store, cmp.Or(commit.Parents...))
	if err != nil {
		return nil, err
	}
	return objects.DiffTrees(a.store, parent.Tree, commit.Tree)
}

func (a *arrivals) add(commits ...objects.ID) {
	for _, id := range commits {
		if id != a.window.Snapshot.Base && !slices.Contains(a.commits, id) && !slices.Contains(a.made, id) {
			a.commits = append(a.commits, id)
		}
	}
}

func (a *arrivals) addAuthored(id objects.ID) error {
	commit, err := objects.ReadCommit(a.store, id)
	if err != nil {
		return nil // The call has pruned it again, so it holds nothing to trace.
	}
	if len(commit.Parents) > 1 {
		a.add(commit.Parents[1:]...)
	}
	a.made = append(a.made, id)
	deltas, err := a.changedBy(commit)
	for _, delta := range deltas {
		a.committed[delta.Path] = append(a.committed[delta.Path], committedVersion{delta.After, len(a.commits)})
	}
	return err
}

// withCommitted adds the files that the agent committed and that are back as
// they were, as after a commit on another branch.
func (a *arrivals) withCommitted(deltas []objects.Delta) []objects.Delta {
	changed := map[string]bool{}
	for _, delta := range deltas {
		changed[delta.Path] = true
	}
	all := slices.Clone(deltas)
	for _, path := range slices.Sorted(maps.Keys(a.committed)) {
		if entry, err := objects.Lookup(a.store, a.window.Snapshot.Tree, path); err == nil && entry.Exists() && !changed[path] {
			all = append(all, objects.Delta{Path: path, Before: entry, After: entry})
		} else if err == nil && !changed[path] && !a.store.Disk.Lstat(a.store.Repo.Path(path)).Exists {
			all = append(all, objects.Delta{Path: path})
		}
	}
	return all
}

// throughCommits cuts a delta at each version that the agent wrote and
// committed, since a later rebase or checkout in the same call would hide it.
func (a *arrivals) throughCommits(delta objects.Delta) []step {
	var steps []step
	state := delta.Before
	add := func(to objects.Entry, arrived []objects.ID) {
		if to != state {
			steps = append(steps, step{Delta: objects.Delta{Path: delta.Path, Before: state, After: to}, arrived: arrived})
			state = to
		}
	}
	for _, version := range a.committed[delta.Path] {
		if version.entry == delta.After && delta.Before != delta.After || a.writes(delta.Path, state, version.entry) {
			add(version.entry, a.commits[:version.arrived])
		}
	}
	add(delta.After, a.commits)
	return steps
}

// writes reports whether a committed version has new lines, and is not what was staged before the call.
func (a *arrivals) writes(path string, before, committed objects.Entry) bool {
	if committed == before || committed.ID == a.window.Git.Staged[gitpath.Path(path)] {
		return false
	}
	old, oldErr := readText(a.store, before.ID)
	current, currentErr := readText(a.store, committed.ID)
	if oldErr != nil || currentErr != nil {
		return false
	}
	if added, _ := store.MarksBetween(old, current); len(added) == 0 {
		return false
	}
	if a.filtered == nil { // Git is asked once, for all the paths.
		filtered, err := a.store.Repo.Filtered(slices.Collect(maps.Keys(a.committed)))
		a.filtered = func(path string) bool { return err != nil || filtered[path] }
	}
	return !a.filtered(path)
}

// checkedOut reports whether a step leaves a file exactly as git had it somewhere.
func (a *arrivals) checkedOut(step step) bool {
	base := a.window.Snapshot.Base
	has := func(commit objects.ID, want objects.Entry) bool {
		entry, err := objects.LookupIn(a.store, commit, step.Path)
		return err == nil && entry == want
	}
	holds := func(commit objects.ID) bool { return has(commit, step.After) }
	for _, commit := range slices.Backward(step.arrived) {
		if holds(commit) {
			// Git removes only files that it tracks.
			return step.After.Exists() || has(base, step.Before) || len(a.committed[step.Path]) > 0
		}
	}
	if !step.After.Exists() { // Back on the first branch, without the file that was committed on another.
		versions := a.committed[step.Path]
		return len(versions) > 0 && versions[len(versions)-1].entry == step.Before && holds(base)
	}
	staged := step.After.ID == a.window.Git.Staged[gitpath.Path(step.Path)] && step.After.ID != step.Before.ID
	return a.ran && (staged || holds(base) || slices.ContainsFunc(a.window.Git.Stashes, holds))
}
