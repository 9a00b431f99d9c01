package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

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
	queued := h.turn() != "" && h.turn() == h.state.Turn
	h.sweep(!queued)
	h.sweepOthers()
	h.catchUp()
	last, known := h.latest()
	text, synthetic := typed(h.Prompt)
	if synthetic || queued && last.Digest == objects.Digest(text) {
		if known {
			h.state.Turn = h.turn()
			h.save("conversation", h.state)
		}
		return
	}
	id := h.turn()
	if queued || id == "" {
		id = objects.Digest(id, text, stamp(h.now))[:32]
	}
	if !known {
		h.state.Read = h.endOf(h.Transcript)
	}
	h.begin(id, text, h.now)
}

// begin records a prompt, and makes it the latest.
func (h *handling) begin(id, text string, at time.Time) (prompt, bool) {
	const maxPrompts = 8
	model, plan := h.agent.dialect.describe(h)
	event := api.Event{
		Event: api.EventPrompt, PromptID: id, Type: "build", Text: text, Timestamp: stamp(at),
		Tool: h.agent.Names[0], Agent: h.AgentType, Model: h.qualified(model),
	}
	if plan {
		event.Type = "plan"
	}
	begun := prompt{ID: id, Home: h.Cwd, Time: at, Digest: objects.Digest(text)}
	if last, ok := h.latest(); ok && workspace.NewRegistry(h.host).RootOf(h.Cwd) == "" {
		begun.Home = last.Home // The agent's shell has wandered off, and may come back.
	}
	recorded, err := h.send(begun.Home, event)
	if err != nil {
		h.note(err)
		h.drop("conversation") // What follows must not go to the prompt before.
		return prompt{}, false
	}
	begun.Anchor, h.state.Turn = recorded.Anchor, h.turn()
	h.state.Prompts = append(h.state.Prompts[max(0, len(h.state.Prompts)-maxPrompts):], begun)
	h.save("conversation", h.state)
	return begun, true
}

func (h *handling) qualified(model string) string {
	if model == "" {
		return ""
	}
	return h.agent.dialect.provider(h) + "/" + model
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
	if known && (h.turn() == "" || h.turn() == h.state.Turn) {
		return last, true
	}
	return h.recover()
}

// recover looks in the transcript for a prompt whose hook did not run, as when the hooks are installed in mid-turn.
func (h *handling) recover() (prompt, bool) {
	var said record
	reached := false
	for _, r := range h.read(&cursor{Path: h.Transcript}, maxRead) {
		if r.kind == recordPrompt {
			said = r
		}
		reached = reached || r.turn == h.turn()
	}
	last, known := h.latest()
	if said.kind == recordPrompt && (reached || h.turn() == "") && (!known || said.time.After(last.Time) && said.turn != h.state.Turn) {
		return h.begin(cmp.Or(said.turn, objects.Digest(said.text, stamp(said.time))[:32]), said.text, said.time)
	}
	if known && reached { // The agent began this turn by itself.
		h.state.Turn = h.turn()
		h.save("conversation", h.state)
		return last, true
	}
	// The work is an agent's, whatever was asked.
	return h.begin(cmp.Or(h.turn(), "unknown"), "", h.now)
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
	sub.ID, sub.Prompt, sub.Turn, sub.Since = h.Subagent, last, h.TurnID, h.now
	sub.Read.Path = h.agent.dialect.transcript(h.payload)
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
		h.state.Read = cursor{Path: h.Transcript}
	}
	before := h.state.Read
	for _, r := range h.read(&h.state.Read, maxRead) {
		for i, p := range slices.Backward(h.state.Prompts) {
			own := !r.time.Before(p.Time.Truncate(time.Millisecond))
			if own && r.kind == recordAnswer || r.turn == p.ID {
				h.state.Prompts[i].Heard = true
			}
			if own {
				h.answered(p, r)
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
func (h *handling) answered(p prompt, r record) {
	if text := strings.TrimSpace(r.text); r.kind == recordAnswer && text != "" && !r.aside {
		h.tell(p, api.Event{Event: api.EventReply, Text: text})
	}
	if r.tokens != nil {
		h.tell(p, api.Event{Event: api.EventUsage, PartID: r.id, Tokens: r.tokens, Model: h.qualified(r.model)})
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
	var found []record
	within := false
	for _, r := range h.read(&cursor{Path: h.Transcript}, maxRead) {
		if r.kind == recordPrompt {
			same := objects.Digest(r.text) == last.Digest
			if same {
				unmatched--
			}
			if within = same && unmatched <= 0 && (r.turn == "" || h.turn() == "" || r.turn == last.ID); within {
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
	for _, r := range h.read(&sub.Read, maxRead) {
		if r.time.Before(sub.Since.Truncate(time.Millisecond)) {
			continue
		}
		if r.kind == recordStart && r.turn != sub.Turn {
			sub.Turn = r.turn
			for _, p := range h.state.Prompts {
				if p.Time.Before(r.time) {
					sub.Prompt = p
				}
			}
		}
		if r.tokens != nil {
			h.tell(sub.Prompt, api.Event{Event: api.EventUsage, PartID: r.id, Tokens: r.tokens})
		}
	}
	return sub.Read != before
}

// converse records a tool that asks the user or shows a plan, and reports whether the call is to one.
// A question is first stored as dismissed, since no hook follows a dismissal.
func (h *handling) converse() bool {
	if h.Tool != "AskUserQuestion" && h.Tool != "request_user_input" && h.Tool != "ExitPlanMode" {
		return false
	}
	current, ok := h.serving()
	if !ok {
		return true
	}
	h.catchUp()
	// Codex's response is JSON in a string.
	response, inner := h.Response, ""
	if decode(response, &inner); inner != "" {
		response = []byte(inner)
	}
	var result struct {
		Plan    string                     `json:"plan"`
		Answers map[string]json.RawMessage `json:"answers"`
	}
	decode(response, &result)
	in := h.input()
	if result.Answers == nil {
		result.Answers = in.Answers
	}
	if plan := strings.TrimSpace(cmp.Or(result.Plan, in.Plan)); plan != "" && h.Subagent == "" {
		h.tell(current, api.Event{Event: api.EventReply, PartID: h.call(), Text: plan})
	}
	for i, q := range in.Questions {
		event := api.Event{Event: api.EventQuestion, PartID: fmt.Sprintf("%s/%d", h.call(), i), Text: q.Question}
		for _, option := range q.Options {
			event.Options = append(event.Options, option.Label)
		}
		event.Answers = answers(result.Answers[cmp.Or(q.ID, q.Question)], event.Options)
		h.tell(current, event)
	}
	return true
}

// answers reads Codex's list, or Claude Code's string, which has commas between the labels and perhaps in them.
func answers(raw json.RawMessage, options []string) []string {
	var listed struct {
		Answers []string `json:"answers"`
	}
	var joined string
	decode(raw, &listed)
	decode(raw, &listed.Answers)
	decode(raw, &joined)
	for joined != "" {
		chosen := ""
		for _, label := range options {
			if len(label) > len(chosen) && strings.HasPrefix(joined+", ", label+", ") {
				chosen = label
			}
		}
		chosen = cmp.Or(chosen, joined) // The user's own words.
		listed.Answers, joined = append(listed.Answers, chosen), strings.TrimPrefix(joined[len(chosen):], ", ")
	}
	return listed.Answers
}
