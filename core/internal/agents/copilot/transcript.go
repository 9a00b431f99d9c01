package copilot

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// event is a line of a transcript. A subagent's lines are among the session's.
type event struct {
	Type     string    `json:"type"`
	ID       string    `json:"id"`
	Time     time.Time `json:"timestamp"`
	Subagent string    `json:"agentId"`
	Data     struct {
		Session string `json:"sessionId"`
		// Editor is set in a transcript of VS Code's.
		Editor string `json:"vscodeVersion"`
		// A session's start has its place in Context, and a change of place has it bare.
		Context place  `json:"context"`
		Cwd     string `json:"cwd"`
		Hook    string `json:"hookType"`

		Content  string `json:"content"`
		Mode     string `json:"agentMode"`
		Delivery string `json:"delivery"`
		// Source and Continues mark a message that the user did not type.
		Source    string `json:"source"`
		Continues bool   `json:"isAutopilotContinuation"`
		// Delegator is the call that started a subagent, which is all that older releases mark its lines with.
		Delegator string `json:"parentToolCallId"`
		Usage     *usage `json:"usage"`

		Call      string          `json:"toolCallId"`
		Tool      string          `json:"toolName"`
		Arguments json.RawMessage `json:"arguments"`
		Request   struct {
			Call string `json:"toolCallId"`
		} `json:"permissionRequest"`
		Success bool `json:"success"`
		// Result is a call's, or the answer to a permission prompt.
		Result struct {
			Kind     string `json:"kind"`
			Feedback string `json:"feedback"`
			Content  string `json:"content"`
			Detail   string `json:"detailedContent"`
		} `json:"result"`
	} `json:"data"`
}

type place struct {
	Cwd    string `json:"cwd"`
	Commit string `json:"headCommit"`
}

// usage counts cached tokens in the input, and reasoning in the output. Its cost is in requests, not money, and is left out.
type usage struct {
	Model      string `json:"model"`
	OwnKey     bool   `json:"isByok"`
	Provider   string `json:"modelProvider"`
	Input      int    `json:"inputTokens"`
	Output     int    `json:"outputTokens"`
	Reasoning  int    `json:"reasoningTokens"`
	CacheRead  int    `json:"cacheReadTokens"`
	CacheWrite int    `json:"cacheWriteTokens"`
}

func readEvent(data []byte) (line event, ok bool) {
	ok = agents.Skim(data, &line) && line.Type != ""
	return line, ok
}

func (line *event) approves() bool { return strings.HasPrefix(line.Data.Result.Kind, "approved") }

// Parse reads a line of a transcript, which VS Code writes in the same format.
func Parse(data []byte) agents.Record {
	if !agents.Mentions(data, `"user.message"`, `"assistant.message"`, `"session.usage_record"`, `"feedback"`) {
		return agents.Record{}
	}
	line, _ := readEvent(data)
	return line.record()
}

func (line *event) record() agents.Record {
	data := &line.Data
	r := agents.Record{Time: line.Time, ID: line.ID, Text: data.Content, Subagent: cmp.Or(line.Subagent, data.Delegator)}
	switch r.Aside = r.Subagent != ""; line.Type {
	case "user.message":
		if !r.Aside && !data.Continues && (data.Source == "" || data.Source == "user") {
			r.Kind, r.Plan, r.Unhooked = agents.RecordPrompt, data.Mode == "plan", data.Delivery == "steering"
		}
	case "permission.completed": // With a refusal, the user can say what to do instead.
		if r.Text = data.Result.Feedback; r.Text != "" && !r.Aside {
			r.Kind, r.Unhooked = agents.RecordPrompt, true
		}
	case "assistant.message":
		r.Kind = agents.RecordAnswer
	case "session.usage_record":
		if u := data.Usage; u != nil {
			reasoning := min(u.Reasoning, u.Output)
			r.Kind, r.Model = agents.RecordAnswer, u.Model
			r.Tokens = &api.Tokens{
				Input: max(0, u.Input-u.CacheRead-u.CacheWrite), Output: u.Output - reasoning,
				Reasoning: reasoning, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
			}
			if u.OwnKey {
				r.Provider = u.Provider
			}
		}
	}
	return r
}
