package decisions

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/predicate"
)

func treeOf(c *catalog.Catalog) Tree {
	return Tree{Repo: c.Store.Repo, Disk: c.Store.Disk, System: c.Host.System}
}

// SourceOf lets a predicate's path stand for its source.
func SourceOf(path string) string {
	if source, ok := predicate.SourceOf(path); ok {
		return source
	}
	return path
}

// Read gives a source's predicate.
func Read(repos *catalog.Repositories, params api.PredicateReadParams) (api.PredicateRead, error) {
	c, path, err := repos.Holding(params.Dir, params.Path)
	if err != nil {
		return api.PredicateRead{}, err
	}
	source := SourceOf(path)
	tree := treeOf(c)
	read := api.PredicateRead{
		Root: c.Store.Repo.Root, Path: gitpath.Quote(predicate.PathOf(source)), Source: gitpath.Quote(source), Predicate: tree.Read(source),
	}
	read.Stale, _ = tree.Stale(source) // History that cannot be read must not hide the predicate. A check reports it.
	return read, nil
}

// Write sets fields of a source's predicate. Given preview, it passes the change to that, and writes nothing.
func Write(repos *catalog.Repositories, params api.PredicateWriteParams, preview func(old, data []byte)) error {
	c, path, err := repos.Holding(params.Dir, params.Path)
	if err != nil {
		return err
	}
	source := SourceOf(path)
	filter, err := publish.For(c.Config, c.Store.Repo)
	if err != nil {
		return err
	}
	tree := treeOf(c)
	tree.Preview = preview
	return tree.Write(source, params, filter)
}

// predicatesAt lists the sources that have a predicate, of all those named and in the folders named.
func predicatesAt(c *catalog.Catalog, dir string, paths []string) (Tree, []string, error) {
	tree := treeOf(c)
	all, err := tree.Sources()
	if err != nil || len(paths) == 0 {
		return tree, all, err
	}
	var chosen []string
	for _, path := range paths {
		inside, err := c.Registry.Inside(c.Store, dir, path)
		if err != nil {
			return tree, nil, err
		}
		inside, count := SourceOf(inside), len(chosen)
		if tree.IsFile(predicate.PathOf(inside)) {
			chosen = append(chosen, inside)
		}
		chosen = append(chosen, slices.DeleteFunc(slices.Clone(all), func(source string) bool { return !gitpath.Within(source, inside) })...)
		if len(chosen) == count && !c.Store.Disk.Lstat(c.Store.Repo.Path(inside)).Exists {
			return tree, nil, api.Errorf(api.CodeNotFound, "there is no file or folder %s", path)
		}
	}
	slices.Sort(chosen)
	return tree, slices.Compact(chosen), nil
}

// List lists a work tree's predicates.
func List(c *catalog.Catalog, params api.PredicateListParams) (api.PredicateList, error) {
	tree, sources, err := predicatesAt(c, params.Dir, params.Paths)
	if err != nil {
		return api.PredicateList{}, err
	}
	list := api.PredicateList{Root: tree.Repo.Root, Predicates: []api.Predicate{}}
	for _, source := range sources {
		p := tree.Read(source)
		lacks := func(tag string) bool {
			return !slices.ContainsFunc(p.Tags, func(has string) bool { return strings.EqualFold(has, tag) })
		}
		if p != nil && !slices.ContainsFunc(params.Tags, lacks) {
			p.Long = ""
			list.Predicates = append(list.Predicates, *p)
		}
	}
	return list, nil
}

// Check holds predicates against the work tree and its history.
func Check(c *catalog.Catalog, params api.PredicateCheckParams) (api.PredicateReport, error) {
	tree, sources, err := predicatesAt(c, params.Dir, params.Paths)
	if err != nil {
		return api.PredicateReport{}, err
	}
	return tree.Check(sources, params.Fix)
}
