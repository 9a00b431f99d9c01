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
	if !aside {
		events = Plan(call, cmp.Or(result.Plan, in.Plan))
	}
	for i, q := range in.Questions {
		options := q.Labels()
		events = append(events, Question(call, i, q.Question, options, Answers(result.Answers[cmp.Or(q.ID, q.Question)], options)))
	}
	return events
}

// Plan gives the event for a plan that a call shows, or none if it is blank.
func Plan(call, text string) []api.Event {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []api.Event{{Event: api.EventReply, PartID: call, Text: text}}
}

// Question is the event for one of a call's questions.
func Question(call string, index int, text string, options, answers []string) api.Event {
	return api.Event{Event: api.EventQuestion, PartID: fmt.Sprintf("%s/%d", call, index), Text: text, Options: options, Answers: answers}
}

// Asked is a question in a tool's arguments.
type Asked struct {
	ID       string `json:"id"`
	Header   string `json:"header"`
	Question string `json:"question"`
	Options  []struct {
		Label string `json:"label"`
	} `json:"options"`
}

// Labels are those of its options.
func (q Asked) Labels() (labels []string) {
	for _, option := range q.Options {
		labels = append(labels, option.Label)
	}
	return labels
}

// Answers reads a list, or a string that has commas between the labels and perhaps in them.
func Answers(raw json.RawMessage, options []string) []string {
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
