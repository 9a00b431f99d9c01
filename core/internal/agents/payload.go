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

// Payload is what a hook reads on stdin, in Claude Code's terms, most of which the agents share.
// Three events are not Claude Code's. Reply gives a model's words in LastReply. OtherTool is about a call that is not traced.
// CommandEnded gives the Exit of a command, and its text if the call had no window.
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

	// Timestamp is sent by all but Claude Code, Codex and Cursor.
	Timestamp json.RawMessage `json:"timestamp"`

	// The rest is for a Dialect to fill in. Key tells a call from others, where its arguments or its id cannot.
	Key string `json:"-"`
	// Writes are what an edit is about to write. It will claim no other lines.
	Writes []Write `json:"-"`
	Exit   *int    `json:"-"`
	// AnyAgent says that a permission prompt may be for a subagent's call too.
	AnyAgent bool `json:"-"`
}

// Delivery is a payload, with what is needed to make sense of it.
type Delivery struct {
	*Payload
	// Data is the payload as it came.
	Data []byte
	// Agent is the one that sent it.
	Agent *Agent
	Host  host.Host
	Disk  disk.Disk
	Now   time.Time
	// Planned says that the session's latest prompt counts as a plan.
	Planned bool
}

// Receive reads a payload that came to one of the agent's hooks, from itself or from the last of all the agents
// that recognises it. The environment is no guide: an agent inherits it when it runs in another's terminal.
// There is a delivery even if the payload is not wanted, or is wrong.
func (a *Agent) Receive(h host.Host, data []byte, all []*Agent) (d *Delivery, wanted bool, err error) {
	p := new(Payload)
	d = &Delivery{Payload: p, Data: bytes.TrimPrefix(data, []byte("\ufeff")), Agent: a, Host: h, Disk: disk.Disk{Files: h.Files}, Now: h.System.Now()}
	err = json.Unmarshal(d.Data, p)
	// A field whose type a later release changes is done without.
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch {
		return d, false, fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	for _, other := range all {
		if slices.Contains(other.Hosts, a.Name()) && other.Sent(d) {
			d.Agent = other
		}
	}
	if d.Agent.Dialect == nil || d.Agent.HookName() != a.HookName() && d.hasOwnHooks() || !d.Agent.Dialect.Translate(d) {
		return d, false, nil
	}
	if p.Event == "" || p.Session == "" || p.Cwd == "" {
		return d, false, errors.New("the payload needs hook_event_name, session_id and cwd")
	}
	p.Cwd, p.Transcript, p.SubagentTranscript = disk.Slashed(p.Cwd), disk.Slashed(p.Transcript), disk.Slashed(p.SubagentTranscript)
	if !disk.IsAbs(p.Cwd) {
		return d, false, fmt.Errorf("the payload's cwd %.80q is not absolute", p.Cwd)
	}
	return d, !p.Remote && !slices.Contains(d.Tools().ReadOnly, p.Tool), nil
}

// hasOwnHooks reports whether the sender runs Tracelet from its own settings too, which then records the payload.
func (d *Delivery) hasOwnHooks() bool {
	home := d.Agent.Setup.Home(d.Host.System)
	if home == "" {
		return false
	}
	settings, _ := d.Disk.Read(home + "/" + d.Agent.Setup.File) // What cannot be read runs nothing.
	return Mentions(settings, " hook "+d.Agent.HookName())
}

// Field is a string at the top of the payload, or empty.
func (d *Delivery) Field(name string) (value string) {
	if Mentions(d.Data, `"`+name+`"`) { // A payload can hold megabytes.
		var fields map[string]json.RawMessage
		Decode(d.Data, &fields)
		Decode(fields[name], &value)
	}
	return value
}

// Time is when the agent fired the hook, if it says, and otherwise now.
func (d *Delivery) Time() time.Time {
	var sent time.Time
	Decode(d.Timestamp, &sent)
	return cmp.Or(sent, d.Now)
}

// Started is when the call began, counted back from its duration. It is zero without one.
func (d *Delivery) Started() time.Time {
	if d.Duration == nil {
		return time.Time{}
	}
	return d.Now.Add(-time.Duration(*d.Duration * float64(time.Millisecond)))
}

// SetCommand makes the tool's input a command that runs in a folder, as Arguments reads one.
func (p *Payload) SetCommand(command, dir string) {
	p.Input, _ = json.Marshal(map[string]string{"command": command, "workdir": dir}) // Strings always encode.
}

// Tools is the sender's latest table.
func (d *Delivery) Tools() Tools { return d.Agent.Tools[len(d.Agent.Tools)-1] }

// Turn is the agent's own id for the turn, if it gives one.
func (p *Payload) Turn() string { return cmp.Or(p.PromptID, p.TurnID) }

// Call is the id of the tool call, or its key if the agent gives none.
func (p *Payload) Call() string {
	if id := cmp.Or(p.CallID, p.Key); id != "" {
		return id
	}
	if asked := p.Arguments().Questions; len(asked) > 0 {
		return objects.Digest(p.Tool, asked[0].Question) // The answers join the arguments.
	}
	return objects.Digest(p.Tool, string(p.Input))
}

// KeyOf is the same for a call's arguments in a payload and in a transcript, however each spells them.
func KeyOf(arguments []byte) string {
	var value any
	Decode(arguments, &value)
	sorted, _ := json.Marshal(value) // It came from JSON.
	return objects.Digest(string(sorted))[:16]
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
	Questions []Asked                    `json:"questions"`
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
	case d.Writes != nil:
		for _, write := range d.Writes {
			names = append(names, write.Path)
		}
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
