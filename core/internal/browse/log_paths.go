package browse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxFollowed is how many files one log blames, to find what was written under another name.
const maxFollowed = 200

// scope is a work tree, and the paths in it that a log asks about.
type scope struct {
	catalog *catalog.Catalog
	paths   []string
}

// scopesOf sorts paths by the work tree that holds them, which may be a submodule.
func scopesOf(c *catalog.Catalog, params api.LogParams) ([]scope, error) {
	if len(params.Paths) == 0 {
		return []scope{{catalog: c}}, nil
	}
	var scopes []scope
	for _, name := range params.Paths {
		st := c.Store
		if root := c.Registry.RootOf(disk.Abs(params.Dir, gitpath.Unquote(name))); root != "" {
			var err error
			if st, err = c.Registry.At(root); err != nil {
				return nil, err
			}
		}
		path, err := c.Registry.Inside(st, params.Dir, name)
		if err != nil && st != c.Store { // A link into another work tree is a file of this one.
			st = c.Store
			path, err = c.Registry.Inside(st, params.Dir, name)
		}
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(scopes, func(known scope) bool { return known.catalog.Store == st })
		if i < 0 {
			i, scopes = len(scopes), append(scopes, scope{catalog: c.Of(st)})
		}
		scopes[i].paths = append(scopes[i].paths, path)
	}
	return scopes, nil
}

// changing finds the tasklets that changed one of the paths, or are behind the lines that it has now.
func changing(in scope, entries []*catalog.Entry) (map[string]bool, error) {
	found := map[string]bool{}
	for _, path := range in.paths {
		glob := compileGlob(path)
		for _, e := range entries {
			found[e.ID] = found[e.ID] || slices.ContainsFunc(e.Files, func(file string) bool {
				return gitpath.Within(file, path) || glob != nil && glob.MatchString(file)
			})
		}
		for _, file := range followed(in.catalog.Store, path, entries) {
			if info := in.catalog.Store.Disk.Lstat(in.catalog.Store.Repo.Path(file)); !info.Exists || !info.Mode.IsRegular() || info.Size > catalog.MaxBlamed {
				continue
			}
			_, lineMap, err := in.catalog.LineMap(file, api.BlameParams{Path: file})
			if err != nil {
				return nil, err
			}
			for _, run := range lineMap {
				for _, author := range run.Owner.Chain {
					found[author.Tasklet] = true
				}
			}
		}
	}
	return found, nil
}

// Changing picks the tasklets that changed a path of the work tree, or all of them if it is empty.
func Changing(c *catalog.Catalog, entries []*catalog.Entry, dir, path string) ([]*catalog.Entry, error) {
	if path == "" {
		return entries, nil
	}
	inside, err := c.Registry.Inside(c.Store, dir, path)
	if err != nil {
		return nil, err
	}
	found, err := changing(scope{c, []string{inside}}, entries)
	return slices.DeleteFunc(slices.Clone(entries), func(e *catalog.Entry) bool { return !found[e.ID] }), err
}

// followed lists the files to blame for a path. In a folder, they are those that
// have the name of a file which a tasklet changed elsewhere, and which is gone.
func followed(st *store.Store, path string, entries []*catalog.Entry) []string {
	exists := func(file string) bool { return st.Disk.Lstat(st.Repo.Path(file)).Exists }
	if !st.Disk.Lstat(st.Repo.Path(path)).Mode.IsDir() {
		return []string{path}
	}
	var files []string
	seen := map[string]bool{}
	for _, e := range entries {
		for _, file := range e.Files {
			if seen[file] || gitpath.Within(file, path) || len(files) >= maxFollowed {
				continue
			}
			seen[file] = true
			for rest, more := file, !exists(file); more; _, rest, more = strings.Cut(rest, "/") {
				if moved := path + "/" + rest; exists(moved) && !slices.Contains(files, moved) {
					files = append(files, moved)
				}
			}
		}
	}
	return files
}

// compileGlob reads a pattern as git reads a pathspec, where * also matches a slash. It is nil for a plain path.
func compileGlob(pattern string) *regexp.Regexp {
	if !strings.ContainsAny(pattern, "*?[") {
		return nil
	}
	translate := strings.NewReplacer(`\*\*/`, "(.*/)?", `\*`, ".*", `\?`, ".", `\[!`, "[^", `\[\^`, "[^", `\[`, "[", `\]`, "]")
	glob, _ := regexp.Compile("(?s)^" + translate.Replace(regexp.QuoteMeta(pattern)) + "$") // One that is malformed is a plain path.
	return glob
}
