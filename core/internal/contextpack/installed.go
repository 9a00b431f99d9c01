package contextpack

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/gitpath"
)

const (
	reasonIgnored   = "ignored by git"
	reasonInstalled = "installed, built or cached files"

	installedFolders = "node_modules bower_components jspm_packages .pnpm-store .yarn .next .nuxt .svelte-kit .turbo .parcel-cache .cache " +
		".venv venv site-packages __pycache__ .tox .nox .mypy_cache .pytest_cache .ruff_cache .ipynb_checkpoints .eggs " +
		".gradle .terraform .dart_tool .hg .svn .jj"
	// installedMarks are files that tools put at the top of a folder of their own.
	installedMarks = "pyvenv.cfg CACHEDIR.TAG CMakeCache.txt"
	// builtFolders may as well hold sources, unless a manifest lies beside them.
	builtFolders = "dist build target vendor coverage obj _build"
)

// dropInstalled stands in for the ignore rules that a folder outside git seldom has.
// A folder stays if an include glob spells its name.
func (p *packing) dropInstalled(names []string) []string {
	marked, project := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		if base := path.Base(name); among(base, installedMarks) {
			marked[path.Dir(name)] = true
		} else if isManifest(base) {
			project[path.Dir(name)] = true
		}
	}
	known := map[string]bool{}
	installed := func(folder string) bool {
		is, ok := known[folder]
		if !ok {
			base := path.Base(folder)
			is = (marked[folder] || among(base, installedFolders) || among(base, builtFolders) && project[path.Dir(folder)]) &&
				!slices.ContainsFunc(p.Include, func(glob string) bool { return slices.Contains(strings.Split(glob, "/"), base) })
			if known[folder] = is; is && len(p.Lines) == 0 && gitpath.Within(folder, p.within) {
				p.installed = append(p.installed, folder+"/")
			}
		}
		return is
	}
	return slices.DeleteFunc(names, func(name string) bool {
		for i := range len(name) {
			if name[i] == '/' && installed(name[:i]) {
				return true
			}
		}
		return false
	})
}
