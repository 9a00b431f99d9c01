package hooks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// An agent with a RunFolder tells nobody when the user allows a command. But it keeps that folder for as long as the
// command runs. So from the permission prompt to the end of the call, a job notes when such folders come and go.

// glance is the time between two looks. A command that falls between them began within startSlack of its end.
const glance = 200 * time.Millisecond

// run is the life of one folder. To is zero until it has been seen to go.
type run struct {
	Folder   string
	From, To time.Time
}

// watch ends when the call is over or refused, or too old to claim anything.
func (h *handling) watch(file string) {
	var runs []run
	var c call
	system, name := h.Host.System, "runs-"+file
	temporary := disk.Clean(disk.Slashed(cmp.Or(system.Getenv("TMPDIR"), system.Getenv("TMP"), system.Getenv("TEMP"), "/tmp")))
	temporary, err := h.Disk.Realpath(temporary)
	if err != nil {
		h.warn(err)
		return
	}
	var listed, read int64
	for h.load(file, &c) && system.Now().Sub(c.Opened) < time.Hour {
		if size := h.Disk.Lstat(c.From.Path).Size; size != read {
			if _, over := h.Agent.Dialect.Fate(h.Delivery, &c.Call); over {
				break
			}
			read = size
		}
		// A file system's clock is coarse, so a fresh time can hide a second change.
		if info := h.Disk.Lstat(temporary); info.Modified != listed || system.Now().Sub(time.Unix(0, listed)) < 2*glance {
			if later := follow(runs, h.runFolders(temporary), system.Now()); !slices.Equal(later, runs) {
				runs = later
				h.save(name, runs)
			}
			listed = info.Modified
		}
		system.Sleep(glance)
	}
}

func (h *handling) runFolders(temporary string) (folders []string) {
	names, _ := h.Disk.Names(temporary) // With none seen, only a command's last second is claimed.
	for _, name := range names {
		if strings.HasPrefix(name, h.Agent.RunFolder) {
			folders = append(folders, temporary+"/"+name)
		}
	}
	return folders
}

// follow gives the runs as they stand, now that just these folders exist.
func follow(runs []run, folders []string, now time.Time) []run {
	runs = slices.Clone(runs)
	for i, r := range runs {
		if r.To.IsZero() && !slices.Contains(folders, r.Folder) {
			runs[i].To = now
		}
	}
	for _, folder := range folders {
		if !slices.ContainsFunc(runs, func(r run) bool { return r.Folder == folder }) {
			runs = append(runs, run{Folder: folder, From: now})
		}
	}
	return runs
}

// runStart is when a command that has just ended began. Of the folders that went with it, which may be
// another session's too, the youngest claims least. With none, the command was too short to be seen.
func (h *handling) runStart(c *call) time.Time {
	var runs []run
	h.load("runs-"+c.file(), &runs)
	ended := h.Time()
	for _, r := range slices.Backward(runs) {
		if !h.Disk.Lstat(r.Folder).Exists && (r.To.IsZero() || r.To.After(ended.Add(-startSlack/2))) {
			return r.From
		}
	}
	return ended
}
