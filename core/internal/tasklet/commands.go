package tasklet

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/story"
)

// Edited is the kind of entry that says a turn has changed files since its commands so far.
const Edited api.EventKind = "edited"

// MaxCommand is how many bytes of a command are stored. A turn lists its last MaxCommands.
const MaxCommand, MaxCommands = 4096, 500

// CutCommand shortens a command between two lines or words, since half a secret would not be recognised.
func CutCommand(text string) string {
	const marker = " [cut short]"
	if text = strings.TrimSpace(text); len(text) <= MaxCommand {
		return text
	}
	text = text[:MaxCommand-len(marker)]
	end := strings.LastIndexByte(text, '\n')
	if end < 0 {
		end = max(0, strings.LastIndexAny(text, " \t"))
	}
	return strings.TrimSpace(text[:end] + marker)
}

// commandAt finds the command that an event tells of again. A provider's call ids can repeat, so the words count too.
func (t *turn) commandAt(e api.Event) int {
	for i := len(t.commands) - 1; i >= 0 && e.PartID != ""; i-- {
		if old := &t.commands[i]; old.PartID == e.PartID && (e.Text == "" || e.Text == old.Text) {
			return i
		}
	}
	return -1
}

// addCommand takes an event without text as the exit code of an earlier one.
func (t *turn) addCommand(entry Entry) {
	if entry.Editing {
		t.outdateCommands()
	}
	switch at := t.commandAt(entry.Event); {
	case at >= 0 && entry.Text != "":
		entry.Editing = entry.Editing || t.commands[at].Editing
		t.commands[at] = entry.Event
	case at >= 0 && entry.ExitCode != nil:
		t.commands[at].ExitCode = entry.ExitCode
	case entry.Text != "":
		t.commands = append(t.commands[max(0, len(t.commands)+1-MaxCommands):], entry.Event)
	}
}

func (t *turn) outdateCommands() {
	for i := range t.commands {
		t.commands[i].Stale = true
	}
}

func (t *turn) listCommands() []api.Command {
	commands := make([]api.Command, len(t.commands))
	for i, e := range t.commands {
		stale := e.Stale || e.Editing && story.EditsAfterTests(e.Text)
		commands[i] = api.Command{Text: e.Text, ExitCode: e.ExitCode, Stale: stale, Edits: e.Editing}
	}
	return commands
}

// HasFreshCommand reports whether a turn has a command that no change has followed.
func (s *Session) HasFreshCommand(prompt string) bool {
	return s.Has(prompt) && slices.ContainsFunc(s.byID[prompt].commands, func(e api.Event) bool { return !e.Stale })
}

// AwaitsExit reports whether an event names a command whose exit code is not known.
func (s *Session) AwaitsExit(e api.Event) bool {
	if !s.Has(e.PromptID) {
		return false
	}
	t := s.byID[e.PromptID]
	at := t.commandAt(e)
	return at >= 0 && t.commands[at].ExitCode == nil
}

// commandsBeyond lists the turn's commands that another copy of it lacks, or knows less of.
func (t *turn) commandsBeyond(had *turn) (entries []Entry) {
	for _, e := range t.commands {
		at := had.commandAt(e)
		if at >= 0 && e.ExitCode == nil {
			e.ExitCode = had.commands[at].ExitCode
		}
		if at < 0 || e.Stale && !had.commands[at].Stale || e.ExitCode != nil && had.commands[at].ExitCode == nil {
			e.Editing = e.Editing && at < 0
			entries = append(entries, Entry{Event: e})
		}
	}
	return entries
}
