package capture

import (
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// claimCreated traces the work trees that came into being during a shell call, and so had no window.
func (r *recording) claimCreated(s *store.Store, w *window, end scanned) {
	var roots []string
	for _, folder := range end.Nested {
		if root := s.Repo.Path(folder); !slices.Contains(w.Elsewhere, gitpath.Path(root)) && s.Disk.Lstat(root+"/.git").Changed >= w.opened(s) {
			roots = append(roots, root)
		}
	}
	if w.Git.AddsWorkTree {
		for _, name := range arrival.LinkedWorkTrees(s) {
			folder := s.Repo.CommonDir + "/worktrees/" + string(name)
			if link, err := s.Disk.Read(folder + "/gitdir"); err == nil && !slices.Contains(w.Git.Linked, name) {
				roots = append(roots, r.registry.RootOf(disk.Abs(folder, strings.TrimSpace(string(link)))))
			}
		}
	}
	slices.Sort(roots)
	roots = slices.Compact(roots)
	for _, root := range roots[:min(len(roots), maxNested)] {
		created, err := r.registry.At(root)
		if err != nil || created.Repo.Root != root {
			continue // The next call warns about one that cannot be opened.
		}
		if first, ok := firstWindow(s, w, created); ok {
			if err := r.claimFirst(created, first); err != nil {
				r.warn("%s is not traced: %v", root, err)
			}
		}
	}
}

func (r *recording) claimFirst(s *store.Store, w *window) error {
	if err := s.Create(); err != nil {
		return err
	}
	if s.Evidence.Empty() { // No commit is older than the call.
		if err := r.sight(s, nil); err != nil {
			return err
		}
	}
	return r.claimShell(s, w)
}

// firstWindow is the window that a new work tree would have had. There is one
// only if its starting point is certain: the commit that a linked work tree
// checked out, or nothing at all in a repository that took nothing from another.
func firstWindow(outer *store.Store, w *window, s *store.Store) (*window, bool) {
	first := &window{
		Session: w.Session, Prompt: w.Prompt, Call: w.Call, Worktree: s.Repo.Name(), PID: w.PID, Start: w.Start,
		Git: &arrival.State{Command: w.Git.Command}, since: w.opened(outer),
	}
	moves, err := s.Repo.MovesSince(0)
	if err != nil || s.Disk.Lstat(s.Repo.GitDir+"/HEAD").Modified < first.since {
		return nil, false
	}
	var start objects.Commit
	if len(moves) > 0 {
		if start, err = objects.ReadCommit(s, moves[0].To); err != nil {
			return nil, false
		}
	}
	if s.Repo.CommonDir == outer.Repo.CommonDir {
		if len(moves) == 0 || moves[0].Authored || !w.Git.AddsWorkTree || slices.ContainsFunc(w.Git.Linked, func(name gitpath.Path) bool {
			return strings.HasSuffix(s.Repo.GitDir, "/"+string(name))
		}) {
			return nil, false
		}
		first.Snapshot = snapshot{Base: moves[0].To, Tree: start.Tree}
		first.Git.Tips, first.Git.Stashes = w.Git.Tips, w.Git.Stashes
		return first, true
	}
	head, err := s.Repo.Head()
	ownHistory := len(moves) > 0 && moves[0].Authored && len(start.Parents) == 0 &&
		!start.Time.Before(time.Unix(0, first.since).Truncate(time.Second))
	if err != nil || s.Exists() || len(s.Repo.Fetched()) > 0 || !ownHistory && (len(moves) > 0 || !head.IsZero()) {
		return nil, false
	}
	// Files that the folder already had may be a person's.
	folder, inside := workspace.Relative(outer.Repo.Root, s.Repo.Root)
	had, err := objects.DiffTrees(outer, objects.ID{}, w.Snapshot.Tree)
	if !inside || err != nil || w.Snapshot.hides(objects.Delta{Path: folder}) ||
		slices.ContainsFunc(had, func(file objects.Delta) bool { return gitpath.Within(file.Path, folder) }) {
		return nil, false
	}
	first.foreign = map[objects.ID]bool{}
	for _, file := range had {
		first.foreign[file.After.ID] = true
	}
	return first, true
}
