package arrival

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Explain finds the sources of a change's added lines. It reports whether
// they account for all of it, which leaves the agent nothing to claim.
func (a *Arrivals) Explain(change *store.Change, blobInGit objects.ID, arrived []objects.ID) (bool, error) {
	if !change.After.Exists() || change.After.ID == change.Before.ID {
		return false, nil
	}
	search, err := newSourceSearch(a.store, change)
	if err != nil {
		return false, err
	}
	path, g := string(change.Path), a.guesses
	// After one of the agent's commits, the file may go back to lines that it had before the call.
	if first, err := objects.Lookup(a.store, a.window.Tree, path); err == nil && len(a.committed[path]) > 0 {
		search.try(store.Source{Path: change.Path, Blob: first.ID}, certain)
	}
	var likely []objects.ID
	if a.ran {
		search.try(store.Source{Path: change.Path, Blob: a.window.Git.Staged[change.Path]}, stashed)
		likely = append(slices.Clone(a.window.Git.Stashes), a.window.Base)
	}
	for trust, commits := range [][]objects.ID{certain: arrived, stashed: likely, guessed: g.commits} {
		for _, commit := range commits {
			source, ok := a.versionIn(commit, path)
			identical := source.Blob == blobInGit || source.Blob == change.After.ID
			switch {
			case !ok:
			case identical && (a.ran || g.unmerged[commit] && len(change.Added) > 0):
				return true, nil
			case identical: // The agent may have edited its way back. The change is its own, and the lines are not.
				change.Sources = []store.Source{source}
				return false, a.store.Own(source.Blob)
			case g.unmerged[commit] && search.holdsPatch(source, a.ran):
				search.try(source, certain)
			case a.ran:
				search.try(source, confidence(trust))
			}
		}
	}
	search.patches = 0
	for _, source := range g.foreign {
		if search.holdsPatch(source, true) {
			search.try(source, certain)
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

// versionIn finds a file in a commit, under its name or a former one. A partial clone lacks some; what it lacks did not arrive.
func (a *Arrivals) versionIn(commit objects.ID, path string) (store.Source, bool) {
	for _, name := range append([]string{path}, a.renamed[path]...) {
		if entry, err := objects.LookupIn(a.store, commit, name); err == nil && entry.Exists() {
			return store.Source{Commit: commit, Path: gitpath.Path(name), Blob: entry.ID}, true
		}
	}
	return store.Source{}, false
}

// confidence is how sure it is that a version's content reached the work tree.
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
	// tried has the versions that were tried, and how surely.
	tried   map[objects.ID]confidence
	patches int
}

func newSourceSearch(s *store.Store, change *store.Change) (*sourceSearch, error) {
	before, err := s.Text(change.Before.ID)
	if err != nil {
		return nil, err
	}
	after, err := s.Text(change.After.ID)
	search := &sourceSearch{store: s, change: change, before: before, open: slices.Clone(change.Added), tried: map[objects.ID]confidence{}}
	for i := range after.Len() {
		if after.ConflictMarker(i) { // Git wrote it, in merging the sources.
			search.open = slices.DeleteFunc(search.open, func(mark uint32) bool { return mark == after.Mark(i) })
		}
	}
	return search, err
}

// holdsPatch reports whether the change adds every line that a source's commit
// added to the file. With no sign of git, a line or two could be chance.
func (s *sourceSearch) holdsPatch(source store.Source, gitRan bool) bool {
	if s.patches++; len(s.open) == 0 || s.patches > guessVersions {
		return false
	}
	commit, commitErr := objects.ReadCommit(s.store, source.Commit)
	entry, lookupErr := objects.LookupIn(s.store, cmp.Or(commit.Parents...), string(source.Path))
	old, oldErr := s.store.Text(entry.ID)
	text, err := s.store.Text(source.Blob)
	if cmp.Or(commitErr, lookupErr, oldErr, err) != nil {
		return false
	}
	patch, _ := store.MarksBetween(old, text)
	return (gitRan && len(patch) > 0 || len(patch) >= minCopied) && patch.Shared(s.change.Added) == len(patch)
}

// try keeps a version as a source if it explains enough. The less sure its arrival, the more that takes.
func (s *sourceSearch) try(source store.Source, trust confidence) {
	if earlier, tried := s.tried[source.Blob]; tried && earlier <= trust || trust == guessed && len(s.tried) >= guessVersions {
		return
	}
	if source.Blob.IsZero() || source.Blob == s.change.Before.ID {
		return
	}
	s.tried[source.Blob] = trust
	text, err := s.store.Text(source.Blob)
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
