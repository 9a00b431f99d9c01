package story

import (
	"slices"
	"strings"
)

// wrapper is text in a prompt that the user did not type.
type wrapper struct{ start, end, name string }

// wrapperTags are what agents and editors put around text that the user did not type.
var wrapperTags = strings.Fields(`system-reminder system_instruction system-instruction ide_selection ide_opened_file ide_diagnostics
	command-message local-command-stdout local-command-stderr local-command-caveat bash-stdout bash-stderr task-notification
	environment_context user_instructions INSTRUCTIONS turn_aborted subagent_notification skill attached_files additional_data`)

// wrapperTexts start with a known line, and run to the end or through another known line.
var wrapperTexts = []wrapper{
	{"# Context from my IDE setup:", "## My request for Codex:", "editor context"},
	{"# Files mentioned by the user:", "## My request for Codex:", "editor context"},
	{"Base directory for this skill:", "", "a skill's instructions"},
	{"This session is being continued from a previous conversation", "", "the agent's recap"},
	{"If you need specific details from before exiting plan mode", "\n", "the agent's note"},
}

// wrapperAt is the wrapper that a text starts with.
func wrapperAt(text string) (wrapper, bool) {
	if inner, ok := strings.CutPrefix(text, "<"); ok {
		if tag := inner[:max(0, strings.IndexAny(inner, "> "))]; slices.Contains(wrapperTags, tag) {
			return wrapper{"<" + tag, "</" + tag + ">", "<" + tag + ">"}, true
		}
	}
	for _, w := range wrapperTexts {
		if strings.HasPrefix(text, w.start) {
			return w, true
		}
	}
	return wrapper{}, false
}

// Typed is a prompt from where the user's own words start.
func Typed(prompt string) string {
	for {
		w, ok := wrapperAt(strings.TrimSpace(prompt))
		if !ok {
			return prompt
		}
		if w.end == "" {
			return ""
		}
		_, rest, closed := strings.Cut(prompt, w.end)
		if !closed {
			return prompt
		}
		prompt = rest
	}
}
