package tracybot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// separator is what Tracybot puts between the parts of one of OpenCode's messages.
const separator = "\n\n---\n\n"

// added are the beginnings of the parts that OpenCode adds to a user's message.
var added = []string{"Called the Read tool with the following input", "<system-reminder>", " Use the above message and context to generate a prompt"}

// turn is the JSON in the message of an agent's commit.
type turn struct {
	ID, SessionID, Source string
	// OpenCode's turn has plans and a build. That of another agent has the fields of one output in their place.
	PlanOutputs []output
	BuildOutput *output
	Questions   []question

	ended  time.Time
	copies []snapshot
}

// output is a prompt with its reply. The oldest releases give no model and no time.
type output struct {
	ID, Model, Prompt, Response string
	PromptCreatedAt             int64
}

type question struct {
	Question string
	Options  []struct{ Label string }
	// Answer is a list, or in the oldest releases one text.
	Answer json.RawMessage
	// OutputID names the prompt under which it was asked. The oldest releases have PlanOutputIndex.
	OutputID        string
	PlanOutputIndex *int
}

func readTurn(r objects.Reader, id objects.ID) (*turn, error) {
	commit, err := objects.ReadCommit(r, id)
	if err != nil {
		return nil, err
	}
	_, body, _ := bytes.Cut(commit.Message, []byte("\n"))
	t := &turn{ended: commit.Authored}
	err = json.Unmarshal(body, t)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch || t.ID == "" || t.SessionID == "" {
		return nil, errors.New("its message holds no conversation")
	}
	if t.BuildOutput == nil && t.Source != "" {
		agents.Decode(body, &t.BuildOutput)
	}
	if t.Source = cmp.Or(t.Source, "opencode"); !slices.Contains(authors, t.Source) || t.BuildOutput == nil {
		return nil, errors.New("its conversation is of an unknown kind")
	}
	// The id ends with the time of the snapshot. A copy of the commit has a later one.
	if made, err := strconv.ParseInt(t.ID[strings.LastIndexByte(t.ID, '_')+1:], 10, 64); err == nil && made > 1e12 {
		t.ended = time.UnixMilli(made)
	}
	s := snapshot{id: id, Commit: commit}
	if len(commit.Parents) > 0 {
		if s.parent, err = objects.ReadCommit(r, commit.Parents[0]); err != nil {
			return nil, err
		}
	}
	s.Message, s.parent.Message = nil, nil
	t.copies = []snapshot{s}
	return t, nil
}

// began is the time of a prompt: of a plan, or after those of the build. One without a time is put just before the turn's end.
func (t *turn) began(index int) time.Time {
	if made := t.output(index).PromptCreatedAt; made > 0 {
		return time.UnixMilli(made)
	}
	return t.ended.Add(time.Duration(index-len(t.PlanOutputs)) * time.Millisecond)
}

func (t *turn) output(index int) output {
	if index < len(t.PlanOutputs) {
		return t.PlanOutputs[index]
	}
	return *t.BuildOutput
}

// buildID is made up, as all prompts' ids are: Tracybot does not keep the agent's.
func (t *turn) buildID() string { return "tracybot-" + objects.Digest(t.ID) }

// events gives the conversation, less what the session's earlier turns have told.
func (t *turn) events(told map[string]bool) (events []api.Event) {
	for index := range len(t.PlanOutputs) + 1 {
		out, kind, id := t.output(index), "build", t.buildID()
		key := objects.Digest(out.Prompt, out.Response, fmt.Sprint(out.PromptCreatedAt))
		if index < len(t.PlanOutputs) {
			// Older releases repeat all of a session's plans in each turn.
			kind, id = "plan", "tracybot-"+objects.Digest(t.SessionID, out.ID, key)
			if key = id; told[key] {
				continue
			}
		} else if told[key] && out.Response != "" {
			// The oldest also repeat its first build, so this turn's prompt is not known.
			out.Prompt, out.Response = "", ""
		}
		told[key] = true
		add := func(event api.Event) {
			event.SessionID, event.PromptID = t.SessionID, id
			events = append(events, event)
		}
		add(api.Event{
			Event: api.EventPrompt, Type: kind, Text: t.typed(out.Prompt), Tool: t.Source, Model: out.Model,
			Timestamp: t.began(index).UTC().Format("2006-01-02T15:04:05.000Z"),
		})
		for i, q := range t.Questions {
			if t.askedUnder(q) == index {
				add(q.event(i))
			}
		}
		replies := []string{out.Response}
		if t.Source == "opencode" {
			replies = strings.Split(out.Response, separator)
		}
		for i, reply := range replies {
			if strings.TrimSpace(reply) != "" {
				add(api.Event{Event: api.EventReply, PartID: fmt.Sprint("reply/", i), Text: reply})
			}
		}
	}
	return events
}

// typed takes off the files and reminders that OpenCode attached.
func (t *turn) typed(prompt string) string {
	if t.Source == "opencode" {
		for _, start := range added {
			prompt, _, _ = strings.Cut(prompt, separator+start)
		}
	}
	return prompt
}

// askedUnder gives the index of a question's prompt. Tracybot's numbers can be past the last plan.
func (t *turn) askedUnder(q question) int {
	plans := len(t.PlanOutputs)
	number, isPlan := strings.CutPrefix(q.OutputID, "plan_")
	index, _ := strconv.Atoi(number)
	if q.PlanOutputIndex != nil {
		index, isPlan = *q.PlanOutputIndex, true
	}
	if !isPlan {
		return plans
	}
	return max(0, min(index, plans-1))
}

func (q question) event(number int) api.Event {
	event := api.Event{Event: api.EventQuestion, PartID: fmt.Sprint("question/", number), Text: q.Question}
	for _, option := range q.Options {
		event.Options = append(event.Options, option.Label)
	}
	var only string
	if agents.Decode(q.Answer, &only); only != "" {
		event.Answers = []string{only}
	} else {
		agents.Decode(q.Answer, &event.Answers)
	}
	return event
}
