package capture

import (
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// How long, and how many, displaced versions are remembered.
const (
	displacedAge = 24 * time.Hour
	maxDisplaced = 256
)

// displaced is a version of a file that a session's call overwrote or removed.
// The agent may have put a copy aside, where no scan sees it.
type displaced struct {
	Session string       `json:"session"`
	Path    gitpath.Path `json:"path"`
	Blob    objects.ID   `json:"blob"`
	Time    time.Time    `json:"time"`
}

func displacedPath(s *store.Store) string {
	return s.Dir + "/state/" + s.Repo.Name() + ".displaced.json"
}

func (r *recording) readDisplaced(s *store.Store) []displaced {
	var versions []displaced
	if s.Disk.ReadJSON(displacedPath(s), &versions) != nil {
		return nil
	}
	now := r.system.Now()
	return slices.DeleteFunc(versions, func(v displaced) bool { return now.Sub(v.Time) > displacedAge })
}

// noteDisplaced remembers what a window replaced, whether or not the change was the agent's own.
func (r *recording) noteDisplaced(s *store.Store, w *window, deltas []objects.Delta) error {
	var committed, uncommitted []displaced
	now := r.system.Now()
	for _, delta := range deltas {
		if !delta.Before.Exists() {
			continue
		}
		version := displaced{w.Session, gitpath.Path(delta.Path), delta.Before.ID, now}
		if base, err := objects.LookupIn(s, w.Snapshot.Base, delta.Path); err != nil || base.ID != version.Blob {
			uncommitted = append(uncommitted, version)
		} else if len(committed) < maxDisplaced/16 { // A switch of branches must not push out the rest.
			committed = append(committed, version)
		}
	}
	if len(committed)+len(uncommitted) == 0 {
		return nil
	}
	versions := slices.Concat(r.readDisplaced(s), committed, uncommitted)
	return s.Disk.ReplaceJSON(displacedPath(s), versions[max(0, len(versions)-maxDisplaced):])
}

// findRestored gives each file that is back at a version which the session displaced that version as its first source.
func (r *recording) findRestored(s *store.Store, w *window, changes []store.Change) {
	if len(changes) == 0 {
		return
	}
	versions := r.readDisplaced(s)
	for i := range changes {
		change := &changes[i]
		if slices.ContainsFunc(versions, func(v displaced) bool {
			return v.Session == w.Session && v.Path == change.Path && v.Blob == change.After.ID
		}) && !slices.ContainsFunc(change.Sources, func(source store.Source) bool {
			return source.Path == change.Path && source.Blob == change.After.ID
		}) {
			change.Sources = slices.Insert(change.Sources, 0, store.Source{Path: change.Path, Blob: change.After.ID})
		}
	}
}
