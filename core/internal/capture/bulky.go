package capture

import (
	"bytes"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// A bulky file's versions are kept only when an agent changes it. Binary versions seldom pack as
// differences, and people write no text as long as bulkyText. Near the store's budget, text counts as binary does.
const (
	bulkyBinary = 32 << 10
	bulkyText   = 1 << 20
)

func isBulky(data []byte, nearBudget bool) bool {
	return len(data) > bulkyText || len(data) > bulkyBinary && (nearBudget || bytes.IndexByte(data, 0) >= 0)
}

// dropSpares deletes the copies of bulky files that have changed since, unless a call under way may need them.
func (r *recording) dropSpares(s *store.Store, scan scanned) {
	current := map[objects.ID]bool{}
	for _, path := range scan.Bulky {
		current[scan.read[string(path)].ID] = true
	}
	if outdated := s.Spares(current); len(outdated) > 0 {
		if open, _, err := openWindows(r.system, s); err == nil && len(open) == 0 {
			_ = s.DropSpares(outdated) // The next survey tries again.
		}
	}
}

// withoutSpares makes a tree fit for a checkpoint: a note stands for each bulky version that no tasklet needs.
func withoutSpares(s *store.Store, of snapshot, tree objects.ID) (objects.ID, error) {
	edits := map[string]objects.Entry{}
	for _, path := range of.Bulky {
		entry, err := objects.Lookup(s, tree, string(path))
		if err != nil {
			return tree, err
		}
		if entry.Exists() && !s.Owns(entry.ID) && !s.Repo.Has(entry.ID) {
			edits[string(path)] = objects.Entry{Mode: entry.Mode, ID: store.Unkept().ID()}
		}
	}
	if len(edits) == 0 {
		return tree, nil
	}
	if _, err := s.Write(store.Unkept()); err != nil {
		return tree, err
	}
	return objects.Patch(s, tree, edits)
}
