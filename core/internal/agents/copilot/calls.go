package copilot

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// edit is the arguments of a tool that writes.
type edit struct {
	Command string `json:"command"`
	Path    string `json:"path"`
	Text    string `json:"file_text"`
	Old     string `json:"old_str"`
	New     string `json:"new_str"`
	patch   string
}

func readEdit(arguments []byte) (e edit) {
	if agents.Skim(arguments, &e); e.Path == "" {
		e.patch = agents.ReadArguments(arguments).Script
	}
	return e
}

// writes is nil for a call that writes nothing.
func (e edit) writes() []agents.Write {
	if e.Path == "" || e.Command == "view" {
		return agents.PatchWrites(e.patch)
	}
	return []agents.Write{{Path: e.Path, Old: e.Old, New: e.Text + e.New}}
}

// exitOf reads the line that ends a command's result. A command that still runs has no code there.
func exitOf(result string) *int {
	result = strings.TrimSpace(result)
	last, tagged := strings.CutPrefix(result[strings.LastIndexByte(result, '\n')+1:], "<")
	_, code, found := strings.Cut(last, " with exit code ")
	if !tagged || !found {
		return nil
	}
	return agents.ExitAfter(strings.TrimSuffix(code, ">"), "")
}
