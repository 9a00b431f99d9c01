package service

import (
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
	"github.com/tracelet/tracelet/core/internal/vars"
)

const requiredVars = "vars.require"

// required lists the names that the repository wants on every tasklet, and then some more.
func (s *Service) required(st *store.Store, more ...string) ([]string, error) {
	settings, err := s.config.Repository(st.Repo)
	if err != nil {
		return nil, err
	}
	err = settings.Check(requiredVars, func(list string) error {
		_, err := vars.Names([]string{list})
		return err
	})
	if err != nil {
		return nil, err
	}
	return vars.Names(append(settings.All(requiredVars), more...))
}

// Vars reads or changes the variables of a work tree or a tasklet.
func (s *Service) Vars(params api.VarsParams) (api.Vars, error) {
	defer s.registry.Release()
	edit, err := varsEdit(params)
	if err != nil {
		return api.Vars{}, err
	}
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Vars{}, err
	}
	required, err := s.required(st)
	if err != nil {
		return api.Vars{}, err
	}
	var values map[string]string
	switch {
	case params.Tasklet != "":
		values, err = s.relabel(st, params.Tasklet, edit)
	case edit != nil:
		values, err = st.EditVars(edit)
	default:
		values, err = st.Vars()
	}
	return api.Vars{Vars: values, Missing: append([]string{}, vars.Missing(required, values)...)}, err
}

// varsEdit is nil if nothing is to change.
func varsEdit(params api.VarsParams) (func(map[string]string), error) {
	var set vars.Set
	if err := set.Assign(params.Set); err != nil {
		return nil, err
	}
	if empty := vars.Missing(slices.Sorted(maps.Keys(set.Values)), set.Values); len(empty) > 0 {
		return nil, api.Errorf(api.CodeUsage, "the value of %q is empty: unset the variable instead", empty[0])
	}
	unset, err := vars.Names(params.Unset)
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

func (s *Service) relabel(st *store.Store, id string, edit func(map[string]string)) (map[string]string, error) {
	c := s.catalogue(st)
	found, _, err := c.resolve(id)
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	maps.Copy(values, c.describe(found, true).Vars)
	if edit == nil {
		return values, nil
	}
	session, _, err := st.Session(found.session)
	if err != nil {
		return nil, err
	}
	if !session.HasChanged(found.prompt) {
		return nil, api.Errorf(api.CodeFailed, "the conversation of tasklet %s was not recorded here, so its variables cannot be changed here", found.id)
	}
	edit(values)
	return values, st.Note(found.session, tasklet.Label(found.session, found.prompt, values))
}

// Check finds the tasklets of some commits that lack a required variable.
func (s *Service) Check(params api.CheckParams) (api.Checked, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Checked{}, err
	}
	required, err := s.required(st, params.Require...)
	if err != nil {
		return api.Checked{}, err
	}
	span, err := st.Repo.Span(params.Range)
	if err != nil {
		return api.Checked{}, err
	}
	checked := api.Checked{Required: append([]string{}, required...), Commits: len(span.Commits), Failures: []api.Unlabelled{}}
	c, seen := s.catalogue(st), map[string]bool{}
	for _, commit := range span.Commits {
		brought, err := s.engine(st).Brought(commit)
		if err != nil {
			return checked, err
		}
		for _, id := range brought {
			if seen[id] {
				continue
			}
			found, _, err := c.one(id)
			if err != nil {
				return checked, err
			} else if found.noted != nil { // Nobody could label it.
				continue
			}
			found.id, seen[id] = id, true
			t := c.describe(found, true)
			if missing := vars.Missing(required, t.Vars); len(missing) > 0 {
				checked.Failures = append(checked.Failures, api.Unlabelled{ID: id, Title: t.Title, Commit: commit.String(), Missing: missing})
			}
		}
	}
	if traced, err := st.Traced(); err == nil && !traced {
		c.warn("this clone has no traces, so there is nothing to check: fetch them first with 'tracelet sync'")
	}
	checked.Tasklets, checked.Warnings = len(seen), c.warnings
	return checked, nil
}

// varsFilter passes the tasklets that have each NAME=VALUE, and any value for each bare NAME.
func varsFilter(conditions []string) (func(api.Tasklet) bool, error) {
	var wanted [][2]string
	for _, condition := range conditions {
		typed, value, assigned := strings.Cut(condition, "=")
		name, err := vars.Name(typed)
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
