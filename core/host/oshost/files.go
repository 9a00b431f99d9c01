package oshost

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/host"
)

type files struct{}

func (f files) Create(name string) (billy.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

func (f files) Open(name string) (billy.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (files) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	opened, err := os.OpenFile(name, flag, perm)
	if err != nil {
		return nil, portable(name, err)
	}
	return file{opened}, nil
}

func (files) Stat(name string) (fs.FileInfo, error) {
	info, err := os.Stat(name)
	return info, portable(name, err)
}

func (files) Rename(from, to string) error {
	return portable(from, whenFree(func() error { return os.Rename(from, to) }))
}

func (files) Remove(name string) error {
	return portable(name, whenFree(func() error { return os.Remove(name) }))
}

// whenFree repeats a change for about a second while Windows refuses it because
// a reader or a virus scanner has the file open.
func whenFree(change func() error) error {
	const sharingViolation = syscall.Errno(32)
	for pause := time.Millisecond; ; pause *= 2 {
		err := change()
		held := runtime.GOOS == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation))
		if !held || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

func (files) Join(elem ...string) string { return filepath.ToSlash(filepath.Join(elem...)) }

func (files) ReadDir(name string) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil, portable(name, err)
	}
	infos := make([]fs.FileInfo, 0, len(entries))
	for _, entry := range entries {
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue // Another process removed it since the listing.
		}
		if err != nil {
			return nil, portable(path.Join(name, entry.Name()), err)
		}
		infos = append(infos, info)
	}
	return infos, nil
}

func (files) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(name, perm) }

func (files) LstatAll(paths []string) []host.Info {
	infos := make([]host.Info, len(paths))
	for i, name := range paths {
		info, err := os.Lstat(name)
		if err != nil {
			continue
		}
		changed, inode := identity(info)
		infos[i] = host.Info{
			Exists:   true,
			Mode:     info.Mode() & (fs.ModeType | fs.ModePerm),
			Size:     info.Size(),
			Modified: info.ModTime().UnixNano(),
			Changed:  changed,
			Inode:    inode,
		}
	}
	return infos
}

func (files) Readlink(name string) (string, error) {
	target, err := os.Readlink(name)
	return filepath.ToSlash(target), portable(name, err)
}

func (files) Realpath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err == nil {
		resolved = inDiskCase(resolved)
	}
	return filepath.ToSlash(resolved), portable(name, err)
}

func (files) Sync(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0) // Windows flushes only what is open for writing.
	if err != nil {
		return portable(name, err)
	}
	return errors.Join(file.Sync(), file.Close())
}

func (files) SetModTime(name string, modified time.Time) error {
	return portable(name, os.Chtimes(name, modified, modified))
}

// portable makes a path that runs through a regular file one that does not
// exist. It uses the bare sentinel because go-git asks with os.IsNotExist,
// which follows no chain of wrapped errors.
func portable(name string, err error) error {
	if errors.Is(err, syscall.ENOTDIR) {
		return &fs.PathError{Op: "find", Path: name, Err: fs.ErrNotExist}
	}
	return err
}

// file has no locks: Node has none to offer, so the core cannot rely on any.
type file struct{ *os.File }

func (file) Lock() error   { return nil }
func (file) Unlock() error { return nil }
