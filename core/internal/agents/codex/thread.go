package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// kinds are the kinds of line that are known. Within a kind, the payloads that are not read are too many to list.
var kinds = strings.Fields(`compacted event_msg inter_agent_communication inter_agent_communication_metadata
	response_item retained_context session_meta session_state token_usage_record turn_context world_state`)

// thread is the state of reading one file.
type thread struct {
	out *agents.Out
	// subagent is the id again, if it is one's.
	id, subagent     string
	provider, commit string
	bare             bool
	// rewound is the place from which the file replaces the thread's earlier ones.
	rewound *int
	// copying holds while the lines are those of the thread that this one was forked from. ownFrom is where they end, if that is given.
	copying bool
	ownFrom int

	// These are the latest that a line gave. root is the user's turn that a subagent's serves.
	dir, turn, root, model string
	plans                  bool
	now                    time.Time
	place                  int
	// waiting holds prompts until the model answers, because older releases name the model after the prompt.
	waiting []agents.Step
	// places are those of the prompts that stand.
	places []int
	// Older releases give only running counts of tokens, and repeat them. spoke says that the model has answered since the last.
	total           usage
	itemised, spoke bool
	calls           map[string]call
	commands        commands
	// shown is oldest first.
	shown []listing
}

// read works on a copy, so the file can be read again.
func (t thread) read(file agents.File, out *agents.Out) error {
	t.out, t.calls = out, map[string]call{}
	t.commands = commands{map[string]bool{}, map[string]string{}}
	if t.rewound != nil {
		out.Add(agents.Step{Time: t.now, Rewound: true, Place: *t.rewound})
	}
	var line entry
	err := out.Lines(file, func(data []byte) {
		line = entry{}
		whole := agents.Skim(data, &line)
		if t.bare && whole && !slices.Contains(kinds, line.Type) {
			line = entry{Type: "response_item", Timestamp: t.now.Add(time.Millisecond)}
			agents.Skim(data, &line.Payload)
			if kind := map[string]string{"user": "user_message", "assistant": "agent_message"}[line.Payload.Role]; kind != "" {
				line.Type, line.Payload.Type, line.Payload.Message = "event_msg", kind, line.Payload.text()
			}
		}
		switch {
		case !whole || data[0] != '{':
			out.Skip(agents.Damaged)
		case !slices.Contains(kinds, line.Type):
			out.Skip(agents.Unknown(line.Type))
		default:
			t.line(&line)
		}
	})
	t.release()
	return err
}

// copied reports whether a line is the history that a fork starts with. The copies are dated anew, all at once.
func (t *thread) copied(line *entry) bool {
	p := &line.Payload
	timed := func(id string) bool { return len(id) == 36 && id[14] == '7' } // Such ids sort by their times.
	switch {
	case t.ownFrom > 0:
		return line.Ordinal < t.ownFrom
	case line.Type == "session_meta":
		t.copying = t.copying || p.ID != t.id
	case !t.copying:
	case timed(p.Turn) && timed(t.id):
		t.copying = p.Turn[:13] < t.id[:13]
	case t.place > 1 && line.Timestamp.Sub(t.now) > time.Second:
		t.copying = false
	}
	return t.copying
}

