package contextpack

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/survival"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// gather adds all that belongs in the pack.
func (p *packing) gather(oneFile bool) error {
	ignored, err := p.list(p.repo, "")
	if err != nil {
		return err
	}
	slices.Sort(p.listed)
	p.Start()
	for _, folder := range p.installed {
		p.Omit(folder, reasonInstalled)
	}
	var files []File
	switch {
	case p.Tasklet != "":
		files, err = p.ofTasklet()
	case p.Range != "":
		files, err = p.ofRange()
	case len(p.Lines) > 0:
		files, err = p.ofLines()
	case oneFile:
		files = []File{{Path: p.within, Focus: true}}
	default:
		files = p.ofFolder(ignored)
	}
	if err == nil && p.catalog != nil && p.Tasklet == "" && p.Range == "" {
		err = p.addUncommitted(func(name string) bool {
			return gitpath.Within(name, p.within) &&
				(len(p.Lines) == 0 || slices.ContainsFunc(files, func(f File) bool { return f.Path == name }))
		})
	}
	if err != nil {
		return err
	}
	if err := p.addFiles("Reading files", files); err != nil {
		return err
	}
	p.favourGoal(p.tree(), p.listed)
	if err := p.addPredicates(); err != nil {
		return err
	}
	p.warnOfIdleGlobs()
	return p.addTasklets()
}

// list fills in the files of a work tree and of the repositories in it, whose own patterns then redact the pack too.
func (p *packing) list(r *repo.Repo, prefix string) (ignored []string, err error) {
	names, ignored, err := r.Listing()
	if err != nil {
		return nil, err
	}
	if p.catalog == nil && prefix == "" {
		names = p.dropInstalled(names)
	}
	submodules, err := r.Submodules()
	if err != nil {
		return nil, err
	}
	if err := p.seal(r, prefix, names); err != nil {
		return nil, err
	}
	for i := range ignored {
		ignored[i] = prefix + ignored[i]
	}
	for _, name := range names {
		folder, nested := strings.CutSuffix(prefix+name, "/")
		if !nested && !slices.Contains(submodules, name) || !gitpath.Within(folder, p.within) {
			p.listed = append(p.listed, folder)
			continue
		}
		inner, err := repo.Discover(p.repos.Host, p.repo.Path(folder))
		if err != nil || inner.Root != p.repo.Path(folder) {
			p.listed = append(p.listed, folder) // It is noted as a folder that cannot be read.
			continue
		}
		if err := p.redactAs(inner); err != nil {
			return nil, err
		}
		more, err := p.list(inner, folder+"/")
		if err != nil {
			return nil, err
		}
		ignored = append(ignored, more...)
	}
	return ignored, nil
}

// seal keeps out the files that git may encrypt, but for one that the user gave as the path or as an include glob.
func (p *packing) seal(r *repo.Repo, prefix string, names []string) error {
	sealed, err := r.Sealed(names)
	for name, filter := range sealed {
		name = prefix + name
		if p.ByAgent || name != p.within && !slices.Contains(p.Include, p.relative(name)) {
			p.sealed[name] = filter
		}
	}
	return err
}

func (p *packing) isListed(name string) bool {
	_, found := slices.BinarySearch(p.listed, name)
	return found
}

func (p *packing) ofFolder(ignored []string) (files []File) {
	for _, name := range ignored {
		if gitpath.Within(name, p.within) {
			p.Omit(name, reasonIgnored)
		}
	}
	for _, name := range p.listed {
		if gitpath.Within(name, p.within) {
			files = append(files, File{Path: name})
		}
	}
	return files
}

func (p *packing) ofLines() (files []File, err error) {
	for _, lines := range p.Lines {
		resolved, err := p.disk.Realpath(disk.Abs(p.Dir, gitpath.Unquote(lines.Path)))
		if err != nil || !p.disk.Lstat(resolved).Mode.IsRegular() {
			return nil, api.Errorf(api.CodeUsage, "there is no file %s", lines.Path)
		}
		name, inside := workspace.Relative(p.WorkTree, resolved)
		if !inside {
			return nil, api.Errorf(api.CodeUsage, "%s is outside %s", lines.Path, p.WorkTree)
		}
		i := slices.IndexFunc(files, func(f File) bool { return f.Path == name })
		if i < 0 {
			i, files = len(files), append(files, File{Path: name, Focus: true})
		}
		if files[i].Lines = append(files[i].Lines, lines); !p.ByAgent {
			delete(p.sealed, name)
		}
	}
	return files, nil
}

