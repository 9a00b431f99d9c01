package repo

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/go-git/go-billy/v5/util"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Borrow makes any folder the work tree of an empty repository, so that git can
// apply its ignore rules there. The repository is among the system's temporary
// files until remove is called.
func Borrow(h host.Host, folder string) (r *Repo, remove func(), err error) {
	env := h.System.Getenv
	temporary, err := h.Files.Realpath(disk.Abs(folder, cmp.Or(env("TMPDIR"), env("TEMP"), env("TMP"), "/tmp")))
	if err != nil {
		return nil, nil, fmt.Errorf("there is no folder for temporary files: %w", err)
	}
	dir := disk.Abs(temporary, fmt.Sprintf("tracelet-%016x", rand.Uint64()))
	r = &Repo{Root: folder, GitDir: dir, CommonDir: dir, disk: disk.Disk{Files: h.Files}, system: h.System}
	remove = func() { _ = util.RemoveAll(h.Files, dir) } // At worst a tiny folder stays behind.
	err = errors.Join(r.disk.MakeFolder(dir+"/objects"), r.disk.MakeFolder(dir+"/refs"), r.disk.Replace(dir+"/HEAD", []byte("ref: refs/heads/main\n")))
	if err != nil {
		remove()
		return nil, nil, err
	}
	return r, remove, nil
}

// Listing lists, in order, the files that git tracks or would add, and those that
// it ignores. A repository inside this one is a single entry, as is an ignored
// folder. Either may end in a slash.
func (r *Repo) Listing() (files, ignored []string, err error) {
	list := func(options ...string) ([]string, error) {
		out, err := r.git(append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, options...)...)
		names := slices.DeleteFunc(split(out, "\x00"), func(name string) bool { return r.Path(name) == r.GitDir+"/HEAD" })
		slices.Sort(names)
		return slices.Compact(names), err
	}
	if files, err = list("--cached"); err == nil {
		ignored, err = list("--ignored", "--directory")
	}
	return files, ignored, err
}

// RenamesStaged maps old paths to new ones for the renames in the index.
func (r *Repo) RenamesStaged(head objects.ID) (map[string]string, error) {
	return r.renames("diff-index", "--cached", head.String())
}

// RenamesBetween does the same for two commits.
func (r *Repo) RenamesBetween(from, to objects.ID) (map[string]string, error) {
	return r.renames("diff-tree", "-r", from.String(), to.String())
}
