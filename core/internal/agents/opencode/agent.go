// Package opencode describes OpenCode, and reads its past sessions. It runs no hooks: the plugin in plugin-shim translates its events.
package opencode

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// Agent is OpenCode, in both major versions.
var Agent = &agents.Agent{
	Names: []string{"opencode"}, Title: "OpenCode", Tested: []string{"1.18.33", "2.2.5"}, Archive: archive{}, Writer: writer,
	Tools: []agents.Tools{{
		ReadOnly: strings.Fields(`codesearch glob grep invalid list list_mcp_resource_templates list_mcp_resources lsp plan_enter plan_exit
			question read read_mcp_resource skill task todoread todowrite webfetch websearch`),
		Shell: []string{"bash"}, Patch: []string{"apply_patch"}, Edit: []string{"edit", "write"}, FileArguments: []string{"filePath"},
	}, {
		ReadOnly: strings.Fields(`execute glob grep opencode_list_mcp_resources opencode_models opencode_read_mcp_resource
			opencode_session_move opencode_session_rename opencode_worktree_create opencode_worktree_list
			opencode_worktree_remove question read skill subagent webfetch websearch`),
		Shell: []string{"shell"}, Patch: []string{"patch"}, Edit: []string{"edit", "write"}, FileArguments: []string{"path"},
	}},
	// Some plugins run Claude Code's hooks. Tracelet's own plugin records those calls.
	Hosts: []string{"claude-code"},
	Sent:  func(d *agents.Delivery) bool { return d.Field("hook_source") == "opencode-plugin" },
}
