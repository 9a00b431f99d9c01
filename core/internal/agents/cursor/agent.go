// Package cursor describes Cursor, from its documentation and from payloads that its users have published. It has never been run.
//
// No hook tells of a permission prompt. So an edit claims only the lines in its arguments, a command claims from
// its start, which is counted back from its duration, and any other call claims nothing.
package cursor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/objects"
)

const shellTool = "Shell"

var tools = agents.Tools{ReadOnly: []string{}, Shell: []string{shellTool}, Edit: strings.Fields("ApplyPatch Delete Edit StrReplace Write")}

// Agent is Cursor.
var Agent = &agents.Agent{
	Names: []string{"cursor"}, Title: "Cursor", Tools: []agents.Tools{tools},
	Setup: &agents.Setup{
		Folder: ".cursor", File: "hooks.json", Flat: true, Strict: true,
		Hooks: agents.Hooks(agents.Within(agents.Timeout), "",
			"beforeSubmitPrompt preToolUse postToolUse postToolUseFailure afterShellExecution afterAgentResponse stop sessionEnd"),
	},
	AsksUnseen: true, StopsUnseen: true, WritesLate: true, Dialect: dialect{},
	Hosts: []string{"claude-code"}, Sent: func(d *agents.Delivery) bool { return d.Field("cursor_version") != "" },
}

type dialect struct{ agents.Plain }

// extras are the parts of a payload that Claude Code does not send.
type extras struct {
	Conversation string   `json:"conversation_id"`
	Roots        []string `json:"workspace_roots"`
	Text         string   `json:"text"`
	Command      string   `json:"command"`
	Duration     *float64 `json:"duration"`
	Output       string   `json:"tool_output"`
}

func (dialect) Translate(d *agents.Delivery) bool {
	var more extras
	agents.Decode(d.Data, &more)
	// Its transcripts have no results and no times.
	d.Session, d.Transcript, d.SubagentTranscript = cmp.Or(more.Conversation, d.Session), "", ""
	if d.Cwd = localPath(cmp.Or(d.Cwd, cmp.Or(more.Roots...))); d.Event == "" || d.Session == "" || d.Cwd == "" {
		return false
	}
	switch d.Event = strings.ToUpper(d.Event[:1]) + d.Event[1:]; d.Event {
	case "BeforeSubmitPrompt":
		d.Event = "UserPromptSubmit"
	case "AfterAgentResponse":
		d.Event, d.LastReply = "Reply", more.Text
	case "AfterShellExecution": // Only this duration is known to leave out the wait for permission.
		d.Event, d.Tool, d.CallID, d.Key, d.Duration = "PostToolUse", shellTool, "", objects.Digest(more.Command), more.Duration
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		if !translateCall(d, more) {
			d.Event = "OtherTool"
		}
	}
	return true
}

// translateCall reports whether the call is traced.
func translateCall(d *agents.Delivery, more extras) bool {
	var in map[string]string
	agents.Decode(d.Input, &in)
	switch {
	case d.Tool == shellTool && d.Event == "PostToolUse":
		var output struct{ ExitCode *int }
		agents.Decode([]byte(more.Output), &output)
		d.Event, d.Input, d.Exit = "CommandEnded", nil, output.ExitCode
	case d.Tool == shellTool:
		d.Key = objects.Digest(in["command"])
		d.SetCommand(in["command"], localPath(cmp.Or(in["cwd"], in["working_directory"])))
	case !slices.Contains(tools.Edit, d.Tool):
		return false
	case in["file_path"] != "" || in["path"] != "":
		path := localPath(cmp.Or(in["file_path"], in["path"]))
		d.Writes = []agents.Write{{Path: path, Old: in["old_string"], New: cmp.Or(in["content"], in["contents"], in["new_string"])}}
	default:
		d.Writes = agents.PatchWrites(d.Arguments().Script)
		return d.Writes != nil
	}
	return true
}

// localPath also reads /c:/folder.
func localPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); len(rest) > 2 && rest[1:3] == ":/" {
		return rest
	}
	return path
}

func (dialect) Parse([]byte) agents.Record { return agents.Record{} }

func (dialect) Provider(*agents.Delivery) string { return "cursor" }

func (dialect) Ending(d *agents.Delivery, c *agents.Call) (result agents.Outcome) {
	if d.Event == "PostToolUseFailure" {
		result.Refused = c.Named || d.Field("failure_type") == "permission_denied"
	} else if !c.Named {
		result.Started = d.Started()
	}
	return result
}

// Output is always JSON, without which Cursor stops a tool. It leaves out "permission", since "allow" may skip the user's approval.
// Cursor shows a hook's message only with a refusal, so there is none.
func (dialect) Output(d *agents.Delivery, _ string) any {
	if d.Event == "UserPromptSubmit" || d.Event == "beforeSubmitPrompt" {
		return map[string]bool{"continue": true}
	}
	return struct{}{}
}
