package capture

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxNested is how many repositories inside a work tree a shell call is followed into.
const maxNested = 32

func (r *recording) toolStart() error {
	session, err := r.sessionWith(r.event.PromptID)
	if err != nil {
		return err
	}
	// A restart keeps the prompt that the call began under.
	err = r.closeCall(func(_ *store.Store, running *window) error {
		r.event.PromptID = cmp.Or(r.event.PromptID, running.Prompt)
		return nil
	})
	if err != nil {
		return err
	}
	r.event.PromptID = cmp.Or(r.event.PromptID, session.Latest())
	if !session.Has(r.event.PromptID) {
		if session, err = r.journal().Turn(r.event.SessionID, r.event.PromptID, store.Talk); err != nil {
			return err
		}
	}
	r.startCommand(session)

	// Each start is told the other work trees of the call, so that its end can be followed there.
	var stores []*store.Store
	start := r.startShell
	if r.event.Paths == nil {
		stores = r.reached()
		r.scanned = append(slices.Clone(stores), r.home)
	} else {
		named := r.namedPaths()
		stores = slices.Collect(maps.Keys(named))
		start = func(s *store.Store, elsewhere []gitpath.Path) error { return r.startNamed(s, named[s], elsewhere) }
	}
	var elsewhere []gitpath.Path
	for _, s := range stores {
		if s == r.home && r.held == nil || s != r.home && r.registry.SpansHome(s.Repo.Root) {
			continue
		}
		if err := start(s, nil); err != nil {
			r.warn("%s is not traced: %v", s.Repo.Root, err)
			continue
		}
		elsewhere = append(elsewhere, gitpath.Path(s.Repo.Root))
	}
	if r.held != nil {
		return r.held.OpenCall(r.event.SessionID, r.event.CallID, elsewhere)
	}
	return start(r.home, elsewhere)
}

// namedPaths sorts the event's paths by the work tree that holds them. A tool
// writes through a symbolic link, so its target counts as named too.
func (r *recording) namedPaths() map[*store.Store][]string {
	named := map[*store.Store][]string{}
	for queue := slices.Clone(r.event.Paths); len(queue) > 0; queue = queue[1:] {
		s, path, err := r.registry.Holding(r.dir, queue[0])
		if api.HasCode(err, api.CodeNoRepository) {
			continue
		}
		if err != nil {
			r.warn("%s is not traced: %v", queue[0], err)
			continue
		}
		if slices.Contains(named[s], path) {
			continue
		}
		named[s] = append(named[s], path)
		if s.Disk.Lstat(s.Repo.Path(path)).Mode.Type() == fs.ModeSymlink {
			if target, err := s.Disk.Realpath(s.Repo.Path(path)); err == nil {
				queue = append(queue, gitpath.Quote(target))
			}
		}
	}
	return named
}

// newWindow also clears away the windows that will never end: the expired, and this session's under an older prompt.
func (r *recording) newWindow(s *store.Store) (*window, error) {
	if err := s.Create(); err != nil {
		return nil, err
	}
	e := r.event
	w := &window{Session: e.SessionID, Prompt: e.PromptID, Call: e.CallID, Worktree: s.Repo.Name(), PID: e.PID, Merging: s.Repo.Incoming()}
	open, dead, err := openWindows(r.system, s)
	for _, other := range open {
		if other.Session == w.Session && other.Prompt != w.Prompt {
			dead = append(dead, other.name())
		}
	}
	for _, name := range dead {
		err = errors.Join(err, removeWindow(s, name))
	}
	return w, errors.Join(err, s.Disk.Delete(notesPath(s, w.name())))
}

func (r *recording) saveWindow(s *store.Store, w *window) error {
	w.Start = r.system.Now()
	return s.Disk.ReplaceJSON(windowPath(s, w.name()), w)
}

// startNamed reads only the named files. The rest of the checkpoint is the last scan, unless HEAD has moved.
func (r *recording) startNamed(s *store.Store, paths []string, elsewhere []gitpath.Path) error {
	w, err := r.newWindow(s)
	if err != nil {
		return err
	}
	head, err := s.Repo.Head()
	if err != nil {
		return err
	}
	if w.Snapshot = lastSnapshot(s); w.Snapshot.Tree.IsZero() || w.Snapshot.Base != head || s.Evidence.Unbegun() {
		survey, err := r.survey(s)
		if err != nil {
			return err
		}
		w.Snapshot = survey.snapshot
	}
	known, unknown := map[string]objects.Entry{}, []string(nil)
	for _, path := range paths {
		if known[path], err = objects.Lookup(s, w.Snapshot.Tree, path); err != nil {
			return err
		}
		if !known[path].Exists() {
			unknown = append(unknown, path)
		}
	}
	ignored, err := s.Repo.Ignored(unknown)
	if err != nil {
		return err
	}
	w.Files, w.Elsewhere, w.Own = gitpath.Map[objects.Entry]{}, elsewhere, marksOf(r.event.Added)
	for _, path := range slices.Sorted(maps.Keys(known)) {
		if ignored[path] {
			continue
		}
		entry, ok, err := r.readFile(s, path, known[path].Mode)
		if err != nil {
			return err
		}
		if ok {
			w.Files[gitpath.Path(path)] = entry
		}
	}
	return r.saveWindow(s, w)
}

// startShell scans the work tree, and each repository inside it.
func (r *recording) startShell(s *store.Store, elsewhere []gitpath.Path) error {
	w, err := r.newWindow(s)
	if err != nil {
		return err
	}
	survey, err := r.survey(s)
	if err != nil {
		return err
	}
	w.Snapshot, w.Git = survey.snapshot, arrival.Note(s, survey.Status, survey.tips, survey.stashed, r.event.Command)
	if dir, err := s.Disk.Realpath(r.callDir()); err == nil { // If it is gone, so is whatever the command names in it.
		w.Git.Command = arrival.ReadCommand(s, r.event.Command, disk.Clean(dir), r.userHome())
	}
	for _, folder := range survey.Nested {
		root := s.Repo.Path(folder)
		if !s.Disk.Lstat(root + "/.git").Exists {
			continue // A submodule that is not checked out.
		}
		if len(w.Elsewhere) == maxNested {
			r.warn("shell calls are traced in only %d of the repositories inside %s", maxNested, s.Repo.Root)
			break
		}
		nested, err := r.registry.At(root)
		if err == nil && nested.Repo.Root == root {
			if !slices.Contains(r.scanned, nested) {
				r.scanned = append(r.scanned, nested)
				err = r.startShell(nested, nil)
			}
			w.Elsewhere = append(w.Elsewhere, gitpath.Path(root))
		}
		if err != nil {
			r.warn("%s is not traced: %v", folder, err)
		}
	}
	w.Elsewhere = append(w.Elsewhere, elsewhere...)
	return r.saveWindow(s, w)
}
