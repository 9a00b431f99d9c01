package blame

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/interop"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
)

// A git-ai note names lines of one commit by number, to be read through `git blame`. So notes are no source
// of witnesses: they get a map of their own, which only fills the gaps that the passes leave. No other map
// depends on a note, and no note's claim is ever shared.

// withNotes lays the evidence's map over that of the notes. Trouble with notes is a warning, and no failure.
func (e *Engine) withNotes(own Map, derive func() Map) Map {
	if !e.Notes.Refresh() {
		return own
	}
	e.begin()
	e.shallow = e.store.Repo.Shallowness()
	missed := e.Notes.Watch()
	noted := derive()
	e.warnings = append(e.warnings, missed()...)
	if e.err != nil {
		e.warnings, e.err = append(e.warnings, "the git-ai notes cannot be read: "+e.err.Error()), nil
		return own
	}
	if len(noted) == 0 {
		return own
	}
	lines := noted[len(noted)-1].End
	if len(own) > 0 {
		lines = max(lines, own[len(own)-1].End)
	}
	owners, counts := own.expand(lines), map[string]bool{}
	for _, run := range noted {
		if id, lines := run.Owner.head(), owners[run.Start:run.End]; slices.Contains(lines, nil) {
			if _, asked := counts[id]; !asked {
				counts[id] = !slices.ContainsFunc(e.Notes.Find(id), e.Superseded)
			}
			for i := 0; counts[id] && i < len(lines); i++ {
				lines[i] = cmp.Or(lines[i], run.Owner)
			}
		}
	}
	return compress(owners)
}

// Superseded reports whether a note's tasklet was exported from one that this clone has itself.
func (e *Engine) Superseded(t *interop.Tasklet) bool { return t.Tasklet != "" && e.Knows(t.Tasklet) }

// Knows reports whether a tasklet was recorded here, or received.
func (e *Engine) Knows(tasklet string) bool {
	// What cannot be read is not known.
	_, _ = e.store.Evidence.Refresh()
	_, _ = e.store.Team.Refresh()
	windows, _ := e.store.Evidence.OfTasklet(tasklet)
	shared, _ := e.store.Team.SharedTasklet(tasklet)
	return len(windows) > 0 || shared != nil
}

// notedMap is a map of the notes as it is cached, with the warnings that its derivation gave.
type notedMap struct {
	savedMap
	Warnings []string `json:"warnings"`
	// Commit is the one that it was derived for. It holds for any other in which the file's last change is the same.
	Commit objects.ID `json:"commit"`
	// LastChange is zero until another commit has been asked about.
	LastChange objects.ID `json:"last_change,omitzero"`
}

// notedAt is the notes' map of a file in a commit.
func (e *Engine) notedAt(id objects.ID, path string) Map {
	blob := e.blobAt(id, path)
	if blob.IsZero() {
		return nil
	}
	key := mapKey{id: blob, path: path, shallow: e.shallow + e.Notes.State()}
	saved, found := e.noted.Get(key)
	if !found {
		_, found = e.load("noted", key, &saved)
	}
	known := found && saved.Commit == id
	if found && !known {
		last, err := e.store.Repo.LastChange(id, path)
		if saved.LastChange.IsZero() {
			saved.LastChange, _ = e.store.Repo.LastChange(saved.Commit, path) // That commit may have been pruned.
		}
		found = e.check(err) && !last.IsZero() && last == saved.LastChange
	}
	if found {
		e.warnings = append(e.warnings, saved.Warnings...)
	} else {
		warned, missed := len(e.warnings), e.Notes.Watch()
		saved = notedMap{savedMap: flatten(e.readNotes(id, path))}
		if saved.Warnings = slices.Clone(e.warnings[warned:]); e.err != nil || e.damage != nil || missed() != nil {
			return saved.lineMap()
		}
	}
	if saved.Commit = id; !known {
		e.save("noted", key, e.stamped(func() {}), saved)
	}
	e.noted.Put(key, saved, 24*len(saved.Runs)+200*len(saved.Owners))
	return saved.lineMap()
}

// notedSince is the notes' map of some text in the work tree's place of a file.
func (e *Engine) notedSince(path string, content []byte, text *diff.Text) Map {
	head, err := e.store.Repo.Head()
	if !e.check(err) || head.IsZero() {
		return nil
	}
	former, step, blob := path, api.Step{}, objects.Blob(content).ID()
	if e.blobAt(head, path).IsZero() {
		deleted := workFiles{e}.changed(head).renamedTo(path, blob)
		if former = e.bestRename(blob, text.Unfolded(), deleted); former == "" {
			return nil
		}
		step = stepFrom(api.StepRename, former)
	}
	m := e.notedAt(head, former)
	if len(m) == 0 || e.blobAt(head, path) == blob {
		return m
	}
	old, s := withOwners(e.text(e.blobAt(head, former)).Stored(), m), newBuilder(text.Named(path), "")
	s.follow(old, alignStrictly(old.text, s.text).Links, step)
	return compress(s.owners)
}

// NotedIn lists the tasklets in the notes on some commits, in their order.
func (e *Engine) NotedIn(commits []objects.ID) (tasklets []*interop.Tasklet) {
	if !e.Notes.Refresh() {
		return nil
	}
	for _, commit := range progress.Each(e.store.Progress, "Reading notes", commits) {
		if note := e.Notes.On(commit); note != nil {
			tasklets = append(tasklets, note.Tasklets...)
		}
	}
	return slices.DeleteFunc(tasklets, func(t *interop.Tasklet) bool { return len(t.Files()) == 0 || e.Superseded(t) })
}

// NotedBefore lists the tasklets in the notes on a commit's history, newest first.
func (e *Engine) NotedBefore(head objects.ID) ([]*interop.Tasklet, error) {
	if !e.Notes.Refresh() {
		return nil, nil
	}
	commits, err := e.store.Repo.Commits([]objects.ID{head}, nil, math.MaxInt32)
	return e.NotedIn(commits), err
}
