// Package workspace finds the work tree that holds a path, and keeps its store open between calls.
package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Registry is the work trees that have been asked for.
type Registry struct {
	// Progress is that of all their stores.
	Progress *progress.Meter

	host host.Host
	open map[marker]*store.Store
	held *store.Held
}

// marker is the nearest .git above a folder. Git is asked once for each, and again when it is replaced.
type marker struct {
	folder string
	inode  uint64
}

// NewRegistry returns an empty Registry.
func NewRegistry(h host.Host) *Registry {
	return &Registry{Progress: new(progress.Meter), host: h, open: map[marker]*store.Store{}}
}

// Release closes the files held open for one call, and bounds what stays in memory.
func (r *Registry) Release() {
	const maxOpen = 48
	for _, s := range r.open {
		s.Release()
	}
	if r.held != nil {
		r.held.Release()
	}
	if len(r.open) > maxOpen {
		clear(r.open)
	}
}

// Open lists the stores that have been asked for, in no order.
func (r *Registry) Open() []*store.Store { return slices.Collect(maps.Values(r.open)) }

// At opens the work tree that holds a folder.
func (r *Registry) At(dir string) (*store.Store, error) {
	if dir == "" {
		return nil, api.Errorf(api.CodeUsage, "dir is missing")
	}
	resolved, err := r.host.Files.Realpath(dir)
	if err != nil {
		return nil, api.Errorf(api.CodeNoRepository, "cannot open the folder: %v", err)
	}
	return r.at(resolved)
}

func (r *Registry) at(dir string) (*store.Store, error) {
	key := r.markerOf(dir)
	s := r.open[key]
	if s == nil || s.Check() != nil {
		if s != nil {
			s.Release()
			delete(r.open, key)
		}
		found, err := repo.Discover(r.host, dir)
		if err != nil {
			return nil, err
		}
		s = store.New(r.host, found)
		s.Progress = r.Progress
		if err := s.Check(); err != nil {
			return nil, err
		}
		r.open[key] = s
	}
	return s, nil
}

func (r *Registry) markerOf(dir string) marker {
	var candidates []string
	for folder, below := disk.Clean(dir), ""; folder != below; folder, below = disk.Parent(folder), folder {
		candidates = append(candidates, disk.Abs(folder, ".git"))
	}
	for i, info := range r.host.Files.LstatAll(candidates) {
		if info.Exists {
			return marker{candidates[i], info.Inode}
		}
	}
	return marker{folder: dir}
}

// RootOf gives the nearest folder with a .git at or above a path, which need
// not exist. It starts no process, and is empty if there is none.
func (r *Registry) RootOf(absolute string) string {
	for {
		if resolved, err := r.host.Files.Realpath(absolute); err == nil {
			if found := r.markerOf(resolved).folder; strings.HasSuffix(found, "/.git") {
				return disk.Parent(found)
			}
			return ""
		}
		parent := disk.Parent(absolute)
		if parent == absolute {
			return ""
		}
		absolute = parent
	}
}

// RootsOf gives each RootOf of some paths once. Most of a command line's words name nothing, and share their folder's.
func (r *Registry) RootsOf(paths []string) (roots []string) {
	asked := map[string]bool{}
	for i, info := range r.host.Files.LstatAll(paths) {
		name := paths[i]
		if !info.Exists || info.Mode.IsRegular() {
			name = disk.Parent(name)
		}
		if asked[name] {
			continue
		}
		asked[name] = true
		if root := r.RootOf(name); root != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// Holding opens the work tree that holds a path, which need not exist, and
// gives the path from its root. Symbolic links are followed up to the last name.
func (r *Registry) Holding(dir, name string) (*store.Store, string, error) {
	absolute := disk.Abs(dir, gitpath.Unquote(name))
	folder, rest, err := r.split(absolute)
	if err != nil {
		return nil, "", err
	}
	s, err := r.at(folder)
	if err != nil && r.host.Files.LstatAll([]string{absolute + "/.git"})[0].Exists {
		err = api.Errorf(api.CodeNotFound, "%s is a folder, not a file", name)
	}
	if err != nil {
		return nil, "", err
	}
	inside, ok := Relative(s.Repo.Root, strings.TrimSuffix(folder, "/")+"/"+rest)
	if !ok || slices.ContainsFunc(strings.Split(inside, "/"), func(part string) bool { return strings.EqualFold(part, ".git") }) {
		return nil, "", api.Errorf(api.CodeNoRepository, "%s is not in a git work tree", name)
	}
	return s, composed(s, inside), nil
}

// composed gives a path the form of Unicode by which git knows its file. A disk that tells the forms apart decides for itself.
func composed(s *store.Store, name string) string {
	forms := slices.Compact([]string{norm.NFC.String(name), norm.NFD.String(name)})
	if len(forms) == 1 || !s.Repo.Precomposes() {
		return name
	}
	infos := s.Disk.LstatAll([]string{s.Repo.Path(name), s.Repo.Path(forms[0]), s.Repo.Path(forms[1])})
	switch given, whole, apart := infos[0], infos[1], infos[2]; {
	case given.Exists && given != whole:
		return name
	case apart.Exists && !whole.Exists:
		return forms[1]
	}
	return forms[0]
}

// Inside gives the path of a file or folder from a work tree's root.
func (r *Registry) Inside(s *store.Store, dir, name string) (string, error) {
	absolute := disk.Abs(dir, gitpath.Unquote(name))
	if resolved, err := r.host.Files.Realpath(absolute); err == nil && resolved == s.Repo.Root {
		return "", nil
	}
	folder, rest, err := r.split(absolute)
	if err != nil {
		return "", err
	}
	inside, ok := Relative(s.Repo.Root, strings.TrimSuffix(folder, "/")+"/"+rest)
	if !ok {
		return "", api.Errorf(api.CodeUsage, "%s is outside the work tree %s", name, s.Repo.Root)
	}
	return composed(s, inside), nil
}

// split cuts a path after its deepest parent folder that exists, and resolves that.
func (r *Registry) split(absolute string) (folder, rest string, err error) {
	for folder = absolute; ; {
		var name string
		folder, name = path.Split(strings.TrimSuffix(folder, "/"))
		rest = path.Join(name, rest)
		if info, err := r.host.Files.Stat(folder); err == nil && info.IsDir() {
			folder, err = r.host.Files.Realpath(folder)
			return folder, r.spelled(folder, rest), err
		} else if err != nil && (name == "" || !errors.Is(err, fs.ErrNotExist)) {
			return "", "", err
		}
	}
}

// spelled gives a name in the case that it has on a disk which ignores case, since git knows it by that one.
func (r *Registry) spelled(folder, name string) string {
	typed := strings.TrimSuffix(folder, "/") + "/" + name
	resolved, err := r.host.Files.Realpath(typed)
	if err != nil || resolved == typed || !strings.EqualFold(resolved, typed) ||
		r.host.Files.LstatAll([]string{typed})[0].Mode.Type() == fs.ModeSymlink {
		return name
	}
	return path.Base(resolved)
}

// Relative gives a path from a root, if it lies there.
func Relative(root, absolute string) (string, bool) {
	return strings.CutPrefix(absolute, strings.TrimSuffix(root, "/")+"/")
}
