package store

import (
	"errors"
	"path"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/util"
	"github.com/go-git/go-git/v5/plumbing"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// erasedDir holds what blame needs in place of the versions that were erased. It is no cache: nothing can derive it again.
func (s *Store) erasedDir() string { return s.Dir + "/erased" }

func (s *Store) remnantPath(blob objects.ID) string {
	return s.erasedDir() + "/versions/" + blob.String()
}

// KeptMapPath is where a line map is kept that rested on an erased version.
func (s *Store) KeptMapPath(key ...string) string {
	return s.erasedDir() + "/maps/" + objects.Digest(key...) + ".json"
}

// HasErased reports whether any version was ever erased.
func (s *Store) HasErased() bool { return s.Disk.Lstat(s.erasedDir()).Exists }

// Erased reports whether a version was erased, and has been neither stored again nor given to git.
func (s *Store) Erased(blob objects.ID) bool {
	return s.Disk.Lstat(s.remnantPath(blob)).Exists && !s.own.Has(blob) && !s.Repo.Has(blob)
}

// Remnant is the fingerprints of an erased version's lines.
func (s *Store) Remnant(blob objects.ID) (fingerprint.Lines, error) {
	return s.readOptional(s.remnantPath(blob))
}

// Unshared visits the files of a checkpoint that the store has and git does not. It passes over the objects in seen, and adds to them.
func (s *Store) Unshared(checkpoint objects.ID, seen map[objects.ID]bool, visit func(path string, blob objects.ID)) error {
	commit, err := objects.ReadCommit(s, checkpoint)
	if errors.Is(err, objects.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return s.own.Files(commit.Tree, "", seen, func(path string, blob objects.ID) {
		if s.OnlyHere(blob) {
			visit(path, blob)
		}
	})
}

// OnlyHere reports whether the store has an object that git does not.
func (s *Store) OnlyHere(id objects.ID) bool {
	return s.own.Has(id) && !s.Repo.Has(id) && id != Unkept().ID()
}

// EachVersion visits every version of a file that the store needs and git does not have.
func (s *Store) EachVersion(visit func(blob objects.ID, text *diff.Text)) error {
	needed, err := s.needed()
	for id := range needed {
		if !s.OnlyHere(id) {
			continue
		}
		object, err := s.Read(id)
		if err != nil {
			return err
		}
		if object.Type == plumbing.BlobObject {
			visit(id, diff.Parse(object.Data))
		}
	}
	return err
}

// EraseVersions leaves fingerprints in place of some versions, and drops at once every object that nothing needs.
// No call may be under way. The store must be opened anew afterwards.
func (s *Store) EraseVersions(blobs map[objects.ID]bool) error {
	needed, err := s.needed()
	if err != nil {
		return err
	}
	for blob := range blobs {
		text, err := s.Text(blob)
		if err != nil {
			return err
		}
		var lines fingerprint.Lines
		text = text.Unfolded() // As the maps that are kept number it.
		for i := range text.Len() {
			lines = lines.Append(text, i)
		}
		if err := s.Disk.ReplaceDurably(s.remnantPath(blob), lines); err != nil {
			return err
		}
		delete(needed, blob)
	}
	// First, or a scan would take a file of the work tree for one that is stored already.
	if err := errors.Join(util.RemoveAll(s.Disk, s.CacheDir()+"/scan"), util.RemoveAll(s.Disk, s.Dir+"/spare")); err != nil {
		return err
	}
	_, err = s.own.Repack(s.system.Now, objects.Sweep{Needed: needed})
	return errors.Join(err, s.dropStrayObjects(), s.forgetDerived())
}

// dropStrayObjects deletes the objects that no reader finds: those that a repair set aside, and a killed writer's.
func (s *Store) dropStrayObjects() error {
	aside, asideErr := s.Disk.List(s.aside())
	files, err := s.Disk.Walk(s.Dir + "/objects")
	err = errors.Join(err, asideErr)
	for _, file := range aside {
		if !strings.Contains(path.Base(file.Path), ".jsonl") && file.Mode.IsRegular() {
			err = errors.Join(err, s.Disk.Delete(file.Path))
		}
	}
	for _, file := range files {
		stem, isPack := strings.CutSuffix(file.Path, ".pack")
		stray := isPack && !s.Disk.Lstat(stem+".idx").Exists || strings.HasPrefix(path.Base(file.Path), disk.TemporaryPrefix)
		// A living packer finishes its files within moments.
		if stray && s.system.Now().Sub(time.Unix(0, file.Modified)) > time.Minute {
			err = errors.Join(err, s.Disk.Delete(file.Path))
		}
	}
	return err
}
