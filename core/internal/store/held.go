package store

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// heldFor is how long a held conversation outlasts its last word: long enough for a plan to be built after a weekend.
const heldFor = 7 * 24 * time.Hour

// Held has the journals of the sessions that began outside a work tree, and so have no store of their own.
// A store gets a copy of a tasklet's conversation when that tasklet changes its files.
type Held struct {
	journals
	dir string
}

// NewHeld touches nothing.
func NewHeld(d disk.Disk, dir string) *Held {
	ending := func(suffix string) func(string) string {
		return func(name string) string { return dir + "/" + name + suffix }
	}
	return &Held{newJournals(d, dir, ending(".jsonl"), ending(".turns-1")), dir}
}

// Holds reports whether a session has its journal here.
func (h *Held) Holds(session string) bool { return h.disk.Lstat(h.sessionPath(session)).Exists }

// Note appends to a session's journal. The words of a forgotten turn are left out.
func (h *Held) Note(session string, entries ...tasklet.Entry) error { return h.note(session, entries) }

// SessionIDs lists the sessions that have their journal here.
func (h *Held) SessionIDs() (ids []string, err error) {
	names, err := h.disk.Names(h.dir)
	for _, name := range names {
		if !strings.HasSuffix(name, ".jsonl") {
			continue
		}
		if id := h.firstEntry(h.dir + "/" + name).SessionID; id != "" {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Release bounds what stays in memory between calls.
func (h *Held) Release() { h.rest() }

// Expire deletes what has not been written for too long.
func (h *Held) Expire(now time.Time) {
	files, _ := h.disk.List(h.dir) // The next prompt tries again.
	for _, file := range files {
		if now.Sub(time.Unix(0, file.Modified)) > heldFor {
			_ = h.disk.Delete(file.Path)
		}
	}
}

func (h *Held) callPath(session, call string) string {
	return h.dir + "/" + objects.Digest(session, call) + ".call"
}

// OpenCall notes the roots of the work trees in which a call has a window.
func (h *Held) OpenCall(session, call string, roots []gitpath.Path) error {
	if len(roots) == 0 {
		return nil
	}
	return h.disk.ReplaceJSON(h.callPath(session, call), roots)
}

// CloseCall gives those back, once.
func (h *Held) CloseCall(session, call string) (roots []gitpath.Path, err error) {
	if err = h.disk.ReadJSON(h.callPath(session, call), &roots); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return roots, errors.Join(err, h.disk.Delete(h.callPath(session, call)))
}
