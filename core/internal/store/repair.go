package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Findings holds a sentence for each thing that is wrong, and for each that was put right.
type Findings struct{ Problems, Repairs []string }

// inspection is one pass over the store.
type inspection struct {
	*Store
	Findings
	repair bool
}

// Inspect reads the whole store. When it repairs, it deletes nothing: what is damaged goes to the folder "damaged".
func (s *Store) Inspect(repair bool) (Findings, error) {
	if !s.Disk.Lstat(s.Dir).Exists {
		return Findings{}, nil
	}
	in := &inspection{Store: s, repair: repair}
	if in.folders(); len(in.Problems) > 0 {
		return in.Findings, nil // The other steps would only fail on the same files.
	}
	// What this process has in memory must not vouch for the disk.
	s.Release()
	s.own, s.Evidence = objects.NewFolder(s.Disk, s.Dir+"/objects"), newEvidence(s.Disk, s.Dir, "evidence")
	for _, step := range []func() error{in.skeleton, in.journals, in.objectFiles, in.windows} {
		if err := step(); err != nil {
			return in.Findings, err
		}
	}
	if len(in.Repairs) == 0 {
		return in.Findings, nil
	}
	return in.Findings, s.forgetDerived()
}

// found reports a problem, or mends it and reports what mend says it did.
func (in *inspection) found(problem string, mend func() (string, error)) {
	if in.repair {
		did, err := mend()
		if err == nil {
			in.Repairs = append(in.Repairs, problem+": "+did)
			return
		}
		problem += ": " + err.Error()
	}
	in.Problems = append(in.Problems, problem)
}

// aside holds what a repair has taken out.
func (s *Store) aside() string { return s.Dir + "/damaged" }

// dropAside deletes the records that repairs have taken out of a journal.
func (s *Store) dropAside(journal string) error {
	names, err := s.Disk.Names(s.aside())
	for _, name := range names {
		if strings.HasPrefix(name, path.Base(journal)+".") {
			err = errors.Join(err, s.Disk.Delete(s.aside()+"/"+name))
		}
	}
	return err
}

func (in *inspection) short(name string) string { return strings.TrimPrefix(name, in.Dir+"/") }

// folders finds the files that stand where the store needs a folder.
func (in *inspection) folders() {
	for _, folder := range []string{
		"cache", "cache/derived", "cache/index", "cache/scan", "cache/turns-1", "erased", "objects", "objects/info", "objects/pack", "refs", "refs/heads",
		"sessions", "spare", "state", "state/agents", "state/overlaps", "state/windows", "sync", "team", "vars",
	} {
		name := in.Dir + "/" + folder
		if info := in.Disk.Lstat(name); !info.Exists || !info.Mode.IsRegular() {
			continue
		}
		in.found(folder+" is a file, not a folder", func() (string, error) {
			moved := fmt.Sprintf("%s/%s.%d", in.aside(), path.Base(folder), in.system.Now().UnixNano())
			if err := in.Disk.MakeFolder(in.aside()); err != nil {
				return "", err
			}
			return "moved it to " + in.short(moved), cmp.Or(in.Disk.Rename(name, moved), in.Disk.MakeFolder(name))
		})
	}
}

func (in *inspection) skeleton() error {
	for _, file := range skeleton {
		if name := in.Dir + "/" + file[0]; in.Disk.Lstat(name).Size == 0 {
			in.found(file[0]+" is missing or empty", func() (string, error) {
				return "wrote it again", errors.Join(in.Disk.MakeFolder(in.Dir+"/refs"), in.Disk.Replace(name, []byte(file[1])))
			})
		}
	}
	return nil
}

