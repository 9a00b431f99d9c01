package hooks

import (
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// replied records words that come in a payload of their own.
func (h *handling) replied() {
	if current, ok := h.serving(); ok {
		h.answered(current, agents.Record{Kind: agents.RecordAnswer, Text: h.LastReply})
	}
}

// catchUp records the replies and usage that the transcripts have gained. Each goes to the prompt
// that was the latest at its time, which leaves out what a resumed or forked session has inherited.
func (h *handling) catchUp() {
	if len(h.state.Prompts) == 0 || h.Subagent != "" {
		return
	}
	if h.Transcript != "" && h.Transcript != h.state.Read.Path {
		h.state.Read = agents.Cursor{Path: h.Transcript}
	}
	before := h.state.Read
	for _, r := range h.Read(&h.state.Read, agents.MaxRead) {
		if r.Subagent != "" {
			continue
		}
		if last, _ := h.latest(); r.Kind == agents.RecordPrompt && r.Unhooked && r.Time.After(last.Time) {
			if _, ok := h.begin(objects.Digest(r.Text, stamp(r.Time))[:32], r.Text, r.Time); !ok {
				return
			}
		}
		for i, p := range slices.Backward(h.state.Prompts) {
			own := !r.Time.Before(p.Time.Truncate(time.Millisecond))
			if own && r.Kind == agents.RecordAnswer || r.Turn == p.ID {
				h.state.Prompts[i].Heard = true
			}
			if own {
				h.answered(p, r)
				h.exited(p, "", r)
				break
			}
		}
	}
	if h.state.Read != before {
		h.save("conversation", h.state)
	}
	for _, path := range h.Agent.Dialect.Unannounced(h.Delivery) {
		if name := stateFile("subagent", path); !h.load(name, new(subagent)) {
			last, _ := h.latest()
			h.save(name, subagent{ID: path, Prompt: last, Since: last.Time, Read: agents.Cursor{Path: path}})
		}
	}
	for _, name := range h.list("subagent") {
		var sub subagent
		if h.load(name, &sub) && h.catchUpWith(&sub) {
			h.save(name, sub)
		}
	}
}

// answered records a model's words and usage, if the record has any.
func (h *handling) answered(p prompt, r agents.Record) {
	if text := strings.TrimSpace(r.Text); r.Kind == agents.RecordAnswer && text != "" && !r.Aside {
		h.tell(p, api.Event{Event: api.EventReply, Text: text})
	}
	if r.Tokens != nil {
		h.tell(p, api.Event{Event: api.EventUsage, PartID: r.ID, Tokens: r.Tokens, Model: h.qualified(r.Provider, r.Model)})
	}
}

// exited records an exit code that the transcript may have gained only after its call's last hook.
func (h *handling) exited(p prompt, subagent string, r agents.Record) {
	if r.Kind == agents.RecordExit && r.Outcome.Exit != nil {
		c := call{Call: agents.Call{ID: r.ID}, Subagent: subagent}
		h.tell(p, api.Event{Event: api.EventCommand, PartID: c.window(), ExitCode: r.Outcome.Exit})
	}
}

// lookBack finds the latest prompt's answers by its text, for a transcript whose times do not fit the hooks':
// one that is replayed, or written by another clock.
func (h *handling) lookBack() {
	last, known := h.latest()
	if !known || last.Heard {
		return
	}
	// The same words may have been sent before, and those answers are not this prompt's.
	unmatched := 0
	for _, p := range h.state.Prompts {
		if p.Digest == last.Digest {
			unmatched++
		}
	}
	var found []agents.Record
	within := false
	for _, r := range h.Read(&agents.Cursor{Path: h.Transcript}, agents.MaxRead) {
		if r.Kind == agents.RecordPrompt {
			same := objects.Digest(r.Text) == last.Digest
			if same {
				unmatched--
			}
			if within = same && unmatched <= 0 && (r.Turn == "" || h.Turn() == "" || r.Turn == last.ID); within {
				found = nil
			}
		} else if within {
			found = append(found, r)
		}
	}
	for _, r := range found {
		h.answered(last, r)
	}
}
