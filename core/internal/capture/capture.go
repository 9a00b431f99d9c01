// Package capture turns an agent's events into conversations, checkpoints and evidence.
//
// An event is checked (validate.go), placed in a work tree (here), and then either joins the conversation
// (conversation.go), opens a call's windows (start.go) or closes them (window.go). A closing window finds
// what changed (claim.go, shell.go), takes away what others did (limits.go, waited.go, overlap.go) and what
// version control brought (arrival), and stores the rest as evidence. A shell call's command then joins the conversation (commands.go).
//
// All state is in the store, so one session's events may come through many
// processes, and an event that was acknowledged survives the death of any of them.
package capture

import (
	"fmt"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// recording is the handling of one event.
type recording struct {
	system   host.System
	registry *workspace.Registry
	// home is the store of the folder in which the agent works, or nil if that is in no work tree.
	home *store.Store
	// held is set for a session that began outside a work tree. Any other has its journal in home.
	held   *store.Held
	dir    string
	event  api.Event
	result api.Recorded
	// scanned has the work trees in which the event opens a shell window.
	scanned []*store.Store
	// editedFor is the prompt under which the event's call changed files.
	editedFor string
	// gaps counts those that the event has noted.
	gaps int
}

// Record stores an event.
func Record(system host.System, registry *workspace.Registry, params api.RecordParams) (api.Recorded, error) {
	if err := Validate(params.Event); err != nil {
		return api.Recorded{}, err
	}
	r := &recording{system: system, registry: registry, dir: params.Dir, event: params.Event}
	err := r.locate(params)
	if err != nil {
		return api.Recorded{}, err
	}
	switch r.event.Event {
	case api.EventPrompt:
		err = r.prompt()
	case api.EventReply, api.EventQuestion, api.EventUsage, api.EventSummary:
		err = r.addToPrompt()
	case api.EventCommand:
		err = r.addCommand()
	case api.EventUndo:
		err = r.undo()
	case api.EventToolStart:
		err = r.toolStart()
	case api.EventToolEnd:
		err = r.endCall(r.claim)
	case api.EventToolAbort:
		err = r.endCall(nil)
	case api.EventPersonEdit:
		err = r.personEdit()
	case api.EventIdle:
		// Nothing waits for it, since it may never come. It is a good time to bring the index up to date.
		if r.home != nil {
			_, err = r.home.Evidence.Refresh()
		}
	}
	return r.result, err
}

// locate finds the event's work tree, and the session's journal.
func (r *recording) locate(params api.RecordParams) (err error) {
	r.home, err = r.registry.At(r.registry.Following(params.Dir, params.Anchor))
	held, outside := r.registry.Held(), api.HasCode(err, api.CodeNoRepository)
	if !params.Hold || held == nil || err != nil && !outside {
		return err
	}
	if held.Holds(r.event.SessionID) || outside && r.event.Event == api.EventPrompt {
		r.held = held
		return nil
	}
	return err
}

func (r *recording) warn(format string, args ...any) { r.warnOf(api.WarningFault, format, args...) }

func (r *recording) warnOf(kind api.WarningKind, format string, args ...any) {
	const maxWarnings = 10
	if len(r.result.Warnings) < maxWarnings {
		r.result.Warnings = append(r.result.Warnings, api.Warning{Kind: kind, Text: fmt.Sprintf(format, args...)})
	}
}
