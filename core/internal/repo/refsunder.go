package repo

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// RefsUnder gives the tips of the refs that match any of some patterns, as `git for-each-ref` reads them.
func (r *Repo) RefsUnder(patterns ...string) ([]objects.ID, error) {
	out, err := r.git(append([]string{"for-each-ref", "--format=%(objectname)"}, patterns...)...)
	return parseIDs(out), err
}

// CommitsBy lists the commits behind some tips that are on no local branch, and whose author has one of some addresses.
func (r *Repo) CommitsBy(tips []objects.ID, addresses ...string) ([]objects.ID, error) {
	args := []string{"rev-list", "--extended-regexp", "--regexp-ignore-case"}
	for _, address := range addresses {
		args = append(args, "--author=<"+regexp.QuoteMeta(address)+">")
	}
	out, err := r.gitWithInput(revisions(tips, nil), append(args, "--stdin", "--not", "--branches")...)
	return parseIDs(out), err
}

// Version is one content of one file.
type Version struct {
	Path string
	Blob objects.ID
}

// FirstCommitted tells when each version of some files was first committed to a branch or a tag. It passes
// over the remote branches that match a pattern.
func (r *Repo) FirstCommitted(paths []string, except string) (map[Version]time.Time, error) {
	input := []byte("--\n")
	for _, path := range paths {
		if !strings.ContainsAny(path, "\r\n") {
			input = fmt.Appendf(input, "%s\n", path)
		}
	}
	first := map[Version]time.Time{}
	if len(input) == len("--\n") {
		return first, nil
	}
	commits, err := r.gitWithInput(input, "rev-list", "--full-history", "--branches", "--tags", "--exclude="+except, "--remotes", "--stdin")
	if err != nil {
		return nil, err
	}
	out, err := r.gitWithInput(commits, "diff-tree", "--stdin", "--root", "-m", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--format=%ct")
	if err != nil {
		return nil, err
	}
	var when time.Time
	for fields := split(out, "\x00"); len(fields) > 0; fields = fields[1:] {
		words := strings.Fields(fields[0])
		if len(words) == 5 && len(fields) > 1 {
			fields = fields[1:]
			blob, _ := objects.ParseID(words[3]) // The zero ID is no version.
			if known, ok := first[Version{fields[0], blob}]; !ok || when.Before(known) {
				first[Version{fields[0], blob}] = when
			}
		} else if seconds, err := strconv.ParseInt(strings.TrimSpace(fields[0]), 10, 64); err == nil {
			when = time.Unix(seconds, 0)
		}
	}
	return first, nil
}
