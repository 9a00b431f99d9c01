// Package copilotvscode describes Copilot's agent in VS Code, from its documentation and its source. It has never been run.
//
// It reads the hooks of Copilot CLI, and sends them payloads of its own. It tells neither of a permission prompt nor of
// how long a call took. So an edit claims only the lines in its arguments, and any other call claims nothing.
package copilotvscode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/copilot"
	"github.com/tracelet/tracelet/core/internal/api"
)

const shellTool, askTool = "run_in_terminal", "vscode_askQuestions"

var tools = agents.Tools{
	ReadOnly: []string{},
	Shell:    []string{shellTool},
	Edit:     strings.Fields("apply_patch create_file insert_edit_into_file multi_replace_string_in_file replace_string_in_file"),
	Talk:     []string{askTool},
}

// Agent is Copilot in VS Code.
var Agent = &agents.Agent{
	Names: []string{"copilot-vscode"}, Title: "Copilot in VS Code", Tools: []agents.Tools{tools},
	Setup: &agents.Setup{
		Shares: "copilot", Signs: signs(), Folder: ".copilot", File: "hooks/tracelet.json", Flat: true, Strict: true,
		Hooks: copilot.Hooks,
	},
	AsksUnseen: true, StopsUnseen: true, WritesLate: true, Dialect: dialect{},
	Hosts: []string{"copilot", "claude-code"},
	Sent: func(d *agents.Delivery) bool {
		return copilot.Sent(d) && (d.CallID != "" || strings.Contains(strings.ToLower(d.Transcript), "github.copilot-chat"))
	},
}

// signs are the folders in which the extension keeps its data.
func signs() (paths []string) {
	for _, parent := range []string{".config/", "Library/Application Support/", "AppData/Roaming/"} {
		paths = append(paths, parent+"Code", parent+"Code - Insiders")
	}
	paths = append(paths, ".vscode-server/data")
	for i := range paths {
		paths[i] += "/User/globalStorage/github.copilot-chat"
	}
	return paths
}

type dialect struct{ agents.Plain }

func (dialect) Translate(d *agents.Delivery) bool {
	// Without a folder the session counts as one that began above its repositories.
	d.Cwd = cmp.Or(d.Cwd, agents.UserHome(d.Host.System))
	if slices.Contains(tools.Edit, d.Tool) {
		d.Writes = writesOf(d.Input)
	}
	if d.Tool == shellTool && d.Event == "PostToolUse" {
		d.Event, d.Exit = "CommandEnded", exitOf(d.Response)
	} else if d.Tool != "" && d.Tool != askTool && d.Writes == nil {
		d.Event = "OtherTool"
	}
	return d.Session != ""
}

type replacement struct {
	Path    string `json:"filePath"`
	Old     string `json:"oldString"`
	New     string `json:"newString"`
	Content string `json:"content"`
	Code    string `json:"code"`
}

func writesOf(input []byte) (writes []agents.Write) {
	var in struct {
		replacement
		Several []replacement `json:"replacements"`
		Patch   string        `json:"input"`
	}
	agents.Decode(input, &in)
	for _, r := range append(in.Several, in.replacement) {
		if r.Path != "" {
			writes = append(writes, agents.Write{Path: r.Path, Old: r.Old, New: r.New + r.Content + r.Code})
		}
	}
	return append(writes, agents.PatchWrites(in.Patch)...)
}

// exitOf finds a code only after a failure. Silence may also mean that the terminal could not tell.
func exitOf(response json.RawMessage) *int {
	var text string
	agents.Decode(response, &text)
	text = strings.TrimSpace(text)
	return agents.ExitAfter(text[strings.LastIndexByte(text, '\n')+1:], "Command exited with code ")
}

func (dialect) Parse(line []byte) agents.Record { return copilot.Parse(line) }

func (dialect) Provider(*agents.Delivery) string { return copilot.Provider }

// Talk finds the answers by each question's header, in a response that is JSON in a string.
func (dialect) Talk(d *agents.Delivery) (events []api.Event) {
	var text string
	var given struct {
		Answers map[string]struct {
			Selected []string
			FreeText string
		}
	}
	agents.Decode(d.Response, &text)
	agents.Decode([]byte(text), &given)
	for i, q := range d.Arguments().Questions {
		answer := given.Answers[q.Header]
		if answer.FreeText != "" {
			answer.Selected = append(answer.Selected, answer.FreeText)
		}
		events = append(events, agents.Question(d.Call(), i, q.Question, q.Labels(), answer.Selected))
	}
	return events
}

// Ending has nothing to add: an edit that fails fires no last hook.
func (dialect) Ending(*agents.Delivery, *agents.Call) agents.Outcome { return agents.Outcome{} }