func (t *thread) line(line *entry) {
	p, copied := &line.Payload, t.copied(line)
	t.now, t.place = cmp.Or(line.Timestamp, t.now), cmp.Or(line.Ordinal, t.place+1)
	if copied {
		t.total = cmp.Or(p.Info.Total, t.total)
		return
	}
	r := line.record()
	if r.Kind == agents.RecordAnswer || p.Role == "assistant" || p.Type == "reasoning" || strings.HasSuffix(p.Type, "_call") {
		t.release()
		t.spoke = true
	}
	switch {
	case r.Kind == agents.RecordStart:
		t.started(line, r)
	case r.Kind == agents.RecordPrompt:
		t.prompted(r)
	case r.Kind == agents.RecordAnswer:
		t.itemised, r.Model = t.itemised || r.Tokens != nil, cmp.Or(r.Model, t.model)
		t.out.Answer(t.step(), r, t.provider)
	case r.Kind == agents.RecordReturn:
		t.returned(p)
	case strings.HasSuffix(p.Type, "_call"):
		t.called(p)
	case p.Type == "patch_apply_end":
		t.patched(p, p.CallID, p.Changes, p.Success)
	case p.Item.Type == "FileChange":
		t.patched(p, p.Item.ID, p.Item.Changes, p.Item.Status == "completed")
	case p.Type == "exec_command_end":
		t.commandEnded(p.CallID, p.Command, strings.Trim(string(p.Source), `"`), p.Status, p.Exit)
	case p.Item.Type == "CommandExecution" && p.Item.Status != "in_progress":
		if t.commandEnded(p.Item.ID, p.Item.Command, p.Item.Source, p.Item.Status, p.Item.Exit); p.Item.Status == "completed" {
			t.ran(p.Item.Command, p.Item.Cwd, p.Item.Output)
		}
	case p.Type == "token_count":
		t.counted(p)
	case p.Type == "thread_rolled_back" && p.Turns > 0 && len(t.places) > 0:
		t.release()
		kept := max(0, len(t.places)-p.Turns)
		t.out.Add(agents.Step{Time: t.now, Rewound: true, Place: t.places[kept]})
		t.places = t.places[:kept]
	}
}

func (t *thread) step() agents.Step {
	if t.subagent != "" {
		return agents.Step{Time: t.now, Subagent: t.subagent, Turn: t.root}
	}
	return agents.Step{Time: t.now, Turn: t.turn}
}

func (t *thread) started(line *entry, r agents.Record) {
	p := &line.Payload
	if r.Turn != t.turn {
		if t.turn != "" {
			t.release()
		}
		t.turn, t.root, t.plans = r.Turn, p.RootTurn, false
		t.assigned()
	}
	// Both of the lines that start a turn may give its mode.
	t.plans = r.Plan || t.plans && r.Turn != ""
	t.dir, t.model = cmp.Or(disk.Slashed(p.Cwd), t.dir), cmp.Or(p.Model, t.model)
}

func (t *thread) assigned() {
	if step := t.step(); t.subagent != "" {
		step.Assigned = true
		t.out.Add(step)
	}
}

func (t *thread) prompted(r agents.Record) {
	text, synthetic := Agent.Typed(r.Text)
	if synthetic || t.bare && strings.HasPrefix(text, "<user_instructions>") {
		return
	}
	if t.subagent != "" {
		t.assigned()
		return
	}
	step := t.step()
	step.Turn, step.Place, step.Event = cmp.Or(r.Turn, t.turn), t.place, api.Event{Event: api.EventPrompt, Text: text}
	// A message can be told both as an event and as an item.
	if n := len(t.waiting) - 1; n < 0 || t.waiting[n].Event.Text != text || t.waiting[n].Turn != step.Turn {
		t.waiting, t.places = append(t.waiting, step), append(t.places, t.place)
	}
}

func (t *thread) release() {
	for _, step := range t.waiting {
		if step.Event.Type = "build"; t.plans {
			step.Event.Type = "plan"
		}
		if t.model != "" {
			step.Event.Model = t.provider + "/" + t.model
		}
		t.out.Add(step)
	}
	t.waiting = nil
}

func (t *thread) counted(p *payload) {
	if p.Info.Last == nil || p.Info.Total == t.total {
		return
	}
	if t.spoke && !t.itemised {
		id := objects.Digest(t.id, agents.Stamp(t.now), fmt.Sprint(p.Info.Total))[:32]
		t.out.Answer(t.step(), agents.Record{ID: id, Model: t.model, Tokens: p.Info.Last.tokens()}, t.provider)
	}
	t.total, t.spoke = p.Info.Total, false
}
