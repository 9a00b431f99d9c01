package browse

import (
	"cmp"
	"errors"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// version is a file before or after a tasklet, or in a commit.
type version struct {
	api.File
	// It is a side of a recorded change, or else a commit's file, or else a checkpoint's.
	recorded blame.Recorded
	commit   objects.ID
}

// File gives a file as it was before or after a tasklet, or in a commit.
func File(repos *catalog.Repositories, params api.FileParams) (api.File, error) {
	if params.Rev != "" && params.ID != "" {
		return api.File{}, api.Errorf(api.CodeUsage, "give a revision or a tasklet, not both")
	}
	c, path, err := repos.Holding(params.Dir, params.Path)
	if err != nil {
		return api.File{}, err
	}
	if params.Rev == "" {
		v, err := versionOf(c, path, params)
		return v.File, err
	}
	commit, err := c.Store.Repo.Resolve(params.Rev)
	v, readErr := inCommit(c, commit, path)
	return v.File, cmp.Or(err, readErr)
}

// lineMapOf blames the version that the parameters name.
func lineMapOf(c *catalog.Catalog, path string, params api.BlameParams) (*diff.Text, blame.Map, error) {
	if params.ID == "" {
		return c.LineMap(path, params)
	}
	v, err := versionOf(c, path, api.FileParams{ID: params.ID, Side: params.Side, Path: params.Path, Fallback: true})
	switch {
	case err != nil || !v.Exists:
		return diff.Parse(nil), nil, err
	case v.recorded.Change != nil:
		lineMap, err := c.Engine.OfChange(v.recorded, params.Side == "after")
		return diff.Parse(v.Content), lineMap, err
	case !v.commit.IsZero():
		return c.LineMap(path, api.BlameParams{Path: params.Path, Rev: v.commit.String()})
	}
	return c.LineMap(path, api.BlameParams{Path: params.Path, Contents: v.Content})
}

func versionOf(c *catalog.Catalog, path string, params api.FileParams) (v version, err error) {
	if params.Side != "before" && params.Side != "after" {
		return v, api.Errorf(api.CodeUsage, `the side is "before" or "after", not %q`, params.Side)
	}
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return v, err
	}
	after := params.Side == "after"
	if params.Fallback && entry.Before.IsZero() {
		return fromCommits(c, entry, path, after)
	}
	if entry.NoCheckpoint != nil {
		return v, entry.NoCheckpoint
	}
	for _, w := range entry.Windows {
		for i, change := range w.Changes {
			if string(change.Path) == path && (after || v.recorded.Change == nil) {
				v.recorded = blame.Recorded{Change: &w.Changes[i], Window: w}
			}
		}
	}
	change := v.recorded.Change
	if entry.Imported && (change == nil || change.Partial || change.Guessed && !after) {
		if params.Fallback {
			return fromCommits(c, entry, path, after)
		}
		return v, api.Errorf(api.CodeNotFound, "tasklet %.8s was imported, and its transcript does not tell all of %s %s it", entry.ID, params.Path, params.Side)
	}
	var file objects.Entry
	switch {
	case change != nil && after:
		file = change.After
	case change != nil:
		file = change.Before
	case after:
		file, err = objects.LookupIn(c.Store, entry.After, path)
	default:
		file, err = objects.LookupIn(c.Store, entry.Before, path)
	}
	if change == nil && file.ID == store.Unkept().ID() {
		return v, api.Errorf(api.CodeNotFound, "the tasklet did not change %s, which is large, so that version of it was not kept", params.Path)
	}
	if c.Store.Erased(file.ID) {
		return v, api.Errorf(api.CodeNotFound, "that version of %s was erased by 'tracelet forget --files'", params.Path)
	}
	content, readErr := objects.ReadBlob(c.Store, file.ID)
	if err = errors.Join(err, readErr); errors.Is(err, objects.ErrNotFound) && change == nil {
		err = api.Errorf(api.CodeNotFound, "the tasklet did not change %s, and git has since pruned that version of it", params.Path)
	}
	v.File = api.File{Exists: file.Exists(), Content: append([]byte{}, content...)}
	return v, err
}

// fromCommits stands in for a checkpoint: "before" is the parent of the
// first commit that brought in the tasklet, and "after" is the last such commit.
func fromCommits(c *catalog.Catalog, e *catalog.Entry, path string, after bool) (version, error) {
	commits, err := c.CommitsOf(e)
	if err != nil {
		return version{}, err
	}
	if len(commits) == 0 {
		return version{}, api.Errorf(api.CodeNotFound, "the tasklet has no checkpoint on this machine, and no commit on this branch")
	}
	commit, newest, err := c.Around(commits)
	if after {
		commit = newest
	} else {
		commits = commits[len(commits)-1:]
	}
	v, readErr := inCommit(c, commit, path)
	v.Commit = commits[0]
	return v, cmp.Or(err, readErr)
}

func inCommit(c *catalog.Catalog, commit objects.ID, path string) (version, error) {
	file, err := objects.LookupIn(c.Engine, commit, path)
	content, _, readErr := c.Engine.Content(file.ID, path)
	return version{File: api.File{Exists: file.Exists(), Content: append([]byte{}, content...)}, commit: commit}, cmp.Or(err, readErr)
}
