package hooks

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

type claudeCode struct{}

func (claudeCode) describe(h *handling) (string, bool) { return h.Model, h.Mode == "plan" }

func (claudeCode) provider(h *handling) string {
	for _, cloud := range [][2]string{{"BEDROCK", "amazon-bedrock"}, {"VERTEX", "google-vertex"}, {"FOUNDRY", "azure"}} {
		if value := h.host.System.Getenv("CLAUDE_CODE_USE_" + cloud[0]); value == "1" || value == "true" {
			return cloud[1]
		}
	}
	return "anthropic"
}

func (claudeCode) transcript(p *payload) string {
	if p.Subagent == "" || p.Transcript == "" {
		return p.Transcript
	}
	return strings.TrimSuffix(p.Transcript, ".jsonl") + "/subagents/agent-" + p.Subagent + ".jsonl"
}

func (claudeCode) scripted(*call) bool { return false }

func (claudeCode) ending(h *handling, c *call) (result outcome) {
	// The duration leaves out the wait for permission.
	if h.Duration != nil {
		result.started = h.now.Add(-time.Duration(*h.Duration * float64(time.Millisecond)))
	}
	if !c.Named {
		return result
	}
	var response struct {
		// UserModified says that the person changed the proposed edit before accepting it.
		UserModified bool `json:"userModified"`
		Patch        []struct {
			Lines []string `json:"lines"`
		} `json:"structuredPatch"`
	}
	decode(h.Response, &response)
	result.refused = response.UserModified || h.Event == "PostToolUseFailure"
	if h.Duration == nil && len(response.Patch) == 0 {
		result.added = h.input().written()
	}
	if h.Tool == "Write" && h.Duration != nil || len(response.Patch) == 0 {
		return result
	}
	result.added = []string{}
	for _, hunk := range response.Patch {
		for _, line := range hunk.Lines {
			if text, ok := strings.CutPrefix(line, "+"); ok {
				result.added = append(result.added, text)
			}
		}
	}
	return result
}

type claudeLine struct {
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

func (claudeCode) parse(data []byte) record {
	if !mentions(data, `"type":"user"`, `"type":"assistant"`, `"type": "user"`, `"type": "assistant"`) {
		return record{}
	}
	var line claudeLine
	var blocks []block
	var plain string
	decode(data, &line)
	if content := line.Message.Content; len(content) > 0 && content[0] == '"' {
		decode(content, &plain)
	} else {
		decode(content, &blocks)
	}
	text := cmp.Or(plain, textOf(blocks))
	r := record{time: line.Timestamp, turn: line.PromptID, aside: line.Sidechain}
	switch {
	case line.Type == "assistant" && !line.APIError && line.Message.Model != "<synthetic>":
		r.kind, r.id, r.text, r.model = recordAnswer, line.Message.ID, text, line.Message.Model
		if u := line.Message.Usage; u != nil {
			thinking := min(u.Details.Thinking, u.Output)
			r.tokens = &api.Tokens{Input: u.Input, Output: u.Output - thinking, Reasoning: thinking, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
		}
	case line.Type != "user":
	case len(blocks) > 0 && blocks[0].Type == "tool_result":
		r.kind, r.id = recordReturn, blocks[0].CallID
		// A call that ran and failed has a hook. One that was stopped has the same error as one that was denied.
		r.outcome = outcome{ended: line.Timestamp, refused: blocks[0].IsError && line.Ended != "stopped_during_run"}
	case line.Meta || line.Summary || line.Sidechain || strings.HasPrefix(text, "[Request interrupted by user"):
		r.kind = recordTurn
	case strings.HasPrefix(text, "<command-"):
		return said(r, strings.TrimSpace(inTag(text, "command-name")+" "+inTag(text, "command-args")))
	default:
		return said(r, text)
	}
	return r
}

func inTag(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}
