// Package arrival tells which of a shell call's changes the agent did not write: what version control
// brought into the work tree, and what was copied from another file.
package arrival

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// State is what a shell window notes at its start, to tell afterwards what git did.
type State struct {
	Index   host.Info    `json:"index"`
	Reflog  int64        `json:"reflog"`
	Tips    []objects.ID `json:"tips,omitempty"`
	Stashes []objects.ID `json:"stashes,omitempty"`
	// Staged is the index's version of the files that have changed again since.
	Staged gitpath.Map[objects.ID] `json:"staged,omitempty"`
	Command
	// AddsWorkTree tells whether the command line has "worktree" in it. Linked is then the linked work trees that there were.
	AddsWorkTree bool           `json:"adds_worktree,omitempty"`
	Linked       []gitpath.Path `json:"linked,omitempty"`
}

// Note takes the state before a call, given the work tree's status and the branches' tips.
func Note(s *store.Store, status repo.Status, tips []objects.ID, stashed bool, command string) *State {
	state := &State{Index: s.Repo.IndexStamp(), Reflog: s.Repo.ReflogMark(), Staged: gitpath.Map[objects.ID]{}}
	state.Tips = tips[:min(len(tips), maxTips)]
	if state.AddsWorkTree = strings.Contains(command, "worktree"); state.AddsWorkTree {
		state.Linked = LinkedWorkTrees(s)
	}
	for _, changed := range status.Changed {
		if changed.OnDisk && changed.Staged.Exists() {
			state.Staged[gitpath.Path(changed.Path)] = changed.Staged.ID
		}
	}
	if stashed {
		state.Stashes = readStashes(s)
	}
	return state
}

// LinkedWorkTrees lists git's names for them.
func LinkedWorkTrees(s *store.Store) []gitpath.Path {
	names, _ := s.Disk.Names(s.Repo.CommonDir + "/worktrees") // Absent until the first is added.
	linked := make([]gitpath.Path, len(names))
	for i, name := range names {
		linked[i] = gitpath.Path(name)
	}
	return linked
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

// Window is how a shell call began.
type Window struct {
	// Base is HEAD, and Tree the whole code base.
	Base, Tree objects.ID
	Git        *State
	// Start is by the system's clock, and Opened by the file system's.
	Start  time.Time
	Opened int64
	Now    func() time.Time
}

// Step is a stretch of a window in which a file changed by the call alone.
type Step struct {
	objects.Delta
	Interrupted bool
	// Arrived is the commits whose content the call had brought in by the end of the step.
	Arrived []objects.ID
}

// Arrivals is what git did during a shell window.
type Arrivals struct {
	store  *store.Store
	window *Window
	// ran is whether git is known to have run.
	ran bool
	// staged is the index's version of the files that differ from it at the end.
	staged map[string]objects.ID
	// Commits is those whose content git certainly brought into the work tree, oldest first.
	Commits []objects.ID
	// committed is each path's versions in the commits that the agent made.
	committed map[string][]committedVersion
	// Made is those commits, and HEAD if it was built on them.
	Made []objects.ID
	// filtered tells whether git converts a committed path. It is nil until needed.
	filtered func(path string) bool
	// history and deadline are set by Explain.
	history  history
	deadline time.Time
}

type committedVersion struct {
	entry objects.Entry
	// arrived is how many of Arrivals.Commits came before it.
	arrived int
}

// Read tells what git did in a window that has ended with a status.
func Read(s *store.Store, w *Window, status repo.Status) (*Arrivals, error) {
	a, head := &Arrivals{store: s, window: w, committed: map[string][]committedVersion{}, staged: map[string]objects.ID{}}, status.Head
	for _, changed := range status.Changed {
		a.staged[changed.Path] = changed.Staged.ID
	}
	moves, err := s.Repo.MovesSince(w.Git.Reflog)
	logged := len(moves) > 0
	staged := s.Repo.IndexStamp() != w.Git.Index
	if err == nil && len(moves) == 0 && (head != w.Base || staged && w.Git.Reflog == 0) {
		moves, err = inferMoves(s, w, head)
	}
	if err != nil {
		return nil, err
	}
	moves = append(snapshotMoves(s, w), moves...)
	a.ran = len(moves) > 0 || staged || w.Git.Mentioned != nil && *w.Git.Mentioned
	for _, move := range moves {
		if !move.Authored {
			a.add(move.To)
		} else if err := a.addAuthored(move.To); err != nil {
			return nil, err
		}
	}
	if len(a.Made) > 0 && !slices.Contains(a.Made, head) && !slices.Contains(w.Git.Tips, head) {
		a.Made = append(a.Made, head)
	}
	a.add(s.Repo.Incoming()...)
	// Stashing writes the index and the reflog. Without those signs, a new entry may be another work tree's.
	if !staged || !logged && s.Repo.Shared() {
		return a, nil
	}
	return a, a.addStashed()
}

// snapshotMoves counts each of Jujutsu's snapshots as a commit of the agent's, on top of parents that were checked out.
func snapshotMoves(s *store.Store, w *Window) (moves []repo.Move) {
	for _, id := range s.Repo.Snapshots(w.Opened) {
		commit, _ := objects.ReadCommit(s, id) // Snapshots has just read it.
		for _, parent := range commit.Parents {
			moves = append(moves, repo.Move{To: parent})
		}
		moves = append(moves, repo.Move{To: id, Authored: true})
	}
	return moves
}

// addStashed counts what the call has put into the stash as committed, for the files that it did not commit.
func (a *Arrivals) addStashed() error {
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
				a.committed[delta.Path] = []committedVersion{{delta.After, len(a.Commits)}}
			}
		}
	}
	return nil
}

