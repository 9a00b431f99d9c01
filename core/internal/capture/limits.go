package capture

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture/arrival"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Changed files have the limits of untracked ones. More is a generator's or a formatter's work.
var errFlooded = fmt.Errorf("more than %d tracked files or %d MiB of them have changed", maxUntracked, maxUntrackedBytes>>20)

// limitSteps drops the heaviest folders of a call that changed too many files, and staged or committed them.
func (r *recording) limitSteps(s *store.Store, steps []arrival.Step) []arrival.Step {
	paths := make([]string, len(steps))
	for i, step := range steps {
		paths[i] = step.Path
	}
	// Twice the limit, since a scan lets through that many tracked and untracked files.
	_, flooded := shed(paths, 2*maxUntracked, func(string) int64 { return 1 })
	for _, folder := range flooded {
		r.warn("%s is not traced: one call changed more than %d files of %s", "./"+folder, 2*maxUntracked, s.Repo.Root)
	}
	return slices.DeleteFunc(steps, func(step arrival.Step) bool {
		return slices.ContainsFunc(flooded, func(folder string) bool { return gitpath.Within(step.Path, folder) })
	})
}

// overdue gives the event's deadline if it has passed. The agent and the user have gone on since then.
func (r *recording) overdue() (time.Time, bool) {
	deadline, err := parseTime(r.event.Deadline)
	return deadline, err == nil && r.system.Now().After(deadline)
}

// timely drops the deltas that may date from after the deadline. Call it once the files have been read.
func (r *recording) timely(s *store.Store, w *window, deltas []objects.Delta) []objects.Delta {
	deadline, late := r.overdue()
	if !late {
		return deltas
	}
	opened := w.opened(s)
	recent := func(info host.Info) bool { return info.Exists && !settled(info, deadline) }
	return slices.DeleteFunc(deltas, func(delta objects.Delta) bool {
		paths := []string{delta.Path}
		// A deletion, or a move of a whole folder, shows only in the folders above.
		moved := !delta.Before.Exists() && s.Disk.Lstat(s.Repo.Path(delta.Path)).Changed < opened
		for folder := delta.Path; folder != "." && (moved || !delta.After.Exists()); {
			folder = path.Dir(folder)
			paths = append(paths, folder)
		}
		if !slices.ContainsFunc(lstatAll(s, paths), recent) {
			return false
		}
		r.warnOf(api.WarningLate, "%s is not traced: it may have changed after the call's deadline", delta.Path)
		r.noteGap(s, api.GapLate, delta)
		return true
	})
}

// movedLate reports whether HEAD may have moved after the deadline. The call's commits cannot be told from the others then.
func (r *recording) movedLate(s *store.Store) bool {
	deadline, late := r.overdue()
	late = late && slices.ContainsFunc(s.Disk.LstatAll(s.Repo.HeadFiles()), func(info host.Info) bool {
		return info.Exists && !settled(info, deadline)
	})
	if late {
		r.warnOf(api.WarningLate, "a tool call is not traced: HEAD may have moved after its deadline")
	}
	return late
}
