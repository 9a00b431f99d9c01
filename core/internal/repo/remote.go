package repo

import (
	"bytes"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Branch is the name of the branch that is checked out, or empty.
func (r *Repo) Branch() (string, error) {
	out, err := r.git("symbolic-ref", "--quiet", "HEAD")
	if exitedWith(err, 1) {
		return "", nil
	}
	return strings.TrimPrefix(strings.TrimSpace(string(out)), "refs/heads/"), err
}

// Tracking gives a remote's branches as they were last fetched or pushed, and the name of its default one if that is known.
func (r *Repo) Tracking(remote string) (branches map[string]objects.ID, head string, err error) {
	prefix := "refs/remotes/" + remote + "/"
	out, err := r.git("for-each-ref", "--format=%(objectname) %(refname) %(symref)", prefix)
	branches = map[string]objects.ID{}
	for _, line := range lines(out) {
		fields := strings.Fields(line)
		if len(fields) == 3 {
			head = strings.TrimPrefix(fields[2], prefix)
		} else if id, err := objects.ParseID(fields[0]); err == nil {
			branches[strings.TrimPrefix(fields[1], prefix)] = id
		}
	}
	return branches, head, err
}

// Graph lists the commits that include reaches and exclude does not, parents first. Each row is a commit, then its parents.
func (r *Repo) Graph(include, exclude []objects.ID) ([][]objects.ID, error) {
	out, err := r.revList(include, exclude, "--topo-order", "--reverse", "--parents")
	var rows [][]objects.ID
	for line := range bytes.Lines(out) {
		rows = append(rows, parseIDs(line))
	}
	return rows, err
}
