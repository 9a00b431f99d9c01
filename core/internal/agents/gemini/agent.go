// Package gemini describes Gemini CLI.
package gemini

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

var readOnly = append(strings.Fields(`activate_skill complete_task enter_plan_mode get_internal_docs glob google_web_search grep_search
	invoke_agent list_background_processes list_directory list_mcp_resources read_background_output read_file read_many_files
	read_mcp_resource search_file_content update_topic web_fetch write_todos`), agents.OwnTools("mcp_tracelet_")...)

const shellTool, askTool, planTool = "run_shell_command", "ask_user", "exit_plan_mode"

var tools = agents.Tools{
	ReadOnly: readOnly,
	Shell:    []string{shellTool},
	Edit:     []string{"replace", "write_file"}, FileArguments: []string{"file_path"},
	Talk: []string{askTool, planTool},
}

// Agent is Gemini CLI. It counts a hook's time in milliseconds, and shows its name while it runs.
var Agent = &agents.Agent{
	Names: []string{"gemini", "gemini-cli"}, Title: "Gemini CLI", Tested: []string{"0.72.0"}, Tools: []agents.Tools{tools},
	Setup: &agents.Setup{
		Program: "gemini", HomeVariable: "GEMINI_CLI_HOME", Folder: ".gemini", File: "settings.json", Strict: true,
		OffSwitches: []agents.Switch{
			{File: "settings.json", Key: []string{"hooksConfig", "enabled"}, Value: false},
			{File: "settings.json", Key: []string{"hooksConfig", "disabled"}, Value: "tracelet"},
		},
		Note: "Gemini CLI runs them only in folders that you have trusted",
		Hooks: agents.Hooks(map[string]any{"name": "tracelet", "timeout": agents.Timeout * 1000}, agents.AllBut(readOnly),
			"BeforeAgent BeforeTool Notification AfterTool AfterAgent SessionEnd"),
	},
	Wrappers:    []string{"hook_context"},
	Reports:     []string{"session_context", "state_snapshot"},
	Request:     request,
	StopsUnseen: true, RunFolder: "gemini-shell-", Dialect: dialect{},
	// "gemini hooks migrate" copies Claude Code's.
	Hosts: []string{"claude-code"}, Sent: sent,
}

// The archive reads the agent's tables, so it cannot be part of their initial value.
func init() { Agent.Archive = archive{} }

// request leaves out the contents of the files that a prompt names with "@".
func request(message string) string {
	typed, _, _ := strings.Cut(message, "\n--- Content from referenced files ---")
	return typed
}
