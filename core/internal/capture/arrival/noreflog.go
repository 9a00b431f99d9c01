package arrival

import (
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// inferMoves stands in for a reflog that is turned off.
func inferMoves(s *store.Store, w *Window, head objects.ID) ([]repo.Move, error) {
	made, err := madeDuring(s, w, head)
	if err != nil {
		return nil, err
	}
	var moves []repo.Move
	for _, id := range made {
		commit, err := objects.ReadCommit(s, id)
		if err != nil {
			return nil, err
		}
		if len(commit.Parents) > 0 && !slices.Contains(made, commit.Parents[0]) {
			moves = append(moves, repo.Move{To: commit.Parents[0]})
		}
		moves = append(moves, repo.Move{To: id, Authored: true})
	}
	if head != w.Base && !slices.Contains(made, head) {
		moves = append(moves, repo.Move{To: head})
	}
	return moves, nil
}

// madeDuring lists a window's commits, oldest first: no branch had them before
// it, no fetch brought them, and git wrote them down while it was open.
func madeDuring(s *store.Store, w *Window, head objects.ID) ([]objects.ID, error) {
	known := slices.Concat([]objects.ID{w.Base}, w.Git.Tips, s.Repo.Fetched())
	all, local, err := s.Repo.NewCommits(head, known, maxMoves)
	opened := w.Opened
	return slices.DeleteFunc(all, func(id objects.ID) bool {
		commit, err := objects.ReadCommit(s, id)
		recent := err == nil && !commit.Time.Before(w.Start.Truncate(time.Second))
		written, loose := s.Repo.WrittenAt(id)
		// One that a remote has was either pushed, or fetched before the last fetch.
		return loose && written < opened || !recent && (!loose || !slices.Contains(local, id))
	}), err
}
