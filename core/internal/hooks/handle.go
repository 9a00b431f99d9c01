package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// Recorder stores one event.
type Recorder func(api.RecordParams) (api.Recorded, error)

// handling is the work of one hook.
type handling struct {
	*payload
	agent  *Agent
	host   host.Host
	disk   disk.Disk
	record Recorder
	now    time.Time
	// folder holds the session's state. It is empty if there is nowhere to keep that.
	folder string
	state  conversation
	// providerName is kept once it has been looked up.
	providerName string
	problems     []error
}

// Handle records what a payload tells. It does all that it can, and returns what went wrong.
func (a *Agent) Handle(h host.Host, record Recorder, data []byte) error {
	now := h.System.Now()
	sender, p, err := a.parsePayload(data)
	if err != nil {
		return fmt.Errorf("%s: %w", a.Names[0], err)
	}
	if sender == nil || slices.Contains(sender.ReadOnly, p.Tool) || p.Remote {
		return nil
	}
	work := &handling{payload: p, agent: sender, host: h, disk: disk.Disk{Files: h.Files}, record: record, now: now}
	if !work.resume() {
		return nil
	}
	work.dispatch()
	if err := errors.Join(work.problems...); err != nil {
		return fmt.Errorf("%s, %s in %s: %w", sender.Names[0], p.Event, p.Cwd, err)
	}
	return nil
}

func (h *handling) dispatch() {
	switch h.Event {
	case "UserPromptSubmit":
		if h.Subagent != "" {
			h.delegated()
		} else {
			h.prompted()
		}
	case "SubagentStart":
		h.delegated()
	case "PreToolUse":
		h.sweep(false)
		if !h.converse() {
			h.toolStarting()
		}
	case "PermissionRequest":
		h.permissionAsked()
	case "PostToolUse", "PostToolUseFailure":
		if !h.converse() {
			h.toolReturned()
		}
	case "SubagentStop":
		h.subagentStopped()
	case "Stop", "StopFailure", "Interrupt":
		h.stopped()
	case "SessionEnd":
		h.sweep(true)
		h.catchUp()
		h.forget()
	}
}

// try sends an event to the repository of a folder.
func (h *handling) try(dir string, event api.Event) error {
	event.SessionID = h.Session
	recorded, err := h.record(api.RecordParams{Where: api.Where{Dir: dir}, Event: event})
	for _, warning := range recorded.Warnings {
		// A call that was over long before its window closed is expected to have later changes around it.
		if overdue := event.Deadline < stamp(h.now.Add(time.Second)); !overdue || !strings.Contains(warning, "deadline") {
			h.note(errors.New(warning))
		}
	}
	return err
}

// tell adds to a prompt's conversation.
func (h *handling) tell(to prompt, event api.Event) {
	event.PromptID = to.ID
	h.note(h.try(to.Home, event))
}

// note keeps a problem for the log. Being outside a repository is none.
func (h *handling) note(err error) {
	const maxProblems = 5
	if err != nil && !api.HasCode(err, api.CodeNoRepository) && len(h.problems) < maxProblems {
		h.problems = append(h.problems, err)
	}
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
