package decisions

import (
	"errors"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
	"github.com/tracelet/tracelet/predicate"
)

// Validate holds predicates against the schema.
func Validate(repos *catalog.Repositories, params api.PredicateValidateParams) (api.PredicateReport, error) {
	report, paths := api.PredicateReport{Problems: []api.PredicateProblem{}}, params.Paths
	st, err := repos.Registry.At(params.Dir)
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
	d := disk.Disk{Files: repos.Host.Files}
	name := func(file string) string {
		if st == nil {
			return file
		}
		if inside, err := repos.Registry.Inside(st, params.Dir, file); err == nil {
			return inside
		}
		return file
	}
	var files []string
	for _, path := range paths {
		absolute := disk.Abs(params.Dir, gitpath.Unquote(path))
		if params.Text != nil {
			report.Files, report.Problems = 1, ValidateText(*params.Text, name(absolute))
			return report, nil
		}
		found, err := predicateFiles(d, st, absolute, path)
		if err != nil {
			return report, err
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		report.Files++
		report.Problems = append(report.Problems, ValidateFile(d, file, name(file))...)
	}
	return report, nil
}

// predicateFiles gives the absolute paths of the predicates that a path stands for. St is nil outside a work tree.
func predicateFiles(d disk.Disk, st *store.Store, absolute, asGiven string) ([]string, error) {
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
		return Walk(d, absolute)
	}
	inside, within := workspace.Relative(st.Repo.Root, folder+"/")
	if inside = strings.TrimSuffix(inside, "/"); !within {
		return Walk(d, folder)
	}
	if inside != "" {
		if ignored, err := st.Repo.Ignored([]string{inside}); err != nil || ignored[inside] || d.Lstat(folder+"/.git").Exists {
			return Walk(d, folder) // Git lists nothing there.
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
