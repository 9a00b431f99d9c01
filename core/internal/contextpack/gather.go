package contextpack

import (
	"cmp"
	"path"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// packing is the making of one pack. Its paths start from the work tree's root.
type packing struct {
	*Builder
	repos *catalog.Repositories
	disk  disk.Disk
	repo  *repo.Repo
	// catalog is nil in a folder that git does not track.
	catalog *catalog.Catalog
	// within is the file or folder that was asked for.
	within string

	// listed is what git tracks or would add, in order.
	listed []string
	// installed is the folders that were kept out of that list in a folder outside git.
	installed []string
	// added is the files in the pack, in the order of their adding.
	added []File
	// span is the commits of a range, whose last one stands in for the work tree.
	span repo.Span
	// subjects are the tasklets that the scope is about, in the order in which they were met.
	subjects []string
	tasklets map[string]api.Tasklet
}

// Make gathers a pack, fits it to its budget and saves it if asked to.
func Make(repos *catalog.Repositories, params api.PackParams) (api.Pack, error) {
	p, err := Gather(repos, params)
	if err == nil {
		err = p.Fit()
	}
	if err == nil && p.Output != "" {
		err = p.Save(p.disk)
	}
	if err != nil {
		return api.Pack{}, err
	}
	result := p.Result()
	if p.catalog != nil {
		result.Warnings = append(result.Warnings, p.catalog.Warnings...)
	}
	return result, nil
}

// Gather checks the whole request before it reads the first file.
func Gather(repos *catalog.Repositories, params api.PackParams) (*packing, error) {
	request, err := newRequest(params)
	if err != nil {
		return nil, err
	}
	p := &packing{
		Builder: &Builder{Request: request, Filter: publish.Plain(repos.Config.Home()), sealed: map[string]string{}},
		repos:   repos, disk: disk.Disk{Files: repos.Host.Files}, tasklets: map[string]api.Tasklet{},
	}
	if params.Dir == "" {
		return nil, api.Errorf(api.CodeUsage, "dir is missing")
	}
	if params.Output != "" {
		if p.Output, err = resolveOutput(p.disk, params.Dir, params.Output); err != nil {
			return nil, err
		}
	}
	folder, file, err := p.locate()
	if err != nil {
		return nil, err
	}
	if p.Template != "" {
		if err := p.applyTemplate(folder); err != nil {
			return nil, err
		}
	}
	if err := p.open(folder); err != nil {
		return nil, err
	}
	if p.repo == nil {
		var remove func()
		if p.repo, remove, err = repo.Borrow(repos.Host, p.WorkTree); err != nil {
			return nil, err
		}
		defer remove()
	}
	inside, below := workspace.Relative(p.WorkTree, folder)
	if !below {
		inside = ""
	}
	if file != "" {
		p.within = decisions.SourceOf(path.Join(inside, file))
	} else if p.Path != "" || !p.Scoped() {
		p.within, p.Folder = inside, inside
	}
	if err := cmp.Or(p.readGlobs(), p.redactAs(p.repo)); err != nil {
		return nil, err
	}
	return p, p.gather(file != "")
}

// redactAs adds a repository's patterns to those that redact the pack.
func (p *packing) redactAs(r *repo.Repo) error { return p.Filter.Add(p.repos.Config, r) }

// locate gives the folder from which to look for a repository and, if a file in it was asked for, its name.
func (p *packing) locate() (folder, file string, err error) {
	typed := p.Path
	if typed == "" && len(p.Lines) > 0 {
		typed = p.Lines[0].Path
	}
	resolved, err := p.disk.Realpath(disk.Abs(p.Dir, gitpath.Unquote(typed)))
	switch {
	case err != nil:
		return "", "", api.Errorf(api.CodeUsage, "the path %s does not exist or cannot be reached", cmp.Or(typed, p.Dir))
	case p.disk.Lstat(resolved).Mode.IsDir():
		return resolved, "", nil
	case p.Path != "":
		file = path.Base(resolved)
	}
	folder, err = p.disk.Realpath(resolved[:strings.LastIndexByte(resolved, '/')+1])
	return folder, file, err
}

// open finds the work tree. Git lists nothing in a folder that it ignores, so that counts as outside.
func (p *packing) open(folder string) error {
	needsHistory := p.Tasklet != "" || p.Range != ""
	st, err := storeIfAny(p.repos, folder)
	if needsHistory && st == nil {
		return cmp.Or(err, api.Errorf(api.CodeNoRepository, "%s is not in a git work tree", folder))
	}
	if p.WorkTree = folder; st == nil {
		if dir, dirErr := p.disk.Realpath(p.Dir); dirErr == nil && p.Path == "" && gitpath.Within(folder, dir) {
			p.WorkTree = dir
		}
		return err
	}
	if inside, ok := workspace.Relative(st.Repo.Root, folder); ok && inside != "" && !needsHistory {
		if ignored, err := st.Repo.Ignored([]string{inside}); err != nil || ignored[inside] {
			return cmp.Or(err, p.redactAs(st.Repo))
		}
	}
	p.repo, p.WorkTree, p.catalog = st.Repo, st.Repo.Root, p.repos.Of(st)
	return nil
}

// storeIfAny is nil for a folder in no work tree.
func storeIfAny(repos *catalog.Repositories, folder string) (*store.Store, error) {
	st, err := repos.Registry.At(folder)
	if api.HasCode(err, api.CodeNoRepository) {
		return nil, nil
	}
	return st, err
}

// LibraryAt gives the templates that a pack of a folder can start from.
func LibraryAt(repos *catalog.Repositories, dir string) (Library, error) {
	root, err := repos.Host.Files.Realpath(dir)
	if err != nil {
		return Library{}, err
	}
	st, err := storeIfAny(repos, root)
	if err != nil {
		return Library{}, err
	}
	if st != nil {
		root = st.Repo.Root
	}
	return newLibrary(disk.Disk{Files: repos.Host.Files}, root)
}

func (p *packing) applyTemplate(folder string) error {
	library, err := LibraryAt(p.repos, folder)
	if err != nil {
		return err
	}
	t, err := library.Find(p.Template)
	return cmp.Or(err, p.Apply(t))
}

func (p *packing) advance(stage string, done, total int) {
	p.repos.Registry.Progress.Tell(stage, done, total)
}
