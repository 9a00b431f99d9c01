package capture

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// displacedAge is how long a displaced version is remembered at least.
const displacedAge = 24 * time.Hour

// displaced is a version of a file that a session's call overwrote or removed.
// The agent may have put a copy aside, where no scan sees it.
type displaced struct {
	Session string       `json:"session"`
	Path    gitpath.Path `json:"path"`
	Blob    objects.ID   `json:"blob"`
	Time    time.Time    `json:"time"`
}

// displacedPaths is a journal of them, and the one before it.
func displacedPaths(s *store.Store) (current, previous string) {
	stem := s.Dir + "/state/" + s.Repo.Name()
	return stem + ".displaced.jsonl", stem + ".displaced-before.jsonl"
}

// noteDisplaced remembers what a window replaced, whether or not the change was the agent's own.
func (r *recording) noteDisplaced(s *store.Store, w *window, deltas []objects.Delta) error {
	const maxCommitted = 16 // A switch of branches replaces thousands, and git knows them all.
	var versions []displaced
	now, committed := r.system.Now(), 0
	for _, delta := range deltas {
		if !delta.Before.Exists() {
			continue
		}
		if base, err := objects.LookupIn(s, w.Snapshot.Base, delta.Path); err == nil && base.ID == delta.Before.ID {
			if committed++; committed > maxCommitted {
				continue
			}
		}
		versions = append(versions, displaced{w.Session, gitpath.Path(delta.Path), delta.Before.ID, now})
	}
	if len(versions) == 0 {
		return nil
	}
	current, previous := displacedPaths(s)
	start, _ := s.Disk.ReadRange(current, 0, 8<<10) // There is none at first.
	for _, line := range disk.Records(start) {
		var first displaced
		if json.Unmarshal(line, &first) != nil || now.Sub(first.Time) > displacedAge {
			_ = s.Disk.Rename(current, previous) // Or another process has done it.
		}
		break
	}
	return disk.Append(s.Disk, current, versions...)
}

// findRestored gives each file that is back at a version which the session displaced that version as its first source.
func (r *recording) findRestored(s *store.Store, w *window, changes []store.Change) {
	if len(changes) == 0 {
		return
	}
	results := map[string][]*store.Change{}
	for i := range changes {
		blob := changes[i].After.ID.String()
		results[blob] = append(results[blob], &changes[i])
	}
	current, previous := displacedPaths(s)
	for _, journal := range []string{current, previous} {
		data, _ := s.Disk.Read(journal) // Either may be missing.
		for _, line := range disk.Records(data) {
			// Decoding all of a busy day's journal would slow every call.
			_, rest, _ := bytes.Cut(line, []byte(`"blob":"`))
			blob, _, _ := bytes.Cut(rest, []byte(`"`))
			var v displaced
			if len(results[string(blob)]) == 0 || json.Unmarshal(line, &v) != nil || v.Session != w.Session || r.system.Now().Sub(v.Time) > displacedAge {
				continue
			}
			for _, change := range results[string(blob)] {
				known := slices.ContainsFunc(change.Sources, func(source store.Source) bool { return source.Path == v.Path && source.Blob == v.Blob })
				if change.Path == v.Path && !known {
					change.Sources = slices.Insert(change.Sources, 0, store.Source{Path: v.Path, Blob: v.Blob})
				}
			}
		}
	}
}