// journals finds the lines that are no JSON. A full disk leaves those, of events that were never acknowledged.
func (in *inspection) journals() error {
	files, err := in.Disk.Walk(in.Dir + "/sessions")
	if err != nil {
		return err
	}
	for _, file := range append(files, disk.File{Path: in.Evidence.Path}, disk.File{Path: in.Team.Path}) {
		data, err := in.readOptional(file.Path)
		if err != nil {
			return err
		}
		for offset, line := range disk.Records(data) {
			if json.Valid(line) || !in.repair || !strings.HasSuffix(file.Path, ".jsonl") {
				continue // Whoever reads the journal reports it.
			}
			in.found(fmt.Sprintf("the record at byte %d of %s cannot be read", offset, in.short(file.Path)), func() (string, error) {
				copied := fmt.Sprintf("%s/%s.%d", in.aside(), path.Base(file.Path), offset)
				if err := in.Disk.ReplaceDurably(copied, line); err != nil {
					return "", err
				}
				return "moved it to " + in.short(copied), in.Disk.Erase(file.Path, offset, len(line))
			})
		}
	}
	return nil
}

func (in *inspection) objectFiles() error {
	found, err := in.own.Inspect(in.system.Now())
	for _, damage := range found {
		problem := in.short(damage.Path) + " is damaged"
		if damage.Orphan {
			if problem = in.short(damage.Path) + " has no index"; !in.repair {
				continue // Any object that is missing for that reason is reported.
			}
		}
		in.found(problem, func() (string, error) {
			saved, err := in.own.Salvage(damage, in.aside(), in.system.Now())
			switch {
			case err != nil:
				return "", err
			case damage.Object.IsZero():
				return fmt.Sprintf("saved %d objects from it in a new pack", saved), nil
			case in.restore(damage.Object, "") == nil:
				return "took the object from another copy", nil
			}
			return "moved it to damaged/", nil
		})
	}
	return err
}

var errNoCopy = errors.New("no other copy was found; it comes back if the same content is recorded again")

// restore looks for an object in the user's repository, and in a file of the work tree.
func (in *inspection) restore(id objects.ID, file string) error {
	object, err := in.Read(id)
	if err != nil && file != "" && in.Disk.Lstat(in.Repo.Path(file)).Mode.IsRegular() {
		data, _ := in.Disk.Read(in.Repo.Path(file)) // Then the id differs.
		object = objects.Blob(data)
	}
	if object.ID() != id {
		return errNoCopy
	}
	_, err = in.Write(object)
	return err
}

// windows checks that the store owns what the evidence names, and that each ref names a checkpoint.
func (in *inspection) windows() error {
	checked, latest := map[objects.ID]bool{{}: true}, map[string]objects.ID{}
	check := func(w *Window, id objects.ID, what, file string) {
		if checked[id] {
			return
		}
		if checked[id] = true; in.own.Has(id) || in.Erased(id) {
			return
		}
		in.found(fmt.Sprintf("object %s, %s of tasklet %s, is missing", id, what, w.Tasklet), func() (string, error) {
			err := in.restore(id, file)
			if errors.Is(err, errNoCopy) {
				err = cmp.Or(in.own.MarkLost(id), err)
			}
			return "took it from another copy", err
		})
	}
	_, err := in.Evidence.Scan(func(w *Window) {
		if !w.Imported {
			latest[w.Worktree] = w.After
		}
		for _, change := range w.Changes {
			for _, side := range []objects.Entry{change.Before, change.After} {
				check(w, side.ID, "a version of "+string(change.Path), string(change.Path))
			}
		}
		for _, id := range []objects.ID{w.Before, w.After} {
			check(w, id, "a checkpoint", "")
			if commit, err := objects.ReadCommit(in, id); err == nil {
				check(w, commit.Tree, "a tree", "")
			}
		}
	})
	if err != nil || !in.repair { // Recording starts a new history after a damaged ref, so it is no problem.
		return err
	}
	moved, err := in.moveRefs(latest, func(tip objects.ID) bool { return !in.own.Has(tip) })
	for _, ref := range moved {
		in.Repairs = append(in.Repairs, in.short(ref)+" named no checkpoint: set it from the evidence")
	}
	return err
}
