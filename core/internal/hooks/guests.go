package hooks

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// guest is a program that runs the hooks in Claude Code's settings, with payloads of its own. No guest
// tells how long it waited for permission, so only edits are traced, by the lines in their arguments.
type guest string

// guestFields are the parts of a payload that Claude Code does not send.
type guestFields struct {
	Source        string          `json:"hook_source"`
	CursorVersion string          `json:"cursor_version"`
	Conversation  string          `json:"conversation_id"`
	Roots         []string        `json:"workspace_roots"`
	Timestamp     json.RawMessage `json:"timestamp"`
	ParentSession string          `json:"parent_agent_id"`
}

// sender tells who ran one of Claude Code's hooks. It gives nil if the payload is to be passed over, and else leaves
// it in Claude Code's terms. The environment is no guide: Claude Code inherits it when it runs in a guest's terminal.
func (p *payload) sender(claude *Agent) *Agent {
	var name guest
	switch {
	case p.Source == "opencode-plugin": // Tracelet's own plugin records these calls.
		return nil
	case p.CursorVersion != "":
		name = "cursor"
	case p.Timestamp != nil && p.Mode == "" && p.PromptID == "":
		name = "copilot"
	default:
		return claude
	}
	if !p.translate() {
		return nil
	}
	return &Agent{Names: []string{string(name)}, asksUnseen: true, dialect: name}
}

// translate reports whether a guest's payload says enough to be used.
func (p *payload) translate() bool {
	p.Session, p.Transcript, p.SubagentTranscript = cmp.Or(p.ParentSession, p.Conversation, p.Session), "", ""
	if p.Cwd == "" && len(p.Roots) > 0 {
		p.Cwd = p.Roots[0]
	}
	if p.Cwd = guestPath(p.Cwd); p.Event == "" || p.Session == "" || p.Cwd == "" {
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
	names, _ := readPatch(patch)
	return len(names) > 0
}

// guestPath also reads Cursor's /c:/folder.
func guestPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); len(rest) > 2 && rest[1:3] == ":/" {
		return rest
	}
	return path
}

// guestEdits are the tools that write the text in their arguments.
var guestEdits = strings.Fields(`ApplyPatch Edit StrReplace Write
	apply_patch create_file insert_edit_into_file multi_replace_string_in_file replace_string_in_file`)

// asPatch spells an edit as one of Codex's patches, which some are already. It is empty for any other call.
func (p *payload) asPatch() (patch string) {
	if !slices.Contains(guestEdits, p.Tool) {
		return ""
	}
	var in struct {
		Replacements []json.RawMessage `json:"replacements"`
	}
	decode(p.Input, &in)
	for _, arguments := range append(in.Replacements, p.Input) {
		var edit map[string]string
		decode(arguments, &edit)
		path := guestPath(cmp.Or(edit["file_path"], edit["filePath"], edit["path"]))
		text := cmp.Or(edit["content"], edit["contents"], edit["file_text"], edit["code"], edit["new_string"], edit["newString"], edit["new_str"])
		if path != "" && text != "" {
			patch += "*** Update File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n"
		}
	}
	return cmp.Or(patch, p.input().Script)
}

func (guest) parse([]byte) record                 { return record{} }
func (guest) describe(h *handling) (string, bool) { return h.Model, h.Mode == "plan" }
func (g guest) provider(*handling) string         { return string(g) }
func (guest) transcript(*payload) string          { return "" }
func (guest) scripted(*call) bool                 { return false }

func (guest) ending(h *handling, _ *call) outcome {
	_, added := readPatch(h.input().Script)
	return outcome{added: added, refused: h.Event == "PostToolUseFailure"}
}
