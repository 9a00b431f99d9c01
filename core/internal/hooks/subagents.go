package hooks

import (
	"cmp"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// delegated ties a subagent to the prompt that starts it, or gives it more to do. It may outlast that prompt's turn.
func (h *handling) delegated() {
	last, known := h.latest()
	if !known || h.Subagent == "" {
		return
	}
	name := stateFile("subagent", h.Subagent)
	var sub subagent
	if h.load(name, &sub) {
		h.catchUpWith(&sub)
	}
	sub.ID, sub.Session, sub.Prompt, sub.Turn, sub.Since = h.Subagent, h.Session, last, h.TurnID, h.Now
	sub.Read.Path = h.Agent.Dialect.Transcript(h.Payload)
	h.save(name, sub)
}

func (h *handling) subagentStopped() {
	name := stateFile("subagent", h.Subagent)
	var sub subagent
	if h.Subagent == "" {
		return
	}
	h.sweep(true)
	if h.load(name, &sub) {
		sub.Read.Path = cmp.Or(h.SubagentTranscript, sub.Read.Path)
		h.catchUpWith(&sub)
		h.save(name, sub)
	}
}

// catchUpWith records a subagent's usage, but not its words or its model. It reports whether it read anything.
// Codex can give a subagent more work with no hook: that turn goes to the prompt that was the latest at its start.
func (h *handling) catchUpWith(sub *subagent) bool {
	before := sub.Read
	for _, r := range h.Read(&sub.Read, agents.MaxRead) {
		if r.Time.Before(sub.Since.Truncate(time.Millisecond)) || sub.Read.Path == h.state.Read.Path && r.Subagent != sub.ID {
			continue
		}
		if r.Kind == agents.RecordStart && r.Turn != sub.Turn {
			sub.Turn = r.Turn
			for _, p := range h.state.Prompts {
				if p.Time.Before(r.Time) {
					sub.Prompt = p
				}
			}
		}
		h.exited(sub.Prompt, sub.ID, r)
		if r.Tokens != nil {
			h.tell(sub.Prompt, api.Event{Event: api.EventUsage, PartID: r.ID, Tokens: r.Tokens})
		}
	}
	return sub.Read != before
}

// adopt finds the session of a subagent's subagent, whose payload names only its parent. found loads a folder's state.
func (h *handling) adopt(found func(folder string) bool) bool {
	if h.Subagent == "" {
		return false
	}
	sessions, _ := h.Disk.List(disk.Parent(h.folder)) // There may be none yet.
	for _, session := range sessions {
		var parent subagent
		if h.Disk.ReadJSON(session.Path+"/"+stateFile("subagent", h.Session), &parent) == nil && parent.Session != "" {
			h.Session, h.Transcript = parent.Session, parent.Read.Path
			return found(session.Path)
		}
	}
	return false
}
