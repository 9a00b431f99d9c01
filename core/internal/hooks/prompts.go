package hooks

import (
	"cmp"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

func (h *handling) latest() (prompt, bool) {
	if len(h.state.Prompts) == 0 {
		return prompt{}, false
	}
	return h.state.Prompts[len(h.state.Prompts)-1], true
}

func (h *handling) prompted() {
	// A message sent while the agent works joins the turn, and comes with its id.
	queued := h.Turn() != "" && h.Turn() == h.state.Turn
	h.sweep(!queued)
	h.sweepOthers()
	h.catchUp()
	last, known := h.latest()
	text, synthetic := h.Agent.Typed(h.Prompt)
	if synthetic || queued && last.Digest == objects.Digest(text) {
		if known {
			h.state.Turn = h.Turn()
			h.save("conversation", h.state)
		}
		return
	}
	id := h.Turn()
	if queued || id == "" {
		id = objects.Digest(id, text, stamp(h.Now))[:32]
	}
	if !known {
		h.state.Read = h.EndOf(h.Transcript)
	}
	h.begin(id, text, h.Now)
}

// begin records a prompt, and makes it the latest.
func (h *handling) begin(id, text string, at time.Time) (prompt, bool) {
	const maxPrompts = 8
	begun := prompt{ID: id, Home: h.Cwd, Time: at, Digest: objects.Digest(text), Plans: h.plans()}
	if last, ok := h.latest(); ok && workspace.NewRegistry(h.Host).RootOf(h.Cwd) == "" {
		begun.Home = last.Home // The agent's shell has wandered off, and may come back.
	}
	recorded, err := h.send(begun.Home, h.announcing(begun, text))
	if err != nil {
		h.note(err)
		h.drop("conversation") // What follows must not go to the prompt before.
		return prompt{}, false
	}
	begun.Anchor, h.state.Turn = recorded.Anchor, h.Turn()
	h.state.Prompts = append(h.state.Prompts[max(0, len(h.state.Prompts)-maxPrompts):], begun)
	h.save("conversation", h.state)
	return begun, true
}

func (h *handling) announcing(p prompt, text string) api.Event {
	event := api.Event{
		Event: api.EventPrompt, PromptID: p.ID, Type: "build", Text: text, Timestamp: stamp(p.Time),
		Tool: h.Agent.Name(), Agent: h.AgentType, Model: h.qualified("", h.Model),
	}
	if p.Plans {
		event.Type = "plan"
	}
	return event
}

func (h *handling) plans() bool {
	last, _ := h.latest()
	h.Planned = last.Plans
	return h.Agent.Dialect.Plans(h.Delivery)
}

// replan corrects the latest prompt if its turn has shown that it was in the other mode. The payload must repeat the prompt.
func (h *handling) replan() {
	p, _ := h.latest()
	if text, _ := h.Agent.Typed(h.Prompt); text != "" && objects.Digest(text) == p.Digest && h.plans() != p.Plans {
		p.Plans = !p.Plans
		h.state.Prompts[len(h.state.Prompts)-1] = p
		h.save("conversation", h.state)
		h.note(h.try(p.Home, h.announcing(p, text)))
	}
}

// qualified puts the provider before a model's name: the one given, or else the dialect's.
func (h *handling) qualified(provider, model string) string {
	if model == "" {
		return ""
	}
	if provider == "" && h.provider == "" {
		h.provider = h.Agent.Dialect.Provider(h.Delivery)
	}
	return cmp.Or(provider, h.provider) + "/" + model
}

// serving finds the prompt that the payload's agent works for.
func (h *handling) serving() (prompt, bool) {
	last, known := h.latest()
	if h.Subagent != "" {
		var sub subagent
		if name := stateFile("subagent", h.Subagent); h.load(name, &sub) {
			if h.TurnID != sub.Turn && h.catchUpWith(&sub) {
				h.save(name, sub)
			}
			return sub.Prompt, true
		}
		// Its own transcript has a model's instructions where the user's prompt would be.
		return last, known
	}
	if known && (h.Turn() == "" || h.Turn() == h.state.Turn) {
		return last, true
	}
	return h.recover()
}

// recover looks in the transcript for a prompt whose hook did not run, as when the hooks are installed in mid-turn.
func (h *handling) recover() (prompt, bool) {
	var said agents.Record
	reached := false
	for _, r := range h.Read(&agents.Cursor{Path: h.Transcript}, agents.MaxRead) {
		if r.Kind == agents.RecordPrompt {
			said = r
		}
		reached = reached || r.Turn == h.Turn()
	}
	last, known := h.latest()
	if said.Kind == agents.RecordPrompt && (reached || h.Turn() == "") && (!known || said.Time.After(last.Time) && said.Turn != h.state.Turn) {
		return h.begin(cmp.Or(said.Turn, objects.Digest(said.Text, stamp(said.Time))[:32]), said.Text, said.Time)
	}
	if known && reached { // The agent began this turn by itself.
		h.state.Turn = h.Turn()
		h.save("conversation", h.state)
		return last, true
	}
	// The work is an agent's, whatever was asked.
	return h.begin(cmp.Or(h.Turn(), "unknown"), "", h.Now)
}

func (h *handling) stopped() {
	h.sweep(true)
	if h.Subagent != "" {
		return
	}
	current, ok := h.serving()
	if !ok {
		return
	}
	h.catchUp()
	h.lookBack()
	h.replan()
	// The transcript may lag, or not be kept at all. The same words are stored once.
	if text := strings.TrimSpace(h.LastReply); text != "" && h.Event == "Stop" {
		h.tell(current, api.Event{Event: api.EventReply, Text: text})
	}
	if h.Model != "" {
		h.tell(current, api.Event{Event: api.EventUsage, PartID: "model", Model: h.qualified("", h.Model)})
	}
	h.note(h.try(current.Home, api.Event{Event: api.EventIdle}))
}
