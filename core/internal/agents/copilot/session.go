package copilot

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// session is the state of reading one file.
type session struct {
	out *agents.Out
	place
	calls map[string]*call
	// copies names the backup of each file that the latest prompt has yet to change.
	copies  map[string]string
	backups backups
}

// call is one that edits, talks or runs a command, and has not returned.
type call struct {
	step      agents.Step
	id, tool  string
	arguments []byte
	began     time.Time
	// waits says that the user was asked and has not allowed it.
	waits bool
}

func readSession(h host.Host, file agents.File, out *agents.Out) error {
	s := &session{out: out, calls: map[string]*call{}, backups: backupsOf(h, file.Path)}
	defer s.stop()
	return out.Lines(file, func(data []byte) {
		if line, ok := readEvent(data); ok {
			s.read(&line)
		} else {
			out.Skip(agents.Damaged)
		}
	})
}

func (s *session) read(line *event) {
	r, data := line.record(), &line.Data
	step := agents.Step{Time: line.Time, Subagent: r.Subagent}
	c := s.calls[cmp.Or(data.Call, data.Request.Call)]
	switch line.Type {
	case "session.start", "session.resume", "session.context_changed":
		s.Cwd, s.Commit = cmp.Or(disk.Slashed(cmp.Or(data.Context.Cwd, data.Cwd)), s.Cwd), cmp.Or(data.Context.Commit, s.Commit)
	case "user.message":
		s.prompted(step, r)
	case "assistant.message", "session.usage_record":
		s.out.Answer(step, r, Provider)
	case "tool.execution_start":
		if slices.Contains(slices.Concat(tools.Edit, tools.Shell, tools.Talk), data.Tool) {
			s.calls[data.Call] = &call{step: step, id: data.Call, tool: data.Tool, began: line.Time, arguments: bytes.Clone(data.Arguments)}
		}
	case "permission.requested", "permission.completed":
		if c != nil {
			c.waits = !line.approves()
		}
		if r.Kind == agents.RecordPrompt {
			s.prompted(step, r)
		}
	case "tool.execution_complete":
		if delete(s.calls, data.Call); c != nil && (data.Success || slices.Contains(tools.Talk, c.tool)) {
			c.step.Time = line.Time
			s.returned(c, data.Result.Content, data.Result.Detail)
		}
	case "abort":
		s.stop()
	}
}

func (s *session) prompted(step agents.Step, r agents.Record) {
	text, synthetic := Agent.Typed(r.Text)
	if step.Assigned = r.Aside; r.Kind == agents.RecordPrompt && !synthetic {
		step.Event = api.Event{Event: api.EventPrompt, Type: "build", Text: text}
		if r.Plan {
			step.Event.Type = "plan"
		}
		if !r.Unhooked {
			s.copies = s.backups.files[r.ID]
		}
	} else if !r.Aside {
		return
	}
	s.out.Add(step)
}

// stop tells of the questions that were dismissed, and of the commands that were running.
func (s *session) stop() {
	for _, id := range slices.Sorted(maps.Keys(s.calls)) {
		if c := s.calls[id]; !c.waits && !slices.Contains(tools.Edit, c.tool) {
			s.returned(c, "", "")
		}
	}
	clear(s.calls)
}

func (s *session) returned(c *call, result, detail string) {
	step := c.step
	switch {
	case slices.Contains(tools.Talk, c.tool):
		for _, step.Event = range talk(c.id, c.tool, c.arguments, result, step.Subagent != "") {
			s.out.Add(step)
		}
	case slices.Contains(tools.Shell, c.tool):
		if command := agents.ReadArguments(c.arguments).Script; command != "" {
			step.Event = agents.Command(c.id, command, exitOf(result), c.began)
			s.out.Add(step)
		}
	default:
		for _, edit := range s.edits(readEdit(c.arguments), detail) {
			edit.Time, edit.Dir, edit.Commit = c.began, s.Cwd, s.Commit
			s.recall(&edit)
			step.Edit = &edit
			s.out.Add(step)
		}
	}
}
