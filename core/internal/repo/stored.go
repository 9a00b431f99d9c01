package repo

import (
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// StoredFile is a file on a branch that another tool keeps its records in.
type StoredFile struct {
	Path string
	ID   objects.ID
	// Size is -1 if the content is not on this machine.
	Size int64
}

// BranchTips lists the commits of a branch and of its remote-tracking branches, each once.
func (r *Repo) BranchTips(branch string) (tips []objects.ID, err error) {
	out, err := r.git("for-each-ref", "--format=%(objectname)", "refs/heads/"+branch, "refs/remotes/**/"+branch)
	seen := map[objects.ID]bool{}
	for _, id := range parseIDs(out) {
		if !seen[id] {
			seen[id], tips = true, append(tips, id)
		}
	}
	return tips, err
}

// StoredFiles lists a commit's regular files. It asks for the sizes of those alone that are here, since in a partial clone
// git would fetch each of the others.
func (r *Repo) StoredFiles(commit objects.ID) (files []StoredFile, err error) {
	out, err := r.git("ls-tree", "-r", "-z", "--full-tree", commit.String())
	if err != nil {
		return nil, err
	}
	var here []objects.ID
	for _, row := range split(out, "\x00") {
		about, path, _ := strings.Cut(row, "\t")
		if ids := parseIDs([]byte(about)); len(ids) == 1 && strings.HasPrefix(about, "100") {
			if files = append(files, StoredFile{path, ids[0], -1}); r.Has(ids[0]) {
				here = append(here, ids[0])
			}
		}
	}
	out, err = r.gitWithInput(revisions(here, nil), "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
	sizes := map[string]string{}
	for _, row := range lines(out) {
		id, size, _ := strings.Cut(row, " ")
		sizes[id] = size
	}
	for i, file := range files {
		if size, err := strconv.ParseInt(sizes[file.ID.String()], 10, 64); err == nil {
			files[i].Size = size
		}
	}
	return files, err
}
