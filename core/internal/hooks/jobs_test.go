package hooks

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

const asking = `BeforeAgent "prompt":"Go"
	> a prompt {prompt_id:made1,type:build,text:Go}
	BeforeTool "tool_name":"run_shell_command","tool_input":{"command":"make"}
	> a tool-start {prompt_id:made1,call_id:/call1,command:make}
	Notification "notification_type":"ToolPermission"`

// TestACommandsStartIsWatchedFor has the prompt come at second 30, and the command end at second 50.
func TestACommandsStartIsWatchedFor(t *testing.T) {
	for name, c := range map[string]struct {
		// folders are there from one second until another.
		folders map[string][2]int
		started string
	}{
		"a long command":                 {map[string][2]int{"gemini-shell-a": {35, 50}}, "00:34.000Z"},
		"one too short to be seen":       {map[string][2]int{"other": {35, 50}}, "00:49.000Z"},
		"another session's, over before": {map[string][2]int{"gemini-shell-b": {32, 36}}, "00:49.000Z"},
		"another session's, still going": {map[string][2]int{"gemini-shell-b": {32, 99}, "gemini-shell-a": {40, 50}}, "00:39.000Z"},
		"two that end together":          {map[string][2]int{"gemini-shell-b": {32, 50}, "gemini-shell-a": {40, 50}}, "00:39.000Z"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			began := w.now
			w.env["TMPDIR"] = w.root + "/none"
			w.play("gemini", asking)
			w.asleep = func() {
				second := int(w.now.Sub(began).Seconds())
				for folder, span := range c.folders {
					if path := w.root + "/none/" + folder; span[0] <= second && second < span[1] {
						w.must(os.MkdirAll(path, 0o700))
					} else {
						w.must(os.RemoveAll(path))
					}
				}
				if second == 50 {
					w.now = w.now.Add(-10 * time.Second) // A step takes as long.
					w.play("gemini", `AfterTool "tool_name":"run_shell_command","tool_input":{"command":"make"},"tool_response":{"llmContent":"Output: \nProcess Group PGID: 1"}
						> a tool-end {call_id:/call1,exit_code:0,started:`+c.started+`}`)
				}
			}
			if w.must(Work(w.core(), w.jobs[0])); w.now.Sub(began) != 50*time.Second {
				t.Errorf("the job ended after %v", w.now.Sub(began))
			}
		})
	}
}

func TestWatchingEndsWithARefusal(t *testing.T) {
	w := newWorld(t)
	w.env["TMPDIR"] = w.root + "/none"
	w.play("gemini", asking+`
		log "type":"gemini","toolCalls":[{"name":"run_shell_command","args":{"command":"make"},"status":"cancelled","timestamp":"2026-03-14T09:00:40Z"}]`)
	w.asleep = func() { t.Fatal("the job goes on") }
	w.must(Work(w.core(), w.jobs[0]))
}

func TestAutomaticSync(t *testing.T) {
	w := newWorld(t)
	w.play("codex", `UserPromptSubmit "turn_id":"p","prompt":"Go"
		> a prompt {prompt_id:p,type:build,text:Go}`)
	if len(w.jobs) > 0 {
		t.Fatalf("with sync off, a hook started %q", w.jobs)
	}

	w.synced = []api.AutoSynced{{Soon: true}, {Ran: true, Failure: "no\nnetwork"}, {Ran: true, Failure: "no network", Repeated: true}}
	w.play("codex", `Stop "turn_id":"p"
		> a idle {}`)
	if err := Work(w.core(), w.jobs[0]); err == nil || !strings.Contains(err.Error(), "automatic sync failed") {
		t.Errorf("logged: %v", err)
	}
	if want := []string{"a idle {}", "sync a", "sync a"}; !slices.Equal(w.events, want) {
		t.Errorf("got %q, want %q", w.events, want)
	}
	w.play("codex", `Stop "turn_id":"p"
		> a idle {}
		> {"systemMessage":"Tracelet: automatic sync failed: no network"}`)
	if err := Work(w.core(), w.jobs[1]); err == nil {
		t.Error("the second failure is not logged")
	}
	w.play("codex", `Stop "turn_id":"p"
		> a idle {}`)
}
