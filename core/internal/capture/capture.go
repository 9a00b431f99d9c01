// Package capture turns an agent's events into conversations, checkpoints and evidence.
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
	// home is the store of the folder in which the agent works. It holds the session's journal.
	home   *store.Store
	dir    string
	event  api.Event
	result api.Recorded
	// scanned has the roots of the work trees in which the event has opened a shell window.
	scanned []string
}

// Record stores an event.
func Record(system host.System, registry *workspace.Registry, params api.RecordParams) (api.Recorded, error) {
	if err := validate(params.Event); err != nil {
		return api.Recorded{}, err
	}
	home, err := registry.At(params.Dir)
	if err != nil {
		return api.Recorded{}, err
	}
	r := &recording{system: system, registry: registry, home: home, dir: params.Dir, event: params.Event}
	switch r.event.Event {
	case api.EventPrompt:
		err = r.prompt()
	case api.EventReply, api.EventQuestion, api.EventUsage, api.EventSummary, api.EventUndo:
		err = r.addToPrompt()
	case api.EventToolStart:
		err = r.toolStart()
	case api.EventToolEnd:
		err = r.closeWindow(home, r.claim)
	case api.EventToolAbort:
		err = r.closeWindow(home, nil)
	case api.EventPersonEdit:
		err = r.personEdit()
	case api.EventIdle:
		// Nothing waits for it, since it may never come. It is a good time to bring the index up to date.
		_, err = home.Evidence.Refresh()
	}
	return r.result, err
}

func (r *recording) warn(format string, args ...any) {
	const maxWarnings = 10
	if len(r.result.Warnings) < maxWarnings {
		r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, args...))
	}
}
