package store

import (
	"errors"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// A large file that changes while no tool touches it, such as a database or a log, must not add a version to the
// store at every turn. A scan keeps only a spare copy of it, in case a call changes it and Own has to take it in.

// Unkept stands in a checkpoint for a version of which there was only a spare copy.
func Unkept() objects.Object {
	return objects.Blob([]byte("Tracelet did not keep this version: the file is large, and no agent changed it.\n"))
}

func (s *Store) sparesDir() string { return s.Dir + "/spare/" + s.Repo.Name() }

// Spare keeps a blob where Read finds it, until DropSpares.
func (s *Store) Spare(blob objects.Object) (objects.ID, error) {
	id := blob.ID()
	if s.HasSpare(id) {
		return id, nil
	}
	return id, s.Disk.Replace(s.sparesDir()+"/"+id.String(), blob.Data)
}

// HasSpare reports whether the work tree has a spare copy of a blob.
func (s *Store) HasSpare(id objects.ID) bool {
	return s.Disk.Lstat(s.sparesDir()+"/"+id.String()).Size > 0
}

func (s *Store) readSpare(id objects.ID) (objects.Object, bool) {
	data, err := s.Disk.Read(s.sparesDir() + "/" + id.String())
	blob := objects.Blob(data)
	return blob, err == nil && blob.ID() == id
}

// Spares lists the work tree's spare copies, but for some.
func (s *Store) Spares(except map[objects.ID]bool) (ids []objects.ID) {
	names, _ := s.Disk.Names(s.sparesDir()) // The next scan tries again.
	for _, name := range names {
		if id, err := objects.ParseID(name); err == nil && !except[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

// DropSpares deletes some.
func (s *Store) DropSpares(ids []objects.ID) (err error) {
	for _, id := range ids {
		err = errors.Join(err, s.Disk.Delete(s.sparesDir()+"/"+id.String()))
	}
	return err
}
