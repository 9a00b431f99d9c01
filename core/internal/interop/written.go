package interop

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Written counts the lines that a note gives a tasklet, and that its commit has.
func (n *Notes) Written(t *Tasklet) (lines int) {
	for path, length := range n.lengths(t.Commit) {
		for _, span := range slices.Concat(t.Lines[path], t.Mixed[path]) {
			lines += max(0, min(span[1], length)-span[0]+1)
		}
	}
	return lines
}

// lengths counts the lines of the files that a commit's note names. For one that cannot be read, the note is believed.
func (n *Notes) lengths(id objects.ID) gitpath.Map[int] {
	cached, lengths := n.store.CachePath("lengths", id.String(), reading, n.blobOf(id).String()), gitpath.Map[int]{}
	note := n.On(id)
	if note == nil || json.Unmarshal(store.ReadCached(n.store.Disk, cached), &lengths) == nil {
		return lengths
	}
	commit, failure := objects.ReadCommit(n.store.Repo, id)
	for _, t := range note.Tasklets {
		for _, path := range t.Files() {
			if _, known := lengths[gitpath.Path(path)]; !known {
				length, err := n.length(commit.Tree, path)
				lengths[gitpath.Path(path)], failure = length, cmp.Or(failure, err)
			}
		}
	}
	if data, err := json.Marshal(lengths); cmp.Or(failure, err) == nil {
		n.store.Cache(cached, data)
	}
	return lengths
}

func (n *Notes) length(tree objects.ID, path string) (int, error) {
	entry, lookupErr := objects.Lookup(n.store.Repo, tree, path)
	text, err := objects.ReadBlob(n.store.Repo, entry.ID)
	if err = cmp.Or(lookupErr, err); err != nil {
		return math.MaxInt32, err
	}
	if len(text) == 0 {
		return 0, nil
	}
	return bytes.Count(text[:len(text)-1], []byte("\n")) + 1, nil
}
