package store

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Imported windows lie in the evidence journal, under a kind of their own that older releases skip. Their place
// in it says nothing of when they happened, so the index keeps their paths and marks apart from the recorded ones'.

func importsKey() key                 { return keyOf('i', "") }
func importedPathKey(path string) key { return keyOf('P', path) }
func importedMarkKey(mark uint32) key { return key(^mark) }

func (w *Window) importedKeys() []key {
	keys := []key{taskletKey(w.Tasklet), importsKey()}
	for _, change := range w.Changes {
		keys = append(keys, importedPathKey(string(change.Path)))
		for _, mark := range change.Added {
			keys = append(keys, importedMarkKey(mark))
		}
	}
	return keys
}

// Precedes orders windows, imported ones too, by when they happened.
func (w *Window) Precedes(other *Window) bool {
	return w.Time.Before(other.Time) || w.Time.Equal(other.Time) && w.Position < other.Position
}

// Imports finds the imported windows.
func (e *Evidence) Imports() ([]Position, error) { return e.find(importsKey(), e.index.end) }

// ImportsWithPath finds those that may have changed a path.
func (e *Evidence) ImportsWithPath(path string) ([]Position, error) {
	return e.find(importedPathKey(path), e.index.end)
}

// ImportsWithMark finds those that may have added a line.
func (e *Evidence) ImportsWithMark(mark uint32) ([]Position, error) {
	return e.find(importedMarkKey(mark), e.index.end)
}

// Import appends windows, in one write.
func (e *Evidence) Import(windows []*Window) error {
	records := make([]Record, len(windows))
	for i, w := range windows {
		records[i].Imported = w
	}
	return e.Append(records...)
}

// CommitImported commits some files before and after an imported tasklet. No ref leads to the two.
func (s *Store) CommitImported(tasklet string, at time.Time, before, after map[string]objects.Entry) (user, agent objects.ID, err error) {
	beforeTree, beforeErr := objects.Patch(s, objects.ID{}, before)
	afterTree, afterErr := objects.Patch(s, objects.ID{}, after)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return user, agent, err
	}
	return s.commitPair(tasklet, at, objects.ID{}, beforeTree, afterTree)
}

func (s *Store) consentPath() string { return s.Dir + "/imports-shared.json" }

// SharedImports is the position before which the user has agreed to share what was imported.
func (s *Store) SharedImports() (before Position) {
	_ = s.Disk.ReadJSON(s.consentPath(), &before) // Then they have agreed to nothing.
	return before
}

// ShareImports notes that agreement.
func (s *Store) ShareImports(before Position) error {
	return s.Disk.ReplaceJSON(s.consentPath(), before)
}

// MayShare reports whether sync may send a tasklet, given its windows.
func (s *Store) MayShare(windows []*Window) bool {
	return len(windows) > 0 && (!windows[0].Imported || windows[len(windows)-1].Position < s.SharedImports())
}

// DropImportHorizons takes out the horizons that imports have set.
func (s *Store) DropImportHorizons() error {
	if _, err := s.Evidence.Refresh(); err != nil {
		return err
	}
	positions, err := s.Evidence.find(horizonKey(), s.Evidence.index.end)
	horizons, readErr := pick(s.Evidence, positions, func(r Record) *Sighting { return r.Horizon })
	if err = errors.Join(err, readErr); err != nil {
		return err
	}
	positions = nil
	for _, horizon := range horizons {
		positions = append(positions, horizon.Position)
	}
	return s.erase(positions)
}

// DropImportedTurns takes a session's imported turns out of its journal. Forgotten ones stay, so that they cannot come back.
func (s *Store) DropImportedTurns(id string) (err error) {
	session, _, err := s.Session(id)
	if err != nil {
		return err
	}
	doomed := func(prompt string) bool { return session.IsImported(prompt) && !session.IsForgotten(prompt) }
	path := s.sessionPath(id)
	defer func() { err = errors.Join(err, s.outdate(id)) }()
	if !slices.ContainsFunc(session.Prompts(), func(prompt string) bool { return !doomed(prompt) }) {
		return s.Disk.Delete(path)
	}
	data, err := s.Disk.Read(path)
	// In place, since an agent may be appending. The prompts go last: they say which turns are imported.
	for _, prompts := range []bool{false, true} {
		for offset, line := range disk.Records(data) {
			var entry tasklet.Entry
			if json.Unmarshal(line, &entry) == nil && doomed(entry.PromptID) && entry.Imported == prompts {
				err = errors.Join(err, s.Disk.Erase(path, offset, len(line)-1))
			}
		}
	}
	return err
}
