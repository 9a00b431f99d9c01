package repo

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
)

func maxCount(limit int) string { return "--max-count=" + strconv.Itoa(limit) }

// revList walks from some commits, short of others. Commits that were pruned are ignored.
func (r *Repo) revList(include, exclude []objects.ID, options ...string) ([]byte, error) {
	if len(revisions(include, nil)) == 0 {
		return nil, nil
	}
	return r.gitWithInput(revisions(include, exclude), append([]string{"rev-list", "--ignore-missing", "--stdin"}, options...)...)
}

// Commits lists up to limit commits that include reaches and exclude does not, newest first.
func (r *Repo) Commits(include, exclude []objects.ID, limit int) ([]objects.ID, error) {
	out, err := r.revList(include, exclude, maxCount(limit))
	return parseIDs(out), err
}

// NewCommits lists the commits of HEAD and the branches that known does not
// reach, oldest first, and those of them that no remote branch has. With linked
// work trees it keeps to HEAD, since the other branches may be in other hands.
func (r *Repo) NewCommits(head objects.ID, known []objects.ID, limit int) (all, local []objects.ID, err error) {
	options := []string{"--topo-order", "--reverse", maxCount(limit)}
	if !r.Shared() {
		options = append(options, "--branches")
	}
	out, err := r.revList([]objects.ID{head}, known, options...)
	if all = parseIDs(out); err != nil || len(all) == 0 {
		return nil, nil, err
	}
	out, err = r.revList([]objects.ID{head}, known, append(options, "--not", "--remotes")...)
	return all, parseIDs(out), err
}

// LastChangeSince finds the commit that last changed a path, or the zero ID if none did since a time. Unlike PathHistory, it stops there.
func (r *Repo) LastChangeSince(from objects.ID, since time.Time, path string) (objects.ID, error) {
	out, err := r.revList([]objects.ID{from}, nil, maxCount(1), "--max-age="+strconv.FormatInt(since.Unix(), 10), "--", path)
	return cmp.Or(parseIDs(out)...), err
}

// PathHistory lists the commits that changed a path, newest first. Each row is
// a commit, then for each of its parents the last commit that changed the path.
func (r *Repo) PathHistory(from objects.ID, exclude []objects.ID, path string) ([][]objects.ID, error) {
	out, err := r.revList([]objects.ID{from}, exclude, "--topo-order", "--parents", "--", path)
	var rows [][]objects.ID
	for line := range bytes.Lines(out) {
		rows = append(rows, parseIDs(line))
	}
	return rows, err
}

// Fetched lists what the last fetch brought, which need not be on any branch.
func (r *Repo) Fetched() []objects.ID {
	data, _ := r.disk.Read(r.GitDir + "/FETCH_HEAD") // Absent until the first fetch.
	var fetched []objects.ID
	for _, line := range lines(data) {
		id, _, _ := strings.Cut(line, "\t")
		fetched = append(fetched, parseIDs([]byte(id))...)
	}
	return fetched
}
