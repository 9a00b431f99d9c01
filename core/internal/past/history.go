package past

import (
	"errors"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// history is what git has from the first session on.
type history struct {
	// commits is oldest first, and moments is when each was authored and committed, in order.
	commits []moment
	moments []time.Time
	// changes has each path's, oldest first. head is the blobs of HEAD.
	changes map[string][]change
	head    map[string]objects.ID
}

type moment struct {
	id objects.ID
	at time.Time
}

type change struct {
	repo.Touch
	// at is when it was authored, which a rebase leaves alone.
	at time.Time
}

func readHistory(s *store.Store, since time.Time) (*history, error) {
	h := &history{changes: map[string][]change{}, head: map[string]objects.ID{}}
	head, headErr := s.Repo.Head()
	commit, commitErr := objects.ReadCommit(s, head)
	files, treeErr := objects.DiffTrees(s, objects.ID{}, commit.Tree)
	ids, err := s.Repo.CodeSince(head, since)
	if err := errors.Join(headErr, commitErr, treeErr, err); err != nil {
		return nil, err
	}
	for _, file := range files {
		h.head[file.Path] = file.After.ID
	}
	authored := map[objects.ID]time.Time{}
	for _, id := range slices.Backward(ids) {
		if commit, err := objects.ReadCommit(s, id); err == nil {
			h.commits, h.moments, authored[id] = append(h.commits, moment{id, commit.Time}), append(h.moments, commit.Authored, commit.Time), commit.Authored
		}
	}
	slices.SortStableFunc(h.commits, func(a, b moment) int { return a.at.Compare(b.at) })
	slices.SortFunc(h.moments, time.Time.Compare)
	// What a partial clone lacks only leaves more edits as hunks.
	for _, touch := range slices.Backward(s.Repo.SearchFor(10*time.Minute).Touches(ids, nil)) {
		h.changes[touch.Path] = append(h.changes[touch.Path], change{touch, authored[touch.Commit]})
	}
	for _, changes := range h.changes {
		slices.SortStableFunc(changes, func(a, b change) int { return a.at.Compare(b.at) })
	}
	return h, nil
}

func (h *history) has(path string) bool { return len(h.changes[path]) > 0 || !h.head[path].IsZero() }

// era counts the commits before a time. No commit was made between two edits of one era.
func (h *history) era(at time.Time) int {
	// A commit's time is cut to the second, so each second that has one is cut finely.
	n, within := slices.BinarySearchFunc(h.moments, at.Truncate(time.Second), time.Time.Compare)
	if within {
		return -int(at.UnixMilli())
	}
	return n
}

// baseAt is the newest commit at a time, or zero.
func (h *history) baseAt(at time.Time) objects.ID {
	n, _ := slices.BinarySearchFunc(h.commits, at, func(c moment, at time.Time) int { return c.at.Compare(at) })
	if n == 0 {
		return objects.ID{}
	}
	return h.commits[n-1].id
}

// around cuts a path's changes at a time.
func (h *history) around(path string, at time.Time) (earlier, later []change) {
	changes := h.changes[path]
	n, _ := slices.BinarySearchFunc(changes, at.Truncate(time.Second), func(c change, at time.Time) int { return c.at.Compare(at) })
	return changes[:n], changes[n:]
}

// before lists the versions that a file may have had at a time, the likeliest first. The zero ID is no file.
// The next commit is likely to hold the edit, so the version that it replaced leads.
func (h *history) before(path string, at time.Time) (blobs []objects.ID) {
	earlier, later := h.around(path, at)
	if len(earlier)+len(later) == 0 {
		return []objects.ID{h.head[path]}
	}
	for i := range min(max(len(earlier), len(later)), maxCandidates) {
		if i < len(later) && !slices.Contains(blobs, later[i].Before) {
			blobs = append(blobs, later[i].Before)
		}
		if j := len(earlier) - 1 - i; j >= 0 && !slices.Contains(blobs, earlier[j].After) {
			blobs = append(blobs, earlier[j].After)
		}
	}
	return blobs[:min(len(blobs), maxCandidates)]
}

// after lists the first versions that were committed after a time, and HEAD's.
func (h *history) after(path string, at time.Time) (blobs []objects.ID) {
	_, later := h.around(path, at)
	for _, c := range later[:min(len(later), maxCandidates/3)] {
		blobs = append(blobs, c.After)
	}
	return append(blobs, h.head[path])
}
