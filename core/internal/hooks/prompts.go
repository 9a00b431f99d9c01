package hooks

import (
	"cmp"
	"slices"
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
	event := api.Event{
		Event: api.EventPrompt, PromptID: id, Type: "build", Text: text, Timestamp: stamp(at),
		Tool: h.Agent.Name(), Agent: h.AgentType, Model: h.qualified(h.Model),
	}
	if h.Agent.Dialect.Plans(h.Delivery) {
		event.Type = "plan"
	}
	begun := prompt{ID: id, Home: h.Cwd, Time: at, Digest: objects.Digest(text)}
	if last, ok := h.latest(); ok && workspace.NewRegistry(h.Host).RootOf(h.Cwd) == "" {
		begun.Home = last.Home // The agent's shell has wandered off, and may come back.
	}
	recorded, err := h.send(begun.Home, event)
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

func (h *handling) qualified(model string) string {
	if model == "" {
		return ""
	}
	if h.provider == "" {
		h.provider = h.Agent.Dialect.Provider(h.Delivery)
	}
	return h.provider + "/" + model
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
	sub.ID, sub.Prompt, sub.Turn, sub.Since = h.Subagent, last, h.TurnID, h.Now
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
	// The transcript may lag, or not be kept at all. The same words are stored once.
	if text := strings.TrimSpace(h.LastReply); text != "" && h.Event == "Stop" {
		h.tell(current, api.Event{Event: api.EventReply, Text: text})
	}
	if h.Model != "" {
		h.tell(current, api.Event{Event: api.EventUsage, PartID: "model", Model: h.qualified(h.Model)})
	}
	h.note(h.try(current.Home, api.Event{Event: api.EventIdle}))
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
		h.tell(p, api.Event{Event: api.EventUsage, PartID: r.ID, Tokens: r.Tokens, Model: h.qualified(r.Model)})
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

// catchUpWith records a subagent's usage, but not its words or its model. It reports whether it read anything.
// Codex can give a subagent more work with no hook: that turn goes to the prompt that was the latest at its start.
func (h *handling) catchUpWith(sub *subagent) bool {
	before := sub.Read
	for _, r := range h.Read(&sub.Read, agents.MaxRead) {
		if r.Time.Before(sub.Since.Truncate(time.Millisecond)) {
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
