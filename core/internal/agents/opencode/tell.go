package opencode

import (
	"cmp"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// preamble is what version 2 puts in front of a new subagent's task.
const preamble = "You are a subagent spawned by another session.\n"

// quoted is a prompt as `opencode run` writes an argument that has a space in it.
var quoted = regexp.MustCompile(`^"((?:\\"|[^"])*)"$`)

// member is the user's session or a subagent's, as far as it has been told.
type member struct {
	*session
	parent *member
	// prompts maps each of its user messages to the prompt that it is, or works for.
	prompts map[string]string
	// latest is the newest of those prompts, which may be queued. serving is that of the running step.
	latest, serving string
	// waiting are prompts of version 2 that no step has seen.
	waiting []*message
	// sent are its errands so far.
	sent []sentErrand
	// command says that its first message may be a command of the user's that runs as a subagent.
	command bool
}

type sentErrand struct {
	errand
	prompt string
}

// teller replays a session and its subagents in order of time, to find the prompt that each step serves. The plugin does the same live.
type teller struct {
	root   *member
	events []api.Event
	edits  []*edit
}

// tell takes the user's session first, and each subagent's after its parent's.
func tell(h host.Host, family []*session, to agents.Listener) error {
	type entry struct {
		of *member
		*message
		at int64
	}
	var timeline []entry
	members := map[string]*member{}
	for _, s := range family {
		of, at := &member{session: s, parent: members[s.ParentID], prompts: map[string]string{}}, int64(0)
		members[s.ID], of.command = of, of.parent != nil && of.parent.reportsOn(s)
		for _, m := range s.messages {
			at = max(at, m.time) // A session's own order holds, whatever the clock did.
			timeline = append(timeline, entry{of, m, at})
		}
	}
	slices.SortStableFunc(timeline, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	t := &teller{root: members[family[0].ID]}
	for _, each := range timeline {
		t.replay(each.of, each.message)
	}
	if undo := t.root.Revert; undo.PartID == "" && t.root.prompts[undo.MessageID] != "" {
		t.events = append(t.events, api.Event{Event: api.EventUndo, PromptID: undo.MessageID, Onward: true})
	}
	for _, event := range t.events {
		event.SessionID = cmp.Or(t.root.ParentID, t.root.ID)
		if err := to.Event(event); err != nil {
			return err
		}
	}
	return tellEdits(h, t.edits, to)
}

// reportsOn reports whether a subagent's result came as a message, as that of a command does.
func (of *member) reportsOn(child *session) bool {
	before := int64(0)
	for _, m := range of.messages {
		lost := m.kind == kindLostCommand && before <= child.Time.Created && child.Time.Created <= m.time
		if lost || m.kind == kindReport && m.child == child.ID {
			return true
		}
		before = m.time
	}
	return false
}

func (t *teller) replay(of *member, m *message) {
	// A subagent that comes without its parent has no prompt to name.
	alone := t.root.ParentID != ""
	switch {
	case m.kind == kindPrompt && !alone:
		t.heard(of, m)
	case m.kind == kindLostCommand && !of.servesCommand():
		of.latest = ""
	case m.kind == kindStep:
		for _, prompt := range of.waiting {
			t.prompted(of, prompt, m)
		}
		of.waiting, of.serving = nil, of.latest
		if prompt, known := of.prompts[m.answers]; known {
			of.serving = prompt
		}
	}
	for _, each := range m.errands {
		of.sent = append(of.sent, sentErrand{each, of.serving})
	}
	if of.serving == "" && !alone {
		return
	}
	for _, event := range m.events {
		// A subagent's report is not addressed to the user.
		if event.PromptID = of.serving; event.Event != api.EventReply || of.ParentID == "" {
			t.events = append(t.events, event)
		}
	}
	for _, e := range m.edits {
		e.Prompt = of.serving
		t.edits = append(t.edits, e)
	}
}

// servesCommand reports whether the latest prompt came by way of a subagent, and no step has served it.
func (of *member) servesCommand() bool {
	_, own := of.prompts[of.latest]
	return !own && of.latest != of.serving
}

// heard takes a user's message, which in a subagent's session is mostly the parent's.
func (t *teller) heard(of *member, m *message) {
	if of.parent != nil {
		prompt, sent := of.parent.errandOf(of.ID, m.time)
		if sent || !of.command || m != of.messages[0] {
			// Without an errand, as after the parent's turn was undone, the work is nobody's.
			of.prompts[m.id], of.latest = prompt, prompt
			return
		}
		m.text = strings.TrimPrefix(m.text, preamble)
	}
	if m.agent == "" {
		of.waiting = append(of.waiting, m)
	} else {
		t.prompted(of, m, m)
	}
}

// errandOf finds the prompt that had last sent a subagent work at some time.
func (of *member) errandOf(child string, at int64) (prompt string, found bool) {
	for _, sent := range slices.Backward(of.sent) {
		running := sent.child == "" && (at <= sent.end || sent.end == 0 && sent.prompt == of.serving)
		if sent.start <= at && (sent.child == child || running) {
			return sent.prompt, true
		}
	}
	return "", false
}

// prompted records a prompt, with the agent and the model of another message.
func (t *teller) prompted(of *member, m, with *message) {
	event := api.Event{
		Event: api.EventPrompt, PromptID: m.id, Type: "build", Text: m.text, Tool: toolName, Agent: with.agent, Model: with.model,
		Timestamp: time.UnixMilli(m.time).UTC().Format("2006-01-02T15:04:05.000Z"),
	}
	if with.agent == "plan" {
		event.Type = "plan"
	}
	if inner := quoted.FindStringSubmatch(m.text); inner != nil && strings.Contains(inner[1], " ") {
		event.Text = strings.ReplaceAll(inner[1], `\"`, `"`)
	}
	t.events = append(t.events, event)
	of.prompts[m.id], of.latest, t.root.latest = m.id, m.id, m.id
}

// tellEdits reads each edit's whole files only when its turn comes, and then lets go of them.
func tellEdits(h host.Host, edits []*edit, to agents.Listener) error {
	slices.SortStableFunc(edits, func(a, b *edit) int { return a.Time.Compare(b.Time) })
	from := &snapshots{disk: disk.Disk{Files: h.Files}, data: dataFolder(h.System), stores: map[place]*snapshotStore{}}
	defer from.release()
	lastEdit := map[string]int64{}
	for _, kept := range edits {
		e := *kept
		*kept = edit{}
		if e.Path, e.From, e.Dir = e.during.spelt(e.Path), e.during.abs(e.From), e.during.dir; e.Path == "" {
			to.Skip("an edit in a folder that is not known")
			continue
		}
		e.complete(from, lastEdit[e.source()])
		lastEdit[e.Path], lastEdit[e.source()] = e.Time.UnixMilli(), e.Time.UnixMilli()
		if err := to.Edit(e.Edit); err != nil {
			return err
		}
		runtime.Gosched()
	}
	return nil
}
