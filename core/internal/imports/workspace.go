package imports

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// Workspace holds the JavaScript packages of a tree, by the names under which they import each other.
type Workspace map[string]manifest

type manifest struct {
	folder                      string
	Name                        string
	Source, Module, Main, Types string
	Exports                     any
}

// WorkspaceOf reads each package.json among a tree's files. Of two with one name, the nearer to the root counts.
func WorkspaceOf(tree Tree, files []string) Workspace {
	w := Workspace{}
	for _, file := range files {
		if path.Base(file) != "package.json" || strings.Contains("/"+file, "/node_modules/") {
			continue
		}
		m := manifest{folder: path.Dir(file)}
		_ = json.Unmarshal([]byte(tree.Text(file)), &m) // A field of another type leaves the rest good.
		if old, taken := w[m.Name]; m.Name != "" && (!taken || len(folders(m.folder)) < len(folders(old.folder))) {
			w[m.Name] = m
		}
	}
	return w
}

// entries lists the paths that an import of a package may mean, best first. Subpath is what follows its name.
// A manifest mostly names built files, so the source that each is built from comes first.
func (m manifest) entries(subpath string) (paths []string) {
	named := exported(m.Exports, path.Join(".", subpath))
	if subpath == "" {
		named = append(named, m.Source, m.Module, m.Main, m.Types, "src/index", "index")
	} else {
		named = append(named, "src/"+subpath, subpath)
	}
	var sources []string
	for _, name := range named {
		if name = path.Clean(strings.Replace(name, ".d.ts", ".ts", 1)); name == "." || strings.HasPrefix(name, "..") {
			continue
		}
		rest := name
		for {
			first, below, nested := strings.Cut(rest, "/")
			if !nested || !listed("dist build lib out esm cjs types src", first) {
				break
			}
			rest = below
		}
		if rest != name {
			sources = append(sources, path.Join(m.folder, "src", rest))
		}
		paths = append(paths, path.Join(m.folder, name))
	}
	return append(sources, paths...)
}

// exported lists what a manifest's "exports" gives for a subpath, under any condition. The package itself is ".".
func exported(exports any, subpath string) (targets []string) {
	switch exports := exports.(type) {
	case string:
		if subpath == "." {
			return []string{exports}
		}
	case []any:
		for _, choice := range exports {
			targets = append(targets, exported(choice, subpath)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(exports)) {
			start, end, wild := strings.Cut(strings.TrimPrefix(key, "./"), "*")
			rest, starts := strings.CutPrefix(subpath, start)
			middle, ends := strings.CutSuffix(rest, end)
			switch {
			case !strings.HasPrefix(key, "."): // A condition, such as "import".
				targets = append(targets, exported(exports[key], subpath)...)
			case !wild && start == subpath:
				return exported(exports[key], ".")
			case wild && starts && ends && subpath != ".":
				for _, target := range exported(exports[key], ".") {
					targets = append(targets, strings.ReplaceAll(target, "*", middle))
				}
			}
		}
	}
	return targets
}
