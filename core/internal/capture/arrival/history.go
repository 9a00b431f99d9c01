package arrival

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// history is where a call may have taken content from without a trace in git's own
// records, as through `git checkout OTHER -- FILE` or `git cherry-pick -n`.
type history struct {
	// reached is the commits that were searched, and unmerged those of them that the base does not have.
	reached  []objects.ID
	unmerged map[objects.ID]bool
	// touches has each path's changes, the unmerged first and then the newest.
	touches map[string][]repo.Touch
	// foreign is what the likeliest of those commits changed under other names.
	foreign []store.Source
	// renamed has the former names of some paths.
	renamed map[string][]string
	// cut says that some commits were not searched.
	cut bool
}

// readsHistory reports whether git may have handed the call content from any commit.
// A command line tells that, unless it is not known, or git ran without being in it.
func (a *Arrivals) readsHistory() bool {
	command := a.window.Git.Command
	return command.History || a.ran && (command.Mentioned == nil || !*command.Mentioned)
}

// searchHistory lists the versions of the changes' files.
func (a *Arrivals) searchHistory(changes []*Pending) {
	h, r, base := &a.history, a.store.Repo, a.window.Base
	var paths []string
	// With no sign of git, the base's own history is suspect only for a version that git has to the byte.
	suspect, old := a.ran, false
	for _, p := range changes {
		if p.After.Exists() && (len(p.Added) == 0 || len(p.untyped) > 0) {
			paths, suspect = append(paths, string(p.Path)), suspect || r.Has(p.After.ID)
			old = old || a.window.Git.Mentioned == nil && len(p.Added) >= minCopied && a.old(p.After.ID)
		}
	}
	if len(paths) == 0 || !a.ran && a.window.Git.Mentioned != nil {
		return
	}
	search, limit := r.SearchUntil(a.deadline), maxCommits
	if !a.readsHistory() && !old {
		limit, paths = glanceCommits, paths[:min(len(paths), pathsPerCommand)]
	}
	// Not the branches as they are now: a commit or a stash made in this call holds the agent's own work.
	tips := slices.Concat([]objects.ID{base}, r.Fetched(), a.window.Git.Tips)
	unmerged := search.Commits(tips, []objects.ID{base}, limit)
	var outlying, merged []objects.ID
	if suspect {
		outlying, merged = search.Outlying(tips, limit), search.Commits([]objects.ID{base}, nil, limit)
	}
	h.reached = slices.DeleteFunc(slices.Concat(unmerged, a.older(outlying), merged), func(id objects.ID) bool { return slices.Contains(a.Made, id) })
	h.unmerged, h.touches = map[objects.ID]bool{}, map[string][]repo.Touch{}
	for _, id := range slices.Concat(unmerged, outlying, a.window.Git.Stashes) {
		h.unmerged[id] = true
	}
	likeliest := h.reached[:max(0, min(len(h.reached)-len(merged), glanceVersions))]
	paths = append(paths, a.formerNames(paths, slices.Concat(a.window.Git.Commits, likeliest))...)
	for some := range slices.Chunk(paths, pathsPerCommand) {
		for _, touch := range search.Touches(h.reached, some) {
			h.touches[touch.Path] = append(h.touches[touch.Path], touch)
		}
	}
	if h.cut = search.Cut; a.ran {
		h.foreign = a.foreignFiles(slices.Concat(a.window.Git.Stashes, likeliest))
	}
}

// older drops the commits that the call made, which come first.
func (a *Arrivals) older(commits []objects.ID) (kept []objects.ID) {
	for i, id := range commits {
		commit, err := objects.ReadCommit(a.store, id)
		if err == nil && commit.Time.Before(a.window.Start.Truncate(time.Second)) {
			return append(kept, commits[i:]...)
		}
		if a.store.Repo.HadBefore(id, a.window.Opened) {
			kept = append(kept, id)
		}
	}
	return kept
}

// versions lists a file's versions in the commits that were searched: each change's result, and then what it replaced.
func (a *Arrivals) versions(path string, visit func(source store.Source, patch bool) bool) {
	for _, name := range append([]string{path}, a.history.renamed[path]...) {
		for _, touch := range a.history.touches[name] {
			for _, source := range a.sidesOf(touch) {
				if !visit(source, source.Commit == touch.Commit && a.history.unmerged[touch.Commit]) {
					return
				}
			}
		}
	}
}

func (a *Arrivals) sidesOf(touch repo.Touch) (sides []store.Source) {
	if !touch.After.IsZero() {
		sides = append(sides, store.Source{Commit: touch.Commit, Path: gitpath.Path(touch.Path), Blob: touch.After})
	}
	if commit, err := objects.ReadCommit(a.store, touch.Commit); err == nil && !touch.Before.IsZero() {
		sides = append(sides, store.Source{Commit: cmp.Or(commit.Parents...), Path: gitpath.Path(touch.Path), Blob: touch.Before})
	}
	return sides
}

// foreignFiles finds the versions that may have come across a rename on the other branch.
func (a *Arrivals) foreignFiles(commits []objects.ID) (files []store.Source) {
	named := a.window.Git.Commits
	for i, id := range slices.Concat(named, commits) {
		commit, err := objects.ReadCommit(a.store, id)
		if err != nil || id == a.window.Base {
			continue
		}
		deltas, _ := a.changedBy(commit) // What a partial clone lacks did not arrive.
		for _, delta := range deltas {
			if delta.After.Exists() && (i < len(named) || len(files) < glanceVersions) && !a.store.Disk.Lstat(a.store.Repo.Path(delta.Path)).Exists {
				files = append(files, store.Source{Commit: id, Path: gitpath.Path(delta.Path), Blob: delta.After.ID})
			}
		}
	}
	return files
}

// formerNames lists what the paths may be called in some other commits. Git follows renames when it picks one.
func (a *Arrivals) formerNames(paths []string, commits []objects.ID) []string {
	base := a.window.Base
	// Asking git is slow, and needed only for a file of the base that one of them lacks.
	newer := func(path string) bool {
		lacks := func(commit objects.ID) bool { _, ok := a.versionIn(commit, path); return !ok }
		return !lacks(base) && slices.ContainsFunc(commits, lacks)
	}
	if !a.ran || !slices.ContainsFunc(paths, newer) {
		return nil
	}
	a.history.renamed = a.store.Repo.RenamedTo(base, paths, glanceRenames)
	var names []string
	for _, path := range paths {
		names = append(names, a.history.renamed[path]...)
	}
	return names
}

// versionIn finds a file in a commit, under its name or a former one. A partial clone lacks some; what it lacks did not arrive.
func (a *Arrivals) versionIn(commit objects.ID, path string) (store.Source, bool) {
	for _, name := range append([]string{path}, a.history.renamed[path]...) {
		if entry, err := objects.LookupIn(a.store, commit, name); err == nil && entry.Exists() {
			return store.Source{Commit: commit, Path: gitpath.Path(name), Blob: entry.ID}, true
		}
	}
	return store.Source{}, false
}
