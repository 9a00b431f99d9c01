package service

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/redact"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/predicate"
)

// generation is one run of the generator.
type generation struct {
	*Service
	tree      decisions.Tree
	catalogue *catalogue
	entries   []*entry
	redactor  *redact.Redactor
	result    api.PredicatesGenerated
}

func (s *Service) newGeneration(st *store.Store) (g *generation, err error) {
	g = &generation{Service: s, tree: s.decisions(st), catalogue: s.catalogue(st)}
	g.result = api.PredicatesGenerated{Root: st.Repo.Root, Files: []api.PredicateGenerated{}}
	if g.redactor, err = s.config.Redactor(st.Repo, true); err == nil {
		g.entries, err = g.catalogue.all()
	}
	return g, err
}

// PredicateGenerate drafts or refreshes predicates from the tasklets whose lines survive.
func (s *Service) PredicateGenerate(params api.PredicateGenerateParams) (api.PredicatesGenerated, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.PredicatesGenerated{}, err
	}
	g, err := s.newGeneration(st)
	if err != nil {
		return g.result, err
	}
	var named, folders []string
	for _, path := range params.Paths {
		inside, err := s.registry.Inside(st, params.Dir, path)
		switch source := sourceOf(inside); {
		case err != nil:
			return g.result, err
		case g.tree.IsFolder(inside):
			folders = append(folders, inside)
		case !g.tree.IsFile(source):
			return g.result, api.Errorf(api.CodeNotFound, "there is no regular file %s in the work tree", sourceOf(path))
		default:
			holder, _, err := s.registry.Holding(params.Dir, path)
			if err != nil {
				return g.result, err
			}
			if holder.Repo.Root != st.Repo.Root { // Its tasklets and its settings are there.
				return g.result, api.Errorf(api.CodeUsage, "%s belongs to the repository in %s: generate from there", path, holder.Repo.Root)
			}
			named = append(named, source)
		}
	}
	if len(params.Paths) == 0 {
		folders = []string{""}
	}
	sources, err := g.candidates(folders)
	if err != nil {
		return g.result, err
	}
	for _, source := range slices.Compact(slices.Sorted(slices.Values(append(sources, named...)))) {
		g.generate(source, slices.Contains(named, source))
	}
	return g.result, nil
}

// candidates lists the files in the folders that have a predicate, or that a tasklet changed under any name.
func (g *generation) candidates(folders []string) ([]string, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	var changed []string
	for _, e := range g.entries {
		changed = append(changed, e.files...)
	}
	changed, err := g.tree.Present(slices.Compact(slices.Sorted(slices.Values(changed))))
	if err != nil {
		return nil, err
	}
	files, err := g.tree.Sources()
	files = append(files, changed...)
	return slices.DeleteFunc(files, func(file string) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return gitpath.Within(file, folder) })
	}), err
}

// refreshesPredicates reports whether the repository has opted in, and the user not out.
func (s *Service) refreshesPredicates(st *store.Store) (bool, error) {
	const key = "predicate.auto"
	values, err := s.config.Repository(st.Repo)
	if err != nil {
		return false, err
	}
	if on, err := values.Bool(key, false); !on || err != nil {
		return false, err
	}
	if values, err = s.config.User(st.Repo); err != nil {
		return false, err
	}
	return values.Bool(key, true)
}

// offerRefresh tells the sender of an idle event to call PredicateRefresh. Doing the work here would hold up the next tool.
func (s *Service) offerRefresh(dir string, recorded *api.Recorded) {
	st, err := s.registry.At(dir)
	if err == nil {
		recorded.RefreshPredicates, err = s.refreshesPredicates(st)
	}
	if err != nil && !api.HasCode(err, api.CodeNoRepository) {
		recorded.Warnings = append(recorded.Warnings, "predicates are not refreshed: "+err.Error())
	}
}

// PredicateRefresh generates for the files of a session's tasklets, if the repository has opted in.
// It takes all of them, because the idle event of an earlier one may never have come.
func (s *Service) PredicateRefresh(params api.PredicateRefreshParams) (api.PredicatesGenerated, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.PredicatesGenerated{}, err
	}
	if on, err := s.refreshesPredicates(st); !on || err != nil {
		return api.PredicatesGenerated{Root: st.Repo.Root, Files: []api.PredicateGenerated{}}, err
	}
	g, err := s.newGeneration(st)
	if err != nil {
		return g.result, err
	}
	var sources []string
	for _, e := range g.entries {
		if e.session == params.SessionID {
			sources = append(sources, e.files...)
		}
	}
	for _, source := range slices.Compact(slices.Sorted(slices.Values(sources))) {
		if status := g.generate(source, false); status == decisions.Created || status == decisions.Updated {
			// No shell window claims a predicate. This takes it from an edit window that names it.
			saved := api.Event{Event: api.EventPersonEdit, Paths: []string{gitpath.Quote(st.Repo.Path(predicate.PathOf(source)))}}
			if _, err := capture.Record(s.host.System, s.registry, api.RecordParams{Where: params.Where, Event: saved}); err != nil {
				return g.result, err
			}
		}
	}
	return g.result, nil
}

// generate handles one source. One that was not named is passed over when there is nothing to say about it.
func (g *generation) generate(source string, named bool) string {
	if !named && (!decisions.Describable(source) || !g.tree.IsFile(source)) {
		return ""
	}
	authors, err := g.authors(source)
	if !named && len(authors) == 0 && !g.tree.Stamped(source) {
		return ""
	}
	done := api.PredicateGenerated{Path: gitpath.Quote(predicate.PathOf(source)), Source: gitpath.Quote(source), Tasklets: len(authors)}
	if err == nil {
		done.Status, err = g.tree.Generate(source, authors, g.known, g.redactor)
	}
	if err != nil {
		done.Status, done.Error = "failed", err.Error()
	}
	g.result.Files = append(g.result.Files, done)
	return done.Status
}

// authors lists the tasklets that last wrote a line of a file, in the order of their first lines.
func (g *generation) authors(source string) ([]decisions.Author, error) {
	text, lineMap, err := g.lineMap(g.catalogue.store, source, api.BlameParams{Path: source})
	if err != nil {
		return nil, err
	}
	var authors []decisions.Author
	for _, r := range rangesOf(lineMap, 0, text.Len()) {
		id := r.Tasklets[0]
		i := slices.IndexFunc(authors, func(a decisions.Author) bool { return a.ID == id })
		if i < 0 {
			found, _, err := g.catalogue.one(id)
			if err != nil {
				return nil, err
			}
			found.id, i = id, len(authors)
			authors = append(authors, decisions.Author{Tasklet: g.catalogue.describe(found, false)})
		}
		authors[i].Lines += r.End - r.Start + 1
	}
	return authors, nil
}

func (g *generation) known(id string) bool {
	return slices.ContainsFunc(g.entries, func(e *entry) bool { return strings.HasPrefix(e.id, id) })
}
