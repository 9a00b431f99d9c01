package revert

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/go-git/go-billy/v5/util"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// staging holds the new files until all are complete. It is in the work tree, since a rename cannot leave its disk.
const staging = ".tracelet-revert"

// write replaces one path's file.
type write struct{ old, new file }

// writer changes the work tree. Before the first file changes, the store has every file as it was, and each is
// replaced by one rename. So a kill leaves each file whole, old or new, and an undo can put all back.
type writer struct{ *store.Store }

func (w writer) interrupted() bool { return w.Disk.Lstat(w.Repo.Path(staging)).Exists }

// write makes all the writes or none, and gives the commit that has the files as they were.
func (w writer) write(tasklet string, writes []write, undo bool) (saved string, err error) {
	if info := w.Disk.Lstat(w.Repo.Path(staging)); info.Exists && !info.Mode.IsDir() {
		return "", fmt.Errorf("nothing was written, since %s is in the way", staging)
	}
	var commit objects.ID
	deltas, err := w.keep(writes)
	if err == nil && len(writes) > 0 && !undo {
		commit, err = w.KeepRevert(tasklet, deltas)
	}
	if err != nil {
		return "", fmt.Errorf("nothing was written, since the files could not be saved first: %w", err)
	}
	done, err := w.apply(writes, true)
	if err != nil {
		for i := range done {
			done[i].old, done[i].new = done[i].new, done[i].old
		}
		if _, backErr := w.apply(done, false); backErr != nil {
			return "", fmt.Errorf("%w; some files may have been written, and 'tracelet revert --undo %.8s' puts them back", err, tasklet)
		}
		err = fmt.Errorf("nothing was changed: %w", err)
	}
	if cleanErr := util.RemoveAll(w.Disk, w.Repo.Path(staging)); err == nil && undo {
		err = cmp.Or(cleanErr, w.DropReverts(tasklet))
	}
	return commit.String(), err
}

// keep puts both sides of each write into the store.
func (w writer) keep(writes []write) (deltas []objects.Delta, err error) {
	entry := func(f file) (e objects.Entry) {
		if f.exists() && err == nil {
			e.Mode = f.mode
			e.ID, err = w.Write(objects.Blob(f.data))
		}
		return e
	}
	for _, each := range writes {
		deltas = append(deltas, objects.Delta{Path: each.new.path, Before: entry(each.old), After: entry(each.new)})
	}
	return deltas, err
}

// apply gives the writes that it made. With check, it makes none if a file has changed since it was read.
func (w writer) apply(writes []write, check bool) (done []write, err error) {
	staged := map[string]string{}
	for _, each := range writes {
		if !each.new.exists() {
			continue
		}
		if staged[each.new.path], err = w.stage(each, len(staged) == 0); err != nil {
			return nil, err
		}
	}
	// New files go first, so that a renamed one is never absent. One whose place is taken waits for the deletions.
	const first, deletion, last = 0, 1, 2
	turn := map[string]int{}
	for _, each := range writes {
		name := each.new.path
		switch info := w.Disk.Lstat(w.Repo.Path(name)); {
		case check && each.old.exists() && info != each.old.info:
			return nil, fmt.Errorf("%s has just been changed by something else", name)
		case !each.new.exists():
			turn[name] = deletion
		case !each.old.exists() && (info.Exists || w.lacksFolder(name)):
			turn[name] = last
		default:
			turn[name] = first
		}
	}
	for _, each := range slices.SortedStableFunc(slices.Values(writes), func(a, b write) int { return turn[a.new.path] - turn[b.new.path] }) {
		if err := w.replace(each, staged[each.new.path]); err != nil {
			return done, err
		}
		done = append(done, each)
	}
	return done, nil
}

// lacksFolder reports whether a file or a link stands where a path needs a folder.
func (w writer) lacksFolder(name string) bool { return obstacleAbove(w.Store, name) != "" }

func (w writer) stage(each write, begin bool) (name string, err error) {
	folder := w.Repo.Path(staging)
	if begin { // Git is to overlook the folder, should it stay behind.
		if err := w.Disk.Replace(folder+"/.gitignore", []byte("# A revert that was cut short left this folder. It can be deleted.\n*\n")); err != nil {
			return "", err
		}
	}
	name = disk.Temporary(folder + "/file")
	if each.new.mode == filemode.Symlink {
		return name, w.Repo.WriteLink(w.ObjectsDir(), objects.Blob(each.new.data).ID(), name)
	}
	out, err := w.Disk.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions(each))
	if err != nil {
		return "", err
	}
	_, err = out.Write(each.new.data)
	return name, errors.Join(err, out.Close())
}

// permissions keeps a file's own, but for the right to run it.
func permissions(each write) fs.FileMode {
	mode := fs.FileMode(0o666)
	for _, f := range []file{each.old, each.new} {
		if f.info.Exists && f.info.Mode.IsRegular() {
			mode = f.info.Mode.Perm()
		}
	}
	if each.new.mode != filemode.Executable {
		return mode &^ 0o111
	} else if mode&0o100 == 0 {
		return mode | mode&0o444>>2
	}
	return mode
}

func (w writer) replace(each write, staged string) error {
	name := each.new.path
	if !each.new.exists() {
		if err := w.Disk.Remove(w.Repo.Path(name)); err != nil {
			return err
		}
		for folder := path.Dir(name); folder != "." && w.Disk.Remove(w.Repo.Path(folder)) == nil; { // As in git, an emptied folder goes.
			folder = path.Dir(folder)
		}
		return nil
	}
	if w.lacksFolder(name) || !each.old.exists() && w.Disk.Lstat(w.Repo.Path(name)).Exists {
		return fmt.Errorf("something is in the way of %s", name)
	}
	if err := w.Disk.MkdirAll(disk.Parent(w.Repo.Path(name)), 0o777); err != nil {
		return err
	}
	return w.Disk.Rename(staged, w.Repo.Path(name))
}
