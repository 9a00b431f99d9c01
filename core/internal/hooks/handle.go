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
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/term"
)

// Core is what a hook works with.
type Core struct {
	Host host.Host
	// Record stores one event.
	Record func(api.RecordParams) (api.Recorded, error)
	// Syncs reports whether automatic sync is on in a folder, and AutoSync is the method of that name.
	Syncs    func(api.Where) (bool, error)
	AutoSync func(api.Where) (api.AutoSynced, error)
	// Start has another process call Work with a job, and does not wait. It is nil where there can be none.
	Start func(job string) error
}

// handling is the work of one hook.
type handling struct {
	*agents.Delivery
	core Core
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
// Output, unless it is empty, is for the hook's stdout.
func Handle(a *agents.Agent, core Core, data []byte) (output []byte, err error) {
	delivery, wanted, err := a.Receive(core.Host, data, known.Agents)
	work, message := &handling{Delivery: delivery, core: core}, ""
	if err != nil {
		err = fmt.Errorf("%s: %w", a.Name(), err)
	} else if wanted && work.resume() {
		work.dispatch()
		message, err = work.notice(), work.trouble()
	}
	if dialect := work.Agent.Dialect; dialect != nil {
		if value := dialect.Output(delivery, message); value != nil {
			output, _ = json.Marshal(value) // It holds strings and booleans.
		}
	}
	return output, err
}

func (h *handling) trouble() error {
	if err := errors.Join(h.problems...); err != nil {
		return fmt.Errorf("%s, %s in %s: %w", h.Agent.Name(), h.Event, h.Cwd, err)
	}
	return nil
}

// notice tells of a session's first failure, or else of one that a job has left.
// Where it cannot be noted that the user was told, they are told at each prompt.
func (h *handling) notice() string {
	var told bool
	if h.Subagent != "" || !slices.Contains([]string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}, h.Event) {
		return ""
	}
	if h.failure == nil || h.load("told", &told) {
		return h.news()
	}
	if h.save("told", true); !h.load("told", &told) && h.Event != "UserPromptSubmit" {
		return ""
	}
	return fmt.Sprintf(`Tracelet: some changes may go untraced: %s. Run "tracelet doctor" to check.`, brief(h.failure.Error()))
}

func brief(cause string) string {
	return fmt.Sprintf("%.300s", term.Line(strings.Join(strings.Fields(cause), " ")))
}

func (h *handling) dispatch() {
	switch h.Event {
	case "UserPromptSubmit":
		if h.Subagent != "" {
			h.delegated()
		} else {
			h.prompted()
			h.startSync()
		}
	case "SubagentStart":
		h.delegated()
	case "PreToolUse":
		h.sweep(false)
		if h.Agent.SteersUnseen {
			h.catchUp()
		}
		if !h.converse() {
			h.toolStarting()
		}
	case "PermissionRequest":
		h.permissionAsked()
	case "PostToolUse", "PostToolUseFailure":
		if !h.converse() {
			h.toolReturned()
		}
	case "OtherTool":
		h.sweep(false)
	case "CommandEnded":
		h.sweep(false)
		h.commandEnded()
	case "Reply":
		h.sweep(false)
		h.replied()
	case "SubagentStop":
		h.subagentStopped()
	case "Stop", "StopFailure", "Interrupt":
		h.stopped()
		h.startSync()
	case "SessionEnd":
		h.sweep(true)
		h.catchUp()
		h.startSync()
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
	recorded, err := h.core.Record(api.RecordParams{Where: api.Where{Dir: dir}, Event: event, Hold: true, Anchor: last.Anchor})
	for _, root := range recorded.Roots {
		h.noteRoot(gitpath.Unquote(root))
	}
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
