package claudecode

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

type dialect struct{ agents.Plain }

func (dialect) Provider(d *agents.Delivery) string {
	for _, cloud := range [][2]string{{"BEDROCK", "amazon-bedrock"}, {"VERTEX", "google-vertex"}, {"FOUNDRY", "azure"}} {
		if value := d.Host.System.Getenv("CLAUDE_CODE_USE_" + cloud[0]); value == "1" || value == "true" {
			return cloud[1]
		}
	}
	return "anthropic"
}

func (dialect) Transcript(p *agents.Payload) string {
	if p.Subagent == "" || p.Transcript == "" {
		return p.Transcript
	}
	return strings.TrimSuffix(p.Transcript, ".jsonl") + "/subagents/agent-" + p.Subagent + ".jsonl"
}

func (dialect) Ending(d *agents.Delivery, c *agents.Call) (result agents.Outcome) {
	// The duration leaves out the wait for permission.
	result.Started = d.Started()
	if !c.Named {
		var failure string
		if agents.Decode(d.Error, &failure); d.Event == "PostToolUseFailure" {
			result.Exit = exitOfFailure(failure)
		} else if _, command := d.Reach(); command != "" {
			result.Exit = exitOfSuccess(command, d.Response)
		}
		return result
	}
	var response struct {
		// UserModified says that the person changed the proposed edit before accepting it.
		UserModified bool          `json:"userModified"`
		Patch        []agents.Hunk `json:"structuredPatch"`
	}
	agents.Decode(d.Response, &response)
	result.Refused = response.UserModified || d.Event == "PostToolUseFailure"
	if d.Duration == nil && len(response.Patch) == 0 {
		result.Added = d.Arguments().Written()
	}
	if d.Tool == "Write" && d.Duration != nil || len(response.Patch) == 0 {
		return result
	}
	result.Added = agents.AddedBy(response.Patch)
	return result
}
