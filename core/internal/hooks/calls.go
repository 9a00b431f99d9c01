package hooks

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

const (
	// startSlack allows for the time between a call's end and its hook, since its start is counted back from there.
	startSlack = time.Second
	// endSlack allows for the coarse clock of a file system.
	endSlack = 100 * time.Millisecond
)

func (c *call) file() string { return stateFile("call", c.Subagent, c.ID) }

// window is the call's id for the core. A provider's ids can repeat between subagents.
func (c *call) window() string { return c.Subagent + "/" + c.ID }

func (h *handling) toolStarting() {
	// Codex runs a patch that was written as a shell command as a call of its own, and reports the end of that one alone.
	var parent call
	if h.ParentCall != "" && h.load(stateFile("call", h.Subagent, h.ParentCall), &parent) {
		h.finish(&parent, outcome{refused: true})
	}
	current, ok := h.serving()
	if !ok {
		return
	}
	c := call{ID: h.call(), Subagent: h.Subagent, Tool: h.Tool, Agent: h.agent.Names[0], Session: h.Session, Dir: h.Cwd, Opened: h.now}
	if h.agent.asksUnseen {
		c.Asked = []time.Time{h.now}
	}
	c.From = h.endOf(h.agent.dialect.transcript(h.payload))
	event := api.Event{Event: api.EventToolStart, PromptID: current.ID, CallID: c.window()}
	event.Paths, event.Command = h.reach()
	if dir := h.input().Workdir; dir != "" && event.Command != "" {
		event.Dir = disk.Abs(h.Cwd, dir)
	}
	if _, isClaude := h.agent.dialect.(claudeCode); isClaude {
		event.PID, _ = strconv.Atoi(h.host.System.Getenv("CLAUDE_PID"))
	}
	err := h.try(c.Dir, event)
	if c.Dir != current.Home && (api.HasCode(err, api.CodeUsage) || api.HasCode(err, api.CodeNoRepository)) {
		// The call runs outside the prompt's repository, from where the core follows it.
		c.Dir, event.Dir = current.Home, cmp.Or(event.Dir, h.Cwd)
		err = h.try(c.Dir, event)
	}
	if h.note(err); err == nil {
		c.Named = event.Paths != nil
		h.save(c.file(), c)
	}
}

// open lists the calls of the payload's agent that have a window; at the session's end, those of all.
func (h *handling) open() (calls []*call) {
	for _, name := range h.list("call") {
		if c := new(call); h.load(name, c) && (c.Subagent == h.Subagent || h.Event == "SessionEnd") {
			calls = append(calls, c)
		}
	}
	return calls
}

// permissionAsked marks every open call, as the payload does not say which one waits.
func (h *handling) permissionAsked() {
	for _, c := range h.open() {
		c.Asked = append(c.Asked, h.now)
		h.save(c.file(), c)
	}
}

func (h *handling) toolReturned() {
	c := call{ID: h.call(), Subagent: h.Subagent}
	known := h.load(c.file(), &c)
	if !known && h.CallID == "" {
		// Without an id a call is known by its arguments, which another hook may have rewritten.
		if same := slices.DeleteFunc(h.open(), func(o *call) bool { return o.Tool != h.Tool }); len(same) == 1 {
			c, known = *same[0], true
		}
	}
	if !known {
		// If the state could not be kept, there may be a window, and there may have been a permission prompt.
		paths, _ := h.reach()
		c.Dir, c.Named, c.Asked, c.From.Path = h.Cwd, paths != nil, []time.Time{{}}, h.agent.dialect.transcript(h.payload)
	}
	h.finish(&c, h.agent.dialect.ending(h, &c))
}

// sweep closes the windows of the calls that the transcript shows to be over: a denied or interrupted
// call fires no last hook. With all, it gives up on the others too.
func (h *handling) sweep(all bool) {
	for _, c := range h.open() {
		if result, over := h.fate(c); over {
			h.finish(c, result)
		} else if all {
			h.finish(c, outcome{refused: true})
		}
	}
}

// sweepOthers closes the windows that other sessions of Claude Code have left. It fires no hook when
// the user stops a turn, and such a window would keep this session from claiming what it covers.
func (h *handling) sweepOthers() {
	if h.folder == "" {
		return
	}
	agent := Find("claude-code")
	sessions, _ := h.disk.List(disk.Parent(h.folder)) // There may be none yet.
	for _, session := range sessions {
		other := &handling{payload: &payload{}, agent: agent, host: h.host, disk: h.disk, record: h.record, now: h.now, folder: session.Path}
		for _, name := range other.list("call") {
			var c call
			if session.Path == h.folder || !other.load(name, &c) || c.Agent != agent.Names[0] {
				continue
			}
			other.Session = c.Session
			if result, over := other.fate(&c); over {
				other.finish(&c, result)
			} else if h.now.Sub(c.Opened) > time.Hour { // The core has given it up.
				other.drop(name)
			}
		}
		h.problems = append(h.problems, other.problems...)
	}
}

// fate looks a call up in the transcript. The end of its process counts for more than its return to the model.
func (h *handling) fate(c *call) (result outcome, over bool) {
	from, scripted := c.From, h.agent.dialect.scripted(c)
	for _, r := range h.read(&from, maxRead) {
		switch {
		case r.kind == recordExit && r.id == c.ID:
			return r.outcome, true
		case r.kind != recordReturn:
		case r.id == c.ID:
			result, over = r.outcome, true
		case scripted && !over && r.time.After(c.Opened):
			// Nothing ties the call to its script, so the next result stands for its return.
			// A patch that has not ended by then has failed, perhaps long before.
			result, over = outcome{ended: r.time, refused: c.Named}, true
		}
	}
	return result, over
}

func (h *handling) finish(c *call, result outcome) {
	event := api.Event{Event: api.EventToolEnd, CallID: c.window()}
	// The agent goes on without a hook that runs out of time.
	event.Deadline = stamp(h.now.Add((timeout - 1) * time.Second))
	if !result.ended.IsZero() {
		event.Deadline = stamp(result.ended.Add(endSlack))
	}
	asked := len(c.Asked) > 0
	if asked && !result.started.IsZero() {
		event.Started = stamp(result.started.Add(-startSlack))
		// A prompt that came while the call ran was answered at an unknown time, so the claim ends there.
		if i := slices.IndexFunc(c.Asked, result.started.Add(startSlack).Before); i >= 0 {
			event.Deadline = min(event.Deadline, stamp(c.Asked[i]))
		}
	}
	if asked && c.Named {
		event.Added = result.added
	}
	// With nothing to tell the call's work from what a person did at the prompt, none of it is claimed.
	if result.refused || asked && event.Started == "" && event.Added == nil {
		event = api.Event{Event: api.EventToolAbort, CallID: c.window()}
	}
	h.note(h.try(c.Dir, event))
	h.drop(c.file())
}
