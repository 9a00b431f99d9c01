// Package guests reads Cursor and Copilot, which run the hooks in Claude Code's settings with payloads of their own.
// Neither tells how long it waited for permission, so only edits are traced, by the lines in their arguments.
package guests

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// guest is the program's name, and its Dialect.
type guest string

type payload struct {
	*agents.Payload
	extras
}

// extras are the parts of a payload that Claude Code does not send.
type extras struct {
	Source        string          `json:"hook_source"`
	CursorVersion string          `json:"cursor_version"`
	Conversation  string          `json:"conversation_id"`
	Roots         []string        `json:"workspace_roots"`
	Timestamp     json.RawMessage `json:"timestamp"`
	ParentSession string          `json:"parent_agent_id"`
}

// Recognise tells who ran one of Claude Code's hooks, and leaves the payload in Claude Code's terms.
// The environment is no guide: Claude Code inherits it when it runs in a guest's terminal.
func Recognise(data []byte, common *agents.Payload) (_ *agents.Agent, isGuest bool) {
	p := &payload{Payload: common}
	if agents.Mentions(data, `"hook_source"`, `"cursor_version"`, `"timestamp"`) { // A payload can hold megabytes.
		agents.Decode(data, &p.extras)
	}
	var name guest
	switch {
	case p.Source == "opencode-plugin": // Tracelet's own plugin records these calls.
		return nil, true
	case p.CursorVersion != "":
		name = "cursor"
	case p.Timestamp != nil && p.Mode == "" && p.PromptID == "":
		name = "copilot"
	default:
		return nil, false
	}
	if !p.translate() {
		return nil, true
	}
	return &agents.Agent{
		Names: []string{string(name)}, Tools: []agents.Tools{{Patch: []string{"apply_patch"}}},
		Wrappers: []string{"system-reminder", "system_notification"}, AsksUnseen: true, Dialect: name,
	}, true
}

// translate reports whether a guest's payload says enough to be used.
func (p *payload) translate() bool {
	p.Session, p.Transcript, p.SubagentTranscript = cmp.Or(p.ParentSession, p.Conversation, p.Session), "", ""
	if p.Cwd == "" && len(p.Roots) > 0 {
		p.Cwd = p.Roots[0]
	}
	if p.Cwd = localPath(p.Cwd); p.Event == "" || p.Session == "" || p.Cwd == "" {
		return false
	}
	if p.Event = strings.ToUpper(p.Event[:1]) + p.Event[1:]; p.Event == "BeforeSubmitPrompt" {
		p.Event = "UserPromptSubmit"
	}
	// Copilot puts its own instructions before a request for a plan.
	if _, request, ok := strings.Cut(p.Prompt, "My request: "); ok && strings.HasPrefix(p.Prompt, "[[PLAN]]") {
		p.Prompt, p.Mode = request, "plan"
	}
	if !strings.Contains(p.Event, "ToolUse") {
		return true
	}
	patch := p.asPatch()
	p.Tool = "apply_patch"
	p.Input, _ = json.Marshal(patch) // A string cannot fail.
	names, _ := agents.ReadPatch(patch)
	return len(names) > 0
}

// localPath also reads Cursor's /c:/folder.
func localPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); len(rest) > 2 && rest[1:3] == ":/" {
		return rest
	}
	return path
}

// editTools are the tools that write the text in their arguments.
var editTools = strings.Fields(`ApplyPatch Edit StrReplace Write
	apply_patch create_file insert_edit_into_file multi_replace_string_in_file replace_string_in_file`)

// asPatch spells an edit as one of Codex's patches, which some are already. It is empty for any other call.
func (p *payload) asPatch() (patch string) {
	if !slices.Contains(editTools, p.Tool) {
		return ""
	}
	var in struct {
		Replacements []json.RawMessage `json:"replacements"`
	}
	agents.Decode(p.Input, &in)
	for _, arguments := range append(in.Replacements, p.Input) {
		var edit map[string]string
		agents.Decode(arguments, &edit)
		path := localPath(cmp.Or(edit["file_path"], edit["filePath"], edit["path"]))
		text := cmp.Or(edit["content"], edit["contents"], edit["file_text"], edit["code"], edit["new_string"], edit["newString"], edit["new_str"])
		if path != "" && text != "" {
			patch += "*** Update File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n"
		}
	}
	return cmp.Or(patch, p.Arguments().Script)
}

func (guest) Parse([]byte) agents.Record         { return agents.Record{} }
func (guest) Plans(d *agents.Delivery) bool      { return d.Mode == "plan" }
func (g guest) Provider(*agents.Delivery) string { return string(g) }
func (guest) Transcript(*agents.Payload) string  { return "" }
func (guest) Scripted(*agents.Call) bool         { return false }

func (guest) Ending(d *agents.Delivery, _ *agents.Call) agents.Outcome {
	_, added := agents.ReadPatch(d.Arguments().Script)
	return agents.Outcome{Added: added, Refused: d.Event == "PostToolUseFailure"}
}
