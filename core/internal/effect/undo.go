package effect

import (
	"bytes"
	"slices"

	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Undone is a file with a change taken out.
type Undone struct {
	// Text has git's markers at each conflict, if it is Marked. With any other conflict it is the file as it was.
	Text             []byte
	Conflict, Marked bool
}

// Undo takes the change from before to after out of now, a later version of the same file.
//
// Git merges the three. It takes any two changes that touch for a conflict and a block that was moved for one that is
// gone, and can put back a second time what is back already. So in those cases the hunks that carry can still find are undone first, and git merges the rest.
func Undo(st *store.Store, path string, before, after, now []byte, owner Owner) (Undone, error) {
	if !isBinary(before, after, now) && usesCRLF(after) != usesCRLF(now) && bytes.ContainsRune(now, '\n') {
		before, after = withEnds(before, usesCRLF(now)), withEnds(after, usesCRLF(now))
	}
	switch {
	case bytes.Equal(now, after):
		return Undone{Text: before}, nil
	case bytes.Equal(now, before) || bytes.Equal(before, after):
		return Undone{Text: now}, nil
	case isBinary(before, after, now):
		return Undone{Text: now, Conflict: true}, nil
	}
	undone, err := Merge(st, before, after, now)
	c := carry(path, before, after, now, owner)
	if err != nil || !undone.Conflict && !slices.ContainsFunc(c.hunks, func(h hunk) bool { return h.undone || h.found && h.moved }) {
		return undone, err
	}
	if after, now = c.undo(); len(c.hunks) > 0 && len(c.lost()) == 0 {
		return Undone{Text: now}, nil
	}
	return Merge(st, before, after, now)
}

// Nobody is the Owner for a change that wrote no lines of its own.
func Nobody([]byte) []bool { return nil }

// HasMarkers reports whether a text has a conflict that Undo marked.
func HasMarkers(text []byte) bool { return bytes.Contains(text, []byte("<<<<<<< "+nowLabel)) }

const nowLabel = "work tree"

// Merge is Undo by git alone.
func Merge(st *store.Store, before, after, now []byte) (Undone, error) {
	text, clean, err := st.Repo.Merge(st.CacheDir(),
		repo.Side{Label: nowLabel, Text: now}, repo.Side{Label: "as the change left it", Text: after}, repo.Side{Label: "before the change", Text: before})
	return Undone{Text: text, Conflict: !clean, Marked: !clean}, err
}

// isBinary is git's test. It holds for UTF-16 too, which has lines that blame can read and git cannot merge.
func isBinary(versions ...[]byte) bool {
	return slices.ContainsFunc(versions, func(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 })
}

func usesCRLF(data []byte) bool {
	return 2*bytes.Count(data, []byte("\r\n")) > bytes.Count(data, []byte("\n"))
}

func withEnds(data []byte, crlf bool) []byte {
	if data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); crlf {
		return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data
}
