package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Talk gives the plan and the questions of a call that talks to the user. Without a response, the questions have no answers.
// A subagent's plan is not kept.
func Talk(call string, in Arguments, response []byte, aside bool) (events []api.Event) {
	// Codex's response is JSON in a string.
	var inner string
	if Decode(response, &inner); inner != "" {
		response = []byte(inner)
	}
	var result struct {
		Plan    string                     `json:"plan"`
		Answers map[string]json.RawMessage `json:"answers"`
	}
	Decode(response, &result)
	if result.Answers == nil {
		result.Answers = in.Answers
	}
	if plan := strings.TrimSpace(cmp.Or(result.Plan, in.Plan)); plan != "" && !aside {
		events = append(events, api.Event{Event: api.EventReply, PartID: call, Text: plan})
	}
	for i, q := range in.Questions {
		event := api.Event{Event: api.EventQuestion, PartID: fmt.Sprintf("%s/%d", call, i), Text: q.Question}
		for _, option := range q.Options {
			event.Options = append(event.Options, option.Label)
		}
		event.Answers = answers(result.Answers[cmp.Or(q.ID, q.Question)], event.Options)
		events = append(events, event)
	}
	return events
}

// answers reads Codex's list, or Claude Code's string, which has commas between the labels and perhaps in them.
func answers(raw json.RawMessage, options []string) []string {
	var listed struct {
		Answers []string `json:"answers"`
	}
	var joined string
	Decode(raw, &listed)
	Decode(raw, &listed.Answers)
	Decode(raw, &joined)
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
