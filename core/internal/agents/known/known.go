// Package known lists the agents.
package known

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/claudecode"
	"github.com/tracelet/tracelet/core/internal/agents/codex"
	"github.com/tracelet/tracelet/core/internal/agents/copilot"
	"github.com/tracelet/tracelet/core/internal/agents/copilotvscode"
	"github.com/tracelet/tracelet/core/internal/agents/cursor"
	"github.com/tracelet/tracelet/core/internal/agents/gemini"
	"github.com/tracelet/tracelet/core/internal/agents/opencode"
)

// Agents are those that `tracelet install` sets up. Of two that recognise a payload, the later has sent it.
var Agents = []*agents.Agent{
	opencode.Agent,
	claudecode.Agent,
	codex.Agent,
	copilot.Agent,
	copilotvscode.Agent,
	cursor.Agent,
	gemini.Agent,
}

// Find returns nil for an unknown name.
func Find(name string) *agents.Agent {
	if i := slices.IndexFunc(Agents, func(a *agents.Agent) bool { return slices.Contains(a.Names, name) }); i >= 0 {
		return Agents[i]
	}
	return nil
}
