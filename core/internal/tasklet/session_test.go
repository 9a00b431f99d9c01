package tasklet

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func describe(last string, events ...api.Event) (tasklet api.Tasklet) {
	var s Session
	for _, event := range events {
		s.Apply(Entry{Event: event})
	}
	s.Describe(last, &tasklet)
	return tasklet
}

func TestGrouping(t *testing.T) {
	for journal, want := range map[string]string{
		"prompt:a prompt:b prompt:z prompt:c":           "abz",
		"prompt:a changed:a prompt:b prompt:z":          "bz",
		"prompt:a prompt:b undo:b prompt:z":             "az",
		"prompt:a undo:a prompt:a prompt:z":             "az",
		"prompt:a prompt:z changed:z changed:a":         "z",
		"prompt:a changed:a undo:a prompt:z undo:z":     "z",
		"reply:a prompt:z prompt:z changed:z changed:z": "az",
	} {
		var events []api.Event
		for word := range strings.FieldsSeq(journal) {
			kind, prompt, _ := strings.Cut(word, ":")
			events = append(events, api.Event{Event: api.EventKind(kind), PromptID: prompt})
		}
		got := ""
		for _, prompt := range describe("z", events...).Prompts {
			got += prompt.PromptID
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", journal, got, want)
		}
	}
}

func TestPartsSentAgainCountOnce(t *testing.T) {
	tasklet := describe("",
		api.Event{Event: api.EventPrompt, Text: "Add retries"},
		api.Event{Event: api.EventReply, PartID: "1", Text: "Look"},
		api.Event{Event: api.EventReply, Text: "Done."},
		api.Event{Event: api.EventReply, Text: "Done."},
		api.Event{Event: api.EventReply, PartID: "1", Text: "Looking."},
		api.Event{Event: api.EventUsage, PartID: "1", Cost: 1},
		api.Event{Event: api.EventUsage, PartID: "1", Cost: 2},
		api.Event{Event: api.EventUsage, Cost: 4},
		api.Event{Event: api.EventUsage, Cost: 4},
	)
	if reply := tasklet.Prompts[0].Reply; reply != "Looking.\n\nDone." || tasklet.Cost != 10 {
		t.Errorf("the reply is %q and the cost %v", reply, tasklet.Cost)
	}
}
