package repo

import (
	"bytes"
	"strconv"
	"strings"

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

// LocalCommits lists the commits up to head that neither exclude nor a remote branch reaches, oldest first.
func (r *Repo) LocalCommits(head objects.ID, exclude []objects.ID, limit int) ([]objects.ID, error) {
	out, err := r.revList([]objects.ID{head}, exclude, "--topo-order", "--reverse", maxCount(limit), "--not", "--remotes")
	return parseIDs(out), err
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

// Touching lists which of the given commits changed one of the paths.
func (r *Repo) Touching(commits []objects.ID, paths []string) ([]objects.ID, error) {
	args := append([]string{"diff-tree", "--stdin", "-r", "--root", "--no-patch", "--no-renames", "--"}, paths...)
	out, err := r.gitWithInput(revisions(commits, nil), args...)
	return parseIDs(out), err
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
