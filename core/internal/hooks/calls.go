package hooks

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

const (
	// startSlack allows for the time between a call's end and its hook, since its start is counted back from there.
	startSlack = time.Second
	// endSlack allows for the coarse clock of a file system.
	endSlack = 100 * time.Millisecond
	// lateWrite is how long the end of a turn waits for edits that have not reached the disk. An edit's own hook waits less.
	lateWrite = 2 * time.Second
)

func (c *call) file() string { return stateFile("call", c.Subagent, c.ID) }

// window is the call's id for the core. A provider's ids can repeat between subagents.
func (c *call) window() string { return c.Subagent + "/" + c.ID }

func (h *handling) toolStarting() {
	// Codex runs a patch that was written as a shell command as a call of its own, and reports the end of that one alone.
	var parent call
	if h.ParentCall != "" && h.load(stateFile("call", h.Subagent, h.ParentCall), &parent) {
		h.finish(&parent, agents.Outcome{Refused: true})
	}
	current, ok := h.serving()
	if !ok {
		return
	}
	c := call{Call: agents.Call{ID: h.Call(), Opened: h.Now}, Subagent: h.Subagent, Tool: h.Tool, Agent: h.Agent.Name(), Session: h.Session, Dir: h.Cwd}
	if c.Key = h.Key; h.CallID == "" { // The same call may be made again.
		c.Key, c.ID = c.ID, c.ID+"-"+strconv.FormatInt(h.Now.UnixMicro(), 36)
	}
	if h.Agent.AsksUnseen {
		c.Asked = []time.Time{h.Now}
	}
	c.From = h.EndOf(h.Agent.Dialect.Transcript(h.Payload))
	event := api.Event{Event: api.EventToolStart, PromptID: current.ID, CallID: c.window()}
	event.Paths, event.Command = h.Reach()
	event.Added = h.Written()
	if c.Lined = event.Added != nil; c.Lined && h.Agent.WritesLate {
		c.Landing = h.Landing(event.Added)
	}
	if dir := h.Arguments().Workdir; dir != "" && event.Command != "" {
		event.Dir = disk.Abs(h.Cwd, dir)
	}
	if name := h.Agent.ProcessVariable; name != "" {
		event.PID, _ = strconv.Atoi(h.Host.System.Getenv(name))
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

// open lists the calls of the payload's agent that have a window, the newest first; at the session's end, those of all.
func (h *handling) open() (calls []*call) {
	for _, name := range h.list("call") {
		if c := new(call); h.load(name, c) && (c.Subagent == h.Subagent || h.AnyAgent || h.Event == "SessionEnd") {
			calls = append(calls, c)
		}
	}
	slices.SortStableFunc(calls, func(a, b *call) int { return b.Opened.Compare(a.Opened) })
	return calls
}

// permissionAsked marks every open call, as the payload does not say which one waits.
func (h *handling) permissionAsked() {
	for _, c := range h.open() {
		c.Asked = append(c.Asked, h.Now)
		h.save(c.file(), c)
		if h.Agent.RunFolder != "" && !c.Named && len(c.Asked) == 1 {
			h.start(job{Watch: c.file()})
		}
	}
}

// returning finds the open call that the payload ends.
func (h *handling) returning() (*call, bool) {
	c := &call{Call: agents.Call{ID: h.Call()}, Subagent: h.Subagent}
	if h.CallID != "" {
		return c, h.load(c.file(), c)
	}
	open := slices.DeleteFunc(h.open(), func(o *call) bool { return o.Returned })
	// An older call with the same arguments was refused.
	if i := slices.IndexFunc(open, func(o *call) bool { return o.Key == c.ID && o.Tool == h.Tool }); i >= 0 {
		return open[i], true
	}
	// Another hook may have rewritten the arguments.
	if same := slices.DeleteFunc(open, func(o *call) bool { return o.Tool != h.Tool }); len(same) == 1 {
		return same[0], true
	}
	return c, false
}

func (h *handling) toolReturned() {
	c, known := h.returning()
	if !known {
		// If the state could not be kept, there may be a window, and there may have been a permission prompt.
		paths, _ := h.Reach()
		c.Dir, c.Named, c.Asked, c.From.Path = h.Cwd, paths != nil, []time.Time{{}}, h.Agent.Dialect.Transcript(h.Payload)
	}
	result := h.Agent.Dialect.Ending(h.Delivery, &c.Call)
	if h.Agent.RunFolder != "" && !c.Named && len(c.Asked) > 0 {
		result.Started = h.runStart(c)
	}
	landed := func() bool { return c.Landing == nil || result.Refused || h.Landed(c.Landing) }
	if c.Returned = !h.Await(lateWrite/4, landed); c.Returned {
		h.save(c.file(), c)
	} else {
		h.finish(c, result)
	}
}

// commandEnded records a command that had no window, or the exit code of one whose window has closed.
func (h *handling) commandEnded() {
	_, text := h.Reach()
	if current, ok := h.serving(); ok && (text != "" || h.Exit != nil) {
		c := call{Call: agents.Call{ID: h.Call()}, Subagent: h.Subagent}
		h.tell(current, api.Event{Event: api.EventCommand, PartID: c.window(), Text: text, ExitCode: h.Exit})
	}
}

// fate tells whether a call is over although its window is open: a denied or interrupted one fires no last hook,
// and an edit may reach the disk after it.
func (h *handling) fate(c *call) (result agents.Outcome, over bool) {
	if c.Returned {
		return result, h.Landed(c.Landing)
	}
	return h.Agent.Dialect.Fate(h.Delivery, &c.Call)
}

// sweep closes the windows of the calls that are over. With all, it closes the others too.
func (h *handling) sweep(all bool) {
	open := h.open()
	if all {
		h.Await(lateWrite, func() bool {
			return !slices.ContainsFunc(open, func(c *call) bool { return c.Returned && !h.Landed(c.Landing) })
		})
	}
	for _, c := range open {
		if result, over := h.fate(c); over {
			h.finish(c, result)
		} else if all {
			h.finish(c, agents.Outcome{Refused: !c.Returned})
		}
	}
}

// sweepOthers closes the windows that other sessions have left, where no hook fires when
// the user stops a turn. Such a window would keep this session from claiming what it covers.
func (h *handling) sweepOthers() {
	if h.folder == "" {
		return
	}
	sessions, _ := h.Disk.List(disk.Parent(h.folder)) // There may be none yet.
	for _, session := range sessions {
		other := &handling{core: h.core, folder: session.Path}
		other.Delivery = &agents.Delivery{Payload: new(agents.Payload), Host: h.Host, Disk: h.Disk, Now: h.Now}
		for _, name := range other.list("call") {
			var c call
			if session.Path == h.folder || !other.load(name, &c) {
				continue
			}
			if other.Agent, other.Session = known.Find(c.Agent), c.Session; other.Agent == nil || !other.Agent.StopsUnseen {
				continue
			}
			if result, over := other.fate(&c); over {
				other.finish(&c, result)
			} else if h.Now.Sub(c.Opened) > time.Hour { // The core has given it up.
				other.drop(name)
			}
		}
		h.problems = append(h.problems, other.problems...)
	}
}

func (h *handling) finish(c *call, result agents.Outcome) {
	event := api.Event{Event: api.EventToolEnd, CallID: c.window()}
	// The agent goes on without a hook that runs out of time.
	event.Deadline = stamp(h.Now.Add((agents.Timeout - 1) * time.Second))
	if !result.Ended.IsZero() {
		event.Deadline = stamp(result.Ended.Add(endSlack))
	}
	asked := len(c.Asked) > 0 && !c.Lined
	if asked && !result.Started.IsZero() {
		event.Started = stamp(result.Started.Add(-startSlack))
		// A prompt that came while the call ran was answered at an unknown time, so the claim ends there.
		if i := slices.IndexFunc(c.Asked, result.Started.Add(startSlack).Before); i >= 0 {
			event.Deadline = min(event.Deadline, stamp(c.Asked[i]))
		}
	}
	if asked && c.Named {
		event.Added = result.Added
	}
	// With nothing to tell the call's work from what a person did at the prompt, none of it is claimed.
	if result.Refused || asked && event.Started == "" && event.Added == nil {
		event = api.Event{Event: api.EventToolAbort, CallID: c.window()}
	}
	// A command is listed if it ran, whether or not its changes can be told.
	if event.ExitCode = result.Exit; (result.Refused || result.Unrun) != (event.Event == api.EventToolAbort) {
		event.Listed = new(!result.Refused && !result.Unrun)
	}
	h.note(h.try(c.Dir, event))
	h.drop(c.file())
	if h.Agent.RunFolder != "" {
		h.drop("runs-" + c.file())
	}
}
