package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// agent is one that `tracelet install` sets up.
type agent struct {
	tool, title string
	// tested has the version that the tests run of each major one, oldest first.
	tested []string
	// restart is how to make it load Tracelet.
	restart string
}

var agents = []agent{
	{"opencode", "OpenCode", []string{"1.18.33", "2.2.5"}, "Restart OpenCode"},
	{"claude-code", "Claude Code", []string{"2.1.358"}, "Restart Claude Code"},
	{"codex", "Codex", []string{"0.177.3"}, "Restart Codex"},
}

func agentOf(tool string) agent {
	if i := slices.IndexFunc(agents, func(a agent) bool { return a.tool == tool }); i >= 0 {
		return agents[i]
	}
	return agent{tool: tool, title: tool, restart: "Restart " + tool}
}

// numbers is zero for what is no version.
func numbers(version string) []int {
	n := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2])
	return n
}

// program is the row that names an agent's version.
func (a agent) program(setup api.AgentSetup) api.Finding {
	row := api.Finding{Name: a.title, Status: api.VerdictOK, Detail: cmp.Or(setup.Version, "unknown version") + ", " + setup.Program}
	version, nearest := numbers(setup.Version), ""
	for _, tested := range a.tested {
		if numbers(tested)[0] <= version[0] {
			nearest = tested
		}
	}
	switch {
	case setup.Program == "":
		row.Status, row.Detail = api.VerdictWarning, "its program is not on PATH, so its version is unknown"
	case setup.Version == "":
		row.Status = api.VerdictWarning
	case nearest != "" && slices.Compare(version, numbers(nearest)) > 0:
		row.Status = api.VerdictWarning
		row.Detail += "\nnewer than Tracelet was tested with (" + strings.Join(a.tested, " and ") + ")"
		row.Fix = "If its work goes untraced, upgrade Tracelet."
	}
	return row
}
