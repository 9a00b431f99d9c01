// Package copilot describes GitHub Copilot CLI.
package copilot

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// Provider is the first half of the names of the models that GitHub serves.
const Provider = "github-copilot"

const planTool = "exit_plan_mode"

// A hook gets Claude Code's name for a tool that has one. The transcript has Copilot's own.
var tools = agents.Tools{
	ReadOnly: append(strings.Fields(`Agent Glob Grep Read TodoWrite WebFetch WebSearch fetch_copilot_cli_documentation glob grep
		list_agents list_bash list_powershell read_agent read_bash read_powershell report_intent rg session_store_sql skill sql stop_bash
		stop_powershell store_memory task task_complete tool_search_tool update_todo view web_fetch web_search write_agent`), agents.OwnTools("tracelet-")...),
	Shell: strings.Fields("Bash bash powershell"),
	Edit:  strings.Fields("Edit Write apply_patch create edit str_replace_editor"),
	Talk:  []string{"AskUserQuestion", "ask_user", planTool},
}

// Hooks are spelled as Claude Code's, which makes each payload name its event. They suit VS Code too.
var Hooks = agents.Hooks(map[string]any{"timeoutSec": agents.Timeout}, "",
	"UserPromptSubmit PreToolUse Notification PostToolUse PostToolUseFailure SubagentStop Stop SessionEnd")

// Agent is Copilot CLI.
var Agent = &agents.Agent{
	Names: []string{"copilot", "copilot-cli"}, Title: "Copilot CLI", Tested: []string{"1.0.102"}, Tools: []agents.Tools{tools},
	Setup: &agents.Setup{
		Program: "copilot", FolderVariable: "COPILOT_HOME", Folder: ".copilot", File: "hooks/tracelet.json", Flat: true, Strict: true,
		// The folder alone may be the one that was made for VS Code.
		Signs:       []string{".copilot/session-state", ".copilot/config.json"},
		OffSwitches: []agents.Switch{{File: "settings.json", Key: []string{"disableAllHooks"}, Value: true}},
		Hooks:       Hooks,
	},
	Wrappers:    []string{"system-reminder", "system_reminder"},
	Reports:     []string{"system_notification"},
	StopsUnseen: true, SteersUnseen: true, Dialect: dialect{},
	// It runs the hooks in a repository's .claude folder.
	Hosts: []string{"claude-code"}, Sent: Sent,
}

// The archive reads the agent's tables, so it cannot be part of their initial value.
func init() { Agent.Archive = archive{} }

// Sent reports whether a payload is Copilot's, on the command line or in VS Code.
func Sent(d *agents.Delivery) bool { return d.Timestamp != nil && d.Mode == "" && d.PromptID == "" }
