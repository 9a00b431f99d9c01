// Package hooks turns the hook payloads of Claude Code and Codex into record events.
//
// Each hook is a process of its own, and a payload does not say all that an
// event needs. So a session has a few small files of state, and the agent's
// transcript supplies replies, usage and the fate of calls that fire no last hook.
package hooks

import (
	"slices"
	"strings"
	"time"
)

// timeout is how long an installed hook may take, in seconds. Codex allows its last hooks only shortTimeout.
const timeout, shortTimeout = 10, 3

// Agent is a program that runs hooks. Its JSON is generated into TypeScript.
type Agent struct {
	// Names are what the command accepts. The first is the events' tool.
	Names []string `json:"names"`
	// ReadOnly lists the tools that change no file and say nothing worth keeping. A subagent's calls are reported one by one.
	ReadOnly []string `json:"readOnly"`
	// Hooks are the ones to install.
	Hooks []Hook `json:"hooks"`

	// asksUnseen says that any call may have waited for permission.
	asksUnseen bool
	dialect    dialect
}

// Hook is one entry of an agent's settings.
type Hook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

// dialect is what differs between the agents.
type dialect interface {
	// parse reads one line of a transcript. It gives the zero record for one of no interest.
	parse(line []byte) record
	// describe gives the model, if it is known yet, and whether the turn only plans.
	describe(h *handling) (model string, plan bool)
	// provider is the first half of a model's name.
	provider(h *handling) string
	// transcript is the file in which the payload's own agent or subagent is logged.
	transcript(p *payload) string
	// scripted reports whether a script made the call. Its result then goes to the script, and not into the transcript.
	scripted(c *call) bool
	// ending tells how a call that has returned went.
	ending(h *handling, c *call) outcome
}

// outcome is what is known of a call that is over. Any time may be zero.
type outcome struct {
	// refused is a call that wrote nothing, or nothing that is the agent's alone.
	refused        bool
	started, ended time.Time
	// added is the lines that an edit wrote, or nil if it wrote the whole file.
	added []string
}

// Agents lists them all.
var Agents = []Agent{claudeCodeAgent(), codexAgent()}

// Find returns nil for an unknown name.
func Find(name string) *Agent {
	for i := range Agents {
		if slices.Contains(Agents[i].Names, name) {
			return &Agents[i]
		}
	}
	return nil
}

// ownTools are those of tracelet mcp that only read, as both agents name them.
const ownTools = ` mcp__tracelet__tracelet_why mcp__tracelet__tracelet_search mcp__tracelet__tracelet_pack mcp__tracelet__tracelet_read_predicate`

func claudeCodeAgent() Agent {
	readOnly := strings.Fields(`Agent BashOutput CronCreate CronDelete CronList EnterPlanMode Glob Grep KillShell LS LSP
		ListAgents ListMcpResourcesTool NotebookRead PushNotification Read ReadMcpResourceDirTool ReadMcpResourceTool
		ReportFindings ScheduleWakeup SendMessage Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate
		TodoWrite ToolSearch WebFetch WebSearch Workflow` + ownTools)
	// This spares even the start of a process. Codex's patterns cannot say "all but".
	others := "^(?!(" + strings.Join(readOnly, "|") + ")$)"
	return Agent{
		Names: []string{"claude-code", "claude"}, ReadOnly: readOnly, dialect: claudeCode{},
		Hooks: []Hook{
			{"UserPromptSubmit", "", timeout},
			{"PreToolUse", others, timeout},
			{"PermissionRequest", others, timeout},
			{"PostToolUse", others, timeout},
			{"PostToolUseFailure", others, timeout},
			{"SubagentStart", "", timeout},
			{"SubagentStop", "", timeout},
			{"Stop", "", timeout},
			{"StopFailure", "", timeout},
			{"SessionEnd", "", shortTimeout},
		},
	}
}

func codexAgent() Agent {
	readOnly := strings.Fields(`create_goal get_context_remaining get_goal list_agent_models list_available_plugins_to_install list_dir
		list_mcp_resource_templates list_mcp_resources read_mcp_resource request_permissions request_plugin_install
		request_user_input_async send_message_to_user_async tool_search update_goal update_plan view_image wait_for_environment
		web_search` + ownTools)
	// A hook names a tool of a group with the group in front and nothing between, but for some tools and releases without it.
	for _, group := range [][2]string{
		{"clock", "curr_time sleep"},
		{"collaboration", "followup_task interrupt_agent list_agents send_message spawn_agent wait_agent"},
		{"multi_agent_v1", "close_agent resume_agent send_input spawn_agent wait_agent"},
	} {
		for name := range strings.FieldsSeq(group[1]) {
			readOnly = append(readOnly, group[0]+name)
			if !slices.Contains(readOnly, name) {
				readOnly = append(readOnly, name)
			}
		}
	}
	return Agent{
		Names: []string{"codex"}, ReadOnly: readOnly, dialect: codex{},
		Hooks: []Hook{
			{"UserPromptSubmit", "", timeout},
			{"PreToolUse", "", timeout},
			{"PermissionRequest", "", timeout},
			{"PostToolUse", "", timeout},
			{"SubagentStart", "", timeout},
			{"SubagentStop", "", timeout},
			{"Stop", "", timeout},
			{"Interrupt", "", shortTimeout},
			{"SessionEnd", "", shortTimeout},
		},
	}
}
