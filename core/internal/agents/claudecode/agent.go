// Package claudecode describes Claude Code.
package claudecode

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

var readOnly = append(strings.Fields(`Agent BashOutput CronCreate CronDelete CronList EnterPlanMode Glob Grep KillShell LS LSP
	ListAgents ListMcpResourcesTool NotebookRead PushNotification Read ReadMcpResourceDirTool ReadMcpResourceTool
	ReportFindings ScheduleWakeup SendMessage Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate
	TodoWrite ToolSearch WebFetch WebSearch Workflow`), agents.OwnTools("mcp__tracelet__")...)

// Agent is Claude Code.
var Agent = &agents.Agent{
	Names: []string{"claude-code", "claude"}, Title: "Claude Code", Tested: []string{"2.1.358"},
	Tools: []agents.Tools{{
		ReadOnly: readOnly,
		Shell:    []string{"Bash", "PowerShell"},
		Edit:     []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, FileArguments: []string{"file_path", "notebook_path"},
		Talk: []string{"AskUserQuestion", "ExitPlanMode"},
	}},
	Setup: &agents.Setup{
		Program: "claude", FolderVariable: "CLAUDE_CONFIG_DIR", Folder: ".claude", File: "settings.json",
		OffSwitches: []agents.Switch{{File: "settings.json", Key: []string{"disableAllHooks"}, Value: true}},
		Hooks: append(agents.Hooks(agents.Within(agents.Timeout), agents.AllBut(readOnly),
			"UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure SubagentStart SubagentStop Stop StopFailure"),
			agents.Hooks(agents.Within(agents.ShortTimeout), "", "SessionEnd")...),
	},
	Wrappers: strings.Fields(`teammate-message system-reminder ide_opened_file ide_selection
		local-command-caveat local-command-stdout local-command-stderr bash-input bash-stdout bash-stderr`),
	Reports:         []string{"task-notification", "bash-notification", "agent-notification"},
	ProcessVariable: "CLAUDE_PID", StopsUnseen: true, Dialect: dialect{}, Writer: writer,
}

// The archive reads the agent's tables, so it cannot be part of their initial value.
func init() { Agent.Archive = archive{} }
