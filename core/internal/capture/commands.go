package capture

import (
	"errors"
	"strconv"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// listed reports whether the event lets its call's command join the prompt's.
func (r *recording) listed() bool {
	if r.event.Listed != nil {
		return *r.event.Listed
	}
	return r.event.Event != api.EventToolAbort
}

// startCommand keeps a shell call's command until the call is over.
func (r *recording) startCommand(session *tasklet.Session) {
	e := r.event
	text := tasklet.CutCommand(e.Command)
	if text == "" || !r.listed() || session.IsForgotten(e.PromptID) {
		return
	}
	command := store.Running{Prompt: e.PromptID, Text: text, Copied: len(session.Elsewhere(e.PromptID)) > 0}
	if err := r.journal().StartCommand(e.SessionID, e.CallID, command); err != nil {
		r.warn("the command was not kept: %v", err)
	}
}

// endCall closes a call's windows. One entry then tells of its command, and that the earlier ones are stale if it changed files.
func (r *recording) endCall(claim closing) error {
	e := r.event
	closeErr := r.closeCall(claim)
	command, err := r.journal().TakeCommand(e.SessionID, e.CallID)
	edits := r.editedFor != ""
	if edits {
		err = errors.Join(err, r.journal().OutdateCommands(e.SessionID, r.editedFor))
	}
	switch {
	case command.Text != "" && r.listed():
		entry := tasklet.Entry{Event: api.Event{
			Event: api.EventCommand, SessionID: e.SessionID, PromptID: command.Prompt, PartID: e.CallID,
			Text: command.Text, ExitCode: e.ExitCode, Stale: command.Stale, Editing: edits,
		}}
		if edits || command.Copied {
			err = errors.Join(err, r.noteInTurn(entry, nil))
		} else { // The session need not be read.
			err = errors.Join(err, r.journal().Note(e.SessionID, entry))
		}
	case edits:
		entry := tasklet.Entry{Event: api.Event{Event: tasklet.Edited, SessionID: e.SessionID, PromptID: r.editedFor}}
		err = errors.Join(err, r.noteInTurn(entry, func(s *tasklet.Session) bool { return s.HasFreshCommand(r.editedFor) }))
	}
	return errors.Join(closeErr, err)
}

// addCommand stores a command that is told apart from its call, or its exit code.
func (r *recording) addCommand() error {
	entry := r.entry()
	entry.Text, entry.ExitCode = tasklet.CutCommand(entry.Text), r.event.ExitCode
	if entry.PartID == "" { // A copy of the turn may be given it twice.
		entry.PartID = strconv.FormatInt(r.system.Now().UnixNano(), 36)
	}
	return r.noteInTurn(entry, func(s *tasklet.Session) bool { return entry.Text != "" || s.AwaitsExit(entry.Event) })
}
