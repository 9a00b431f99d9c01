package agents

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Step is one thing that a part of a session tells, before it is known which prompt it belongs to.
// It has an event, an edit, Assigned or Rewound.
type Step struct {
	Time time.Time
	// ID, unless it is empty, is the same in every copy of the step. Only the first is told.
	ID string
	// Subagent is empty for the agent that the user talks to.
	Subagent string
	// Turn is the agent's id for the user's turn, if it gives one.
	Turn  string
	Event api.Event
	Edit  *Edit
	// Assigned says that the subagent is given work.
	Assigned bool
	// Place is how far into the conversation a prompt is. Rewound withdraws the prompts from Place on.
	Place   int
	Rewound bool
}

// Out takes a part's steps.
type Out struct {
	// Skip is the listener's.
	Skip    func(what string)
	yield   func(Step) bool
	stopped bool
}

var errStopped = errors.New("no more is wanted")

// Add hands a step on.
func (o *Out) Add(step Step) { o.stopped = o.stopped || !o.yield(step) }

// Answer adds the steps of a model's record.
func (o *Out) Answer(step Step, r Record, provider string) {
	for _, said := range Answered(step, r, provider) {
		o.Add(said)
	}
}

// Answered gives the words and the usage in a model's record. Of a subagent only the usage is kept, as when it is recorded live.
func Answered(step Step, r Record, provider string) (steps []Step) {
	if text := strings.TrimSpace(r.Text); text != "" && step.Subagent == "" {
		step.Event = api.Event{Event: api.EventReply, Text: text}
		steps = append(steps, step)
	}
	if r.Tokens != nil {
		step.Event = api.Event{Event: api.EventUsage, PartID: r.ID, Tokens: r.Tokens}
		if step.ID != "" {
			step.ID += " usage"
		}
		if r.Model != "" && step.Subagent == "" {
			step.Event.Model = cmp.Or(r.Provider, provider) + "/" + r.Model
		}
		steps = append(steps, step)
	}
	return steps
}

// Talk adds what Talk gives for a call, leaving out what it gave before the response came.
func (o *Out) Talk(step Step, call string, in Arguments, response []byte) {
	id := step.ID
	for _, step.Event = range Talk(call, in, response, step.Subagent != "") {
		step.ID = strings.Join(append([]string{id, step.Event.PartID, step.Event.Text}, step.Event.Answers...), "\x00")
		o.Add(step)
	}
}

// Lines visits a file's lines for as long as steps are wanted.
func (o *Out) Lines(f File, visit func(line []byte)) error {
	return f.EachLine(o.Skip, func(line []byte) error {
		if visit(line); o.stopped {
			return errStopped
		}
		return nil
	})
}

// stream is a part that is being read, with the step that it will give next.
type stream struct {
	part Part
	step Step
	next func() (Step, bool)
	stop func()
	err  error
}

// before puts the session's own file first where times are equal, since a subagent's may hold copies of its lines.
func (s *stream) before(other *stream) bool {
	return s.step.Time.Before(other.step.Time) || s.step.Time.Equal(other.step.Time) && other.part.Aside && !s.part.Aside
}

// merge visits the steps of parts in order of time, and those of each part in its own order. The parts are sorted
// by their beginnings, and each is open only from then to its end, as a session can have hundreds.
func merge(parts []Part, skip func(string), visit func(Step) error) error {
	var open []*stream
	defer func() {
		for _, s := range open {
			s.stop()
		}
	}()
	for len(parts)+len(open) > 0 {
		var first *stream
		for _, s := range open {
			if first == nil || s.before(first) {
				first = s
			}
		}
		if len(parts) > 0 && (first == nil || !parts[0].Began.After(first.step.Time)) {
			s := &stream{part: parts[0]}
			s.next, s.stop = iter.Pull(func(yield func(Step) bool) { s.err = s.part.Steps(&Out{Skip: skip, yield: yield}) })
			first, open, parts = s, append(open, s), parts[1:]
		} else if err := visit(first.step); err != nil {
			return err
		}
		var more bool
		if first.step, more = first.next(); more {
			continue
		}
		open = slices.DeleteFunc(open, func(s *stream) bool { return s == first })
		if first.err != nil && !first.part.Aside {
			return first.err
		} else if first.err != nil {
			skip("a subagent's transcript that cannot be read")
		}
	}
	return nil
}
