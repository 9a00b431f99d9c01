package codex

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
	Ordinal   int       `json:"ordinal"`
	Payload   payload   `json:"payload"`
}

type payload struct {
	Type       string `json:"type"`
	Turn       string `json:"turn_id"`
	CallID     string `json:"call_id"`
	ResponseID string `json:"response_id"`
	Model      string `json:"model"`
	Mode       struct {
		Mode string `json:"mode"`
	} `json:"collaboration_mode"`
	Usage *usage `json:"usage"`
	Item  struct {
		Type     string          `json:"type"`
		ID       string          `json:"id"`
		Text     string          `json:"text"`
		Content  []agents.Block  `json:"content"`
		Status   string          `json:"status"`
		Changes  json.RawMessage `json:"changes"`
		Command  json.RawMessage `json:"command"`
		Cwd      string          `json:"cwd"`
		Output   json.RawMessage `json:"aggregated_output"`
		Source   string          `json:"source"`
		Exit     *int            `json:"exit_code"`
		Duration *struct {
			Secs  int64 `json:"secs"`
			Nanos int64 `json:"nanos"`
		} `json:"duration"`
	} `json:"item"`

	// The rest is what only an import needs. First, of a turn.
	RootTurn string `json:"root_turn_id"`
	ModeKind string `json:"collaboration_mode_kind"`
	Cwd      string `json:"cwd"`
	Turns    int    `json:"num_turns"`
	// Of a message. Kind is "plain" or empty for the user's own.
	Message string          `json:"message"`
	Kind    string          `json:"kind"`
	Role    string          `json:"role"`
	Content json.RawMessage `json:"content"`
	// Of a call.
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	Arguments json.RawMessage `json:"arguments"`
	Action    json.RawMessage `json:"action"`
	Output    json.RawMessage `json:"output"`
	Success   bool            `json:"success"`
	Changes   json.RawMessage `json:"changes"`
	Started   int64           `json:"started_at_ms"`
	// Of a command's end, in older releases.
	Command json.RawMessage `json:"command"`
	Status  string          `json:"status"`
	Exit    *int            `json:"exit_code"`
	// Of a count of tokens.
	Info struct {
		Total usage  `json:"total_token_usage"`
		Last  *usage `json:"last_token_usage"`
	} `json:"info"`
	// Of the line that opens a thread.
	ID         string    `json:"id"`
	Session    string    `json:"session_id"`
	Parent     string    `json:"parent_thread_id"`
	ForkedFrom string    `json:"forked_from_id"`
	Began      time.Time `json:"timestamp"`
	Provider   string    `json:"model_provider"`
	OwnFrom    int       `json:"subagent_history_start_ordinal"`
	// Source is a name, or an object for a subagent's thread. A command's end has one too.
	Source json.RawMessage `json:"source"`
	// Base is the earlier history, if that stays in another file.
	Base *struct {
		End int `json:"end_ordinal_exclusive"`
	} `json:"history_base"`
	Git struct {
		Commit string `json:"commit_hash"`
	} `json:"git"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cached_input_tokens"`
	CacheWrite int `json:"cache_write_input_tokens"`
	Output     int `json:"output_tokens"`
	Reasoning  int `json:"reasoning_output_tokens"`
}

// tokens keeps the kinds apart: Codex's input includes the cached tokens, and its output the reasoning.
func (u *usage) tokens() *api.Tokens {
	return &api.Tokens{
		Input: max(0, u.Input-u.CacheRead-u.CacheWrite), CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
		Output: max(0, u.Output-u.Reasoning), Reasoning: u.Reasoning,
	}
}

func (dialect) Parse(data []byte) agents.Record {
	if !agents.Mentions(data[:min(len(data), 256)], `"item_completed"`, `_call_output"`, `"token_usage_record"`, `"turn_context"`) {
		return agents.Record{}
	}
	var line entry
	if !agents.Skim(data, &line) {
		return agents.Record{}
	}
	r := line.record()
	if line.Payload.Type == "function_call_output" && line.Payload.Output != nil {
		e := readEnding(line.Payload.Output)
		r.Outcome.Exit, r.Outcome.Unrun = e.exit, !e.ran
	}
	return r
}

func (line *entry) record() agents.Record {
	p, item := &line.Payload, &line.Payload.Item
	r := agents.Record{Time: line.Timestamp, Turn: p.Turn}
	switch {
	case line.Type == "turn_context" || p.Type == "task_started":
		r.Kind, r.Plan = agents.RecordStart, p.Mode.Mode == "plan" || p.ModeKind == "plan"
	case line.Type == "token_usage_record" && p.Usage != nil:
		r.Kind, r.ID, r.Model, r.Tokens = agents.RecordAnswer, p.ResponseID, p.Model, p.Usage.tokens()
	case p.Type == "user_message" && (p.Kind == "" || p.Kind == "plain"):
		r.Kind, r.Text = agents.RecordPrompt, p.Message
	case p.Type == "agent_message" && line.Type == "event_msg":
		r.Kind, r.Text = agents.RecordAnswer, p.Message
	case p.Type == "function_call_output" || p.Type == "custom_tool_call_output":
		r.Kind, r.ID, r.Outcome.Ended = agents.RecordReturn, p.CallID, line.Timestamp
	case item.Type == "UserMessage":
		r.Kind, r.Text = agents.RecordPrompt, agents.TextOf(item.Content)
	case item.Type == "AgentMessage" || item.Type == "Plan":
		r.Kind, r.Text = agents.RecordAnswer, cmp.Or(item.Text, agents.TextOf(item.Content))
	case item.Status != "":
		r.Kind, r.ID = agents.RecordExit, item.ID
		r.Outcome = agents.Outcome{Refused: item.Status == "declined", Ended: line.Timestamp, Exit: item.Exit}
		if d := item.Duration; d != nil {
			r.Outcome.Started = line.Timestamp.Add(-time.Duration(d.Secs)*time.Second - time.Duration(d.Nanos))
		}
	}
	return r
}

// request takes away the context that the editor extension and the app put before a message.
func request(message string) string {
	text := strings.TrimSpace(message)
	if !strings.HasPrefix(text, "# Context from my IDE setup:") && !strings.HasPrefix(text, "# Files mentioned by the user:") {
		return message
	}
	for _, heading := range []string{"\n## My request for Codex:", "\n## My request:"} {
		// The context can quote the heading. A message that is all context is still the user's.
		if at := strings.LastIndex(text, heading); at >= 0 {
			return cmp.Or(strings.TrimSpace(text[at+len(heading):]), message)
		}
	}
	return message
}
