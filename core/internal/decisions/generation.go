package decisions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/predicate"
)

// generation is one run of the generator.
type generation struct {
	*catalog.Catalog
	tree    Tree
	entries []*catalog.Entry
	filter  *publish.Filter
	result  api.PredicatesGenerated
}

func newGeneration(c *catalog.Catalog) (g *generation, err error) {
	g = &generation{Catalog: c, tree: treeOf(c), result: api.PredicatesGenerated{Root: c.Store.Repo.Root, Files: []api.PredicateGenerated{}}}
	if g.filter, err = publish.For(c.Config, c.Store.Repo); err == nil {
		g.entries, err = c.All()
	}
	return g, err
}

// Generate drafts or refreshes predicates from the tasklets whose lines survive.
func Generate(c *catalog.Catalog, params api.PredicateGenerateParams) (api.PredicatesGenerated, error) {
	g, err := newGeneration(c)
	if err != nil {
		return g.result, err
	}
	var named, folders []string
	for _, path := range params.Paths {
		inside, err := c.Registry.Inside(c.Store, params.Dir, path)
		switch source := SourceOf(inside); {
		case err != nil:
			return g.result, err
		case g.tree.IsFolder(inside):
			folders = append(folders, inside)
		case !g.tree.IsFile(source):
			return g.result, api.Errorf(api.CodeNotFound, "there is no regular file %s in the work tree", SourceOf(path))
		default:
			holder, _, err := c.Registry.Holding(params.Dir, path)
			if err != nil {
				return g.result, err
			}
			if holder.Repo.Root != c.Store.Repo.Root { // Its tasklets and its settings are there.
				return g.result, api.Errorf(api.CodeUsage, "%s belongs to the repository in %s: generate from there", path, holder.Repo.Root)
			}
			named = append(named, source)
		}
	}
	if len(params.Paths) == 0 {
		folders = []string{""}
	}
	sources, err := g.candidates(folders)
	if err == nil {
		sources, err = g.unsealed(slices.DeleteFunc(sources, func(source string) bool { return slices.Contains(named, source) }))
	}
	if err != nil {
		return g.result, err
	}
	for _, source := range progress.Each(g.Store.Progress, "Drafting predicates", slices.Compact(slices.Sorted(slices.Values(append(sources, named...))))) {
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
		changed = append(changed, e.Files...)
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

// unsealed sorts some sources, and drops those that git may encrypt: a predicate would tell of them in plain text.
func (g *generation) unsealed(sources []string) ([]string, error) {
	sources = slices.Compact(slices.Sorted(slices.Values(sources)))
	sealed, err := g.Store.Repo.Sealed(sources)
	return slices.DeleteFunc(sources, func(source string) bool {
		filter, is := sealed[source]
		if is {
			g.result.Warnings = append(g.result.Warnings,
				fmt.Sprintf("%s may be encrypted in git, by the filter %s, so it gets a predicate only if you name it", gitpath.Quote(source), filter))
		}
		return is
	}), err
}

// Refreshes reports whether the repository has opted in to Refresh, and the user not out.
func Refreshes(c *catalog.Catalog) (bool, error) {
	const key = "predicate.auto"
	values, err := c.Config.Repository(c.Store.Repo)
	if err != nil {
		return false, err
	}
	if on, err := values.Bool(key, false); !on || err != nil {
		return false, err
	}
	if values, err = c.Config.User(c.Store.Repo); err != nil {
		return false, err
	}
	return values.Bool(key, true)
}

// Refresh generates for the files of a session's tasklets, if that is wanted.
func Refresh(c *catalog.Catalog, params api.PredicateRefreshParams) (api.PredicatesGenerated, error) {
	if on, err := Refreshes(c); !on || err != nil {
		return api.PredicatesGenerated{Root: c.Store.Repo.Root, Files: []api.PredicateGenerated{}}, err
	}
	g, err := newGeneration(c)
	if err != nil {
		return g.result, err
	}
	var sources []string
	for _, e := range g.entries {
		if e.Session == params.SessionID {
			sources = append(sources, e.Files...)
		}
	}
	if sources, err = g.unsealed(sources); err != nil {
		return g.result, err
	}
	for _, source := range sources {
		if status := g.generate(source, false); status == Created || status == Updated {
			// No shell window claims a predicate. This takes it from an edit window that names it.
			saved := api.Event{Event: api.EventPersonEdit, Paths: []string{gitpath.Quote(c.Store.Repo.Path(predicate.PathOf(source)))}}
			if _, err := capture.Record(c.Host.System, c.Registry, api.RecordParams{Where: params.Where, Event: saved}); err != nil {
				return g.result, err
			}
		}
	}
	return g.result, nil
}

// generate handles one source. One that was not named is passed over when there is nothing to say about it.
func (g *generation) generate(source string, named bool) string {
	if !named && (!describable(source) || !g.tree.IsFile(source)) {
		return ""
	}
	authors, err := g.authors(source)
	if !named && len(authors) == 0 && !g.tree.Stamped(source) {
		return ""
	}
	done := api.PredicateGenerated{Path: gitpath.Quote(predicate.PathOf(source)), Source: gitpath.Quote(source), Tasklets: len(authors)}
	if err == nil {
		done.Status, done.Cited, err = g.tree.Generate(source, named, authors, g.known, g.filter)
	}
	if err != nil {
		done.Status, done.Error = "failed", err.Error()
	}
	g.result.Files = append(g.result.Files, done)
	return done.Status
}

func (g *generation) known(id string) bool {
	return slices.ContainsFunc(g.entries, func(e *catalog.Entry) bool { return strings.HasPrefix(e.ID, id) })
}
