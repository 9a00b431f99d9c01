package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// payload is what a hook reads on stdin. The two agents share most of it.
type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	PromptID   string `json:"prompt_id"`
	TurnID     string `json:"turn_id"`
	Mode       string `json:"permission_mode"`
	Model      string `json:"model"`
	Prompt     string `json:"prompt"`
	LastReply  string `json:"last_assistant_message"`

	// Subagent is empty for the agent that the user talks to.
	Subagent           string `json:"agent_id"`
	AgentType          string `json:"agent_type"`
	SubagentTranscript string `json:"agent_transcript_path"`

	Tool       string          `json:"tool_name"`
	CallID     string          `json:"tool_use_id"`
	ParentCall string          `json:"parent_tool_use_id"`
	Input      json.RawMessage `json:"tool_input"`
	Response   json.RawMessage `json:"tool_response"`
	Remote     bool            `json:"tool_target_is_remote"`
	Duration   *float64        `json:"duration_ms"`

	guestFields
}

// parsePayload also tells whose the payload is. That is nil for one to pass over.
func (a *Agent) parsePayload(data []byte) (*Agent, *payload, error) {
	var p payload
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p)
	// A field whose type a later release changes is done without.
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch {
		return nil, nil, fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	sender := a
	if _, isClaude := a.dialect.(claudeCode); isClaude {
		if sender = p.sender(a); sender == nil {
			return nil, nil, nil
		}
	}
	if p.Event == "" || p.Session == "" || p.Cwd == "" {
		return nil, nil, errors.New("the payload needs hook_event_name, session_id and cwd")
	}
	p.Cwd, p.Transcript, p.SubagentTranscript = disk.Slashed(p.Cwd), disk.Slashed(p.Transcript), disk.Slashed(p.SubagentTranscript)
	if !disk.IsAbs(p.Cwd) {
		return nil, nil, fmt.Errorf("the payload's cwd %.80q is not absolute", p.Cwd)
	}
	return sender, &p, nil
}

// turn is the agent's own id for the turn, if it gives one.
func (p *payload) turn() string { return cmp.Or(p.PromptID, p.TurnID) }

func (p *payload) call() string {
	if p.CallID != "" {
		return p.CallID
	}
	if asked := p.input().Questions; len(asked) > 0 {
		return objects.Digest(p.Tool, asked[0].Question) // The answers join the arguments.
	}
	return objects.Digest(p.Tool, string(p.Input))
}

// decode fills in what fits. Arguments are a model's work, and may be anything.
func decode(data []byte, into any) { _ = json.Unmarshal(data, into) }

// input is the arguments that matter, of all the tools.
type input struct {
	// Script is a command line or a patch, from whichever of the next four holds it.
	Script  string          `json:"-"`
	Command json.RawMessage `json:"command"`
	Cmd     string          `json:"cmd"`
	Input   string          `json:"input"`
	Patch   string          `json:"patch"`

	Workdir string `json:"workdir"`
	Content string `json:"content"`
	New     string `json:"new_string"`
	Edits   []struct {
		New string `json:"new_string"`
	} `json:"edits"`
	Answers   map[string]json.RawMessage `json:"answers"`
	File      string                     `json:"file_path"`
	Notebook  string                     `json:"notebook_path"`
	Plan      string                     `json:"plan"`
	Questions []struct {
		ID       string `json:"id"`
		Question string `json:"question"`
		Options  []struct {
			Label string `json:"label"`
		} `json:"options"`
	} `json:"questions"`
}

func (p *payload) input() (in input) {
	var words []string
	decode(p.Input, &in)
	decode(p.Input, &in.Script)
	decode(in.Command, &in.Script)
	decode(in.Command, &words)
	in.Script = cmp.Or(in.Script, strings.Join(words, "\n"), in.Cmd, in.Input, in.Patch)
	return in
}

// written gives the lines that an edit's arguments hold, or nil.
func (in input) written() (lines []string) {
	text := in.Content + in.New
	for _, edit := range in.Edits {
		text += edit.New + "\n"
	}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// reach gives the files that a call can change, or else its command line. With neither, it may do anything.
func (p *payload) reach() (paths []string, command string) {
	var names []string
	switch p.Tool {
	case "Bash", "PowerShell", "shell", "shell_command", "local_shell", "exec_command":
		return nil, p.input().Script
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		in := p.input()
		names = []string{in.File, in.Notebook}
	case "apply_patch":
		names, _ = readPatch(p.input().Script)
	}
	for _, name := range names {
		if path := gitpath.Quote(disk.Abs(p.Cwd, name)); name != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths, ""
}

// readPatch lists the files that one of Codex's patches names, and the lines that it adds.
func readPatch(patch string) (names, added []string) {
	added = []string{}
	for line := range strings.Lines(patch) {
		if text, ok := strings.CutPrefix(line, "+"); ok {
			added = append(added, strings.TrimRight(text, "\r\n"))
		}
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				names = append(names, strings.TrimSpace(name))
			}
		}
	}
	return names, added
}

// wrappers are the tags around what the agents themselves put in a user's message.
var wrappers = strings.Fields(`task-notification teammate-message system-reminder ide_opened_file ide_selection
	local-command-caveat local-command-stdout local-command-stderr bash-input bash-stdout bash-stderr
	subagent_notification turn_aborted hook_prompt user_shell_command environment_context system_notification`)

// typed takes those off the front of a message, and reports whether that was all of it.
func typed(message string) (text string, synthetic bool) {
	text = message
	for stripped := true; stripped; {
		stripped = false
		for _, tag := range wrappers {
			rest, opens := strings.CutPrefix(strings.TrimSpace(text), "<"+tag)
			if _, after, closes := strings.Cut(rest, "</"+tag+">"); opens && closes {
				// A report can hold anything, its own closing tag too, and a notice can follow it.
				if tag == "task-notification" || tag == "subagent_notification" {
					return "", true
				}
				text, stripped = strings.TrimSpace(after), true
			}
		}
	}
	return text, text == "" && message != ""
}
