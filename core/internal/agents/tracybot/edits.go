package tracybot

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// snapshot is an agent's commit. Its parent is the snapshot before it, or the user's own commit.
type snapshot struct {
	id objects.ID
	objects.Commit
	parent objects.Commit
}

// olderFirst puts first the copy that is nearest to what happened. A rebased one keeps its time, but has a later parent.
func olderFirst(a, b snapshot) int {
	return cmp.Or(a.Time.Compare(b.Time), a.parent.Time.Compare(b.parent.Time), cmp.Compare(a.id.String(), b.id.String()))
}

// changes gives each file once. A copy made for a user's commit has only that commit's files, so all copies are read.
func (t *turn) changes(r objects.Reader, skip func(string)) (changes []objects.Delta) {
	seen := map[string]bool{}
	for _, s := range t.copies {
		deltas, err := objects.DiffTrees(r, s.parent.Tree, s.Tree)
		if err != nil {
			skip("a snapshot whose files are missing")
		}
		// On a later parent, whatever that has gained looks as if the agent had deleted it.
		moved := s.parent.Time.After(t.ended.Add(time.Second))
		for _, d := range deltas {
			if !seen[d.Path] && d.Before.ID != d.After.ID && isText(d.Before) && isText(d.After) && (d.After.Exists() || !moved) {
				changes, seen[d.Path] = append(changes, d), true
			}
		}
	}
	return changes
}

// isText is false for a symbolic link and a submodule.
func isText(e objects.Entry) bool {
	return !e.Exists() || e.Mode == filemode.Regular || e.Mode == filemode.Executable
}

func tellEdits(r *repo.Repo, turns []*turn, to agents.Listener) error {
	changes, paths := make([][]objects.Delta, len(turns)), map[string]bool{}
	for i, t := range turns {
		changes[i] = t.changes(r, to.Skip)
		for _, d := range changes[i] {
			paths[d.Path] = true
		}
	}
	committed, err := r.FirstCommitted(slices.Sorted(maps.Keys(paths)), "*/tracy/*")
	if err != nil {
		return err
	}
	for i, t := range turns {
		began := t.began(len(t.PlanOutputs)).Truncate(time.Second)
		for _, d := range changes[i] {
			// Tracybot takes no snapshot of a clean work tree, so a checkout or a pull falls into the agent's next one.
			if when, ok := committed[repo.Version{Path: d.Path, Blob: d.After.ID}]; ok && d.After.Exists() && when.Before(began) {
				continue
			}
			before, beforeErr := content(r, d.Before)
			after, afterErr := content(r, d.After)
			if beforeErr != nil || afterErr != nil {
				to.Skip("a file that is missing or too large")
				continue
			}
			err := to.Edit(agents.Edit{
				Prompt: t.buildID(), Time: t.ended, Path: "/" + d.Path, Dir: "/",
				Created: before == nil, Deleted: after == nil, Before: before, After: after,
			})
			if err != nil {
				return err
			}
			runtime.Gosched()
		}
	}
	return nil
}

func content(r objects.Reader, e objects.Entry) (*string, error) {
	if !e.Exists() {
		return nil, nil
	}
	data, err := objects.ReadBlob(r, e.ID)
	return new(string(data)), err
}
