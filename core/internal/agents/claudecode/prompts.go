package claudecode

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// prompts holds the user's messages until the model answers. Only then is it known that
// they are this session's own, and that a slash command was not one that Claude Code runs by itself.
type prompts struct {
	plans   bool
	waiting []agents.Step
	// command says that the last of those is a slash command.
	command bool
	// Older releases tell of a message that joined a turn only by taking it out of the queue. Later ones have attachments.
	queue, removed     []agents.Step
	dequeued, attaches bool
}

func (s *session) prompted(step agents.Step, line *entry, message string, command bool) {
	text, synthetic := Agent.Typed(message)
	if synthetic {
		return
	}
	s.dropCommand()
	if line.Mode != "" {
		s.plans = line.Mode == "plan"
	}
	if s.removed = nil; !s.dequeued {
		s.queue = nil // What was left in it ended with the process.
	}
	s.dequeued = false
	// After a rewind, a prompt follows an earlier line than the last.
	if parent := s.places[maphash.String(s.seed, line.Parent)]; parent > 0 {
		s.waiting = append(s.waiting, agents.Step{Time: step.Time, Rewound: true, Place: parent + 1})
	}
	s.waiting, s.command = append(s.waiting, s.prompt(step, text)), command
}

func (s *session) prompt(step agents.Step, text string) agents.Step {
	step.Place, step.Event = s.place, api.Event{Event: api.EventPrompt, Type: "build", Text: text}
	if s.plans {
		step.Event.Type = "plan"
	}
	return step
}

func (s *session) dropCommand() {
	if s.command && len(s.waiting) > 0 {
		s.waiting = s.waiting[:len(s.waiting)-1]
	}
	s.command = false
}

func (s *session) release() {
	for _, step := range append(s.waiting, s.removed...) {
		s.out.Add(step)
	}
	s.waiting, s.removed, s.command = nil, nil, false
}

func (s *session) attached(line *entry) {
	s.attaches, s.removed = true, nil
	switch a := line.Attachment; a.Type {
	case "plan_mode":
		// A slash command's line does not give the mode.
		if s.plans = true; s.command && len(s.waiting) > 0 {
			s.waiting[len(s.waiting)-1].Event.Type = "plan"
		}
	case "plan_mode_exit":
		s.plans = false
	case "queued_command":
		message, _ := readContent(a.Prompt)
		if text, _ := Agent.Typed(message); text != "" && !a.Meta && (a.Mode == "" || a.Mode == "prompt") && line.ForkedFrom == nil {
			s.waiting, s.command = append(s.waiting, s.prompt(agents.Step{Time: s.now, ID: line.UUID}, text)), false
		}
	}
}

func (s *session) queued(line *entry) {
	if s.attaches {
		return
	}
	message, _ := readContent(line.Queued)
	switch line.Operation {
	case "enqueue":
		s.queue = append(s.queue, agents.Step{Time: s.now, Event: api.Event{Text: message}})
	case "dequeue":
		s.queue, s.dequeued = s.queue[min(1, len(s.queue)):], true
	case "popAll": // The user took them back.
		s.queue = nil
	case "remove":
		// A slash command stays until the turn is over.
		at := slices.IndexFunc(s.queue, func(q agents.Step) bool {
			return q.Event.Text == message || message == "" && !strings.HasPrefix(q.Event.Text, "/")
		})
		if at < 0 {
			return
		}
		sent := s.queue[at]
		s.queue = slices.Delete(s.queue, at, at+1)
		if text, _ := Agent.Typed(sent.Event.Text); text != "" && !strings.HasPrefix(text, `{"task_id"`) {
			s.removed = append(s.removed, s.prompt(sent, text))
		}
	}
}
