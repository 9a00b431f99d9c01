// Package hooks turns the hook payloads of any agent into record events.
//
// Each hook is a process of its own, and a payload does not say all that an
// event needs. So a session has a few small files of state, and the agent's
// transcript supplies replies, usage and the fate of calls that fire no last hook.
package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

// Recorder stores one event.
type Recorder func(api.RecordParams) (api.Recorded, error)

// handling is the work of one hook.
type handling struct {
	*agents.Delivery
	record Recorder
	// folder holds the session's state. It is empty if there is nowhere to keep that.
	folder string
	state  conversation
	// provider is kept once it has been looked up.
	provider string
	// problems go to the log. failure is the first that was more than a warning.
	problems []error
	failure  error
}

// Handle records what a payload tells. It does all that it can, and returns what went wrong.
// Output, unless it is empty, is for the hook's stdout: it has the agent tell its user of a failure.
func Handle(a *agents.Agent, h host.Host, record Recorder, data []byte) (output []byte, err error) {
	delivery, err := a.Receive(h, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Name(), err)
	}
	if delivery == nil {
		return nil, nil
	}
	work := &handling{Delivery: delivery, record: record}
	if !work.resume() {
		return nil, nil
	}
	work.dispatch()
	if work.Agent == a { // What a guest makes of output is not known.
		output = work.notice()
	}
	if err := errors.Join(work.problems...); err != nil {
		return output, fmt.Errorf("%s, %s in %s: %w", work.Agent.Name(), work.Event, work.Cwd, err)
	}
	return output, nil
}

// notice tells of a session's first failure. The agents show a systemMessage to the user, and keep it from the model.
// Where it cannot be noted that they were told, they are told at each prompt.
func (h *handling) notice() []byte {
	var told bool
	shown := h.Subagent == "" && slices.Contains([]string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}, h.Event)
	if h.failure == nil || !shown || h.load("told", &told) {
		return nil
	}
	if h.save("told", true); !h.load("told", &told) && h.Event != "UserPromptSubmit" {
		return nil
	}
	message := fmt.Sprintf(`Tracelet: some changes may go untraced: %.300s. Run "tracelet doctor" to check.`, term.Line(strings.Join(strings.Fields(h.failure.Error()), " ")))
	output, _ := json.Marshal(map[string]string{"systemMessage": message}) // Strings always encode.
	return output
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

// try sends an event from a folder.
func (h *handling) try(dir string, event api.Event) error {
	_, err := h.send(dir, event)
	return err
}

func (h *handling) send(dir string, event api.Event) (api.Recorded, error) {
	event.SessionID = h.Session
	last, _ := h.latest()
	recorded, err := h.record(api.RecordParams{Where: api.Where{Dir: dir}, Event: event, Hold: true, Anchor: last.Anchor})
	for _, warning := range recorded.Warnings {
		// A call that was over long before its window closed is expected to have later changes around it.
		if overdue := event.Deadline < stamp(h.Now.Add(time.Second)); !overdue || warning.Kind != api.WarningLate {
			h.warn(errors.New(warning.Text))
		}
	}
	return recorded, err
}

// tell adds to a prompt's conversation.
func (h *handling) tell(to prompt, event api.Event) {
	event.PromptID = to.ID
	h.note(h.try(to.Home, event))
}

// note keeps a failure. Being outside a repository is none.
func (h *handling) note(err error) {
	if err != nil && !api.HasCode(err, api.CodeNoRepository) {
		h.failure = cmp.Or(h.failure, err)
		h.warn(err)
	}
}

func (h *handling) warn(problem error) {
	const maxProblems = 5
	if len(h.problems) < maxProblems {
		h.problems = append(h.problems, problem)
	}
}

func stamp(t time.Time) string { return agents.Stamp(t) }
