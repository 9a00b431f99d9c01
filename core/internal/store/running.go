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
	names, err := s.disk.Names(s.runningDir)
	for _, name := range names {
		if !strings.HasPrefix(name, objects.Digest(id)[:20]+"-") {
			continue
		}
		var command Running
		if path := s.runningDir + "/" + name; s.disk.ReadJSON(path, &command) != nil || session.IsForgotten(command.Prompt) {
			err = errors.Join(err, s.disk.Delete(path))
		}
	}
	return err
}
