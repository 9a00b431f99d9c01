package agents

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// telling gives each step of a session its prompt, by the rules that the hooks follow.
type telling struct {
	Transcript
	to Listener
	// seen has the hashes of the steps' ids, which take less room than the ids.
	seen map[uint64]bool
	seed maphash.Seed
	// used has every prompt's id, and standing the prompts that have not been withdrawn.
	used     map[string]bool
	standing []placed
	latest   string
	// serving has each subagent's prompt.
	serving map[string]string
	// usage has each agent's last, which is held back because the next line may complete it.
	usage map[string]api.Event
}

type placed struct {
	id    string
	place int
}

// tell reads a session, without the steps that it shares with its elders.
func tell(transcript Transcript, elders []Part, to Listener) error {
	t := &telling{
		Transcript: transcript, to: to, seen: map[uint64]bool{}, seed: maphash.MakeSeed(),
		used: map[string]bool{}, serving: map[string]string{}, usage: map[string]api.Event{},
	}
	err := merge(elders, func(string) {}, func(step Step) error {
		t.repeats(step)
		return nil
	})
	if err == nil {
		err = merge(t.Parts, to.Skip, t.take)
	}
	for _, agent := range slices.Sorted(maps.Keys(t.usage)) {
		if err == nil {
			err = t.send(t.usage[agent])
		}
	}
	return err
}

func (t *telling) repeats(step Step) bool {
	if step.ID == "" {
		return false
	}
	hash := maphash.String(t.seed, step.ID)
	seen := t.seen[hash]
	t.seen[hash] = true
	return seen
}

func (t *telling) take(step Step) error {
	switch {
	case t.repeats(step):
		return nil
	case step.Rewound:
		return t.rewind(step.Place)
	case step.Event.Event == api.EventPrompt:
		return t.begin(step)
	}
	// The work is an agent's, whatever was asked. A subagent's file that comes alone has at most the prompt's id.
	if step.Edit != nil && t.latest == "" || t.Aside && (t.latest == "" || step.Assigned && step.Turn != "" && !t.used[step.Turn]) {
		blank := Step{Time: step.Time, Turn: cmp.Or(step.Turn, "unknown"), Event: api.Event{Event: api.EventPrompt, Type: "build"}}
		if err := t.begin(blank); err != nil {
			return err
		}
	}
	prompt := t.latest
	if step.Subagent != "" {
		if step.Assigned || t.serving[step.Subagent] == "" {
			t.serving[step.Subagent] = prompt
		}
		prompt = t.serving[step.Subagent]
	}
	step.Event.PromptID = prompt
	switch {
	case prompt == "" || step.Assigned:
		return nil
	case step.Edit != nil:
		step.Edit.Prompt = prompt
		return t.to.Edit(*step.Edit)
	case step.Event.Event != api.EventUsage || step.Event.PartID == "":
		return t.send(step.Event)
	}
	last, held := t.usage[step.Subagent]
	if last.PartID == step.Event.PartID {
		step.Event.PromptID, held = last.PromptID, false
	}
	if t.usage[step.Subagent] = step.Event; held {
		return t.send(last)
	}
	return nil
}

// begin tells a prompt. One that joins a turn, or has none, is named by its words and its time.
func (t *telling) begin(step Step) error {
	event := step.Event
	event.PromptID, event.Timestamp, event.Tool = step.Turn, Stamp(step.Time), t.Tool
	if step.Turn == "" || t.used[step.Turn] {
		event.PromptID = objects.Digest(event.Text, event.Timestamp)[:32]
	}
	if t.latest = event.PromptID; t.used[t.latest] {
		return nil
	}
	t.used[t.latest], t.standing = true, append(t.standing, placed{t.latest, step.Place})
	return t.send(event)
}

func (t *telling) rewind(place int) error {
	for n := len(t.standing) - 1; n >= 0 && t.standing[n].place >= place; n-- {
		if err := t.send(api.Event{Event: api.EventUndo, PromptID: t.standing[n].id}); err != nil {
			return err
		}
		t.standing = t.standing[:n]
	}
	return nil
}

func (t *telling) send(event api.Event) error {
	event.SessionID = t.Session
	return t.to.Event(event)
}
