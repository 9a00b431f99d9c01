package revert

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxPlanned is the most bytes of files in one revert, all of which are in memory at once.
const maxPlanned = 512 << 20

// file is a version in memory. One that does not exist has no mode.
type file struct {
	path string
	mode filemode.FileMode
	data []byte
	// info is how it looked on disk, if it was read from there.
	info host.Info
}

func (f file) exists() bool { return f.mode != filemode.Empty }

func (f file) same(other file) bool { return f.mode == other.mode && bytes.Equal(f.data, other.data) }

// item is the plan for one subject.
type item struct {
	subject
	current, wanted file
	// conflict is the reason for one. Unless that is marked in wanted, the file stays as it is.
	conflict string
	marked   bool
}

func (it *item) changes() bool {
	return !it.current.same(it.wanted) || it.current.exists() && it.current.path != it.wanted.path
}

func (it *item) refuse(reason string) { it.wanted, it.conflict, it.marked = it.current, reason, false }

type plan struct {
	*catalog.Catalog
	entry *catalog.Entry
	items []*item
}

func makePlan(c *catalog.Catalog, e *catalog.Entry, subjects []subject) (*plan, error) {
	p, size := &plan{Catalog: c, entry: e}, 0
	for _, s := range progress.Each(c.Store.Progress, "Merging files", subjects) {
		runtime.Gosched()
		it, err := p.planFile(s)
		if err != nil {
			return nil, fmt.Errorf("cannot revert %s: %w", s.Path, err)
		}
		if size += len(it.current.data) + len(it.wanted.data); size > maxPlanned {
			return nil, api.Errorf(api.CodeFailed, "the files are more than the %d MiB that one revert can take", maxPlanned>>20)
		}
		p.items = append(p.items, it)
	}
	leaving := map[string]host.Info{}
	for _, it := range p.items {
		if it.current.exists() && (!it.wanted.exists() || it.wanted.path != it.current.path) {
			leaving[it.current.path] = it.current.info
		}
	}
	for _, it := range p.items {
		if it.changes() && it.wanted.exists() && (!it.current.exists() || it.wanted.path != it.current.path) && !p.isFree(it, leaving) {
			it.refuse("cannot go back to " + it.wanted.path + ", where something else is now")
		}
	}
	return p, nil
}

// read takes a file that lies behind a symbolic link for absent, as git does.
func (p *plan) read(name string) (f file, err error) {
	if !fs.ValidPath(strings.ToValidUTF8(name, "_")) || strings.Contains(strings.ToLower("/"+name+"/"), "/.git/") {
		return f, api.Errorf(api.CodeFailed, "%q is no path of a work tree", name)
	}
	f.path = name
	info := p.Store.Disk.Lstat(p.Store.Repo.Path(name))
	if !info.Exists || info.Mode.IsDir() || obstacleAbove(p.Store, name) != "" {
		return f, nil
	}
	if f.mode, f.info = filemode.Regular, info; info.Mode.Type() == fs.ModeSymlink {
		f.mode = filemode.Symlink
	} else if info.Mode&0o100 != 0 {
		f.mode = filemode.Executable
	}
	f.data, err = p.WorkFile(name, name)
	return f, err
}

// obstacleAbove is the part of a path that should be a folder and is something else, if any.
func obstacleAbove(st *store.Store, name string) (obstacle string) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info := st.Disk.Lstat(st.Repo.Path(folder)); info.Exists && !info.Mode.IsDir() {
			obstacle = folder
		}
	}
	return obstacle
}

// isFree reports whether a file can take a new name without harm, once those that are leaving have gone.
func (p *plan) isFree(it *item, leaving map[string]host.Info) bool {
	name := it.wanted.path
	if obstacle := obstacleAbove(p.Store, name); obstacle != "" {
		return leaving[obstacle].Exists
	}
	switch info := p.Store.Disk.Lstat(p.Store.Repo.Path(name)); {
	case !info.Exists || info == it.current.info: // On some disks, names that differ in case are one.
		return true
	case info.Mode.IsDir():
		inside, err := p.Store.Disk.Walk(p.Store.Repo.Path(name))
		for _, f := range inside {
			if !leaving[strings.TrimPrefix(f.Path, p.Store.Repo.Path(""))].Exists {
				return false
			}
		}
		return err == nil && len(inside) > 0
	}
	there, err := p.read(name) // A revert that was cut short leaves a renamed file under both names.
	return err == nil && bytes.Equal(there.data, it.wanted.data)
}

