// Package browse answers the questions of someone who reads: blame, the log, one tasklet, sessions and search.
package browse

import (
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/gitpath"
)

// Blame tells who wrote each line of a file.
func Blame(repos *catalog.Repositories, params api.BlameParams) (api.Blame, error) {
	switch {
	case params.Rev != "" && params.Contents != nil:
		return api.Blame{}, api.Errorf(api.CodeUsage, "give a revision or contents, not both")
	case params.ID != "" && (params.Rev != "" || params.Contents != nil):
		return api.Blame{}, api.Errorf(api.CodeUsage, "a tasklet's version takes neither a revision nor contents")
	case params.Start < 0 || params.End < 0 || params.End > 0 && params.End < params.Start:
		return api.Blame{}, api.Errorf(api.CodeUsage, "lines %d to %d are no range", params.Start, params.End)
	}
	c, path, err := repos.Holding(params.Dir, params.Path)
	if err != nil {
		return api.Blame{}, err
	}
	text, lineMap, err := lineMapOf(c, path, params)
	if err != nil {
		return api.Blame{}, err
	}
	if params.Start > max(text.Len(), 1) {
		return api.Blame{}, api.Errorf(api.CodeNotFound, "%s has only %d lines", params.Path, text.Len())
	}
	from, to := max(params.Start, 1)-1, text.Len()
	if params.End > 0 {
		to = min(to, params.End)
	}
	result := api.Blame{
		Path: gitpath.Quote(path), Root: c.Store.Repo.Root, Lines: text.Len(), Binary: text.Binary(),
		Ranges: catalog.Ranges(lineMap, from, to), Tasklets: map[string]api.Tasklet{},
	}
	for i := from; params.WithText && i < to; i++ {
		result.Text = append(result.Text, string(text.Line(i)))
	}
	c.Warn(c.Engine.Warnings()...)
	if result.Gaps, err = c.Engine.Gaps(path, text, lineMap, from, to, params.Explain); err != nil {
		return api.Blame{}, err
	}
	c.NoCommands = true
	defer func() { c.NoCommands = false }()
	for _, r := range result.Ranges {
		for _, id := range r.Tasklets {
			if _, described := result.Tasklets[id]; described {
				continue
			}
			entry, err := c.Get(id)
			if err != nil {
				return api.Blame{}, err
			}
			if entry.Time.IsZero() {
				entry.Time = writtenAt(lineMap, id)
			}
			result.Tasklets[id] = c.Describe(entry, params.Brief)
		}
	}
	result.Warnings = c.Warnings
	return result, nil
}

// writtenAt is all that is known of a tasklet that only a line's chain names.
func writtenAt(lineMap blame.Map, id string) time.Time {
	for _, run := range lineMap {
		for _, author := range run.Owner.Chain {
			if author.Tasklet == id {
				return time.UnixMilli(author.Time).UTC()
			}
		}
	}
	return time.Time{}
}
