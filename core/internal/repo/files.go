package repo

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Matching lists the files, tracked or not, that match a glob and that git does
// not ignore. A tracked one may be gone from the work tree.
func (r *Repo) Matching(glob string) ([]string, error) {
	command := r.command("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)"+glob)
	command.Env = setEnv(command.Env, "GIT_LITERAL_PATHSPECS")
	out, err := r.run(command)
	return slices.Compact(slices.Sorted(slices.Values(split(out, "\x00")))), err
}

// Untracked lists the files that git neither tracks nor ignores.
func (r *Repo) Untracked() ([]string, error) {
	out, err := r.git("ls-files", "-z", "--others", "--exclude-standard")
	return split(out, "\x00"), err
}

// LastChange is the newest commit up to head that changed a path, or zero.
func (r *Repo) LastChange(head objects.ID, path string) (objects.ID, error) {
	out, err := r.revList([]objects.ID{head}, nil, maxCount(1), "--", path)
	if ids := parseIDs(out); len(ids) > 0 {
		return ids[0], err
	}
	return objects.ID{}, err
}

// RenamesIn maps old paths to new ones for the files that a commit renamed.
func (r *Repo) RenamesIn(commit objects.ID) (map[string]string, error) {
	return r.renames("diff-tree", "-r", "-m", "--no-commit-id", commit.String())
}

// RenamesSince does the same for the tracked files of the work tree.
func (r *Repo) RenamesSince(commit objects.ID) (map[string]string, error) {
	return r.renames("diff-index", commit.String())
}

func (r *Repo) renames(command string, args ...string) (map[string]string, error) {
	out, err := r.git(slices.Concat([]string{command, "-z", "-M", "--name-status", "--diff-filter=R"}, args, []string{"--"})...)
	renamed := map[string]string{}
	for entry := range slices.Chunk(split(out, "\x00"), 3) { // Status, old path, new path.
		if len(entry) == 3 {
			renamed[entry[1]] = entry[2]
		}
	}
	return renamed, err
}
