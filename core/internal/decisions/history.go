package decisions

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/predicate"
)

// Stale says how a source has changed since its predicate was written, or is
// empty. File times play no part, since a checkout sets them.
//
// The stamp decides. Without one, or once a person has edited the text, the
// predicate describes the source as it was when the predicate was last committed.
func (t Tree) Stale(source string) (string, error) {
	data, loadErr := t.load(source)
	text, sourceErr := t.source(source)
	p, _ := predicate.Parse(data)
	if loadErr != nil || sourceErr != nil || p == nil {
		return "", nil // Those are problems of other kinds.
	}
	switch s := readStamp(p); {
	case s.source == contentDigest(text):
		return "", nil
	case s.text == textDigest(p):
		return fmt.Sprintf("%s has changed since its predicate was written", source), nil
	}
	commit, err := t.committed(predicate.PathOf(source), data)
	if err != nil || commit.IsZero() {
		return "", err
	}
	if differs, existed, err := t.differs(commit, source, text); err != nil || !existed || !differs {
		return "", err
	}
	return fmt.Sprintf("%s has changed since its predicate was committed in %.8s", source, commit.String()), nil
}

// committed is the commit that gave a file its present content, or zero if none has.
func (t Tree) committed(name string, data []byte) (objects.ID, error) {
	head, err := t.Repo.Head()
	if err != nil || head.IsZero() {
		return objects.ID{}, err
	}
	if differs, _, err := t.differs(head, name, data); err != nil || differs {
		return objects.ID{}, err
	}
	return t.Repo.LastChange(head, name)
}

// differs compares a work tree's content with a commit's.
func (t Tree) differs(commit objects.ID, name string, data []byte) (differs, existed bool, err error) {
	entry, err := objects.LookupIn(t.Repo, commit, name)
	if err != nil || !entry.Exists() {
		return true, false, err
	}
	if stored, err := objects.ReadBlob(t.Repo, entry.ID); err == nil && contentDigest(stored) == contentDigest(data) {
		return false, true, nil
	}
	checkedOut, err := t.Repo.CheckedOut(entry.ID, name) // A filter may make the two forms differ.
	return contentDigest(checkedOut) != contentDigest(data), true, err
}

// follower finds where files have gone.
type follower struct {
	Tree
	head objects.ID
	// uncommitted is the renames since HEAD, and untracked the paths of new files by their digest.
	uncommitted map[string]string
	untracked   map[string][]string
	// inCommits is the renames of each commit that has been asked about.
	inCommits map[objects.ID]map[string]string
}

// Present gives the paths that files have now, and leaves out those that were deleted.
func (t Tree) Present(names []string) ([]string, error) {
	head, err := t.Repo.Head()
	f := &follower{Tree: t, head: head}
	var present []string
	for _, name := range names {
		if err == nil && !t.IsFile(name) {
			name, err = f.follow(name, "")
		}
		if name != "" {
			present = append(present, name)
		}
	}
	return present, err
}

// follow gives the present path of a file that no longer exists, or is empty.
// Digest, unless empty, is that of a content that the file has had.
func (f *follower) follow(name, digest string) (string, error) {
	for seen := map[string]bool{}; !f.head.IsZero() && !seen[name]; {
		seen[name] = true
		entry, err := objects.LookupIn(f.Repo, f.head, name)
		if err != nil {
			return "", err
		}
		if entry.Exists() {
			return f.followUncommitted(name, entry.ID, digest)
		}
		commit, err := f.Repo.LastChange(f.head, name)
		if err != nil {
			return "", err
		}
		if commit.IsZero() {
			break
		}
		renamed, err := f.renamesIn(commit)
		if name = renamed[name]; err != nil || name == "" || f.IsFile(name) {
			return name, err
		}
	}
	return f.findUntracked(digest)
}

func (f *follower) renamesIn(commit objects.ID) (_ map[string]string, err error) {
	if f.inCommits == nil {
		f.inCommits = map[objects.ID]map[string]string{}
	}
	if f.inCommits[commit] == nil {
		f.inCommits[commit], err = f.Repo.RenamesIn(commit)
	}
	return f.inCommits[commit], err
}

func (f *follower) followUncommitted(name string, blob objects.ID, digest string) (_ string, err error) {
	if f.uncommitted == nil {
		if f.uncommitted, err = f.Repo.RenamesSince(f.head); err != nil {
			return "", err
		}
	}
	if renamed := f.uncommitted[name]; renamed != "" {
		return renamed, nil
	}
	stored, _ := objects.ReadBlob(f.Repo, blob) // A partial clone may lack it, and then the digest must do.
	return f.findUntracked(digest, contentDigest(stored))
}

// findUntracked knows a file that was moved without git by its content, if only one file has that.
func (f *follower) findUntracked(digests ...string) (string, error) {
	if f.untracked == nil {
		names, err := f.Repo.Untracked()
		if err != nil {
			return "", err
		}
		f.untracked = map[string][]string{}
		for _, name := range names {
			if data, _ := f.source(name); len(data) > 0 {
				digest := contentDigest(data)
				f.untracked[digest] = append(f.untracked[digest], name)
			}
		}
	}
	for _, digest := range digests {
		if names := f.untracked[digest]; len(names) == 1 {
			return names[0], nil
		}
	}
	return "", nil
}