func (a *Arrivals) changedBy(commit objects.Commit) ([]objects.Delta, error) {
	parent, err := objects.ReadCommit(a.store, cmp.Or(commit.Parents...))
	if err != nil {
		return nil, err
	}
	return objects.DiffTrees(a.store, parent.Tree, commit.Tree)
}

func (a *Arrivals) add(commits ...objects.ID) {
	for _, id := range commits {
		if id != a.window.Base && !slices.Contains(a.Commits, id) && !slices.Contains(a.Made, id) {
			a.Commits = append(a.Commits, id)
		}
	}
}

func (a *Arrivals) addAuthored(id objects.ID) error {
	commit, err := objects.ReadCommit(a.store, id)
	if err != nil {
		return nil // The call has pruned it again, so it holds nothing to trace.
	}
	if len(commit.Parents) > 1 {
		a.add(commit.Parents[1:]...)
	}
	a.Made = append(a.Made, id)
	deltas, err := a.changedBy(commit)
	for _, delta := range deltas {
		a.committed[delta.Path] = append(a.committed[delta.Path], committedVersion{delta.After, len(a.Commits)})
	}
	return err
}

// WithCommitted adds the files that the agent committed and that are back as
// they were, as after a commit on another branch.
func (a *Arrivals) WithCommitted(deltas []objects.Delta) []objects.Delta {
	changed := map[string]bool{}
	for _, delta := range deltas {
		changed[delta.Path] = true
	}
	all := slices.Clone(deltas)
	for _, path := range slices.Sorted(maps.Keys(a.committed)) {
		if entry, err := objects.Lookup(a.store, a.window.Tree, path); err == nil && entry.Exists() && !changed[path] {
			all = append(all, objects.Delta{Path: path, Before: entry, After: entry})
		} else if err == nil && !changed[path] && !a.store.Disk.Lstat(a.store.Repo.Path(path)).Exists {
			all = append(all, objects.Delta{Path: path})
		}
	}
	return all
}

// ThroughCommits cuts a delta at each version that the agent wrote and
// committed, since a later rebase or checkout in the same call would hide it.
func (a *Arrivals) ThroughCommits(delta objects.Delta) []Step {
	var steps []Step
	state := delta.Before
	add := func(to objects.Entry, arrived []objects.ID) {
		if to != state {
			steps = append(steps, Step{Delta: objects.Delta{Path: delta.Path, Before: state, After: to}, Arrived: arrived})
			state = to
		}
	}
	for _, version := range a.committed[delta.Path] {
		if version.entry == delta.After && delta.Before != delta.After || a.writes(delta.Path, state, version.entry) {
			add(version.entry, a.Commits[:version.arrived])
		}
	}
	add(delta.After, a.Commits)
	return steps
}

// writes reports whether a committed version has new lines, and is not what was staged before the call.
func (a *Arrivals) writes(path string, before, committed objects.Entry) bool {
	if committed == before || committed.ID == a.window.Git.Staged[gitpath.Path(path)] {
		return false
	}
	old, oldErr := a.store.Text(before.ID)
	current, currentErr := a.store.Text(committed.ID)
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

// CheckedOut reports whether a step leaves a file exactly as git had it somewhere.
func (a *Arrivals) CheckedOut(step Step) bool {
	base := a.window.Base
	has := func(commit objects.ID, want objects.Entry) bool {
		entry, err := objects.LookupIn(a.store, commit, step.Path)
		return err == nil && entry == want
	}
	holds := func(commit objects.ID) bool { return has(commit, step.After) }
	for _, commit := range slices.Backward(step.Arrived) {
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
