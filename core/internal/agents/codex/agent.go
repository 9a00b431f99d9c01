// Package codex describes Codex.
package codex

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// Agent is Codex. Its patterns cannot say "all but", so every tool runs the hooks, and its last hooks get little time.
var Agent = &agents.Agent{
	Names: []string{"codex"}, Title: "Codex", Tested: []string{"0.177.3"},
	Tools: []agents.Tools{{
		ReadOnly: readOnly(),
		Shell:    strings.Fields("Bash PowerShell shell shell_command local_shell exec_command"),
		Patch:    []string{"apply_patch"},
		Talk:     []string{"request_user_input"},
	}},
	Setup: &agents.Setup{
		Program: "codex", FolderVariable: "CODEX_HOME", Folder: ".codex", AccountHome: true, File: "hooks.json",
		Hooks: append(agents.Hooks(agents.Within(agents.Timeout), "", "UserPromptSubmit PreToolUse PermissionRequest PostToolUse SubagentStart SubagentStop Stop"),
			agents.Hooks(agents.Within(agents.ShortTimeout), "", "Interrupt SessionEnd")...),
	},
	Wrappers: strings.Fields("turn_aborted hook_prompt user_shell_command environment_context"),
	Reports:  []string{"subagent_notification"},
	Request:  request,
	Dialect:  dialect{},
	Writer:   writer,
}

// The archive reads the agent's tables, so it cannot be part of their initial value.
func init() { Agent.Archive = archive{} }

func readOnly() []string {
	names := strings.Fields(`create_goal get_context_remaining get_goal list_agent_models list_available_plugins_to_install list_dir
		list_mcp_resource_templates list_mcp_resources read_mcp_resource request_permissions request_plugin_install
		request_user_input_async send_message_to_user_async tool_search update_goal update_plan view_image wait_for_environment
		web_search`)
	names = append(names, agents.OwnTools("mcp__tracelet__")...)
	// A hook names a tool of a group with the group in front and nothing between, but for some tools and releases without it.
	for _, group := range [][2]string{
		{"clock", "curr_time sleep"},
		{"collaboration", "followup_task interrupt_agent list_agents send_message spawn_agent wait_agent"},
		{"multi_agent_v1", "close_agent resume_agent send_input spawn_agent wait_agent"},
	} {
		for name := range strings.FieldsSeq(group[1]) {
			names = append(names, group[0]+name)
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
