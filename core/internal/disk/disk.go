// Package disk builds the few safe ways to share files between processes on
// top of the port: whole reads, atomic replacement, journals and locks.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"

	"github.com/go-git/go-billy/v5"
	"github.com/tracelet/tracelet/core/host"
)

// Prompts and untracked files end up in what Tracelet writes, so only their owner may read it.
const (
	fileMode   = 0o600
	folderMode = 0o700
)

// Disk is the port's file system with those operations.
type Disk struct{ host.Files }

// Lstat describes one path.
func (d Disk) Lstat(name string) host.Info { return d.LstatAll([]string{name})[0] }

// Read returns a whole file.
func (d Disk) Read(name string) ([]byte, error) {
	file, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer Close(file)
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	return ReadAt(file, 0, int(size))
}

// ReadRange returns up to size bytes of a file.
func (d Disk) ReadRange(name string, offset int64, size int) ([]byte, error) {
	file, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer Close(file)
	return ReadAt(file, offset, size)
}

// ReadAt returns size bytes, or fewer where the file ends.
func ReadAt(file io.ReaderAt, offset int64, size int) ([]byte, error) {
	data := make([]byte, size)
	if size == 0 {
		return data, nil
	}
	n, err := file.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// Close closes a file that was only read, which cannot lose anything.
func Close(file io.Closer) { _ = file.Close() }

// Names lists a folder. One that does not exist is empty.
func (d Disk) Names(folder string) ([]string, error) {
	entries, err := d.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// File is a path and what is there.
type File struct {
	Path string
	host.Info
}

// List describes what a folder holds. One that does not exist is empty.
func (d Disk) List(folder string) ([]File, error) {
	paths, err := d.Names(folder)
	if len(paths) == 0 {
		return nil, err
	}
	for i, name := range paths {
		paths[i] = folder + "/" + name
	}
	var files []File
	for i, info := range d.LstatAll(paths) {
		if info.Exists {
			files = append(files, File{paths[i], info})
		}
	}
	return files, err
}

// Walk describes everything below a folder but the folders.
func (d Disk) Walk(folder string) ([]File, error) {
	listed, err := d.List(folder)
	var files []File
	for _, file := range listed {
		if !file.Mode.IsDir() {
			files = append(files, file)
			continue
		}
		inner, innerErr := d.Walk(file.Path)
		files, err = append(files, inner...), errors.Join(err, innerErr)
	}
	return files, err
}

// Touch creates an empty file unless there is one by that name.
func (d Disk) Touch(name string) error { return d.write(name, 0, nil) }

// Replace writes a file so that readers see the old content or the new, never a part.
func (d Disk) Replace(name string, data []byte) error { return d.replace(name, data, false) }

// ReplaceDurably is Replace for content that must survive a loss of power, because its other copies are about to go.
func (d Disk) ReplaceDurably(name string, data []byte) error { return d.replace(name, data, true) }

func (d Disk) replace(name string, data []byte, durably bool) error {
	temporary := Temporary(name)
	err := d.write(temporary, os.O_EXCL, data)
	if err == nil && durably {
		err = d.Sync(temporary)
	}
	if err == nil {
		err = d.Rename(temporary, name)
	}
	if err != nil {
		_ = d.Remove(temporary) // The first error is the one to report.
	}
	return err
}

// TemporaryPrefix starts the name of every file that is not complete yet.
// Git skips such names among loose objects.
const TemporaryPrefix = "tmp_obj_"

// Temporary returns an unused name beside the given one.
func Temporary(name string) string {
	return fmt.Sprintf("%s/%s%016x", Parent(name), TemporaryPrefix, rand.Uint64())
}

// Delete removes a file if it exists.
func (d Disk) Delete(name string) error {
	if err := d.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// MakeFolder creates a folder and its parents.
func (d Disk) MakeFolder(name string) error { return d.MkdirAll(name, folderMode) }

func (d Disk) write(name string, flag int, data []byte) error {
	file, err := d.create(name, flag)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (d Disk) create(name string, flag int) (billy.File, error) {
	flag |= os.O_WRONLY | os.O_CREATE
	file, err := d.OpenFile(name, flag, fileMode)
	// Gc removes empty folders, even one that has just been made.
	for attempts := 3; errors.Is(err, fs.ErrNotExist) && attempts > 0; attempts-- {
		if err = d.MakeFolder(Parent(name)); err == nil {
			file, err = d.OpenFile(name, flag, fileMode)
		}
	}
	return file, err
}
