package repo

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// emptyTree is known to every repository, whether or not it holds it.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// FileChange is how a file differs between two commits.
type FileChange struct {
	Path string
	// From is the file's earlier name, if it was renamed.
	From          string
	Before, After objects.ID
	// Added and Removed count lines as git does.
	Added, Removed int
	// Binary is git's verdict, which heeds the "diff" attribute.
	Binary bool
}

// Changes compares two commits, without submodules. A zero base has no files.
func (r *Repo) Changes(base, tip objects.ID) ([]FileChange, error) {
	from := emptyTree
	if !base.IsZero() {
		from = base.String()
	}
	out, err := r.git("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all", from, tip.String())
	if err != nil {
		return nil, err
	}
	// Git lists the files twice in one order: first their blobs, then their counts.
	fields := split(out, "\x00")
	next := func() (field string) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	var changes []FileChange
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		words := strings.Fields(next())
		if len(words) != 5 {
			return nil, errors.New("git diff-tree gave an answer that cannot be read")
		}
		change := FileChange{Path: next()}
		if strings.HasPrefix(words[4], "R") {
			change.From, change.Path = change.Path, next()
		}
		if err := errors.Join(change.Before.UnmarshalText([]byte(words[2])), change.After.UnmarshalText([]byte(words[3]))); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	for i := range changes {
		added, rest, _ := strings.Cut(next(), "\t")
		removed, _, _ := strings.Cut(rest, "\t")
		c := &changes[i]
		c.Binary = added == "-"
		c.Added, _ = strconv.Atoi(added)
		c.Removed, _ = strconv.Atoi(removed)
		if c.From != "" {
			next()
			next()
		}
	}
	return changes, nil
}

// MergeBase is the newest ancestor of a commit that one of some others has too, or zero.
func (r *Repo) MergeBase(commit objects.ID, others []objects.ID) (objects.ID, error) {
	const most = 200 // They go on a command line.
	args := []string{"merge-base", commit.String()}
	for _, other := range others {
		if len(args) < most && r.Has(other) {
			args = append(args, other.String())
		}
	}
	if len(args) == 2 {
		return objects.ID{}, nil
	}
	out, err := r.git(args...)
	if found := parseIDs(out); len(found) > 0 {
		return found[0], nil
	}
	if exitedWith(err, 1) {
		err = nil
	}
	return objects.ID{}, err
}
