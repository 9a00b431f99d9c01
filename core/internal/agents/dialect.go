package agents

import "github.com/tracelet/tracelet/core/internal/api"

// Dialect reads what differs between the agents that run hooks.
type Dialect interface {
	// Translate puts a payload into the terms of Payload. It reports false for one to pass over.
	Translate(d *Delivery) bool
	// Parse reads one line of a transcript. It gives the zero Record for one of no interest.
	Parse(line []byte) Record
	// Plans reports whether the turn only plans.
	Plans(d *Delivery) bool
	// Provider is the first half of a model's name.
	Provider(d *Delivery) string
	// Transcript is the file in which the payload's own agent or subagent is logged.
	Transcript(p *Payload) string
	// Unannounced lists the transcripts of the session's subagents, if no hook names them.
	Unannounced(d *Delivery) []string
	// Talk gives the plan and the questions of a call to one of the tools that talk.
	Talk(d *Delivery) []api.Event
	// Ending tells how a call that has returned went.
	Ending(d *Delivery, c *Call) Outcome
	// Fate looks in the transcript for the end of a call whose last hook has not come.
	Fate(d *Delivery, c *Call) (result Outcome, over bool)
	// Output is what the hook prints, with a message for the user unless that is empty.
	// It must neither allow nor deny anything, and must keep the message from the model.
	Output(d *Delivery, message string) any
}

// Plain is the part of a Dialect that an agent need not write if it speaks as Claude Code does.
type Plain struct{}

// Translate has nothing to do.
func (Plain) Translate(*Delivery) bool { return true }

// Plans goes by the payload's mode.
func (Plain) Plans(d *Delivery) bool { return d.Mode == "plan" }

// Transcript is the payload's.
func (Plain) Transcript(p *Payload) string { return p.Transcript }

// Unannounced finds none.
func (Plain) Unannounced(*Delivery) []string { return nil }

// Talk reads the call's arguments and its response.
func (Plain) Talk(d *Delivery) []api.Event {
	return Talk(d.Call(), d.Arguments(), d.Response, d.Subagent != "")
}

// Fate goes by the call's id.
func (Plain) Fate(d *Delivery, c *Call) (Outcome, bool) { return d.LookUp(c, false) }

// Output is nothing, unless there is a message.
func (Plain) Output(_ *Delivery, message string) any {
	if message == "" {
		return nil
	}
	return map[string]string{"systemMessage": message}
}
