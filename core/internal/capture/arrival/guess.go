package arrival

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// How far history is searched for content that arrived without a trace in
// git's own records, as through `git checkout OTHER -- FILE` or `git cherry-pick -n`.
const (
	guessDepth    = 1000
	guessTips     = 500
	guessVisited  = 100
	guessPaths    = 100
	guessVersions = 32
	guessRenames  = 16
)

// guesses is the history from which a call may have copied.
type guesses struct {
	// reached is the commits that were searched, newest first.
	reached []objects.ID
	// commits is those worth a look, likeliest first.
	commits []objects.ID
	// unmerged marks the stashes, and the commits outside the base's history that changed a file in question.
	unmerged map[objects.ID]bool
	// foreign is the files that stashes and unmerged commits changed under a name that the work tree does not have.
	foreign []store.Source
}

// Guess lists the history from which the steps may have copied, for Explain and FindCopies.
func (a *Arrivals) Guess(steps []Step) error {
	g := &a.guesses
	r, base := a.store.Repo, a.window.Base
	var paths []string
	for _, step := range steps {
		if step.After.Exists() && len(paths) < guessPaths {
			paths = append(paths, step.Path)
		}
	}
	if len(paths) == 0 || !a.ran && a.window.Git.Mentioned != nil {
		return nil
	}
	// Not the branches as they are now: a commit or a stash made in this call holds the agent's own work.
	tips := slices.Concat([]objects.ID{base}, r.Fetched(), a.window.Git.Tips)
	// With no sign of git, the base's own history is suspect only for a version that git has to the byte.
	suspect := a.ran || slices.ContainsFunc(steps, func(step Step) bool { return step.After.Exists() && r.Has(step.After.ID) })
	if suspect {
		outlying := slices.DeleteFunc(r.Outlying(guessTips), func(id objects.ID) bool {
			return slices.Contains(a.Commits, id) || slices.Contains(a.Made, id) // The call may have tagged or pushed its own.
		})
		tips = slices.Concat(tips, outlying, r.Visited(a.moves, guessVisited))
	}
	unmerged, err := r.Commits(tips, []objects.ID{base}, guessDepth)
	if g.reached = unmerged; err == nil && suspect {
		var merged []objects.ID
		merged, err = r.Commits([]objects.ID{base}, nil, guessDepth)
		g.reached = slices.Concat(unmerged, merged)
	}
	made := func(id objects.ID) bool { return slices.Contains(a.Made, id) }
	g.reached = slices.DeleteFunc(slices.Clone(g.reached), made)

	touching := r.Touching(g.reached, slices.Concat(paths, a.formerNames(paths, unmerged)))
	g.commits, g.unmerged = slices.Clone(touching), map[objects.ID]bool{}
	for _, id := range touching {
		g.unmerged[id] = slices.Contains(unmerged, id)
		if commit, err := objects.ReadCommit(a.store, id); err == nil {
			g.commits = append(g.commits, commit.Parents...)
		}
	}
	for _, id := range a.window.Git.Stashes {
		g.commits, g.unmerged[id] = append(g.commits, id), true
	}
	if suspect {
		g.commits = append(g.commits, tips...)
	}
	g.commits = slices.DeleteFunc(g.commits, made)
	if a.ran {
		g.foreign = a.foreignFiles(slices.DeleteFunc(slices.Concat(a.window.Git.Stashes, unmerged[:min(len(unmerged), guessVersions)]), made))
	}
	return err
}

// foreignFiles finds the versions that may have come across a rename on the other branch.
func (a *Arrivals) foreignFiles(commits []objects.ID) (files []store.Source) {
	for _, id := range commits {
		commit, err := objects.ReadCommit(a.store, id)
		if err != nil {
			continue
		}
		deltas, _ := a.changedBy(commit) // What a partial clone lacks did not arrive.
		for _, delta := range deltas {
			if delta.After.Exists() && len(files) < guessVersions && !a.store.Disk.Lstat(a.store.Repo.Path(delta.Path)).Exists {
				files = append(files, store.Source{Commit: id, Path: gitpath.Path(delta.Path), Blob: delta.After.ID})
			}
		}
	}
	return files
}

// formerNames lists what the paths may be called in commits that are not merged yet. Git follows renames when it picks one.
func (a *Arrivals) formerNames(paths []string, unmerged []objects.ID) []string {
	base := a.window.Base
	// Asking git is slow, and needed only for a file of the base that one of them lacks.
	newer := func(path string) bool {
		lacks := func(commit objects.ID) bool { _, ok := a.versionIn(commit, path); return !ok }
		return !lacks(base) && slices.ContainsFunc(unmerged[:min(len(unmerged), guessVersions)], lacks)
	}
	if !a.ran || !slices.ContainsFunc(paths, newer) {
		return nil
	}
	a.renamed = a.store.Repo.RenamedTo(base, paths, guessRenames)
	var names []string
	for _, path := range paths {
		names = append(names, a.renamed[path]...)
	}
	return names
}
