// Package decisions keeps the predicates of a work tree: it finds, drafts,
// writes and checks them. The format is the predicate package's.
package decisions

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/predicate"
)

// maxSource keeps a huge file from exhausting the module's memory.
const maxSource = 64 << 20

// Tree is a work tree. Its methods take paths from the root.
type Tree struct {
	Repo   *repo.Repo
	Disk   disk.Disk
	System host.System
	// Preview, if set, is shown each edit of a predicate, which is then not saved.
	Preview func(old, data []byte)
}

func outside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

func (t Tree) info(name string) host.Info {
	if outside(name) {
		return host.Info{}
	}
	return t.Disk.Lstat(t.Repo.Path(name))
}

// IsFile reports whether a path is a regular file.
func (t Tree) IsFile(name string) bool {
	info := t.info(name)
	return info.Exists && info.Mode.IsRegular()
}

// IsFolder reports whether a path is a folder.
func (t Tree) IsFolder(name string) bool { return t.info(name).Mode.IsDir() }

// Text is a regular file's content, or empty.
func (t Tree) Text(name string) string {
	data, _ := t.source(name)
	return string(data)
}

func (t Tree) source(name string) ([]byte, error) {
	switch info := t.info(name); {
	case !info.Exists:
		return nil, api.Errorf(api.CodeNotFound, "there is no file %s in the work tree", name)
	case !info.Mode.IsRegular():
		return nil, api.Errorf(api.CodeNotFound, "%s is not a regular file", name)
	case info.Size > maxSource:
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxSource>>20)
	}
	return t.Disk.Read(t.Repo.Path(name))
}

// Sources lists the files that have a predicate which git does not ignore. They may no longer exist.
func (t Tree) Sources() ([]string, error) {
	files, err := t.Repo.Matching("**/.*.predicate")
	var sources []string
	for _, file := range files {
		if source, ok := predicate.SourceOf(file); ok && !strings.HasPrefix(path.Base(file), temporaryPrefix) && t.info(file).Exists {
			sources = append(sources, source)
		}
	}
	slices.Sort(sources)
	return sources, err
}

// errNotRegular keeps a committed link from showing, or overwriting, a file elsewhere.
var errNotRegular = errors.New("it is a symbolic link or a folder, not a regular file")

// readFile reads just enough of a predicate to tell that it is too large.
func readFile(d disk.Disk, absolute string) ([]byte, error) {
	info := d.Lstat(absolute)
	if info.Exists && !info.Mode.IsRegular() {
		return nil, errNotRegular
	}
	return d.ReadRange(absolute, 0, int(min(info.Size, predicate.MaxSize))+1)
}

// load gives a source's predicate file, which is empty if there is none.
func (t Tree) load(source string) ([]byte, error) {
	name := predicate.PathOf(source)
	data, err := readFile(t.Disk, t.Repo.Path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return data, nil
}

// temporaryPrefix starts a name that looks like a predicate's, so that no shell window claims the file.
const temporaryPrefix = ".tracelet-tmp-"

// save replaces a source's predicate atomically, if it still holds old.
func (t Tree) save(source string, old, data []byte) error {
	name := predicate.PathOf(source)
	file := t.Repo.Path(name)
	if err := t.checkFolder(name); err != nil {
		return err
	}
	mode := fs.FileMode(0o666) // The umask takes its part, as for any new file.
	if info := t.info(name); info.Exists {
		mode = info.Mode.Perm()
	}
	temporary := fmt.Sprintf("%s/%s%016x.predicate", disk.Parent(file), temporaryPrefix, rand.Uint64())
	handle, err := t.Disk.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	_, err = handle.Write(data)
	current, loadErr := t.load(source)
	if err = errors.Join(err, handle.Close(), loadErr); err == nil && !bytes.Equal(current, old) {
		err = disk.ErrChanged
	}
	if err == nil {
		err = t.Disk.Rename(temporary, file)
	}
	if err != nil {
		_ = t.Disk.Remove(temporary) // The first error is the one to report.
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

// checkFolder refuses a path with a symbolic link among its folders, which could lead out of the work tree.
func (t Tree) checkFolder(name string) error {
	folder := disk.Parent(t.Repo.Path(name))
	resolved, err := t.Disk.Realpath(folder)
	if err == nil && disk.Clean(resolved) != folder {
		return fmt.Errorf("cannot write %s: one of its folders is a symbolic link", name)
	}
	return err
}

// resolve finds a relationship's target, from the root or else from the source's folder.
func (t Tree) resolve(source, target string) (string, bool) {
	for _, name := range targetPaths(source, target) {
		if t.info(name).Exists {
			return name, true
		}
	}
	return "", false
}

func targetPaths(source, target string) []string {
	target = strings.TrimLeft(strings.ReplaceAll(gitpath.Unquote(strings.TrimSpace(target)), `\`, "/"), "/")
	if target == "" {
		return nil
	}
	paths := []string{path.Clean(target), path.Join(path.Dir(source), target)}
	if strings.HasPrefix(target, "./") {
		slices.Reverse(paths)
	}
	return slices.DeleteFunc(paths, outside)
}
