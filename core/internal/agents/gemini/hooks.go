package gemini

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

type dialect struct{ agents.Plain }

var events = map[string]string{
	"BeforeAgent": "UserPromptSubmit", "BeforeTool": "PreToolUse", "AfterTool": "PostToolUse", "AfterAgent": "Stop",
}

func sent(d *agents.Delivery) bool {
	return events[d.Event] != "" || d.Timestamp != nil && strings.Contains(disk.Slashed(d.Transcript), "/chats/session-")
}

func (dialect) Translate(d *agents.Delivery) bool {
	switch d.Event = cmp.Or(events[d.Event], d.Event); d.Event {
	case "Notification":
		d.Event = "PermissionRequest"
		return d.Field("notification_type") == "ToolPermission"
	case "Stop":
		// This joins all the turn's words, which the transcript has one by one.
		if !d.Disk.Lstat(disk.Slashed(d.Transcript)).Exists {
			d.LastReply = d.Field("prompt_response")
		}
	case "PreToolUse", "PostToolUse":
		if d.Key = agents.KeyOf(d.Input); d.Tool == shellTool {
			in := readArguments(d.Input)
			d.SetCommand(in.Command, in.Dir)
		}
	}
	return true
}

func (dialect) Provider(d *agents.Delivery) string {
	if d.Host.System.Getenv("GOOGLE_GENAI_USE_VERTEXAI") == "true" {
		return "google-vertex"
	}
	return provider
}

func (dialect) Unannounced(d *agents.Delivery) (paths []string) {
	for _, file := range subagentFiles(d.Disk, d.Transcript, d.Session) {
		paths = append(paths, file.Path)
	}
	return paths
}

// response is a tool's result in a payload.
type response struct {
	Content json.RawMessage `json:"llmContent"`
	Display json.RawMessage `json:"returnDisplay"`
	Error   *struct{}       `json:"error"`
}

func responseOf(d *agents.Delivery) (r response) {
	agents.Skim(d.Response, &r)
	return r
}

func (dialect) Talk(d *agents.Delivery) []api.Event {
	if d.Tool == askTool {
		return questions(d.Call(), d.Input, textOf(responseOf(d).Content))
	}
	// The plan is a file, which the user can edit before accepting it.
	const longest = 1 << 20
	folder, name := disk.Slashed(d.Host.System.Getenv("GEMINI_PLANS_DIR")), readArguments(d.Input).planName()
	file := path.Join(folder, name)
	if !disk.IsAbs(folder) || !d.Disk.Lstat(file).Mode.IsRegular() {
		return nil
	}
	text, _ := d.Disk.ReadRange(file, 0, longest) // Gemini CLI says so if it cannot be read.
	return agents.Plan(d.Call(), string(text))
}

func (dialect) Ending(d *agents.Delivery, c *agents.Call) agents.Outcome {
	r := responseOf(d)
	if c.Named {
		change := readChange(r.Display)
		return agents.Outcome{Refused: r.Error != nil || change.byPerson(), Added: agents.AddedBy(agents.ReadHunks(change.Diff))}
	}
	if d.Tool != shellTool {
		return agents.Outcome{}
	}
	exit, ran := exitOf(textOf(r.Content))
	return agents.Outcome{Exit: exit, Unrun: !ran}
}

// Fate finds a call by its arguments. One that is over and has fired no last hook did not run.
func (dialect) Fate(d *agents.Delivery, c *agents.Call) (_ agents.Outcome, over bool) {
	from := c.From
	for _, data := range d.Lines(&from, agents.MaxRead) {
		line, _ := readMessage(data)
		for _, made := range line.Calls {
			over = over || made.over() && !made.Time.Before(c.Opened.Truncate(time.Millisecond)) && agents.KeyOf(made.Arguments) == c.Key
		}
	}
	return agents.Outcome{Refused: true}, over
}
