package capture

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// How far history is searched for content that arrived without a trace in
// git's own records, as through `git checkout OTHER -- FILE` or `git cherry-pick -n`.
const (
	guessDepth    = 1000
	guessTips     = 500
	guessPaths    = 100
	guessVersions = 32
)

// guess lists commits from which the steps may have copied, likeliest first.
func (a *arrivals) guess(steps []step) ([]objects.ID, error) {
	r, git := a.store.Repo, a.window.Git
	if !a.ran && git.Mentioned != nil {
		return nil, nil
	}
	var paths []string
	for _, step := range steps {
		// With no sign of git, only a version that git has to the byte is suspect.
		if step.After.Exists() && len(paths) < guessPaths && (a.ran || r.Has(step.After.ID)) {
			paths = append(paths, step.Path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	// Not the branches as they are now: a commit or a stash made in this call holds the agent's own work.
	tips := slices.Concat([]objects.ID{a.window.Snapshot.Base}, r.Fetched(), a.window.Git.Tips)
	reached, err := r.Commits(tips, nil, guessDepth)
	if err != nil {
		return nil, err
	}
	touching, err := r.Touching(reached, paths)
	guesses := slices.Clone(touching)
	for _, id := range touching {
		if commit, err := objects.ReadCommit(a.store, id); err == nil {
			guesses = append(guesses, commit.Parents...)
		}
	}
	return slices.DeleteFunc(append(guesses, tips...), func(id objects.ID) bool { return slices.Contains(a.made, id) }), err
}

// explain finds the sources of a change's added lines. It reports whether
// they account for all of it, which leaves the agent nothing to claim.
func (a *arrivals) explain(change *store.Change, blobInGit objects.ID, arrived, guesses []objects.ID) (bool, error) {
	if !change.After.Exists() || change.After.ID == change.Before.ID {
		return false, nil
	}
	before, err := readText(a.store, change.Before.ID)
	if err != nil {
		return false, err
	}
	search := sourceSearch{store: a.store, change: change, before: before, open: slices.Clone(change.Added), tried: map[objects.ID]bool{}}
	var likely []objects.ID
	if a.ran {
		likely = append(slices.Clone(a.window.Git.Stashes), a.window.Snapshot.Base)
	}
	// After one of the agent's commits, the file may go back to lines that it had before the call.
	if first, err := objects.Lookup(a.store, a.window.Snapshot.Tree, string(change.Path)); err == nil && len(a.committed[string(change.Path)]) > 0 {
		search.try(store.Source{Path: change.Path, Blob: first.ID}, certain)
	}
	for trust, commits := range [][]objects.ID{arrived, likely, guesses} {
		for _, commit := range commits {
			entry, err := objects.LookupIn(a.store, commit, string(change.Path))
			if err != nil || !entry.Exists() {
				continue // A partial clone lacks some; what it lacks did not arrive.
			}
			source := store.Source{Commit: commit, Path: change.Path, Blob: entry.ID}
			identical := entry.ID == blobInGit || entry.ID == change.After.ID
			switch {
			case identical && a.ran:
				return true, nil
			case identical: // The agent may have edited its way back. The change is its own, and the lines are not.
				change.Sources = []store.Source{source}
				return false, a.store.Own(source.Blob)
			case a.ran:
				search.try(source, confidence(trust))
			}
		}
	}
	if search.removalExplained && len(search.open) == 0 && len(change.Added)+len(change.Removed) > 0 {
		return true, nil
	}
	for _, source := range change.Sources {
		if err := a.store.Own(source.Blob); err != nil {
			return false, err
		}
	}
	return false, nil
}

// confidence is how sure it is that a commit's content reached the work tree.
type confidence int

const (
	certain confidence = iota
	stashed
	guessed
)

type sourceSearch struct {
	store  *store.Store
	change *store.Change
	before *diff.Text
	// open is the added lines that no source has explained yet.
	open             store.Marks
	removalExplained bool
	tried            map[objects.ID]bool
}

// try keeps a version as a source if it explains enough. The less sure its arrival, the more that takes.
func (s *sourceSearch) try(source store.Source, trust confidence) {
	if s.tried[source.Blob] || source.Blob == s.change.Before.ID || trust == guessed && len(s.tried) >= guessVersions {
		return
	}
	s.tried[source.Blob] = true
	text, err := readText(s.store, source.Blob)
	if err != nil {
		return
	}
	brings, drops := store.MarksBetween(s.before, text)
	explained := s.open.Shared(brings)
	mostOfChange := 2*explained >= len(s.open) && (explained > 1 || trust == stashed)
	keep := explained > 0 && (trust == certain || 2*explained >= len(brings) || mostOfChange)
	if keep {
		s.change.Sources = append(s.change.Sources, source)
		s.open = slices.DeleteFunc(s.open, brings.Has)
	}
	if (keep || trust == certain) && s.change.Removed.Shared(drops) == len(s.change.Removed) {
		s.removalExplained = true
	}
}

// findCopies gives each new file that is an exact copy of another that one as
// its source. A file of a line or two is as likely to have been written again.
func findCopies(s *store.Store, w *window, changes []store.Change) error {
	const minLines = 3
	var originals map[objects.ID]string
	deleted := map[objects.ID]bool{}
	for _, change := range changes {
		deleted[change.Before.ID] = deleted[change.Before.ID] || !change.After.Exists()
	}
	inGit := func(change store.Change) bool { return !change.Before.Exists() && s.Repo.Has(change.After.ID) }
	for i, change := range changes {
		if change.Before.Exists() || len(change.Added) < minLines || deleted[change.After.ID] {
			continue
		}
		if originals == nil {
			// Listing the whole tree is slow, and needed only if git has such a file.
			var from objects.ID
			if base, err := objects.ReadCommit(s, w.Snapshot.Base); err == nil && !slices.ContainsFunc(changes, inGit) {
				from = base.Tree
			}
			files, err := objects.DiffTrees(s, from, w.Snapshot.Tree)
			if err != nil {
				return err
			}
			originals = make(map[objects.ID]string, len(files))
			for _, file := range slices.Backward(files) {
				originals[file.After.ID] = file.Path
			}
		}
		if path, ok := originals[change.After.ID]; ok {
			changes[i].Sources = append(changes[i].Sources, store.Source{Path: gitpath.Path(path), Blob: change.After.ID})
		}
	}
	return nil
}
