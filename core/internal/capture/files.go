package capture

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxFileSize is the largest file that is traced.
const maxFileSize = 8 << 20

var errTooLarge = fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)

// storeFile puts a work-tree file's exact bytes into the store. Whatever is
// neither a file nor a symbolic link is absent. A regular file keeps the mode
// that git has for it, if any, since not every file system has modes.
func storeFile(s *store.Store, path string, info host.Info, known filemode.FileMode) (objects.Entry, error) {
	return keepFile(s, path, info, known, s.Write)
}

// keepFile is storeFile for a caller that chooses where the bytes go.
func keepFile(s *store.Store, path string, info host.Info, known filemode.FileMode, keep func(objects.Object) (objects.ID, error)) (objects.Entry, error) {
	var data []byte
	var err error
	mode := filemode.Regular
	switch {
	case !info.Exists || !info.Mode.IsRegular() && info.Mode.Type() != fs.ModeSymlink:
		return objects.Entry{}, nil
	case info.Size > maxFileSize:
		return objects.Entry{}, unreadable{errTooLarge}
	case info.Mode.IsRegular():
		if known == filemode.Executable || known != filemode.Regular && info.Mode&0o100 != 0 {
			mode = filemode.Executable
		}
		data, err = s.Disk.Read(s.Repo.Path(path))
	default:
		var target string
		target, err = s.Disk.Readlink(s.Repo.Path(path))
		mode, data = filemode.Symlink, []byte(target)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return objects.Entry{}, nil
	}
	if err != nil {
		return objects.Entry{}, unreadable{err}
	}
	id, err := keep(objects.Blob(data))
	return objects.Entry{Mode: mode, ID: id}, err
}

// unreadable is a fault of one file, which leaves the others to be traced.
type unreadable struct{ error }

// readFile is storeFile for a path as it is now. It warns about a file that cannot be traced, and returns false.
func (r *recording) readFile(s *store.Store, path string, known filemode.FileMode) (objects.Entry, bool, error) {
	entry, err := storeFile(s, path, s.Disk.Lstat(s.Repo.Path(path)), known)
	if fault, ok := errors.AsType[unreadable](err); ok {
		r.warn("%s is not traced: %v", path, fault)
		return entry, false, nil
	}
	return entry, err == nil, err
}

func lstatAll(s *store.Store, paths []string) []host.Info {
	absolute := make([]string, len(paths))
	for i, path := range paths {
		absolute[i] = s.Repo.Path(path)
	}
	return s.Disk.LstatAll(absolute)
}