func (p *plan) planFile(s subject) (it *item, err error) {
	it = &item{subject: s}
	if it.current, err = p.read(cmp.Or(s.now, s.Path)); err != nil {
		return nil, err
	}
	if s.now == "" { // Another file may have taken its name.
		it.current = file{path: s.Path}
	}
	it.wanted = it.current
	if it.current.path == s.Path { // A later rename is later work.
		if _, err = p.read(s.Former()); err != nil {
			return nil, err
		}
		it.wanted.path = s.Former()
	}
	if effect.HasMarkers(it.current.data) {
		if last, _ := objects.ReadBlob(p.Store, s.After().ID); !effect.HasMarkers(last) { // The step reports a failure.
			it.refuse("still has the markers of a conflict")
			return it, nil
		}
	}
	for _, step := range slices.Backward(s.Steps) {
		if err = p.undoStep(it, step); err != nil || it.conflict != "" && !it.marked {
			break
		}
	}
	return it, err
}

func (p *plan) undoStep(it *item, step effect.Step) error {
	before, after, err := step.Read(p.Store)
	if err != nil {
		return err
	}
	w := &it.wanted
	switch isLink := slices.Contains([]filemode.FileMode{w.mode, step.Before.Mode, step.After.Mode}, filemode.Symlink); {
	case !w.exists() && !step.After.Exists():
		w.mode, w.data = step.Before.Mode, before
		return nil
	case !w.exists() && !step.Before.Exists(), w.exists() && !step.After.Exists() && bytes.Equal(w.data, before):
		return nil
	case !w.exists():
		it.refuse("has been deleted since")
		return nil
	case !step.After.Exists():
		it.refuse("has been made anew since")
		return nil
	case isLink && !bytes.Equal(w.data, after) && !bytes.Equal(w.data, before):
		it.refuse("is or was a symbolic link, and has changed since")
		return nil
	}
	undone, err := effect.Undo(p.Store, it.current.path, before, after, w.data, p.owner(it))
	if err == nil && !step.Before.Exists() && !undone.Conflict && len(bytes.Trim(undone.Text, " \t\r\n\ufeff")) > 0 {
		undone, err = effect.Merge(p.Store, before, after, w.data) // What was added to a file needs that file.
	}
	switch {
	case err != nil:
		return err
	case undone.Marked:
		it.conflict, it.marked = "has later changes in the same lines", true
	case undone.Conflict:
		it.refuse("has changed since, and git cannot merge it as text")
		return nil
	}
	if w.data = undone.Text; !step.Before.Exists() && !undone.Conflict {
		w.mode, w.data = filemode.Empty, nil
	} else if w.mode == step.After.Mode && step.Before.Exists() {
		w.mode = step.Before.Mode
	}
	return nil
}

func (p *plan) owner(it *item) effect.Owner {
	return func(data []byte) []bool {
		text := diff.Parse(data)
		lineMap, _ := p.Engine.Uncommitted(it.current.path, data, text) // Without it no line counts as moved.
		owned := make([]bool, text.Len())
		for _, r := range catalog.Ranges(lineMap, 0, text.Len()) {
			for i := r.Start - 1; i < r.End; i++ {
				owned[i] = r.Tasklets[0] == p.entry.ID
			}
		}
		return owned
	}
}

// writes lists what happens to each path. A rename is a new file and a deletion.
func (p *plan) writes() (writes []write) {
	for _, it := range p.items {
		switch {
		case !it.changes():
		case it.current.path == it.wanted.path:
			writes = append(writes, write{it.current, it.wanted})
		case it.wanted.exists():
			there, _ := p.read(it.wanted.path) // The plan has read it.
			if there.info == it.current.info {
				there = file{path: it.wanted.path}
			}
			writes = append(writes, write{there, it.wanted})
			fallthrough
		default:
			if it.current.exists() {
				writes = append(writes, write{it.current, file{path: it.current.path}})
			}
		}
	}
	return writes
}
