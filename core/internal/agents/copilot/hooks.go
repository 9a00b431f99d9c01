package copilot

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// lag is how long a hook waits for the transcript. Copilot writes that in the background, and only now and then:
// when the user has answered something, and at the end of a turn.
const lag = time.Second

type dialect struct{ agents.Plain }

// extras are the parts of a payload that Claude Code does not send.
type extras struct {
	Session string `json:"sessionId"`
	// Parent is the agent that started a subagent, which has a session of its own.
	Parent string `json:"parent_agent_id"`
	Notice string `json:"notification_type"`
	Result struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
}

func extrasOf(d *agents.Delivery) (more extras) {
	agents.Skim(d.Data, &more)
	return more
}

func (dialect) Translate(d *agents.Delivery) bool {
	more := extrasOf(d)
	if d.Session = cmp.Or(more.Parent, d.Session, more.Session); d.Event == "" { // It leaves out the names of some that are of no use.
		return d.Timestamp == nil
	}
	if home := Agent.Setup.Home(d.Host.System); d.Transcript == "" && home != "" {
		d.Transcript = home + "/session-state/" + path.Base(d.Session) + "/events.jsonl"
	}
	switch d.Event {
	case "Notification":
		d.Event, d.AnyAgent = "PermissionRequest", true
		return more.Notice == "permission_prompt"
	case "UserPromptSubmit":
		// Copilot puts its own instructions before a request for a plan.
		if rest, plans := strings.CutPrefix(d.Prompt, "[[PLAN]]"); plans {
			_, request, found := strings.Cut(rest, "My request: ")
			if d.Mode, d.Prompt = "plan", strings.TrimSpace(rest); found {
				d.Prompt = request
			}
		}
	case "Stop":
		if d.Subagent == "" {
			awaitStop(d)
		}
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		if d.Key = agents.KeyOf(d.Input); slices.Contains(tools.Edit, d.Tool) {
			d.Writes = readEdit(d.Input).writes()
			return d.Writes != nil
		}
	}
	return true
}

// awaitStop waits until the transcript has come as far as this hook, and so has the turn's last words.
func awaitStop(d *agents.Delivery) {
	const recent = 64 << 10
	since := d.Time().Add(-lag / 10)
	d.Await(lag, func() bool {
		return slices.ContainsFunc(d.Lines(&agents.Cursor{Path: disk.Slashed(d.Transcript)}, recent), func(data []byte) bool {
			line, _ := readEvent(data)
			return line.Data.Hook == "agentStop" && !line.Time.Before(since)
		})
	})
}

func (dialect) Parse(line []byte) agents.Record { return Parse(line) }

func (dialect) Provider(*agents.Delivery) string { return Provider }

func (dialect) Talk(d *agents.Delivery) []api.Event {
	return talk(d.Call(), d.Tool, d.Input, extrasOf(d).Result.Text, d.Subagent != "")
}

func (dialect) Ending(d *agents.Delivery, c *agents.Call) (result agents.Outcome) {
	failed := d.Event == "PostToolUseFailure"
	if c.Named {
		return agents.Outcome{Refused: failed}
	}
	result.Exit, result.Unrun = exitOf(extrasOf(d).Result.Text), failed
	if len(c.Asked) == 0 {
		return result
	}
	var found progress
	d.Await(lag, func() bool {
		found = progressOf(d, c)
		return found.logged && (!found.asked || !found.allowed.IsZero())
	})
	// Without a sign of its start, a call is taken to have been short.
	if result.Started = cmp.Or(found.allowed, d.Time()); found.logged && !found.asked {
		result.Started = c.Opened
	}
	return result
}

func (dialect) Fate(d *agents.Delivery, c *agents.Call) (agents.Outcome, bool) {
	found := progressOf(d, c)
	refused := found.failed || found.asked && found.allowed.IsZero()
	return agents.Outcome{Refused: refused, Started: cmp.Or(found.allowed, c.Opened), Ended: found.ended}, !found.ended.IsZero()
}

// Output is a line of progress, which joins the timeline. Copilot does not show a systemMessage.
func (dialect) Output(_ *agents.Delivery, message string) any {
	if message == "" {
		return nil
	}
	return map[string]string{"type": "progress", "message": message}
}

// progress is how far the transcript has followed a call.
type progress struct {
	logged, asked, failed bool
	allowed, ended        time.Time
}

// progressOf finds the first call with the same arguments that was neither allowed nor over when this one began.
func progressOf(d *agents.Delivery, c *agents.Call) progress {
	// A call is logged before its first hook, and that line may have reached the file by then.
	const earlier = 1 << 20
	calls, from := map[string]*progress{}, agents.Cursor{Path: c.From.Path, Offset: max(0, c.From.Offset-earlier)}
	var same []*progress
	for _, data := range d.Lines(&from, agents.MaxRead) {
		if !agents.Mentions(data, `"toolCallId"`, `"abort"`) {
			continue
		}
		line, _ := readEvent(data)
		id := cmp.Or(line.Data.Call, line.Data.Request.Call)
		p := cmp.Or(calls[id], new(progress))
		switch calls[id] = p; line.Type {
		case "tool.execution_start":
			if p.logged = true; agents.KeyOf(line.Data.Arguments) == c.Key {
				same = append(same, p)
			}
		case "permission.requested":
			p.asked, p.allowed = true, time.Time{} // One call can ask several times.
		case "permission.completed":
			if p.allowed = line.Time; !line.approves() {
				p.asked, p.allowed, p.ended = true, time.Time{}, line.Time
			}
		case "tool.execution_complete":
			p.ended, p.failed = cmp.Or(p.ended, line.Time), !line.Data.Success
		case "abort":
			for _, stopped := range same {
				stopped.ended = cmp.Or(stopped.ended, line.Time)
			}
		}
	}
	past := func(t time.Time) bool { return !t.IsZero() && !t.After(c.Opened) }
	for _, p := range same {
		if !past(p.allowed) && !past(p.ended) {
			return *p
		}
	}
	return progress{}
}