// ofTasklet adds a tasklet's changes, and gives the files that it changed or that now hold its lines.
func (p *packing) ofTasklet() (files []File, err error) {
	found, err := p.catalog.Resolve(p.Tasklet)
	if err != nil {
		return nil, err
	}
	p.Tasklet, p.subjects = found.ID, []string{found.ID}
	// Its versions are plain text, also those of a file that is gone.
	if err := p.seal(p.repo, "", found.Files); err != nil {
		return nil, err
	}
	// The rule that sealed a file may have moved with it.
	if filters := slices.Sorted(maps.Values(p.sealed)); len(filters) > 0 {
		for _, name := range found.Files {
			if p.sealed[name] == "" && !p.isListed(name) && (p.ByAgent || name != p.within) {
				p.sealed[name] = filters[0]
			}
		}
	}
	p.addDeltas("The tasklet's change", found.Deltas(), nil, nil)
	survivals, err := survival.Of(p.catalog, api.SurvivalParams{IDs: p.subjects})
	if err != nil {
		return nil, err
	}
	names := slices.Clone(found.Files)
	for _, place := range survivals.Tasklets[0].Places {
		names = append(names, gitpath.Unquote(place.Path))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch {
		case !gitpath.Within(name, p.within) || !p.Admit(name, false):
		case p.isListed(name):
			if files = append(files, File{Path: name, Focus: true}); len(found.Windows) == 0 {
				p.Omit(name, "diff: recorded in another clone")
			}
		default:
			p.Omit(name, "since deleted, renamed or ignored")
		}
	}
	return files, nil
}

func (p *packing) addFiles(stage string, files []File) error {
	files = slices.DeleteFunc(files, func(f File) bool { return !p.Admit(f.Path, f.Relation != "") })
	absolute := make([]string, len(files))
	for i, f := range files {
		absolute[i] = p.repo.Path(f.Path)
	}
	infos, direct := p.disk.LstatAll(absolute), map[string]bool{".": true}
	for i, f := range files {
		var data []byte
		var err error
		switch info := infos[i]; {
		case !p.span.Tip.IsZero():
			data, err = p.committed(f)
		case !info.Exists:
			err = errors.New("deleted from the work tree")
		case info.Mode.Type() == fs.ModeSymlink || !p.isDirect(path.Dir(f.Path), direct):
			err = errLink
		case info.Mode.IsDir():
			err = errNested
		case !info.Mode.IsRegular():
			err = errors.New("not a regular file")
		case p.Fits(f, info.Size):
			if data, err = p.disk.ReadRange(absolute[i], 0, int(info.Size)); err != nil {
				err = errUnreadable
			}
		}
		if err != nil {
			p.Omit(f.Path, err.Error())
		} else if data != nil {
			if err := p.AddFile(f, data); err != nil {
				return err
			}
		}
		if p.Has(f.Path) {
			p.added = append(p.added, f)
		}
		p.advance(stage, i+1, len(files))
	}
	return nil
}

// These are reasons for leaving a file out.
var (
	errLink       = errors.New("symbolic link")
	errNested     = errors.New("a submodule or folder whose files cannot be listed")
	errUnreadable = errors.New("cannot be read")
)

// isDirect reports whether no link leads to a folder. The index can list files under one that has become a link.
func (p *packing) isDirect(folder string, known map[string]bool) bool {
	direct, ok := known[folder]
	if !ok {
		direct = p.isDirect(path.Dir(folder), known) && p.disk.Lstat(p.repo.Path(folder)).Mode.IsDir()
		known[folder] = direct
	}
	return direct
}

// committed reads a file at the end of the range. It gives nil for one that is too large.
func (p *packing) committed(f File) ([]byte, error) {
	entry, err := objects.LookupIn(p.catalog.Engine, p.span.Tip, f.Path)
	if err != nil || !entry.Exists() {
		return nil, errors.New("not in the range's last commit")
	}
	data, err := p.blob(entry)
	if err != nil || !p.Fits(f, int64(len(data))) {
		return nil, err
	}
	return data, nil
}
