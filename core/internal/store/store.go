// Package store is the private repository at <git common dir>/tracelet, in the
// format that docs/internals/store.md describes.
//
// Many short-lived processes share it with no lock: journals are only appended
// to, other files are replaced whole, and refs are swapped as git swaps them.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/util"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// Format is the version of the store that this release reads and writes.
const Format = 1

// preciousObjects makes git refuse to prune or repack. It would drop objects
// that the user's repository also has today, and may not have tomorrow.
const config = `[core]
	repositoryformatversion = 1
	bare = true
[extensions]
	preciousObjects = true
[gc]
	auto = 0
`

// skeleton is the files of a new store and their contents. The last tells that it is complete.
var skeleton = [][2]string{
	{"HEAD", "ref: refs/heads/main\n"},
	{"config", config},
	{"objects/info/alternates", "../../objects\n"},
	{"format", fmt.Sprintln(Format)},
}

// Store is the private repository, seen from one work tree.
type Store struct {
	Dir  string
	Repo *repo.Repo
	Disk disk.Disk
	// Evidence is what was recorded here, and Team what sync has brought.
	Evidence, Team *Evidence
	// Ledger remembers what sync has sent and received.
	Ledger *Evidence
	// Progress hears of slow work on it.
	Progress *progress.Meter

	system host.System
	own    *objects.Folder
	journals
	// borrowing tells that the last object read was the user's.
	borrowing bool
	// identity is the format file, which is written once. It tells this store from a later one in its place.
	identity host.Info
}

// New touches nothing. Call Check before each use.
func New(h host.Host, r *repo.Repo) *Store {
	dir, d := r.CommonDir+"/tracelet", disk.Disk{Files: h.Files}
	return &Store{
		Dir: dir, Repo: r, Disk: d, Evidence: newEvidence(d, dir, "evidence"), Team: newEvidence(d, dir, "team"), system: h.System,
		Ledger: newEvidence(d, dir, "sync/ledger"),
		own:    objects.NewFolder(d, dir+"/objects"),
		journals: newJournals(d, dir+"/state/commands",
			func(name string) string { return dir + "/sessions/" + name[:2] + "/" + name[2:] + ".jsonl" },
			func(name string) string { return dir + "/cache/turns-1/" + name }),
	}
}

// Check refuses a store of another format, and one that has been removed or
// replaced since it was last checked: what is in memory describes the old one.
func (s *Store) Check() error {
	file := s.Dir + "/format"
	info := s.Disk.Lstat(file)
	if info == s.identity {
		return nil
	}
	if s.identity.Exists {
		return fmt.Errorf("the store in %s has been replaced", s.Dir)
	}
	data, err := s.Disk.Read(file)
	if err != nil {
		return err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if len(data) == 0 { // A loss of power can leave that of a new store.
		version, err = 1, nil
	}
	if err != nil || version < 1 {
		return api.Errorf(api.CodeUnsupported, "%s should hold a format version, and holds %.20q", file, data)
	}
	if version > Format {
		return api.Errorf(api.CodeUnsupported,
			"the store in %s has format version %d, newer than the %d that this Tracelet reads: upgrade Tracelet", s.Dir, version, Format)
	}
	s.identity = info
	return nil
}

// Traced reports whether an agent's change has ever been recorded here, or received.
func (s *Store) Traced() (bool, error) {
	traced, err := s.Evidence.HasWindows()
	return traced || !s.Team.Empty(), err
}

// Exists reports whether anything has been recorded, as of the last Check.
func (s *Store) Exists() bool { return s.identity.Exists }

// Create makes the store unless it exists. It appears whole, by a rename.
func (s *Store) Create() error {
	if s.Exists() {
		return nil
	}
	draft := disk.Temporary(s.Dir)
	err := s.writeSkeleton(draft)
	if err == nil {
		err = s.Disk.Rename(draft, s.Dir)
	}
	if err != nil {
		_ = util.RemoveAll(s.Disk, draft) // At worst a small folder stays behind.
		if !s.Disk.Lstat(s.Dir).Exists {
			return fmt.Errorf("cannot create the store: %w", err)
		}
		if !s.Disk.Lstat(s.Dir + "/format").Exists { // A folder that lost files, not another process's store.
			if err := s.writeSkeleton(s.Dir); err != nil {
				return fmt.Errorf("cannot create the store: %w", err)
			}
		}
	}
	return s.Check()
}

func (s *Store) writeSkeleton(dir string) error {
	if err := s.Disk.MakeFolder(dir + "/refs"); err != nil {
		return err
	}
	for _, file := range skeleton {
		if err := s.Disk.Replace(dir+"/"+file[0], []byte(file[1])); err != nil {
			return err
		}
	}
	return nil
}

// Release closes the files held open for one call.
func (s *Store) Release() {
	s.own.Release()
	s.Repo.Release()
	s.Evidence.release()
	s.Team.release()
	s.Ledger.release()
	s.rest()
}

// CacheDir holds what can be deleted at any time without changing an answer.
func (s *Store) CacheDir() string { return s.Dir + "/cache" }

// Read finds an object that the store borrows from the user's repository, owns, or has a spare copy of.
func (s *Store) Read(id objects.ID) (objects.Object, error) {
	// A miss costs more than a hit, and a walk of history finds nearly all its objects in one place.
	if s.borrowing {
		if object, err := s.Repo.Read(id); err == nil {
			return object, nil
		}
	}
	object, err := s.own.Read(id)
	if s.borrowing = err != nil; err == nil {
		return object, nil
	}
	object, borrowErr := s.Repo.Read(id)
	if errors.Is(borrowErr, objects.ErrNotFound) {
		s.borrowing = false
		if spare, ok := s.readSpare(id); ok {
			return spare, nil
		}
		return object, err
	}
	return object, borrowErr
}

// Write makes the store own an object, even one that it could borrow.
func (s *Store) Write(object objects.Object) (objects.ID, error) { return s.own.Write(object) }

// Text reads a blob as lines.
func (s *Store) Text(blob objects.ID) (*diff.Text, error) {
	data, err := objects.ReadBlob(s, blob)
	return diff.Parse(data), err
}

// Owns reports whether an object is safe from the user's `git gc`.
func (s *Store) Owns(id objects.ID) bool { return s.own.Keeps(id) }

// Own copies a borrowed object into the store.
func (s *Store) Own(id objects.ID) error {
	if id.IsZero() || s.Owns(id) {
		return nil
	}
	object, err := s.Read(id)
	if err == nil {
		_, err = s.Write(object)
	}
	return err
}

// readOptional reads a file that need not exist yet.
func (s *Store) readOptional(name string) ([]byte, error) {
	data, err := s.Disk.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
