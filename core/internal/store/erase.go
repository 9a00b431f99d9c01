package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/util"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Drop erases some windows from the evidence, and cuts their checkpoints out
// of the history, so that Collect finds their objects unneeded. No position changes.
func (s *Store) Drop(windows []*Window) error {
	if len(windows) == 0 {
		return nil
	}
	gone := map[objects.ID]bool{}
	var positions []Position
	for _, w := range windows {
		gone[w.Before], gone[w.After], positions = true, true, append(positions, w.Position)
	}
	if err := s.erase(positions); err != nil {
		return err
	}
	return s.cutHistory(gone)
}

// erase overwrites some records of the evidence.
func (s *Store) erase(positions []Position) error {
	// Before, so that a kill leaves no map that names them, and after, for what was derived meanwhile.
	err := s.forgetDerived()
	for _, position := range positions {
		var line []byte
		if err == nil {
			line, err = s.Evidence.line(position)
		}
		if err == nil {
			err = s.Disk.Erase(s.Evidence.Path, int64(position), len(line))
		}
	}
	return errors.Join(err, s.forgetDerived())
}

// forgetDerived empties the caches that rest on the evidence. Writing the
// format file anew makes every other process drop what it has in memory.
func (s *Store) forgetDerived() error {
	s.Evidence.release()
	s.Evidence = newEvidence(s.Disk, s.Dir, "evidence")
	return errors.Join(
		s.Disk.ReplaceDurably(s.Dir+"/format", fmt.Appendln(nil, Format)),
		util.RemoveAll(s.Disk, s.derivedDir()), util.RemoveAll(s.Disk, s.Evidence.index.dir),
	)
}

// cutHistory makes the checkpoints that follow some others shallow, as git has it, and moves the refs off those.
func (s *Store) cutHistory(gone map[objects.ID]bool) error {
	shallow, err := s.shallow()
	if err != nil {
		return err
	}
	latest := map[string]objects.ID{}
	if _, err := s.Evidence.Scan(func(w *Window) {
		if w.Imported {
			return
		}
		latest[w.Worktree] = w.After
		if commit, err := objects.ReadCommit(s, w.Before); err == nil && len(commit.Parents) > 0 && gone[commit.Parents[0]] {
			shallow[w.Before] = true
		}
	}); err != nil {
		return err
	}
	var lines []string
	for id := range maps.Keys(shallow) {
		if !gone[id] {
			lines = append(lines, id.String()+"\n")
		}
	}
	if slices.Sort(lines); len(shallow) > 0 {
		err = s.Disk.Replace(s.Dir+"/shallow", []byte(strings.Join(lines, "")))
	}
	_, refErr := s.moveRefs(latest, func(tip objects.ID) bool { return gone[tip] })
	return errors.Join(err, refErr)
}

func (s *Store) shallow() (map[objects.ID]bool, error) {
	data, err := s.readOptional(s.Dir + "/shallow")
	set := map[objects.ID]bool{}
	for _, id := range idsIn(data) {
		set[id] = true
	}
	return set, err
}

// moveRefs points each ref whose tip is bad at its work tree's latest agent commit, and names those that it moved.
func (s *Store) moveRefs(latest map[string]objects.ID, bad func(tip objects.ID) bool) (moved []string, err error) {
	names, err := s.Disk.Names(s.Dir + "/refs/heads")
	for _, name := range names {
		ref := s.Dir + "/refs/heads/" + name
		old, readErr := s.Disk.Read(ref)
		tip, _ := objects.ParseID(strings.TrimSpace(string(old))) // A damaged ref has the zero ID.
		if readErr != nil || strings.HasSuffix(name, ".lock") || !bad(tip) || !tip.IsZero() && tip == latest[name] {
			continue
		}
		if moved = append(moved, ref); latest[name].IsZero() {
			err = errors.Join(err, s.Disk.Delete(ref))
		} else {
			err = errors.Join(err, s.Disk.Swap(s.system, ref, old, []byte(latest[name].String()+"\n")))
		}
	}
	return moved, err
}
