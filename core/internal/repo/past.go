package repo

import (
	"slices"
	"strconv"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// code selects the branches, without those on which Entire keeps its transcripts.
var code = []string{"--exclude=entire/*", "--branches", "--exclude=*/entire/*", "--remotes"}

func (r *Repo) codeList(head objects.ID, options ...string) ([]objects.ID, error) {
	out, err := r.gitWithInput(revisions([]objects.ID{head}, nil), slices.Concat([]string{"rev-list"}, options, code, []string{"--stdin"})...)
	return parseIDs(out), err
}

// CodeSince lists the commits of HEAD and the branches that were made from a time on, newest first.
func (r *Repo) CodeSince(head objects.ID, since time.Time) ([]objects.ID, error) {
	return r.codeList(head, "--max-age="+strconv.FormatInt(since.Unix(), 10))
}

// CodeUntil lists the last commits that were made up to a time.
func (r *Repo) CodeUntil(head objects.ID, until time.Time) ([]objects.ID, error) {
	const enough = 256
	return r.codeList(head, "--min-age="+strconv.FormatInt(until.Unix(), 10), maxCount(enough))
}
