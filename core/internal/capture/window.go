package capture

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// maxWindowAge is how long a window may stay open and still claim anything.
const maxWindowAge = time.Hour

// window is a tool call that is under way in one work tree.
type window struct {
	Session  string    `json:"session"`
	Prompt   string    `json:"prompt"`
	Call     string    `json:"call"`
	Worktree string    `json:"worktree"`
	PID      int       `json:"pid,omitempty"`
	Start    time.Time `json:"start"`

	Snapshot snapshot `json:"snapshot"`
	// Merging is as in store.Window.
	Merging []objects.ID `json:"merging,omitempty"`
	// Files is the named paths as they were. Git is set instead for a shell call, which names none.
	Files gitpath.Map[objects.Entry] `json:"files,omitempty"`
	Git   *arrival.State             `json:"git,omitempty"`
	// Own has the marks of the lines that the call said it would write, and is nil if it did not say.
	Own []uint32 `json:"own,omitzero"`
	// Elsewhere lists other work trees in which the call has a window.
	Elsewhere []gitpath.Path `json:"elsewhere,omitempty"`

	// A work tree that the call created has a window with no file. since is then when
	// the call began, and foreign has the blobs that were in the work tree around it.
	since   int64
	foreign map[objects.ID]bool
}

func (w *window) shell() bool     { return w.Git != nil }
func (w *window) tasklet() string { return tasklet.ID(w.Session, w.Prompt) }
func (w *window) name() string    { return windowName(w.Worktree, w.Session, w.Call) }

func (w *window) expired(system host.System) bool { return system.Now().Sub(w.Start) > maxWindowAge }

// opened is the window's start by the file system's clock, which its own file gives.
func (w *window) opened(s *store.Store) int64 {
	return cmp.Or(w.since, s.Disk.Lstat(windowPath(s, w.name())).Modified)
}

func windowName(worktree, session, call string) string {
	return worktree + "-" + objects.Digest(session, call)[:20]
}

// WindowsDir holds a file for each open window.
func WindowsDir(s *store.Store) string { return s.Dir + "/state/windows" }

func windowPath(s *store.Store, name string) string { return WindowsDir(s) + "/" + name }
func notesPath(s *store.Store, name string) string  { return s.Dir + "/state/overlaps/" + name }

// readWindow returns nil for a window that is not open, or cannot be understood: either claims nothing.
func readWindow(s *store.Store, name string) (*window, error) {
	var w window
	err := s.Disk.ReadJSON(windowPath(s, name), &w)
	if _, failed := errors.AsType[*fs.PathError](err); failed && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err != nil || w.name() != name {
		return nil, nil
	}
	return &w, nil
}

func removeWindow(s *store.Store, name string) error {
	return errors.Join(s.Disk.Delete(windowPath(s, name)), s.Disk.Delete(notesPath(s, name)))
}

// openWindows lists a work tree's windows, and separately the names of those that can claim nothing any more.
func openWindows(system host.System, s *store.Store) (open []*window, dead []string, err error) {
	names, err := s.Disk.Names(WindowsDir(s))
	for _, name := range names {
		if strings.HasPrefix(name, disk.TemporaryPrefix) {
			continue
		}
		w, err := readWindow(s, name)
		switch {
		case err != nil:
			return nil, nil, err
		case w == nil || w.expired(system):
			dead = append(dead, name)
		case w.Worktree == s.Repo.Name():
			open = append(open, w)
		}
	}
	return open, dead, err
}

// CountOpen tells how many tool calls are under way in a work tree.
func CountOpen(system host.System, s *store.Store) (int, error) {
	open, _, err := openWindows(system, s)
	return len(open), err
}

// closing is given each window of a call just before it closes.
type closing func(*store.Store, *window) error

// closeCall closes the windows of the event's call in every work tree, letting each claim first unless claim is nil.
func (r *recording) closeCall(claim closing) error {
	if r.held == nil {
		return r.closeWindow(r.home, claim)
	}
	roots, err := r.held.CloseCall(r.event.SessionID, r.event.CallID)
	return errors.Join(err, r.closeWindows(roots, claim))
}

func (r *recording) closeWindow(s *store.Store, claim closing) error {
	name := windowName(s.Repo.Name(), r.event.SessionID, r.event.CallID)
	w, err := readWindow(s, name)
	if w == nil {
		return err
	}
	if claim != nil && w.expired(r.system) {
		r.warn("a tool call that lasted over %.0f minutes is not traced", maxWindowAge.Minutes())
	} else if claim != nil {
		// Whatever happens, the window closes: left open, it would hold back other sessions.
		err = claim(s, w)
	}
	return errors.Join(err, removeWindow(s, name), r.closeWindows(w.Elsewhere, claim))
}

func (r *recording) closeWindows(roots []gitpath.Path, claim closing) (err error) {
	for _, root := range roots {
		stores, _ := r.following(string(root))
		for _, other := range stores {
			err = errors.Join(err, r.closeWindow(other, claim))
		}
	}
	return err
}
