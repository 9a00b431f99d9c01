package repo

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Status is how the work tree differs from HEAD.
type Status struct {
	Head objects.ID
	// Changed is the tracked files that differ, in the index or on disk.
	Changed []Changed
	// Untracked is the files that git neither tracks nor ignores.
	Untracked []string
	// Nested is the folders that are, or may be, repositories of their own.
	Nested []string
}

// Changed is a tracked file that differs from HEAD's.
type Changed struct {
	Path   string
	Staged objects.Entry
	// OnDisk is set when the file differs from Staged. Mode is then its mode as git sees it.
	OnDisk bool
	Mode   filemode.FileMode
}

// IndexStamp changes whenever git writes the user's index.
func (r *Repo) IndexStamp() host.Info { return r.disk.Lstat(r.GitDir + "/index") }

// indexCopy describes the private copy of the user's index.
type indexCopy struct {
	Of         host.Info
	Submodules [][]byte
}

// Status scans the work tree with a private copy of the index, kept in a
// folder. The user's index must not be refreshed, and a stale one would make
// every scan hash the same files again. With no folder it reads the user's.
func (r *Repo) Status(folder string) (Status, error) {
	if folder == "" {
		return r.status("")
	}
	copied, err := r.copyIndex(folder, false)
	if err != nil {
		return Status{}, err
	}
	status, err := r.status(folder + "/index")
	if _, refused := errors.AsType[*exitError](err); refused { // The copy may be damaged.
		if copied, err = r.copyIndex(folder, true); err == nil {
			status, err = r.status(folder + "/index")
		}
	}
	for _, path := range copied.Submodules {
		status.Nested = append(status.Nested, string(path))
	}
	return status, err
}

func (r *Repo) copyIndex(folder string, force bool) (indexCopy, error) {
	index, note := folder+"/index", folder+"/index.json"
	infos := r.disk.LstatAll([]string{r.GitDir + "/index", index, index + ".lock"})
	original, private, lock := infos[0], infos[1], infos[2]
	if lock.Exists && r.system.Now().Sub(time.Unix(0, lock.Modified)) > gitTimeout {
		_ = r.disk.Remove(index + ".lock") // A killed scan left it. While it stays, scans are only slower.
	}
	var copied indexCopy
	if !force && r.disk.ReadJSON(note, &copied) == nil && copied.Of == original && (private.Exists || !original.Exists) {
		return copied, nil
	}
	copied = indexCopy{Of: original}
	if !original.Exists {
		return copied, errors.Join(r.disk.Delete(index), r.disk.ReplaceJSON(note, copied))
	}
	data, err := r.disk.Read(r.GitDir + "/index")
	if err != nil {
		return copied, err
	}
	// Git rehashes files that are as new as the index, so the copy must be no newer.
	temporary := disk.Temporary(index)
	if err := r.disk.Replace(temporary, data); err != nil {
		return copied, err
	}
	if err := errors.Join(r.disk.SetModTime(temporary, time.Unix(0, original.Modified)), r.disk.Rename(temporary, index)); err != nil {
		return copied, err
	}
	if copied.Submodules, err = r.submodules(data); err != nil {
		return copied, err
	}
	return copied, r.disk.ReplaceJSON(note, copied)
}

func (r *Repo) submodules(index []byte) ([][]byte, error) {
	// Most indexes can be ruled out without listing them: they hold neither a submodule's mode nor a split index's link.
	if text := string(index); !strings.Contains(text, "\x00\x00\xe0\x00") && !strings.Contains(text, "link\x00") {
		return nil, nil
	}
	out, err := r.git("ls-files", "--stage", "-z")
	var paths [][]byte
	for _, entry := range split(out, "\x00") {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") {
			paths = append(paths, []byte(path))
		}
	}
	return paths, err
}

func (r *Repo) status(index string) (Status, error) {
	// A split index would make git write its shared part into the user's folder,
	// and looking into submodules would refresh their indexes. The untracked cache
	// saves listing the folders that have not changed.
	command := r.command("-c", "core.splitIndex=false", "-c", "core.untrackedCache=true", "-c", "status.showUntrackedFiles=all",
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=all", "--ignore-submodules=all")
	if index != "" {
		command.Env = setEnv(command.Env, "GIT_INDEX_FILE="+index, "GIT_OPTIONAL_LOCKS=1")
	}
	out, err := r.run(command)
	if err != nil {
		return Status{}, err
	}
	return parseStatus(split(out, "\x00"))
}

func parseStatus(entries []string) (Status, error) {
	var status Status
	for _, entry := range entries {
		kind, rest, _ := strings.Cut(entry, " ")
		switch kind {
		case "#":
			if id, ok := strings.CutPrefix(rest, "branch.oid "); ok {
				status.Head, _ = objects.ParseID(id) // "(initial)" is the zero ID.
			}
		case "?":
			if folder, ok := strings.CutSuffix(rest, "/"); ok {
				status.Nested = append(status.Nested, folder)
			} else {
				status.Untracked = append(status.Untracked, rest)
			}
		case "1": // XY sub modeHEAD modeIndex modeDisk idHEAD idIndex path
			fields := strings.SplitN(rest, " ", 8)
			if len(fields) < 8 || len(fields[0]) != 2 {
				return status, fmt.Errorf("cannot read git's status line %q", entry)
			}
			changed := Changed{Path: fields[7], OnDisk: fields[0][1] != '.'}
			changed.Mode, _ = filemode.New(fields[4]) // Without a mode, the file's own is used.
			if err := changed.Staged.UnmarshalText([]byte(fields[3] + " " + fields[6])); err != nil {
				return status, fmt.Errorf("cannot read git's status line %q: %w", entry, err)
			}
			status.Changed = append(status.Changed, changed)
		case "u": // Nine fields about the conflict, then the path.
			fields := strings.SplitN(rest, " ", 10)
			status.Changed = append(status.Changed, Changed{Path: fields[len(fields)-1], OnDisk: true})
		}
	}
	return status, nil
}
