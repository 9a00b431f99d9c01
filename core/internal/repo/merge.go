package repo

import (
	"errors"
	"path"

	"github.com/go-git/go-billy/v5/util"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Side is one of a merge's three texts, and what conflict markers call it.
type Side struct {
	Label string
	Text  []byte
}

// Merge adds to ours the changes from base to theirs. Git reads the texts from files, which are put in a scratch folder.
func (r *Repo) Merge(scratch string, ours, base, theirs Side) (merged []byte, clean bool, err error) {
	folder := disk.Temporary(scratch + "/merge")
	defer func() { _ = util.RemoveAll(r.disk, folder) }() // Gc removes what stays.
	args, files := []string{"merge-file", "--stdout", "--quiet"}, []string{"--"}
	for _, side := range []Side{ours, base, theirs} {
		file := disk.Temporary(folder + "/side")
		if err := r.disk.Replace(file, side.Text); err != nil {
			return nil, false, err
		}
		args, files = append(args, "-L", side.Label), append(files, file)
	}
	merged, err = r.git(append(args, files...)...)
	if failed, ok := errors.AsType[*exitError](err); ok && 0 < failed.status && failed.status < 128 { // It counts the conflicts.
		return merged, false, nil
	}
	return merged, err == nil, err
}

// withObjects is a command that finds objects in another folder, and through that folder's alternates.
func (r *Repo) withObjects(folder string, args ...string) host.Command {
	command := r.command(args...)
	command.Env = setEnv(command.Env, "GIT_OBJECT_DIRECTORY="+folder)
	return command
}

// Patch compares two trees of a folder of objects, with renames, modes and binary files.
func (r *Repo) Patch(objectFolder string, before, after objects.ID) ([]byte, error) {
	command := r.withObjects(objectFolder, "diff-tree", "-r", "--patch", "--binary", "-M", "--no-ext-diff", "--no-textconv", before.String(), after.String())
	command.Env = setEnv(command.Env, "GIT_DIFF_OPTS") // It can take away the context that applying needs.
	return r.run(command)
}

// WriteLink makes a symbolic link as a checkout would, which on some systems is a plain file. It leaves an index beside it.
func (r *Repo) WriteLink(objectFolder string, target objects.ID, name string) error {
	for _, args := range [][]string{
		{"update-index", "--no-split-index", "--add", "--cacheinfo", "120000," + target.String() + "," + path.Base(name)},
		{"checkout-index", "--all", "--prefix=" + disk.Parent(name) + "/"},
	} {
		command := r.withObjects(objectFolder, args...)
		command.Env = setEnv(command.Env, "GIT_INDEX_FILE="+name+".index")
		if _, err := r.run(command); err != nil {
			return err
		}
	}
	return nil
}
