package repo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// clue asks git for something that helps and is not needed. An agent waits for
// it, so it never goes to the network; where a partial clone lacks an object,
// or a ref does not exist, the answer is what git had found until then.
func (r *Repo) clue(stdin []byte, args ...string) []byte {
	out, _ := r.run(r.offline(stdin, args...))
	return out
}

func (r *Repo) offline(stdin []byte, args ...string) host.Command {
	command := r.command(args...)
	command.Stdin, command.Env = stdin, setEnv(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return command
}

// Lookup resolves names such as "v1.0" and "HEAD~2:f". It gives the zero ID for one that is no object.
func (r *Repo) Lookup(names []string) []objects.ID {
	if len(names) == 0 {
		return nil
	}
	ids := make([]objects.ID, len(names))
	for i, answer := range lines(r.clue([]byte(strings.Join(names, "\n")+"\n"), "cat-file", "--batch-check=%(objectname)")) {
		if i < len(ids) {
			ids[i], _ = objects.ParseID(answer)
		}
	}
	return ids
}

// Stashes lists the newest stash entries.
func (r *Repo) Stashes(limit int) []objects.ID {
	return parseIDs(r.clue(nil, "rev-list", "--walk-reflogs", maxCount(limit), "refs/stash", "--"))
}

func (r *Repo) diffEach(commits []objects.ID, options ...string) []byte {
	if len(commits) == 0 {
		return nil
	}
	return r.clue(revisions(commits, nil), append([]string{"diff-tree", "--stdin", "-r", "--root", "--no-renames"}, options...)...)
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

// Deletions gives for each path the newest commit that deleted it, of those that head has and base does not.
func (r *Repo) Deletions(head, base objects.ID) map[string]objects.ID {
	const depth = 10_000
	if !r.Has(base) {
		base = objects.ID{}
	}
	commits := parseIDs(r.clue(revisions([]objects.ID{head}, []objects.ID{base}), "rev-list", "--stdin", maxCount(depth)))
	deletions, fields := map[string]objects.ID{}, split(r.diffEach(commits, "-z", "--name-status", "--diff-filter=D"), "\x00")
	var commit objects.ID
	for ; len(fields) > 0; fields = fields[1:] { // A commit's id, then a status and a path for each file.
		if id, err := objects.ParseID(fields[0]); err == nil {
			commit = id
		} else if len(fields) > 1 {
			fields = fields[1:]
			deletions[fields[0]] = cmp.Or(deletions[fields[0]], commit)
		}
	}
	return deletions
}

// WrittenAt is when git last wrote an object, by the file system's clock. That is known while the object is loose.
func (r *Repo) WrittenAt(id objects.ID) (nanoseconds int64, loose bool) {
	name := id.String()
	info := r.disk.Lstat(r.CommonDir + "/objects/" + name[:2] + "/" + name[2:])
	return info.Modified, info.Exists
}
