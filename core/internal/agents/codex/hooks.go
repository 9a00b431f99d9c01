package codex

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
)

type dialect struct{}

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

func (dialect) Transcript(p *agents.Payload) string { return p.Transcript }

// Scripted knows a call of code mode by its id alone. The script fires no hook, and is not named as a parent.
func (dialect) Scripted(c *agents.Call) bool { return strings.HasPrefix(c.ID, "exec-") }

func (dialect) Ending(d *agents.Delivery, c *agents.Call) agents.Outcome {
	if c.Named {
		_, added := agents.ReadPatch(d.Arguments().Script)
		return agents.Outcome{Added: added}
	}
	// Only the transcript tells when a command ran. A long one is reported when the model next looks at it.
	for tries := 5; ; tries-- {
		result, _ := d.Fate(c)
		if !result.Started.IsZero() {
			return result
		}
		if len(c.Asked) == 0 || tries == 0 || c.From.Path == "" {
			return agents.Outcome{Exit: result.Exit}
		}
		d.Host.System.Sleep(50 * time.Millisecond) // The transcript is written in the background.
	}
}
