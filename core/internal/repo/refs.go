package repo

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// HeadFiles lists files of which one changes whenever HEAD moves.
func (r *Repo) HeadFiles() []string {
	files := []string{
		r.GitDir + "/HEAD", r.GitDir + "/logs/HEAD", r.CommonDir + "/packed-refs",
		r.GitDir + "/reftable/tables.list", r.CommonDir + "/reftable/tables.list",
	}
	if ref, _ := r.readRef(r.GitDir + "/HEAD"); ref != "" {
		files = append(files, r.CommonDir+"/"+ref)
	}
	return slices.Compact(files)
}

// readRef returns the name or the id in a loose ref, and neither if it cannot be read.
func (r *Repo) readRef(file string) (string, objects.ID) {
	data, _ := r.disk.Read(file)
	text := strings.TrimSpace(string(data))
	if name, ok := strings.CutPrefix(text, "ref: "); ok {
		return name, objects.ID{}
	}
	id, err := objects.ParseID(text)
	if err != nil {
		return "", objects.ID{}
	}
	return "", id
}

// maxPackedRefs is the size of packed-refs above which asking git is quicker than reading it.
const maxPackedRefs = 256 << 10

// readPackedRef finds a ref that has no file of its own, unless there are too many.
func (r *Repo) readPackedRef(ref string) objects.ID {
	const idLength = 40
	var id objects.ID
	infos := r.disk.LstatAll([]string{r.CommonDir + "/" + ref, r.CommonDir + "/packed-refs"})
	if infos[0].Exists || !infos[1].Exists || infos[1].Size > maxPackedRefs {
		return id
	}
	data, _ := r.disk.Read(r.CommonDir + "/packed-refs") // Git is asked if this fails.
	if end := bytes.Index(data, []byte(" "+ref+"\n")); end < idLength || id.UnmarshalText(data[end-idLength:end]) != nil {
		return objects.ID{}
	}
	return id
}

// Head is the commit that is checked out, or the zero ID before the first.
// It starts a process only for a ref that it cannot read, and that may have changed.
func (r *Repo) Head() (objects.ID, error) {
	ref, id := r.readRef(r.GitDir + "/HEAD")
	if ref != "" {
		if _, id = r.readRef(r.CommonDir + "/" + ref); id.IsZero() {
			id = r.readPackedRef(ref)
		}
	}
	if !id.IsZero() {
		return id, nil
	}
	if stamp := r.disk.LstatAll(r.HeadFiles()); !slices.Equal(stamp, r.gitHead.stamp) {
		id, err := r.verify("HEAD")
		if err != nil {
			return id, err
		}
		r.gitHead = knownRef{stamp, id}
	}
	return r.gitHead.id, nil
}

// verify resolves a revision to a commit, or to the zero ID if there is none.
func (r *Repo) verify(rev string) (objects.ID, error) {
	id := objects.ID{}
	// Two steps, because a revision such as ":/text" would swallow a suffix.
	for _, suffix := range []string{"", "^{commit}"} {
		out, err := r.git("rev-parse", "--quiet", "--verify", "--end-of-options", rev+suffix)
		if exitedWith(err, 1) {
			return objects.ID{}, nil
		}
		if err != nil {
			return id, err
		}
		rev = string(bytes.TrimSpace(out))
		if id, err = objects.ParseID(rev); err != nil {
			return objects.ID{}, nil // Such as "^HEAD", which names no single commit.
		}
		if _, err := objects.ReadCommit(r, id); err == nil {
			break
		}
	}
	return id, nil
}

// Resolve finds the commit that a revision names.
func (r *Repo) Resolve(rev string) (objects.ID, error) {
	resolve := func() (objects.ID, error) { return r.verify(rev) }
	if rev == "HEAD" {
		resolve = r.Head
	}
	id, err := resolve()
	if err == nil && id.IsZero() {
		err = api.Errorf(api.CodeNotFound, "there is no commit %q", rev)
	}
	return id, err
}

// Tips lists the commits that branches, remote branches and the stash point at, each once and sorted.
func (r *Repo) Tips() (tips []objects.ID, stashed bool, err error) {
	out, err := r.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/stash")
	for line := range bytes.Lines(out) {
		id, ref, _ := bytes.Cut(line, []byte(" "))
		tips = append(tips, parseIDs(id)...)
		stashed = stashed || string(ref) == "refs/stash\n"
	}
	slices.SortStableFunc(tips, func(a, b objects.ID) int { return bytes.Compare(a[:], b[:]) })
	return slices.Compact(tips), stashed, err
}

// Merging lists the commits that the next commit will have as further parents.
func (r *Repo) Merging() []objects.ID {
	data, _ := r.disk.Read(r.GitDir + "/MERGE_HEAD") // Absent unless a merge is under way.
	return parseIDs(data)
}

// Incoming lists the commits whose content an unfinished merge, squash,
// cherry-pick, rebase or revert has put into the work tree.
func (r *Repo) Incoming() []objects.ID {
	incoming := r.Merging()
	if message, err := r.disk.Read(r.GitDir + "/SQUASH_MSG"); err == nil {
		squashed := parseIDs(message)
		incoming = append(incoming, squashed[:min(1, len(squashed))]...)
	}
	if !r.disk.Lstat(r.GitDir + "/MERGE_MSG").Exists { // Git leaves REBASE_HEAD behind when it is done.
		return incoming
	}
	for _, name := range []string{"CHERRY_PICK_HEAD", "REBASE_HEAD", "REVERT_HEAD"} {
		_, id := r.readRef(r.GitDir + "/" + name)
		if id.IsZero() && r.usesReftable() {
			id, _ = r.verify(name) // On failure the commit is merely not known as a source.
		}
		if commit, err := objects.ReadCommit(r, id); err == nil && name == "REVERT_HEAD" {
			id = cmp.Or(commit.Parents...)
		}
		if !id.IsZero() {
			incoming = append(incoming, id)
		}
	}
	return incoming
}

func (r *Repo) usesReftable() bool { return r.disk.Lstat(r.CommonDir + "/reftable").Exists }

// Shallowness changes when a shallow clone gains or loses history.
func (r *Repo) Shallowness() string {
	data, err := r.disk.Read(r.CommonDir + "/shallow")
	if err != nil {
		return ""
	}
	return objects.Digest(string(data))
}

// RemoteBranches lists the remote-tracking branches with their commits, as text that a push or a fetch changes.
func (r *Repo) RemoteBranches() (string, error) {
	out, err := r.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes")
	return string(out), err
}
