package cli

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/api"
)

func notFound(err error) bool { return api.HasCode(err, api.CodeNotFound) }

func (a *app) exists(typed string) bool {
	return a.host.Files.LstatAll([]string{a.absolute(typed)})[0].Exists
}

// refuseFolder explains why no file was found at a path, if that is because it is a folder.
func (a *app) refuseFolder(typed string) error {
	if info, err := a.host.Files.Stat(a.absolute(typed)); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, not a file; 'tracelet log %[1]s' lists its tasklets", typed)
	}
	return nil
}

// blame is the method, with errors that say what to type instead.
func (a *app) blame(params api.BlameParams) (api.Blame, error) {
	blame, err := a.service.Blame(params)
	if !notFound(err) {
		return blame, err
	}
	if file, lines, ok := cutLocation(params.Path); ok && !a.exists(params.Path) && a.exists(file) {
		return blame, fmt.Errorf("%w; for those lines, use 'tracelet why %s' or 'tracelet blame -L %d,%d %s'",
			err, params.Path, lines.start, lines.end, file)
	}
	if folder := a.refuseFolder(params.Path); folder != nil {
		return blame, folder
	}
	return blame, err
}

// hintIfIgnored says why a file has no traced line, if git ignores it.
func (a *app) hintIfIgnored(params api.BlameParams) bool {
	ignored := params.Rev == "" && a.service.IsIgnored(params.Where, params.Path)
	if ignored {
		a.say("git ignores " + params.Path + ", so changes to it are not traced")
	}
	return ignored
}

// inAnyRoot asks about a tasklet here, or else in a submodule, whose tasklets log lists too.
func inAnyRoot[R any](a *app, id string, ask func(api.Where) (R, error)) (R, api.Where, error) {
	result, err := ask(a.where())
	if !notFound(err) {
		return result, a.where(), err
	}
	roots, _ := a.service.Roots(a.where())
	for _, root := range roots.Roots[min(1, len(roots.Roots)):] {
		if inner, err := ask(api.Where{Dir: root}); !notFound(err) {
			return inner, api.Where{Dir: root}, err
		}
	}
	if a.service.IsRevision(a.where(), id) {
		err = fmt.Errorf("%s is a commit, not a tasklet; 'tracelet log --commit %[1]s' lists its tasklets", id)
	}
	return result, a.where(), err
}
