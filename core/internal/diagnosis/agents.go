package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/api"
)

// agentOf makes up an agent for a tool that is not known.
func agentOf(tool string) *agents.Agent {
	if agent := known.Find(tool); agent != nil {
		return agent
	}
	return &agents.Agent{Names: []string{tool}, Title: tool}
}

// numbers is zero for what is no version.
func numbers(version string) []int {
	n := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2])
	return n
}

// program is the row that names an agent's version.
func program(a *agents.Agent, setup api.AgentSetup) api.Finding {
	row := api.Finding{Name: a.Title, Status: api.VerdictOK, Detail: cmp.Or(setup.Version, "unknown version") + ", " + setup.Program}
	version, nearest := numbers(setup.Version), ""
	for _, tested := range a.Tested {
		if numbers(tested)[0] <= version[0] {
			nearest = tested
		}
	}
	switch {
	case a.Setup != nil && len(a.Tested) == 0:
		row.Status, row.Detail = api.VerdictWarning, "Tracelet follows its documentation, and has not been tried in the real program"
		row.Fix = "After its next edit, check the lines with: tracelet blame"
	case setup.Program == "":
		row.Status, row.Detail = api.VerdictWarning, "its program is not on PATH, so its version is unknown"
	case setup.Version == "":
		row.Status = api.VerdictWarning
	case nearest != "" && slices.Compare(version, numbers(nearest)) > 0:
		row.Status = api.VerdictWarning
		row.Detail += "\nnewer than Tracelet was tested with (" + strings.Join(a.Tested, " and ") + ")"
		row.Fix = "If its work goes untraced, upgrade Tracelet."
	}
	return row
}
