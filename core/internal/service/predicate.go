package service

import (
	"errors"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
	"github.com/tracelet/tracelet/predicate"
)

func (s *Service) decisions(st *store.Store) decisions.Tree {
	return decisions.Tree{Repo: st.Repo, Disk: st.Disk, System: s.host.System}
}

// sourceOf lets a predicate's path stand for its source.
func sourceOf(path string) string {
	if source, ok := predicate.SourceOf(path); ok {
		return source
	}
	return path
}

func (s *Service) predicateSource(dir, path string) (*store.Store, string, error) {
	if path == "" {
		return nil, "", api.Errorf(api.CodeUsage, "the path is missing")
	}
	st, inside, err := s.registry.Holding(dir, path)
	return st, sourceOf(inside), err
}

// PredicateRead gives a source's predicate.
func (s *Service) PredicateRead(params api.PredicateReadParams) (api.PredicateRead, error) {
	defer s.registry.Release()
	st, source, err := s.predicateSource(params.Dir, params.Path)
	if err != nil {
		return api.PredicateRead{}, err
	}
	tree := s.decisions(st)
	read := api.PredicateRead{
		Root: st.Repo.Root, Path: gitpath.Quote(predicate.PathOf(source)), Source: gitpath.Quote(source), Predicate: tree.Read(source),
	}
	read.Stale, _ = tree.Stale(source) // History that cannot be read must not hide the predicate. A check reports it.
	return read, nil
}

// PredicateWrite sets fields of a source's predicate.
func (s *Service) PredicateWrite(params api.PredicateWriteParams) (api.PredicateRead, error) {
	defer s.registry.Release()
	if err := s.writePredicate(params, nil); err != nil {
		return api.PredicateRead{}, err
	}
	return s.PredicateRead(api.PredicateReadParams{Where: params.Where, Path: params.Path})
}

func (s *Service) writePredicate(params api.PredicateWriteParams, preview func(old, data []byte)) error {
	st, source, err := s.predicateSource(params.Dir, params.Path)
	if err != nil {
		return err
	}
	redactor, err := s.config.Redactor(st.Repo, true)
	if err != nil {
		return err
	}
	tree := s.decisions(st)
	tree.Preview = preview
	return tree.Write(source, params, redactor)
}

// predicatesAt lists the sources that have a predicate, of all those named and in the folders named.
func (s *Service) predicatesAt(dir string, paths []string) (decisions.Tree, []string, error) {
	st, err := s.registry.At(dir)
	if err != nil {
		return decisions.Tree{}, nil, err
	}
	tree := s.decisions(st)
	all, err := tree.Sources()
	if err != nil || len(paths) == 0 {
		return tree, all, err
	}
	var chosen []string
	for _, path := range paths {
		inside, err := s.registry.Inside(st, dir, path)
		if err != nil {
			return tree, nil, err
		}
		inside, count := sourceOf(inside), len(chosen)
		if tree.IsFile(predicate.PathOf(inside)) {
			chosen = append(chosen, inside)
		}
		chosen = append(chosen, slices.DeleteFunc(slices.Clone(all), func(source string) bool { return !gitpath.Within(source, inside) })...)
		if len(chosen) == count && !st.Disk.Lstat(st.Repo.Path(inside)).Exists {
			return tree, nil, api.Errorf(api.CodeNotFound, "there is no file or folder %s", path)
		}
	}
	slices.Sort(chosen)
	return tree, slices.Compact(chosen), nil
}

// PredicateList lists a work tree's predicates.
func (s *Service) PredicateList(params api.PredicateListParams) (api.PredicateList, error) {
	defer s.registry.Release()
	tree, sources, err := s.predicatesAt(params.Dir, params.Paths)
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

// PredicateCheck holds predicates against the work tree and its history.
func (s *Service) PredicateCheck(params api.PredicateCheckParams) (api.PredicateReport, error) {
	defer s.registry.Release()
	tree, sources, err := s.predicatesAt(params.Dir, params.Paths)
	if err != nil {
		return api.PredicateReport{}, err
	}
	return tree.Check(sources, params.Fix)
}

// PredicateValidate holds predicates against the schema.
func (s *Service) PredicateValidate(params api.PredicateValidateParams) (api.PredicateReport, error) {
	defer s.registry.Release()
	report, paths := api.PredicateReport{Problems: []api.PredicateProblem{}}, params.Paths
	if params.Text != nil && len(paths) != 1 {
		return report, api.Errorf(api.CodeUsage, "text stands in for one file, so give exactly one path")
	}
	st, err := s.registry.At(params.Dir)
	if failure, _ := errors.AsType[*api.Error](err); err == nil {
		report.Root = st.Repo.Root
	} else if failure == nil || failure.Code == api.CodeUsage {
		return report, err
	}
	if len(paths) == 0 {
		paths = []string{params.Dir}
		if st != nil {
			paths[0] = st.Repo.Root
		}
	}
	name := func(file string) string {
		if st == nil {
			return file
		}
		if inside, err := s.registry.Inside(st, params.Dir, file); err == nil {
			return inside
		}
		return file
	}
	var files []string
	for _, path := range paths {
		absolute := disk.Abs(params.Dir, gitpath.Unquote(path))
		if params.Text != nil {
			report.Files, report.Problems = 1, decisions.ValidateText(*params.Text, name(absolute))
			return report, nil
		}
		found, err := s.predicateFiles(st, absolute, path)
		if err != nil {
			return report, err
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		report.Files++
		report.Problems = append(report.Problems, decisions.ValidateFile(disk.Disk{Files: s.host.Files}, file, name(file))...)
	}
	return report, nil
}

// predicateFiles gives the absolute paths of the predicates that a path stands for. St is nil outside a work tree.
func (s *Service) predicateFiles(st *store.Store, absolute, asGiven string) ([]string, error) {
	d := disk.Disk{Files: s.host.Files}
	info, err := d.Stat(absolute)
	switch beside := predicate.PathOf(absolute); {
	case err == nil && info.IsDir():
	case d.Lstat(beside).Exists:
		return []string{beside}, nil
	case !d.Lstat(absolute).Exists:
		return nil, api.Errorf(api.CodeNotFound, "there is no file or folder %s", asGiven)
	case strings.HasSuffix(absolute, ".predicate") || strings.HasSuffix(absolute, ".xml"):
		return []string{absolute}, nil
	default:
		return nil, api.Errorf(api.CodeNotFound, "%s is no predicate, and has none", asGiven)
	}
	folder, err := d.Realpath(absolute)
	if err != nil || st == nil {
		return decisions.Walk(d, absolute)
	}
	inside, within := workspace.Relative(st.Repo.Root, folder+"/")
	if inside = strings.TrimSuffix(inside, "/"); !within {
		return decisions.Walk(d, folder)
	}
	if inside != "" {
		if ignored, err := st.Repo.Ignored([]string{inside}); err != nil || ignored[inside] || d.Lstat(folder+"/.git").Exists {
			return decisions.Walk(d, folder) // Git lists nothing there.
		}
	}
	names, err := st.Repo.Matching("**/*.predicate")
	var files []string
	for _, name := range names {
		if file := st.Repo.Path(name); gitpath.Within(name, inside) && d.Lstat(file).Exists {
			files = append(files, file)
		}
	}
	return files, err
}
