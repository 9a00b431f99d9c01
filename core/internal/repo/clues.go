package repo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// clue asks git for something that helps and is not needed. An agent waits for
// it, so it never goes to the network; where a partial clone lacks an object,
// or a ref does not exist, the answer is what git had found until then.
func (r *Repo) clue(stdin []byte, args ...string) []byte {
	command := r.command(args...)
	command.Stdin, command.Env = stdin, setEnv(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	out, _ := r.run(command)
	return out
}

// Stashes lists the newest stash entries.
func (r *Repo) Stashes(limit int) []objects.ID {
	return parseIDs(r.clue(nil, "rev-list", "--walk-reflogs", maxCount(limit), "refs/stash", "--"))
}

// Outlying lists the newest commits that a tag or a remote branch reaches, and no local branch.
func (r *Repo) Outlying(limit int) []objects.ID {
	return parseIDs(r.clue(nil, "rev-list", maxCount(limit), "--tags", "--remotes", "--not", "--branches", "--"))
}

// Visited lists where HEAD has been, newest first, before its last few moves.
func (r *Repo) Visited(skip, limit int) []objects.ID {
	return parseIDs(r.clue(nil, "rev-list", "--walk-reflogs", "--skip="+strconv.Itoa(skip), maxCount(limit), "HEAD", "--"))
}

func (r *Repo) diffEach(commits []objects.ID, options ...string) []byte {
	if len(commits) == 0 {
		return nil
	}
	return r.clue(revisions(commits, nil), append([]string{"diff-tree", "--stdin", "-r", "--root", "--no-renames"}, options...)...)
}

// Touching lists which of the given commits changed one of the paths.
func (r *Repo) Touching(commits []objects.ID, paths []string) []objects.ID {
	return parseIDs(r.diffEach(commits, append([]string{"--no-patch", "--"}, paths...)...))
}

// Introducing finds one of the given commits that put a blob somewhere, and the path. That is empty if none did.
func (r *Repo) Introducing(commits []objects.ID, blob objects.ID) (commit objects.ID, path string) {
	// Each commit's id is followed by pairs of ":<modes> <old blob> <new blob> <status>" and a path.
	fields := split(r.diffEach(commits, "-z", "--find-object="+blob.String()), "\x00")
	for i := 0; i+1 < len(fields); i++ {
		words := strings.Fields(fields[i])
		if len(words) < 5 {
			commit, _ = objects.ParseID(fields[i])
		} else if i++; words[3] == blob.String() {
			return commit, fields[i]
		}
	}
	return objects.ID{}, ""
}

// RenamedTo gives the former names of some paths, from the last few commits up to head that deleted a file.
func (r *Repo) RenamedTo(head objects.ID, paths []string, limit int) map[string][]string {
	const depth = 200
	recent := r.clue(revisions([]objects.ID{head}, nil), "rev-list", "--stdin", maxCount(depth))
	deleting := parseIDs(r.diffEach(parseIDs(recent), "--no-patch", "--diff-filter=D"))
	former := map[string][]string{}
	fields := split(r.diffEach(deleting[:min(len(deleting), limit)], "-z", "--no-commit-id", "--name-status", "-M", "-l200", "--diff-filter=R"), "\x00")
	for i := 0; i+2 < len(fields); i += 3 { // Status, old name, new name.
		for _, path := range paths {
			if fields[i+2] == path || slices.Contains(former[path], fields[i+2]) {
				former[path] = append(former[path], fields[i+1])
			}
		}
	}
	return former
}

// WrittenAt is when git last wrote an object, by the file system's clock. That is known while the object is loose.
func (r *Repo) WrittenAt(id objects.ID) (nanoseconds int64, loose bool) {
	name := id.String()
	info := r.disk.Lstat(r.CommonDir + "/objects/" + name[:2] + "/" + name[2:])
	return info.Modified, info.Exists
}
