package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// field is one of a form's.
type field struct {
	name  string
	Title string `json:"title"`
	choices
	// Items has the choices of a field that takes several.
	Items choices `json:"items"`
}

// choices are values, with labels in either of two forms.
type choices struct {
	Values []string `json:"enum"`
	Labels []string `json:"enumNames"`
	OneOf  []choice `json:"oneOf"`
	AnyOf  []choice `json:"anyOf"`
}

type choice struct {
	Value string `json:"const"`
	Label string `json:"title"`
}

func (c choices) list() []choice {
	all := slices.Concat(c.OneOf, c.AnyOf)
	for i, value := range c.Values {
		if all = append(all, choice{value, value}); i < len(c.Labels) {
			all[len(all)-1].Label = c.Labels[i]
		}
	}
	return all
}

// talk gives a call's plan, or a question for each field of its form. Without a result they were dismissed.
func talk(call, tool string, arguments []byte, result string, aside bool) (events []api.Event) {
	var in struct {
		Summary string `json:"summary"`
		Message string `json:"message"`
		Schema  struct {
			Fields json.RawMessage `json:"properties"`
		} `json:"requestedSchema"`
		// Older releases ask one question.
		Question string   `json:"question"`
		Choices  []string `json:"choices"`
	}
	if agents.Decode(arguments, &in); tool == planTool {
		if aside {
			return nil
		}
		return agents.Plan(call, in.Summary)
	}
	fields := fieldsOf(in.Schema.Fields)
	if len(fields) == 0 {
		fields = []field{{choices: choices{Values: in.Choices}}}
	}
	given := answersIn(result, fields)
	for i, f := range fields {
		text := cmp.Or(in.Message, in.Question)
		if len(fields) > 1 {
			text = strings.TrimSpace(text + "\n" + cmp.Or(f.Title, f.name))
		}
		var values, labels []string
		for _, c := range append(f.list(), f.Items.list()...) {
			values, labels = append(values, c.Value), append(labels, cmp.Or(c.Label, c.Value))
		}
		joined, _ := json.Marshal(given[i]) // A string always encodes.
		answers := agents.Answers(joined, values)
		for j, answer := range answers {
			if at := slices.Index(values, answer); at >= 0 {
				answers[j] = labels[at]
			}
		}
		events = append(events, agents.Question(call, i, text, labels, answers))
	}
	return events
}

// fieldsOf keeps the form's order.
func fieldsOf(properties []byte) (fields []field) {
	var named map[string]field
	agents.Decode(properties, &named)
	for name, f := range named {
		f.name = name
		fields = append(fields, f)
	}
	position := func(f field) int { return bytes.Index(properties, []byte(`"`+f.name+`":`)) }
	slices.SortFunc(fields, func(a, b field) int { return cmp.Or(position(a)-position(b), cmp.Compare(a.name, b.name)) })
	return fields
}

// answersIn reads "User responded: yes" or, for several fields, "User responded: a=yes, b=no".
func answersIn(result string, fields []field) []string {
	answers := make([]string, len(fields))
	lead, text, _ := strings.Cut(result, ": ")
	if lead != "User responded" && lead != "User selected" {
		return answers
	}
	if len(fields) == 1 {
		return []string{text}
	}
	text = ", " + text
	for i, f := range fields {
		_, answers[i], _ = strings.Cut(text, ", "+f.name+"=")
		for _, other := range fields {
			answers[i], _, _ = strings.Cut(answers[i], ", "+other.name+"=")
		}
	}
	return answers
}
