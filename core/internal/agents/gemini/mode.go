package gemini

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// mode follows plan mode through a transcript. A change by key mostly leaves no line there, so it
// shows only later: when a plan is offered, or when a call runs that plan mode would have denied.
type mode struct {
	// plans is the mode now, and turnPlans that of the latest prompt.
	plans, turnPlans bool
	// switched says that a call has changed the mode in this turn, so that later ones tell nothing of the prompt's.
	switched bool
}

func (m *mode) follow(line message) {
	switch r := line.record(); {
	case r.Kind == agents.RecordPrompt:
		m.turnPlans, m.switched = m.plans, false
	case line.Type == "info" && strings.HasPrefix(r.Text, "Switched to Plan Mode"):
		m.plans = true
	case line.Type == "user" && strings.HasPrefix(r.Text, leftPlan):
		m.plans = false
	}
	for _, c := range line.Calls {
		switch {
		case c.Name == "enter_plan_mode" && c.Status == "success":
			m.plans, m.switched = true, true
		case c.Name == planTool && c.over() && c.Status != "error":
			m.shown(true)
			if strings.HasPrefix(c.output(), "Plan approved") {
				m.plans, m.switched = false, true
			}
		case m.plans && c.builds():
			m.shown(false)
		}
	}
}

func (m *mode) shown(plans bool) {
	if m.plans = plans; !m.switched {
		m.turnPlans = plans
	}
}

// builds reports whether a call ran a command, or wrote a file that cannot be a plan.
func (c *toolCall) builds() bool {
	if c.Status != "success" || !slices.Contains(tools.Edit, c.Name) {
		return c.Status == "success" && c.Name == shellTool
	}
	name := disk.Slashed(cmp.Or(readChange(c.Display).Path, readArguments(c.Arguments).File))
	return path.Ext(name) != ".md" || disk.IsAbs(name) && path.Base(path.Dir(name)) != "plans"
}

// Plans goes by the transcript, since no payload has the mode.
func (dialect) Plans(d *agents.Delivery) bool {
	const recent = 1 << 20
	m := mode{plans: d.Planned, turnPlans: d.Planned}
	for _, data := range d.Lines(&agents.Cursor{Path: d.Transcript}, recent) {
		if line, ok := readMessage(data); ok {
			m.follow(line)
		}
	}
	if d.Event == "UserPromptSubmit" { // The prompt is not there yet.
		return m.plans
	}
	return m.turnPlans
}
