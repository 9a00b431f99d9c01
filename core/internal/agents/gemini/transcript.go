package gemini

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

const provider = "google"

// message is a line of a transcript. It is written again, under the same id, whenever its calls get further.
// The lines that start with "$patch" or "$set" change only what the model is sent next.
type message struct {
	ID      string          `json:"id"`
	Type    string          `json:"type"`
	Time    time.Time       `json:"timestamp"`
	Content json.RawMessage `json:"content"`
	// Typed is a prompt without the files that it names.
	Typed  json.RawMessage `json:"displayContent"`
	Model  string          `json:"model"`
	Calls  []toolCall      `json:"toolCalls"`
	Tokens *struct {
		Input    int `json:"input"`
		Output   int `json:"output"`
		Cached   int `json:"cached"`
		Thoughts int `json:"thoughts"`
		Tool     int `json:"tool"`
	} `json:"tokens"`
	// RewindTo is the first message that is taken back.
	RewindTo string `json:"$rewindTo"`
}

func readMessage(data []byte) (line message, ok bool) {
	ok = agents.Skim(data, &line) && data[0] == '{'
	return line, ok
}

// textOf reads a string, or a list of parts without the thoughts.
func textOf(content json.RawMessage) (text string) {
	var parts []struct {
		Text    string `json:"text"`
		Thought bool   `json:"thought"`
	}
	if agents.Skim(content, &text); text == "" {
		agents.Skim(content, &parts)
	}
	for _, part := range parts {
		if !part.Thought {
			text += part.Text
		}
	}
	return text
}

const leftPlan = "User has manually exited Plan Mode"

// notices start the messages that Gemini CLI sends in the user's name.
var notices = []string{
	leftPlan, "I ran the following shell command:", "System: Please continue.", "System: Potential loop detected",
	"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
}

func isNotice(text string) bool {
	return text == "" || text == "Please continue." || slices.ContainsFunc(notices, func(start string) bool { return strings.HasPrefix(text, start) })
}

func (line *message) record() agents.Record {
	r := agents.Record{Time: line.Time, ID: line.ID, Text: textOf(line.Content)}
	switch {
	case line.Type == "gemini" && (line.Model != "" || line.Tokens != nil): // The others were made up by a compression.
		r.Kind, r.Model = agents.RecordAnswer, line.Model
		if t := line.Tokens; t != nil {
			r.Tokens = &api.Tokens{Input: max(0, t.Input-t.Cached) + t.Tool, Output: t.Output, Reasoning: t.Thoughts, CacheRead: t.Cached}
		}
	case line.Type != "user" || isNotice(r.Text):
	default:
		r.Kind, r.Text = agents.RecordPrompt, cmp.Or(textOf(line.Typed), r.Text)
	}
	return r
}

func (dialect) Parse(data []byte) agents.Record {
	line, _ := readMessage(data)
	return line.record()
}
