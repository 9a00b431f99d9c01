package vars

import (
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
)

const requiredVars = "vars.require"

// required lists the names that the repository wants on every tasklet, and then some more.
func required(c *catalog.Catalog, more ...string) ([]string, error) {
	settings, err := c.Config.Repository(c.Store.Repo)
	if err != nil {
		return nil, err
	}
	err = settings.Check(requiredVars, func(list string) error {
		_, err := Names([]string{list})
		return err
	})
	if err != nil {
		return nil, err
	}
	return Names(append(settings.All(requiredVars), more...))
}

// Edit reads or changes the variables of a work tree or a tasklet.
func Edit(c *catalog.Catalog, params api.VarsParams) (api.Vars, error) {
	edit, err := editOf(params)
	if err != nil {
		return api.Vars{}, err
	}
	wanted, err := required(c)
	if err != nil {
		return api.Vars{}, err
	}
	var values map[string]string
	switch {
	case params.Tasklet != "":
		values, err = relabel(c, params.Tasklet, edit)
	case edit != nil:
		values, err = c.Store.EditVars(edit)
	default:
		values, err = c.Store.Vars()
	}
	return api.Vars{Vars: values, Missing: append([]string{}, Missing(wanted, values)...)}, err
}

// editOf is nil if nothing is to change.
func editOf(params api.VarsParams) (func(map[string]string), error) {
	var set Set
	if err := set.Assign(params.Set); err != nil {
		return nil, err
	}
	if empty := Missing(slices.Sorted(maps.Keys(set.Values)), set.Values); len(empty) > 0 {
		return nil, api.Errorf(api.CodeUsage, "the value of %q is empty: unset the variable instead", empty[0])
	}
	unset, err := readNames(params.Unset, canonical)
	if err != nil || len(unset)+len(set.Values) == 0 {
		return nil, err
	}
	return func(values map[string]string) {
		for _, name := range unset {
			delete(values, name)
		}
		maps.Copy(values, set.Values)
	}, nil
}

func relabel(c *catalog.Catalog, id string, edit func(map[string]string)) (map[string]string, error) {
	found, err := c.Resolve(id)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	maps.Copy(values, c.Describe(found, true).Vars)
	if edit == nil {
		return values, nil
	}
	edit(values)
	return values, c.Relabel(found, values)
}

// Check finds the tasklets of some commits that lack a required variable.
func Check(c *catalog.Catalog, params api.CheckParams) (api.Checked, error) {
	wanted, err := required(c, params.Require...)
	if err != nil {
		return api.Checked{}, err
	}
	span, err := c.Store.Repo.Span(params.Range)
	if err != nil {
		return api.Checked{}, err
	}
	checked := api.Checked{Required: append([]string{}, wanted...), Commits: len(span.Commits), Failures: []api.Unlabelled{}}
	seen := map[string]bool{}
	for _, commit := range span.Commits {
		brought, err := c.Engine.Brought(commit)
		if err != nil {
			return checked, err
		}
		for _, id := range brought {
			if seen[id] {
				continue
			}
			found, err := c.Get(id)
			if err != nil {
				return checked, err
			} else if found.Unlabelled { // Nobody could label it.
				continue
			}
			seen[id] = true
			t := c.Describe(found, true)
			if missing := Missing(wanted, t.Vars); len(missing) > 0 {
				checked.Failures = append(checked.Failures, api.Unlabelled{ID: id, Title: t.Title, Commit: commit.String(), Missing: missing})
			}
		}
	}
	if traced, err := c.Store.Traced(); err == nil && !traced {
		c.Warn("this clone has no traces, so there is nothing to check: fetch them first with 'tracelet sync'")
	}
	checked.Tasklets, checked.Warnings = len(seen), c.Warnings
	return checked, nil
}

// Filter passes the tasklets that have each NAME=VALUE, and any value for each bare NAME.
func Filter(conditions []string) (func(api.Tasklet) bool, error) {
	var wanted [][2]string
	for _, condition := range conditions {
		typed, value, assigned := strings.Cut(condition, "=")
		name, err := canonical(typed)
		if err != nil {
			return nil, err
		}
		if value = strings.TrimSpace(value); assigned && value == "" {
			return nil, api.Errorf(api.CodeUsage, "the value of %q is empty: leave out the = to accept any", name)
		}
		wanted = append(wanted, [2]string{name, value})
	}
	return func(t api.Tasklet) bool {
		return !slices.ContainsFunc(wanted, func(w [2]string) bool { return t.Vars[w[0]] == "" || w[1] != "" && t.Vars[w[0]] != w[1] })
	}, nil
}
