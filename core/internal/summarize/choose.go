package summarize

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
)

// Agents names those that can be asked.
func Agents() (names []string) {
	for _, agent := range known.Agents {
		if agent.Writer != nil {
			names = append(names, agent.Name())
		}
	}
	return names
}

// named is nil for an empty name.
func named(name string) (*agents.Agent, error) {
	agent := known.Find(name)
	if name != "" && (agent == nil || agent.Writer == nil) {
		return nil, api.Errorf(api.CodeUsage, "there is no agent %q: use %s", name, strings.Join(Agents(), ", "))
	}
	return agent, nil
}

// chooseWriter fills in what the user left open with the agent, and the model of that agent, that worked here last.
func chooseWriter(c *catalog.Catalog, agent *agents.Agent, model string) (*agents.Agent, string, error) {
	used, models, err := lastUsed(c)
	if err != nil {
		return nil, "", err
	}
	candidates := append(used, known.Agents...)
	if agent != nil {
		candidates = []*agents.Agent{agent}
	}
	at := slices.IndexFunc(candidates, func(a *agents.Agent) bool { return isInstalled(c.Host, a) })
	if at < 0 && agent != nil {
		return nil, "", api.Errorf(api.CodeNotFound, "%s is not installed: there is no %s on PATH", agent.Title, agent.Writer.Program)
	} else if at < 0 {
		return nil, "", api.Errorf(api.CodeNotFound, "no agent to ask is on PATH: install one of %s", strings.Join(Agents(), ", "))
	}
	agent = candidates[at]
	if model == "" {
		model = models[agent]
		if _, name, ok := strings.Cut(model, "/"); ok && !agent.Writer.WholeModel {
			model = name
		}
	}
	if agent.Writer.WholeModel && !strings.Contains(model, "/") {
		return nil, "", api.Errorf(api.CodeUsage, "%s must be told which model to ask: give --model PROVIDER/MODEL", agent.Title)
	}
	return agent, model, nil
}

// lastUsed lists the agents of this clone's own recent tasklets, latest first, and the last model of each.
func lastUsed(c *catalog.Catalog) (used []*agents.Agent, models map[*agents.Agent]string, err error) {
	const recent = 200
	entries, err := c.Stored()
	entries = slices.DeleteFunc(entries, func(e *catalog.Entry) bool { return !e.IsOwn() })
	models = map[*agents.Agent]string{}
	for _, e := range entries[:min(len(entries), recent)] {
		t := c.Describe(e, true)
		agent := known.Find(t.Tool)
		if agent != nil && !slices.Contains(used, agent) {
			used = append(used, agent)
		}
		if models[agent] == "" {
			models[agent] = t.Model
		}
	}
	return used, models, err
}

func isInstalled(h host.Host, agent *agents.Agent) bool {
	if agent.Writer == nil {
		return false
	}
	_, err := h.System.Run(host.Command{Args: []string{agent.Writer.Program, "--version"}, Timeout: time.Minute})
	return !errors.Is(err, host.ErrNoProgram)
}
