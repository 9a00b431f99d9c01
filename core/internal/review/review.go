// Package review sorts the work tree's changes by the tasklets that made them.
package review

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/story"
	"github.com/tracelet/tracelet/core/internal/survival"
)

// Of reviews the uncommitted changes, or those of the branch.
func Of(c *catalog.Catalog, params api.ReviewParams) (api.Review, error) {
	name, base, err := baseOf(c.Store.Repo, params)
	if err != nil {
		return api.Review{}, err
	}
	k, err := compare(c, base)
	if err != nil {
		return api.Review{}, err
	}
	var paths []string
	for _, f := range k.files {
		paths = append(paths, f.path)
	}
	generated, err := c.Store.Repo.Generated(paths)
	if err != nil {
		return api.Review{}, err
	}
	result, ids := api.Review{Base: name, Commit: base.String(), Unexplained: []api.Unexplained{}}, map[string]bool{}
	for _, f := range progress.Each(c.Store.Progress, "Tracing files", k.files) {
		runtime.Gosched()
		rest, err := k.divide(f, ids)
		if err != nil {
			return api.Review{}, err
		}
		if rest != nil {
			rest.Generated = generated[f.path]
			result.Unexplained = append(result.Unexplained, *rest)
		}
	}
	result.Tasklets, err = describe(c, ids)
	result.Warnings = c.Warnings
	return result, err
}

func describe(c *catalog.Catalog, ids map[string]bool) ([]api.Reviewed, error) {
	var entries []*catalog.Entry
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		e, err := c.Get(id)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b *catalog.Entry) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Position, b.Position))
	})
	reviewed, locator, verdict := []api.Reviewed{}, survival.NewLocator(c), browse.OwnVerdicts(c)
	for _, e := range progress.Each(c.Store.Progress, "Reading tasklets", entries) {
		files, err := effect.Of(c, e)
		if err != nil {
			return nil, err
		}
		t := c.Describe(e, false)
		r := api.Reviewed{Reason: reason(t), Outcome: story.LastOutcome(t.Prompts, verdict(t))}
		if r.Files, err = locator.Locate(e, files); err != nil {
			return nil, err
		}
		r.Tasklet = t
		r.Tasklet.Prompts = []api.Prompt{}
		reviewed = append(reviewed, r)
	}
	return reviewed, nil
}

// reason is the first line of a summary that the title does not already say.
func reason(t api.Tasklet) string {
	words := func(text string) string { return strings.ToLower(strings.TrimRight(text, ".!… ")) }
	for _, line := range slices.Concat(t.Summary.Reasons, []string{t.Summary.Intent}, t.Summary.Decisions) {
		if line != "" && words(line) != words(t.Title) {
			return line
		}
	}
	return ""
}
