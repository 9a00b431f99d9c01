package claudecode

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

type entry struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	PromptID  string    `json:"promptId"`
	Sidechain bool      `json:"isSidechain"`
	Meta      bool      `json:"isMeta"`
	Summary   bool      `json:"isCompactSummary"`
	APIError  bool      `json:"isApiErrorMessage"`
	Ended     string    `json:"toolCallEnded"`
	Message   struct {
		ID      string          `json:"id"`
		Model   string          `json:"model"`
		Content json.RawMessage `json:"content"`
		Usage   *struct {
			Input      int `json:"input_tokens"`
			Output     int `json:"output_tokens"`
			CacheRead  int `json:"cache_read_input_tokens"`
			CacheWrite int `json:"cache_creation_input_tokens"`
			Details    struct {
				Thinking int `json:"thinking_tokens"`
			} `json:"output_tokens_details"`
		} `json:"usage"`
	} `json:"message"`
}

func (dialect) Parse(data []byte) agents.Record {
	if !agents.Mentions(data, `"type":"user"`, `"type":"assistant"`, `"type": "user"`, `"type": "assistant"`) {
		return agents.Record{}
	}
	var line entry
	var blocks []agents.Block
	var plain string
	agents.Decode(data, &line)
	if content := line.Message.Content; len(content) > 0 && content[0] == '"' {
		agents.Decode(content, &plain)
	} else {
		agents.Decode(content, &blocks)
	}
	text := cmp.Or(plain, agents.TextOf(blocks))
	r := agents.Record{Time: line.Timestamp, Turn: line.PromptID, Aside: line.Sidechain}
	switch {
	case line.Type == "assistant" && !line.APIError && line.Message.Model != "<synthetic>":
		r.Kind, r.ID, r.Text, r.Model = agents.RecordAnswer, line.Message.ID, text, line.Message.Model
		if u := line.Message.Usage; u != nil {
			thinking := min(u.Details.Thinking, u.Output)
			r.Tokens = &api.Tokens{Input: u.Input, Output: u.Output - thinking, Reasoning: thinking, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
		}
	case line.Type != "user":
	case len(blocks) > 0 && blocks[0].Type == "tool_result":
		r.Kind, r.ID = agents.RecordReturn, blocks[0].CallID
		// A call that ran and failed has a hook. One that was stopped has the same error as one that was denied.
		r.Outcome = agents.Outcome{Ended: line.Timestamp, Refused: blocks[0].IsError && line.Ended != "stopped_during_run"}
	case line.Meta || line.Summary || line.Sidechain || strings.HasPrefix(text, "[Request interrupted by user"):
		r.Kind = agents.RecordTurn
	case strings.HasPrefix(text, "<command-"):
		r.Kind, r.Text = agents.RecordPrompt, strings.TrimSpace(inTag(text, "command-name")+" "+inTag(text, "command-args"))
	default:
		r.Kind, r.Text = agents.RecordPrompt, text
	}
	return r
}

func inTag(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}
