package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// converse records a tool that asks the user or shows a plan, and reports whether the call is to one.
// A question is first stored as dismissed, since no hook follows a dismissal.
func (h *handling) converse() bool {
	if !slices.Contains(h.Tools().Talk, h.Tool) {
		return false
	}
	current, ok := h.serving()
	if !ok {
		return true
	}
	h.catchUp()
	// Codex's response is JSON in a string.
	response, inner := h.Response, ""
	if agents.Decode(response, &inner); inner != "" {
		response = []byte(inner)
	}
	var result struct {
		Plan    string                     `json:"plan"`
		Answers map[string]json.RawMessage `json:"answers"`
	}
	agents.Decode(response, &result)
	in := h.Arguments()
	if result.Answers == nil {
		result.Answers = in.Answers
	}
	if plan := strings.TrimSpace(cmp.Or(result.Plan, in.Plan)); plan != "" && h.Subagent == "" {
		h.tell(current, api.Event{Event: api.EventReply, PartID: h.Call(), Text: plan})
	}
	for i, q := range in.Questions {
		event := api.Event{Event: api.EventQuestion, PartID: fmt.Sprintf("%s/%d", h.Call(), i), Text: q.Question}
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
	agents.Decode(raw, &listed)
	agents.Decode(raw, &listed.Answers)
	agents.Decode(raw, &joined)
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
