package service

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/pack"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// packing is the making of one pack. Its paths start from the work tree's root.
type packing struct {
	*pack.Builder
	service *Service
	disk    disk.Disk
	repo    *repo.Repo
	// catalogue is nil in a folder that git does not track.
	catalogue *catalogue
	// within is the file or folder that was asked for.
	within string
	report func(api.Progress)

	// listed is what git tracks or would add, in order.
	listed []string
	// added is the files in the pack, in the order of their adding.
	added []pack.File
	// span is the commits of a range, whose last one stands in for the work tree.
	span repo.Span
	// subjects are the tasklets that the scope is about, in the order in which they were met.
	subjects []string
	tasklets map[string]api.Tasklet
}

// Pack makes a context pack.
func (s *Service) Pack(params api.PackParams) (api.Pack, error) {
	return s.PackReporting(params, func(progress api.Progress) {
		if params.Progress {
			_ = json.NewEncoder(s.host.Stdout).Encode(progress) // The pack does not depend on a listener.
		}
	})
}

// PackReporting is Pack for a caller that shows progress itself.
func (s *Service) PackReporting(params api.PackParams, report func(api.Progress)) (api.Pack, error) {
	defer s.registry.Release()
	p, err := s.gatherPack(params, report)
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
	if p.catalogue != nil {
		result.Warnings = p.catalogue.warnings
	}
	return result, nil
}

// gatherPack checks the whole request before it reads the first file.
func (s *Service) gatherPack(params api.PackParams, report func(api.Progress)) (*packing, error) {
	request, err := pack.NewRequest(params)
	if err != nil {
		return nil, err
	}
	p := &packing{
		Builder: &pack.Builder{Request: request, Home: s.config.Home()},
		service: s, disk: disk.Disk{Files: s.host.Files}, report: report, tasklets: map[string]api.Tasklet{},
	}
	if params.Dir == "" {
		return nil, api.Errorf(api.CodeUsage, "dir is missing")
	}
	if params.Output != "" {
		if p.Output, err = pack.ResolveOutput(p.disk, params.Dir, params.Output); err != nil {
			return nil, err
		}
	}
	folder, file, err := p.locate()
	if err != nil {
		return nil, err
	}
	if p.Template != "" {
		t, err := s.Template(api.Where{Dir: folder}, p.Template)
		if err = cmp.Or(err, p.Apply(t)); err != nil {
			return nil, err
		}
	}
	if err := p.open(folder); err != nil {
		return nil, err
	}
	if p.repo == nil {
		var remove func()
		if p.repo, remove, err = repo.Borrow(s.host, p.WorkTree); err != nil {
			return nil, err
		}
		defer remove()
	}
	inside, below := workspace.Relative(p.WorkTree, folder)
	if !below {
		inside = ""
	}
	if file != "" {
		p.within = sourceOf(path.Join(inside, file))
	} else if p.Path != "" || !p.Scoped() {
		p.within, p.Folder = inside, inside
	}
	if err := p.redactAs(p.repo); err != nil {
		return nil, err
	}
	return p, p.gather(file != "")
}

// redactAs adds a repository's patterns to those that redact the pack.
func (p *packing) redactAs(r *repo.Repo) error {
	redactor, err := p.service.config.Redactor(r, false)
	switch before := p.Redact; {
	case err != nil:
	case before == nil:
		p.Redact = redactor.Text
	case redactor.HasPatterns():
		p.Redact = func(text string) string { return redactor.Text(before(text)) }
	}
	return err
}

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
	st, err := p.service.storeIfAny(folder)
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
	p.repo, p.WorkTree, p.catalogue = st.Repo, st.Repo.Root, p.service.catalogue(st)
	return nil
}

// storeIfAny is nil for a folder in no work tree.
func (s *Service) storeIfAny(folder string) (*store.Store, error) {
	st, err := s.registry.At(folder)
	if api.HasCode(err, api.CodeNoRepository) {
		return nil, nil
	}
	return st, err
}

func (s *Service) library(dir string) (pack.Library, error) {
	root, err := s.host.Files.Realpath(dir)
	if err != nil {
		return pack.Library{}, err
	}
	st, err := s.storeIfAny(root)
	if err != nil {
		return pack.Library{}, err
	}
	if st != nil {
		root = st.Repo.Root
	}
	return pack.NewLibrary(disk.Disk{Files: s.host.Files}, root)
}

// Templates lists the goals that a pack can start from.
func (s *Service) Templates(where api.Where) (api.Templates, error) {
	defer s.registry.Release()
	library, err := s.library(where.Dir)
	return library.List(), err
}

// Template finds one of them.
func (s *Service) Template(where api.Where, name string) (api.Template, error) {
	library, err := s.library(where.Dir)
	if err != nil {
		return api.Template{}, err
	}
	return library.Find(name)
}

// advance reports about a hundred times in a stage, whatever its length.
func (p *packing) advance(stage string, done, total int) {
	if done == total || done%(total/100+1) == 0 {
		p.report(api.Progress{Stage: stage, Done: done, Total: total})
	}
}
