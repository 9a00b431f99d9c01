package arrival

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// confidence is how sure it is that a version's content reached the work tree.
type confidence int

const (
	certain confidence = iota
	likely
	guessed
)

// sourceSearch looks in git for the lines that one change added.
type sourceSearch struct {
	*Arrivals
	*Pending
	before, after *diff.Text
	// open is the added lines that no source has explained yet.
	open             store.Marks
	removalExplained bool
	// identical is a version that is the change's result, and brought says that git put it there.
	identical store.Source
	brought   bool
	// tried has the versions that were tried, and how surely. read counts the guesses among them.
	tried map[objects.ID]confidence
	read  int
}

// findSources reports whether git accounts for all of a change, which leaves the agent nothing to claim.
func (a *Arrivals) findSources(p *Pending) (bool, error) {
	if !p.After.Exists() || p.After.ID == p.Before.ID {
		return false, nil
	}
	before, beforeErr := a.store.Text(p.Before.ID)
	after, afterErr := a.store.Text(p.After.ID)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return false, err
	}
	if a.ran && after.HasJujutsuConflict() && !before.HasJujutsuConflict() {
		return true, nil // Its sides stand there as a diff, which no source has.
	}
	s := &sourceSearch{Arrivals: a, Pending: p, before: before, after: after, open: slices.Clone(p.Added), tried: map[objects.ID]confidence{}}
	for i := range after.Len() {
		if after.ConflictMarker(i) { // Git wrote it, in merging the sources.
			s.explain(store.Marks{after.Mark(i)})
		}
	}
	if s.tryAll(); !s.identical.Blob.IsZero() {
		// Unless git brought it, the agent has edited its way back. The change is its own, and the lines are not.
		p.Sources, p.untyped = []store.Source{s.identical}, nil
		return s.brought, nil
	}
	// History holds a filtered file in a form that has none of its lines.
	p.Unknown = p.Unknown || a.readsHistory() && (a.history.cut || p.Filtered)
	// A copy under another name stays recorded, since nothing else leads back to its original.
	copied := slices.ContainsFunc(a.window.Git.Blobs, func(named store.Source) bool { return named.Path != p.Path && slices.Contains(p.Sources, named) })
	return !copied && s.removalExplained && len(s.open) == 0 && len(p.Added)+len(p.Removed) > 0, nil
}

// tryAll goes from the surest sources to the least likely, until one is identical.
func (s *sourceSearch) tryAll() {
	path, git := string(s.Path), s.window.Git
	// After one of the agent's commits, the file may go back to lines that it had before the call.
	if first, err := objects.Lookup(s.store, s.window.Tree, path); err == nil && len(s.committed[path]) > 0 {
		s.try(store.Source{Path: s.Path, Blob: first.ID}, certain)
	}
	for _, source := range git.Blobs {
		s.try(source, likely)
	}
	commits := [][]objects.ID{certain: s.Arrived, likely: git.Stashes}
	if s.ran {
		s.try(store.Source{Path: s.Path, Blob: git.Staged[s.Path]}, likely)
		commits[likely] = slices.Concat(git.Stashes, []objects.ID{s.window.Base}, git.Commits)
	} else if git.Mentioned != nil {
		commits[likely] = nil
	}
	for trust := range commits {
		for _, commit := range commits[trust] {
			source, ok := s.versionIn(commit, path)
			if ok && !s.offer(source, confidence(trust), s.history.unmerged[commit] || slices.Contains(git.Commits, commit)) {
				return
			}
		}
	}
	// The index shows what `git checkout OLD -- FILE` brought, though an edit followed.
	staged := s.staged[path]
	if !s.ran || staged == git.Staged[s.Path] || !s.old(staged) {
		staged = objects.ID{}
	}
	s.versions(path, func(source store.Source, patch bool) bool {
		if source.Blob == staged {
			s.try(source, certain)
		}
		return s.offer(source, guessed, patch)
	})
	s.try(store.Source{Path: s.Path, Blob: staged}, certain)
	s.read = 0
	for _, source := range s.history.foreign {
		if s.identical.Blob.IsZero() && s.holdsPatch(source) {
			s.try(source, certain)
		}
	}
}

// offer reports whether to go on. With patch, the version's commit may have been picked.
func (s *sourceSearch) offer(source store.Source, trust confidence, patch bool) bool {
	switch {
	case source.Blob == s.InGit || source.Blob == s.After.ID:
		s.identical, s.brought = source, s.ran || patch && len(s.Added) > 0
		return false
	case patch && s.holdsPatch(source):
		s.try(source, certain)
	case s.ran:
		s.try(source, trust)
	}
	return true
}

// afford reports whether one more guess can be read. Past a glance, only a call that reads history goes on.
func (s *sourceSearch) afford() bool {
	if s.read++; s.read > glanceVersions && (!s.readsHistory() || len(s.untyped) == 0) {
		return false
	}
	s.Unknown = s.Unknown || s.late() && s.readsHistory()
	return !s.late()
}

// holdsPatch reports whether the change adds every line that a source's commit
// added to the file. With no sign of git, a line or two could be chance.
func (s *sourceSearch) holdsPatch(source store.Source) bool {
	if len(s.open) == 0 || !s.afford() {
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
	return (s.ran && len(patch) > 0 || len(patch) >= minCopied) && !slices.ContainsFunc(patch, func(mark uint32) bool { return !s.Added.MayHave(mark) })
}

// try keeps a version as a source if it explains enough. The less sure its arrival, the more that takes.
func (s *sourceSearch) try(source store.Source, trust confidence) {
	if earlier, tried := s.tried[source.Blob]; tried && earlier <= trust || source.Blob.IsZero() || source.Blob == s.Before.ID {
		return
	}
	if trust == guessed && !s.afford() {
		return
	}
	s.tried[source.Blob] = trust
	text, err := s.store.Text(source.Blob)
	if err != nil {
		return
	}
	brings, drops := store.MarksBetween(s.before, text)
	explained := s.open.Shared(brings)
	mostOfChange := 2*explained >= len(s.open) && (explained > 1 || trust == likely)
	// A sample of a large change can miss a source's few lines.
	keep := explained > 0 && (trust == certain || 2*explained >= len(brings) || mostOfChange) || trust != guessed && s.Added.Sampled() && len(brings) > 0
	if keep {
		s.Sources = append(s.Sources, source)
		s.explain(brings)
	}
	if (keep || trust == certain) && s.Removed.Shared(drops) == len(s.Removed) {
		s.removalExplained = true
	}
}

func (s *sourceSearch) explain(lines store.Marks) {
	s.open, s.untyped = slices.DeleteFunc(s.open, lines.Has), slices.DeleteFunc(s.untyped, lines.Has)
}
