package review

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
)

// Removals tells who took out the lines of an earlier version that the work tree lacks.
func Removals(repos *catalog.Repositories, params api.RemovalsParams) (api.Removals, error) {
	result := api.Removals{Ranges: []api.Removal{}, Tasklets: map[string]api.Tasklet{}}
	c, path, err := repos.Holding(params.Dir, params.Path)
	if err != nil {
		return result, err
	}
	base, err := c.Store.Repo.Resolve(cmp.Or(params.Rev, "HEAD"))
	if err != nil {
		return result, err
	}
	k, err := compare(c, base)
	if err != nil {
		return result, err
	}
	at := slices.IndexFunc(k.files, func(f changedFile) bool { return f.path == path || f.from == path })
	if at < 0 {
		return result, nil
	}
	x, err := k.explain(k.files[at], params.Contents)
	if err != nil {
		return result, err
	}
	for i, id := range x.Removed {
		if last := len(result.Ranges) - 1; last >= 0 && result.Ranges[last].End == i && result.Ranges[last].Tasklet == id {
			result.Ranges[last].End++
		} else if id != "" {
			result.Ranges = append(result.Ranges, api.Removal{Start: i + 1, End: i + 1, Tasklet: id})
		}
		if _, described := result.Tasklets[id]; !described && id != "" {
			e, err := c.Get(id)
			if err != nil {
				return result, err
			}
			result.Tasklets[id] = c.Describe(e, true)
		}
	}
	result.Warnings = c.Warnings
	return result, nil
}
