package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Payload is what a hook reads on stdin. The agents share most of it.
type Payload struct {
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
	Error      json.RawMessage `json:"error"`
	Remote     bool            `json:"tool_target_is_remote"`
	Duration   *float64        `json:"duration_ms"`
}

// Delivery is a payload, with what is needed to make sense of it.
type Delivery struct {
	*Payload
	// Agent is the one that sent it.
	Agent *Agent
	Host  host.Host
	Disk  disk.Disk
	Now   time.Time
}

// Receive reads a payload that came to one of the agent's hooks. It gives nil for one to pass over.
func (a *Agent) Receive(h host.Host, data []byte) (*Delivery, error) {
	p := new(Payload)
	d := &Delivery{Payload: p, Agent: a, Host: h, Disk: disk.Disk{Files: h.Files}, Now: h.System.Now()}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err := json.Unmarshal(data, p)
	// A field whose type a later release changes is done without.
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch {
		return nil, fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	if a.Guest != nil {
		if guest, is := a.Guest(data, p); is {
			d.Agent = guest
		}
	}
	if d.Agent == nil {
		return nil, nil
	}
	if p.Event == "" || p.Session == "" || p.Cwd == "" {
		return nil, errors.New("the payload needs hook_event_name, session_id and cwd")
	}
	p.Cwd, p.Transcript, p.SubagentTranscript = disk.Slashed(p.Cwd), disk.Slashed(p.Transcript), disk.Slashed(p.SubagentTranscript)
	if !disk.IsAbs(p.Cwd) {
		return nil, fmt.Errorf("the payload's cwd %.80q is not absolute", p.Cwd)
	}
	if p.Remote || slices.Contains(d.Tools().ReadOnly, p.Tool) {
		return nil, nil
	}
	return d, nil
}

// Tools is the sender's latest table.
func (d *Delivery) Tools() Tools { return d.Agent.Tools[len(d.Agent.Tools)-1] }

// Turn is the agent's own id for the turn, if it gives one.
func (p *Payload) Turn() string { return cmp.Or(p.PromptID, p.TurnID) }

// Call is the id of the tool call, made up if the agent gives none.
func (p *Payload) Call() string {
	if p.CallID != "" {
		return p.CallID
	}
	if asked := p.Arguments().Questions; len(asked) > 0 {
		return objects.Digest(p.Tool, asked[0].Question) // The answers join the arguments.
	}
	return objects.Digest(p.Tool, string(p.Input))
}

// Decode fills in what fits. Arguments are a model's work, and may be anything.
func Decode(data []byte, into any) { _ = json.Unmarshal(data, into) }

// Arguments are those that matter, of all the tools.
type Arguments struct {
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
	Plan      string                     `json:"plan"`
	Questions []struct {
		ID       string `json:"id"`
		Question string `json:"question"`
		Options  []struct {
			Label string `json:"label"`
		} `json:"options"`
	} `json:"questions"`
}

// Arguments reads the tool's input.
func (p *Payload) Arguments() Arguments { return ReadArguments(p.Input) }

// ReadArguments reads a tool's input, as a payload or a transcript gives it.
func ReadArguments(input []byte) (in Arguments) {
	var words []string
	Decode(input, &in)
	Decode(input, &in.Script)
	Decode(in.Command, &in.Script)
	Decode(in.Command, &words)
	in.Script = cmp.Or(in.Script, strings.Join(words, "\n"), in.Cmd, in.Input, in.Patch)
	return in
}

// Written gives the lines that an edit's arguments hold, or nil.
func (in Arguments) Written() (lines []string) {
	text := in.Content + in.New
	for _, edit := range in.Edits {
		text += edit.New + "\n"
	}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// Reach gives the files that a call can change, or else its command line. With neither, it may do anything.
func (d *Delivery) Reach() (paths []string, command string) {
	var names []string
	switch tools := d.Tools(); {
	case slices.Contains(tools.Shell, d.Tool):
		return nil, d.Arguments().Script
	case slices.Contains(tools.Patch, d.Tool):
		names, _ = ReadPatch(d.Arguments().Script)
	case slices.Contains(tools.Edit, d.Tool):
		var arguments map[string]string
		Decode(d.Input, &arguments)
		for _, name := range tools.FileArguments {
			names = append(names, arguments[name])
		}
	}
	for _, name := range names {
		if path := gitpath.Quote(disk.Abs(d.Cwd, name)); name != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths, ""
}

// ReadPatch lists the files that a patch in the format of apply_patch names, and the lines that it adds.
func ReadPatch(patch string) (names, added []string) {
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

// Typed takes the agent's wrappers off the front of a message, and reports whether that was all of it.
func (a *Agent) Typed(message string) (text string, synthetic bool) {
	text = message
	for stripped := true; stripped; {
		stripped = false
		for _, tag := range slices.Concat(a.Reports, a.Wrappers) {
			rest, opens := strings.CutPrefix(strings.TrimSpace(text), "<"+tag)
			if _, after, closes := strings.Cut(rest, "</"+tag+">"); opens && closes {
				// A report can hold anything, its own closing tag too, and a notice can follow it.
				if slices.Contains(a.Reports, tag) {
					return "", true
				}
				text, stripped = strings.TrimSpace(after), true
			}
		}
	}
	if a.Request != nil {
		text = a.Request(text)
	}
	return text, text == "" && message != ""
}
