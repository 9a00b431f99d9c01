package repo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Move is one move of HEAD.
type Move struct {
	To objects.ID
	// Authored is true for `git commit` and for going on after a conflict, which
	// take their content from the work tree. Every other move brings content that already existed.
	Authored bool
}

// ReflogMark is a place in HEAD's reflog, for MovesSince.
func (r *Repo) ReflogMark() int64 {
	if !r.usesReftable() {
		return r.disk.Lstat(r.GitDir + "/logs/HEAD").Size
	}
	out, _ := r.git("rev-list", "--walk-reflogs", "--count", "HEAD", "--") // Fails before the first commit.
	count, _ := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	return count
}

// MovesSince lists HEAD's moves after a mark, oldest first. It finds none
// where the reflog is turned off, or was expired meanwhile.
func (r *Repo) MovesSince(mark int64) ([]Move, error) {
	added := int(r.ReflogMark() - mark)
	if added <= 0 {
		return nil, nil
	}
	var entries []string // Each is "<old id> <new id> ...\t<message>".
	if r.usesReftable() {
		out, err := r.git("log", "--walk-reflogs", "--no-show-signature", "--format=%H %H %x09%gs", maxCount(added), "HEAD", "--")
		if err != nil {
			return nil, err
		}
		entries = lines(out)
		slices.Reverse(entries)
	} else {
		data, err := r.disk.ReadRange(r.GitDir+"/logs/HEAD", mark, added)
		if err != nil {
			return nil, err
		}
		entries = lines(data)
	}
	var moves []Move
	for _, entry := range entries {
		header, message, _ := strings.Cut(entry, "\t")
		action, _, _ := strings.Cut(message, ":")
		if fields := strings.Fields(header); len(fields) > 1 {
			if to, err := objects.ParseID(fields[1]); err == nil && !to.IsZero() {
				authored := strings.HasPrefix(action, "commit") || strings.HasSuffix(action, "(continue)")
				moves = append(moves, Move{to, authored})
			}
		}
	}
	return moves, nil
}
