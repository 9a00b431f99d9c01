package store

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// A command waits in a file of its own until its call is over, since one that never ran does not belong in a journal.

// Running is a command whose call has begun.
type Running struct {
	Prompt string `json:"prompt"`
	Text   string `json:"text"`
	// Copied says that another repository had a copy of its turn by then.
	Copied bool `json:"copied,omitempty"`
	// Stale says that another call of its turn has changed files since.
	Stale bool `json:"stale,omitempty"`
}

const runningSuffix = ".command"

func (s *journals) runningPath(session, call string) string {
	return s.runningDir + "/" + objects.Digest(session)[:20] + "-" + objects.Digest(call)[:20] + runningSuffix
}

// StartCommand keeps a call's command, in place of any that it had.
func (s *journals) StartCommand(session, call string, command Running) error {
	return s.disk.ReplaceJSON(s.runningPath(session, call), command)
}

// TakeCommand gives it back, once. It has no text if there is none, or if it is damaged.
func (s *journals) TakeCommand(session, call string) (command Running, err error) {
	path := s.runningPath(session, call)
	if err := s.disk.ReadJSON(path, &command); errors.Is(err, fs.ErrNotExist) {
		return Running{}, nil
	}
	return command, s.disk.Delete(path)
}

// ExpireCommands deletes those of calls that never ended.
func (s *journals) ExpireCommands(now time.Time) {
	files, _ := s.disk.List(s.runningDir) // The next prompt tries again.
	for _, file := range files {
		if strings.HasSuffix(file.Path, runningSuffix) && now.Sub(time.Unix(0, file.Modified)) > 24*time.Hour {
			_ = s.disk.Delete(file.Path)
		}
	}
}

// dropCommands deletes those of forgotten turns.
func (s *journals) dropCommands(id string, session *tasklet.Session, entries []tasklet.Entry) error {
	if !slices.ContainsFunc(entries, func(entry tasklet.Entry) bool { return entry.Event.Event == tasklet.Forgotten }) {
		return nil
	}
	return s.eachRunning(id, func(path string, command Running) error {
		if command.Text == "" || session.IsForgotten(command.Prompt) {
			return s.disk.Delete(path)
		}
		return nil
	})
}

// OutdateCommands marks those of a turn that has just changed files.
func (s *journals) OutdateCommands(session, prompt string) error {
	return s.eachRunning(session, func(path string, command Running) error {
		if command.Prompt != prompt || command.Stale {
			return nil
		}
		command.Stale = true
		return s.disk.ReplaceJSON(path, command)
	})
}

func (s *journals) eachRunning(session string, visit func(path string, command Running) error) error {
	names, err := s.disk.Names(s.runningDir)
	prefix := objects.Digest(session)[:20] + "-"
	for _, name := range names {
		if path := s.runningDir + "/" + name; strings.HasPrefix(name, prefix) {
			var command Running
			_ = s.disk.ReadJSON(path, &command) // A damaged one has no text.
			err = errors.Join(err, visit(path, command))
		}
	}
	return err
}
