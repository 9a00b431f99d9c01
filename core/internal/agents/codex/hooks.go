package codex

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
)

type dialect struct{ agents.Plain }

// Plans reads the mode from the transcript: the payload's permission_mode is about approvals alone.
func (dialect) Plans(d *agents.Delivery) (plan bool) {
	const recent = 512 << 10
	for _, r := range d.Read(&agents.Cursor{Path: d.Transcript}, recent) {
		if r.Kind == agents.RecordStart && r.Turn == d.Turn() {
			plan = plan || r.Plan
		}
	}
	return plan || d.Mode == "plan"
}

// Provider is named near the start of the transcript's first line.
func (dialect) Provider(d *agents.Delivery) string {
	var head []byte
	if d.Transcript != "" && d.Disk.Lstat(d.Transcript).Mode.IsRegular() {
		head, _ = d.Disk.ReadRange(d.Transcript, 0, 64<<10)
	}
	_, rest, _ := bytes.Cut(head, []byte(`"model_provider":"`))
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	return cmp.Or(string(name), "openai")
}

// Fate knows a call of code mode by its id alone. The script fires no hook, and is not named as a parent.
func (dialect) Fate(d *agents.Delivery, c *agents.Call) (agents.Outcome, bool) {
	return d.LookUp(c, strings.HasPrefix(c.ID, "exec-"))
}

func (codex dialect) Ending(d *agents.Delivery, c *agents.Call) (result agents.Outcome) {
	if c.Named {
		_, added := agents.ReadPatch(d.Arguments().Script)
		return agents.Outcome{Added: added}
	}
	// Only the transcript tells when a command ran. A long one is reported when the model next looks at it.
	d.Await(250*time.Millisecond, func() bool {
		result, _ = codex.Fate(d, c)
		return !result.Started.IsZero() || len(c.Asked) == 0 || c.From.Path == ""
	})
	if result.Started.IsZero() {
		return agents.Outcome{Exit: result.Exit}
	}
	return result
}
