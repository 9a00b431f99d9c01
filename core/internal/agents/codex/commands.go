package codex

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// ending is what the head of a shell call's output tells.
type ending struct {
	// ran is false for a refusal, which has no such head.
	ran  bool
	exit *int
	// process is the id under which a command goes on running.
	process string
}

// readEnding reads an output, which is plain or, in older releases, JSON in a string.
func readEnding(output json.RawMessage) (e ending) {
	var text string
	agents.Skim(output, &text)
	if strings.HasPrefix(text, "{") {
		var inner struct {
			Metadata struct {
				Exit *int `json:"exit_code"`
			} `json:"metadata"`
		}
		agents.Decode([]byte(text), &inner)
		return ending{ran: inner.Metadata.Exit != nil, exit: inner.Metadata.Exit}
	}
	head, _, _ := strings.Cut(text[:min(len(text), 512)], "Output:")
	for line := range strings.Lines(head) {
		e.ran = e.ran || strings.HasPrefix(line, "Wall time:") || strings.HasPrefix(line, "aborted by user")
		e.exit = cmp.Or(e.exit, agents.ExitAfter(line, "Exit code: "), agents.ExitAfter(line, "Process exited with code "))
		if id, running := strings.CutPrefix(line, "Process running with session ID "); running {
			e.process = strings.TrimSpace(id)
		}
	}
	e.ran = e.ran || e.exit != nil
	return e
}

// commandLine takes the shell off a list of words, or else joins them as a shell would read them.
func commandLine(raw json.RawMessage) string {
	var words []string
	agents.Decode(raw, &words)
	if n := len(words); n >= 3 && n <= 4 && slices.Contains([]string{"-c", "-lc", "-Command", "/c"}, words[n-2]) &&
		(strings.HasSuffix(strings.TrimSuffix(words[0], ".exe"), "sh") || words[n-2] != "-c" && words[n-2] != "-lc") {
		return words[n-1]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?#") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// commands follows a thread's shell calls. Codex tells of one when it returns to the model, when its process ends, or both.
type commands struct {
	// told has the calls that need only their exit codes, and running has those by their processes.
	told    map[string]bool
	running map[string]string
}

func (t *thread) command(id, text string, exit *int, began time.Time) {
	if t.commands.told[id] {
		text = ""
	}
	if step := t.step(); id != "" && (text != "" || exit != nil) {
		t.commands.told[id], step.Event = true, agents.Command(id, text, exit, began)
		t.out.Add(step)
	}
}

// commandReturned takes the output of a shell call, or of a look at one that was still running.
func (t *thread) commandReturned(id string, c call, output json.RawMessage) {
	e := readEnding(output)
	if c.polls != "" {
		id = t.commands.running[c.polls]
	} else if e.process != "" {
		t.commands.running[e.process] = id
	}
	if e.ran {
		t.command(id, c.command, e.exit, c.began)
	}
}

// commandEnded takes the end of a process. The user's own commands are left out.
func (t *thread) commandEnded(id string, words json.RawMessage, source, status string, exit *int) {
	c, known := t.calls[id]
	if status == "declined" {
		delete(t.calls, id)
	} else if source != "user_shell" && source != "unified_exec_interaction" && c.edits == nil {
		if !known {
			c.began = t.now
		}
		t.command(id, cmp.Or(c.command, commandLine(words)), exit, c.began)
	}
}
