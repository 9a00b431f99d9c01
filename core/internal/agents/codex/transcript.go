package codex

import (
	"cmp"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

type entry struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Payload   struct {
		Type       string `json:"type"`
		Turn       string `json:"turn_id"`
		CallID     string `json:"call_id"`
		ResponseID string `json:"response_id"`
		Model      string `json:"model"`
		Mode       struct {
			Mode string `json:"mode"`
		} `json:"collaboration_mode"`
		Usage *struct {
			Input      int `json:"input_tokens"`
			CacheRead  int `json:"cached_input_tokens"`
			CacheWrite int `json:"cache_write_input_tokens"`
			Output     int `json:"output_tokens"`
			Reasoning  int `json:"reasoning_output_tokens"`
		} `json:"usage"`
		Item struct {
			Type     string         `json:"type"`
			ID       string         `json:"id"`
			Text     string         `json:"text"`
			Content  []agents.Block `json:"content"`
			Status   string         `json:"status"`
			Duration *struct {
				Secs  int64 `json:"secs"`
				Nanos int64 `json:"nanos"`
			} `json:"duration"`
		} `json:"item"`
	} `json:"payload"`
}

func (dialect) Parse(data []byte) agents.Record {
	if !agents.Mentions(data[:min(len(data), 256)], `"item_completed"`, `_call_output"`, `"token_usage_record"`, `"turn_context"`) {
		return agents.Record{}
	}
	var line entry
	agents.Decode(data, &line)
	p, item := &line.Payload, &line.Payload.Item
	r := agents.Record{Time: line.Timestamp, Turn: p.Turn}
	switch {
	case line.Type == "turn_context":
		r.Kind, r.Plan = agents.RecordStart, p.Mode.Mode == "plan"
	case line.Type == "token_usage_record" && p.Usage != nil:
		// Codex's input includes the cached tokens, and its output the reasoning.
		u := p.Usage
		r.Kind, r.ID, r.Model = agents.RecordAnswer, p.ResponseID, p.Model
		r.Tokens = &api.Tokens{
			Input: max(0, u.Input-u.CacheRead-u.CacheWrite), CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
			Output: max(0, u.Output-u.Reasoning), Reasoning: u.Reasoning,
		}
	case p.Type == "function_call_output" || p.Type == "custom_tool_call_output":
		r.Kind, r.ID, r.Outcome.Ended = agents.RecordReturn, p.CallID, line.Timestamp
	case item.Type == "UserMessage":
		r.Kind, r.Text = agents.RecordPrompt, agents.TextOf(item.Content)
	case item.Type == "AgentMessage" || item.Type == "Plan":
		r.Kind, r.Text = agents.RecordAnswer, cmp.Or(item.Text, agents.TextOf(item.Content))
	case item.Status != "":
		r.Kind, r.ID = agents.RecordExit, item.ID
		r.Outcome = agents.Outcome{Refused: item.Status == "declined", Ended: line.Timestamp}
		if d := item.Duration; d != nil {
			r.Outcome.Started = line.Timestamp.Add(-time.Duration(d.Secs)*time.Second - time.Duration(d.Nanos))
		}
	}
	return r
}
