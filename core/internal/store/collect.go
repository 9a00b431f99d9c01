package store

import (
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Grace is how long nobody must have used something before it counts as left behind. No window lasts longer.
const Grace = time.Hour

// Collect repacks the objects, and drops those that nothing has needed for a grace period.
func (s *Store) Collect(grace time.Duration, dryRun bool) (objects.Census, error) {
	needed, err := s.needed()
	if err != nil {
		return objects.Census{}, err
	}
	return s.own.Repack(s.system.Now, objects.Sweep{Needed: needed, Grace: grace, DryRun: dryRun})
}

// needed finds the objects that the state, a ref or the evidence leads to. It
// reads them in that order, which is the way that a window's objects travel.
func (s *Store) needed() (map[objects.ID]bool, error) {
	shallow, err := s.shallow()
	if err != nil {
		return nil, err
	}
	// Whatever looks like an id counts, so no new kind of state can be overlooked.
	var roots []objects.ID
	for _, folder := range []string{s.Dir + "/state", s.CacheDir() + "/scan", s.Dir + "/refs"} {
		files, err := s.Disk.Walk(folder)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if path.Base(file.Path) == "index" { // Git's, which names only the user's objects.
				continue
			}
			data, err := s.readOptional(file.Path)
			if err != nil {
				return nil, err
			}
			roots = append(roots, idsIn(data)...)
		}
	}
	set := map[objects.ID]bool{}
	var unread []Position
	if _, err := s.Evidence.scan(0, func(at Position, record Record, _ error) {
		if w := record.Window; w != nil {
			roots = append(roots, w.Before, w.After)
			for _, change := range w.Changes {
				for _, blob := range change.Blobs() {
					set[blob] = true
				}
			}
		} else if record.Sighting == nil {
			unread = append(unread, at)
		}
	}); err != nil {
		return nil, err
	}
	for _, at := range unread { // It is damaged, or of a later release.
		line, err := s.Evidence.line(at)
		if err != nil {
			return nil, err
		}
		roots = append(roots, idsIn(line)...)
	}
	for _, root := range roots {
		if err := s.own.Mark(set, shallow, root); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Blobs lists the versions that it names, and the zero ID for each that did not exist.
func (c Change) Blobs() []objects.ID {
	blobs := []objects.ID{c.Base, c.Before.ID, c.After.ID}
	for _, source := range c.Sources {
		blobs = append(blobs, source.Blob)
	}
	return blobs
}

// idsIn finds every run of exactly 40 hexadecimal digits.
func idsIn(data []byte) (ids []objects.ID) {
	for word := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'f') }) {
		if len(word) == 2*len(objects.ID{}) {
			id, _ := objects.ParseID(word) // It is all digits.
			ids = append(ids, id)
		}
	}
	return ids
}

// Leftovers lists the files that nothing will use again: those of killed
// processes and removed work trees, and line maps that newer ones have replaced.
func (s *Store) Leftovers() (paths []string, err error) {
	worktrees, err := s.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	temporary := func(file disk.File) bool { return strings.HasPrefix(path.Base(file.Path), disk.TemporaryPrefix) }
	beside, _ := s.Disk.List(s.Repo.CommonDir) // The draft of a store that a killed process was creating.
	for _, file := range beside {
		if temporary(file) && file.Mode.IsDir() && s.old(file) {
			paths = append(paths, file.Path)
		}
	}
	idle := !s.Busy()
	for _, folder := range []string{"objects", "refs", "spare", "state", "vars", "cache"} {
		files, err := s.Disk.Walk(s.Dir + "/" + folder)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name := strings.TrimPrefix(file.Path, s.Dir+"/")
			_, registered := worktrees[worktreeOf(name)]
			abandoned := temporary(file) || strings.HasSuffix(name, ".lock") ||
				strings.HasPrefix(name, "state/windows/") || strings.HasPrefix(name, "state/overlaps/")
			// The next scan makes the spare copies that are still of use.
			if abandoned && s.old(file) || idle && folder == "spare" || worktreeOf(name) != "" && !registered {
				paths = append(paths, file.Path)
			}
		}
	}
	shelves, err := s.Disk.Names(s.derivedDir())
	for _, shelf := range shelves {
		stale, listErr := s.staleOnShelf(s.derivedDir() + "/" + shelf)
		paths, err = append(paths, stale...), errors.Join(err, listErr)
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// worktreeOf is the name of the linked work tree that a file of the store belongs to, if any.
func worktreeOf(name string) string {
	const digits = 12
	for _, folder := range []string{"state/", "state/windows/", "state/overlaps/", "spare/", "vars/", "cache/scan/", "refs/heads/"} {
		rest, ok := strings.CutPrefix(name, folder)
		if ok && len(rest)-len(strings.TrimLeft(rest, "0123456789abcdef")) == digits {
			return rest[:digits]
		}
	}
	return ""
}

// Busy reports whether a tool call may be under way in any work tree.
func (s *Store) Busy() bool {
	windows, err := s.Disk.List(s.Dir + "/state/windows")
	return err != nil || slices.ContainsFunc(windows, func(file disk.File) bool { return !s.old(file) })
}

func (s *Store) old(file disk.File) bool {
	return s.system.Now().Sub(time.Unix(0, file.Modified)) > Grace
}
