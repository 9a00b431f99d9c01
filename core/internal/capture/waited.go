package capture

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Some agents announce a call before they ask for permission, and say nothing
// when it is given. The window is then open while a person may be editing, so
// what they did has to be taken out afterwards.

// sinceStart drops the deltas that were complete before the call really started.
func (r *recording) sinceStart(s *store.Store, deltas []objects.Delta) []objects.Delta {
	started, err := parseTime(r.event.Started)
	if err != nil {
		return deltas
	}
	return slices.DeleteFunc(deltas, func(delta objects.Delta) bool {
		// A deletion shows in the nearest folder that is left.
		var info host.Info
		for name := delta.Path; ; name = path.Dir(name) {
			if info = s.Disk.Lstat(s.Repo.Path(name)); info.Exists || name == "." {
				return settled(info, started)
			}
		}
	})
}

// marksOf is nil only for nil: a call that writes no line has said so.
func marksOf(lines []string) []uint32 {
	if lines == nil {
		return nil
	}
	marks, written := []uint32{}, diff.Parse([]byte(strings.Join(lines, "\n")+"\n"))
	for i := range min(written.Len(), len(lines)) {
		marks = append(marks, written.Mark(i))
	}
	return marks
}

// ownLines gives the lines that a window may claim, or nil for any. Those of its tasklet's
// other open calls count too, since whichever closes first sees the work of all.
func (r *recording) ownLines(n *neighbours) map[uint32]bool {
	if r.event.Added == nil && n.window.Own == nil {
		return nil
	}
	own, marks := map[uint32]bool{}, append(marksOf(r.event.Added), n.window.Own...)
	for _, other := range n.open {
		if other.tasklet() == n.window.tasklet() {
			marks = append(marks, other.Own...)
		}
	}
	for _, mark := range marks {
		own[mark] = true
	}
	return own
}

// beforeOwnLines gives the file as the call found it: the window's first
// version, with the changes that the call's own lines do not account for.
func beforeOwnLines(s *store.Store, delta objects.Delta, own map[uint32]bool) (objects.Entry, error) {
	if own == nil || !delta.After.Exists() {
		return delta.Before, nil
	}
	before, beforeErr := objects.ReadBlob(s, delta.Before.ID)
	after, afterErr := objects.ReadBlob(s, delta.After.ID)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return delta.Before, err
	}
	found, mixed := undoOwn(before, after, own)
	if !mixed {
		return delta.Before, nil
	}
	id, err := s.Write(objects.Blob(found))
	return objects.Entry{Mode: delta.After.Mode, ID: id}, err
}

// undoOwn takes back each run of changes that adds some of the given lines and
// no others. It reports whether any run added another line.
func undoOwn(before, after []byte, own map[uint32]bool) (found []byte, mixed bool) {
	old, current := diff.Parse(before), diff.Parse(after)
	oldLines, lines := bytes.SplitAfter(before, []byte("\n")), bytes.SplitAfter(after, []byte("\n"))
	next := 0
	for _, hunk := range diff.Hunks(old, current) {
		for rows := hunk.Rows; len(rows) > 0; rows = rows[min(1, len(rows)):] {
			var removed []byte
			first, count, foreign := 0, 0, false
			for ; len(rows) > 0 && rows[0].Sign != ' '; rows = rows[1:] {
				if row := rows[0]; row.Sign == '+' {
					first, count, foreign = row.New-count, count+1, foreign || !own[current.Mark(row.New)]
				} else if row.Old < len(oldLines) {
					removed = append(removed, oldLines[row.Old]...)
				}
			}
			if mixed = mixed || foreign; count == 0 || foreign || first+count > len(lines) {
				continue
			}
			if first+count < current.Len() && len(removed) > 0 && !bytes.HasSuffix(removed, []byte("\n")) {
				removed = append(removed, '\n')
			}
			found = append(append(found, bytes.Join(lines[next:first], nil)...), removed...)
			next = first + count
		}
	}
	if bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0 {
		return after, mixed // UTF-16 cannot be cut at these bytes.
	}
	return append(found, bytes.Join(lines[next:], nil)...), mixed
}
