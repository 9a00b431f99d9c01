package hooks

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

type codex struct{}

// describe reads the mode from the transcript: the payload's permission_mode is about approvals alone.
func (codex) describe(h *handling) (model string, plan bool) {
	const recent = 512 << 10
	for _, r := range h.read(&cursor{Path: h.Transcript}, recent) {
		if r.kind == recordStart && r.turn == h.turn() {
			plan = plan || r.plan
		}
	}
	return h.Model, plan || h.Mode == "plan"
}

// provider is named near the start of the transcript's first line.
func (codex) provider(h *handling) string {
	if h.providerName == "" {
		var head []byte
		if h.Transcript != "" && h.disk.Lstat(h.Transcript).Mode.IsRegular() {
			head, _ = h.disk.ReadRange(h.Transcript, 0, 64<<10)
		}
		_, rest, _ := bytes.Cut(head, []byte(`"model_provider":"`))
		name, _, _ := bytes.Cut(rest, []byte(`"`))
		h.providerName = cmp.Or(string(name), "openai")
	}
	return h.providerName
}

func (codex) transcript(p *payload) string { return p.Transcript }

// scripted knows a call of code mode by its id alone. The script fires no hook, and is not named as a parent.
func (codex) scripted(c *call) bool { return strings.HasPrefix(c.ID, "exec-") }

func (codex) ending(h *handling, c *call) outcome {
	if c.Named {
		_, added := readPatch(h.input().Script)
		return outcome{added: added}
	}
	// Only the transcript tells when a command ran. A long one is reported when the model next looks at it.
	for tries := 5; ; tries-- {
		if result, _ := h.fate(c); !result.started.IsZero() {
			return result
		}
		if len(c.Asked) == 0 || tries == 0 || c.From.Path == "" {
			return outcome{}
		}
		h.host.System.Sleep(50 * time.Millisecond) // The transcript is written in the background.
	}
}

type codexLine struct {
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
			Type     string  `json:"type"`
			ID       string  `json:"id"`
			Text     string  `json:"text"`
			Content  []block `json:"content"`
			Status   string  `json:"status"`
			Duration *struct {
				Secs  int64 `json:"secs"`
				Nanos int64 `json:"nanos"`
			} `json:"duration"`
		} `json:"item"`
	} `json:"payload"`
}

func (codex) parse(data []byte) record {
	if !mentions(data[:min(len(data), 256)], `"item_completed"`, `_call_output"`, `"token_usage_record"`, `"turn_context"`) {
		return record{}
	}
	var line codexLine
	decode(data, &line)
	p, item := &line.Payload, &line.Payload.Item
	r := record{time: line.Timestamp, turn: p.Turn}
	switch {
	case line.Type == "turn_context":
		r.kind, r.plan = recordStart, p.Mode.Mode == "plan"
	case line.Type == "token_usage_record" && p.Usage != nil:
		// Codex's input includes the cached tokens, and its output the reasoning.
		u := p.Usage
		r.kind, r.id, r.model = recordAnswer, p.ResponseID, p.Model
		r.tokens = &api.Tokens{
			Input: max(0, u.Input-u.CacheRead-u.CacheWrite), CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
			Output: max(0, u.Output-u.Reasoning), Reasoning: u.Reasoning,
		}
	case p.Type == "function_call_output" || p.Type == "custom_tool_call_output":
		r.kind, r.id, r.outcome.ended = recordReturn, p.CallID, line.Timestamp
	case item.Type == "UserMessage":
		return said(r, textOf(item.Content))
	case item.Type == "AgentMessage" || item.Type == "Plan":
		r.kind, r.text = recordAnswer, cmp.Or(item.Text, textOf(item.Content))
	case item.Status != "":
		r.kind, r.id = recordExit, item.ID
		r.outcome = outcome{refused: item.Status == "declined", ended: line.Timestamp}
		if d := item.Duration; d != nil {
			r.outcome.started = line.Timestamp.Add(-time.Duration(d.Secs)*time.Second - time.Duration(d.Nanos))
		}
	}
	return r
}
