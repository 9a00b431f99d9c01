package capture

import (
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// maxText bounds the text of one event. No model takes a prompt of this size.
const maxText = 16 << 20

// Bounds on the rest of an event: an id or a name, and the paths.
const maxName, maxPaths = 64 << 10, 5000

// Validate refuses an event that lacks a field, or is over a limit.
func Validate(e api.Event) error {
	type field struct{ name, value string }
	session, prompt, call := field{"session_id", e.SessionID}, field{"prompt_id", e.PromptID}, field{"call_id", e.CallID}
	var required []field
	switch e.Event {
	case api.EventPrompt:
		required = []field{session, prompt, {"type", e.Type}, {"timestamp", e.Timestamp}}
	case api.EventReply, api.EventQuestion, api.EventUsage, api.EventUndo:
		required = []field{session, prompt}
	case api.EventCommand:
		required = []field{session, prompt}
		if e.PartID == "" || e.ExitCode == nil {
			required = append(required, field{"text", strings.TrimSpace(e.Text)})
		}
	case api.EventSummary:
		required = []field{session, prompt, {"text", strings.TrimSpace(e.Text)}, {"model", e.Model}}
	case api.EventToolStart, api.EventToolEnd, api.EventToolAbort:
		required = []field{session, call}
	case api.EventIdle:
		required = []field{session}
	case api.EventPersonEdit:
		if e.Paths == nil {
			return api.Errorf(api.CodeUsage, "a person-edit event needs paths")
		}
	case "":
		return api.Errorf(api.CodeUsage, `the field "event" is missing`)
	default:
		return api.Errorf(api.CodeUsage, "there is no event %.40q", e.Event)
	}
	for _, f := range required {
		if f.value == "" {
			return api.Errorf(api.CodeUsage, "a %s event needs %s", e.Event, f.name)
		}
	}
	if size := len(e.Text) + len(strings.Join(slices.Concat(e.Options, e.Answers, e.Decisions, e.Reasons, e.Added), "")); size > maxText {
		return api.Errorf(api.CodeUsage, "the event holds %d bytes of text, and the limit is %d MiB", size, maxText>>20)
	}
	for _, f := range []field{session, prompt, call, {"part_id", e.PartID}, {"title", e.Title}, {"tool", e.Tool}, {"agent", e.Agent}, {"model", e.Model}} {
		if len(f.value) > maxName {
			return api.Errorf(api.CodeUsage, "%s has %d bytes, and the limit is %d KiB", f.name, len(f.value), maxName>>10)
		}
	}
	if len(e.Paths) > maxPaths {
		return api.Errorf(api.CodeUsage, "the event names %d paths, and the limit is %d", len(e.Paths), maxPaths)
	}
	for _, f := range []field{{"deadline", e.Deadline}, {"start", e.Started}} {
		if _, err := parseTime(f.value); err != nil && f.value != "" {
			return api.Errorf(api.CodeUsage, "the %s %.40q is not RFC 3339, such as 2026-03-01T09:30:00Z", f.name, f.value)
		}
	}
	if slices.ContainsFunc(e.Paths, func(path string) bool { return path == "" || strings.Contains(path, "\x00") }) {
		return api.Errorf(api.CodeUsage, "a path is empty or holds a NUL")
	}
	if strings.Contains(e.Dir, "\x00") {
		return api.Errorf(api.CodeUsage, "dir holds a NUL")
	}
	if e.Event != api.EventPrompt {
		return nil
	}
	if e.Type != "plan" && e.Type != "build" {
		return api.Errorf(api.CodeUsage, `a prompt's type is "plan" or "build", not %.40q`, e.Type)
	}
	if _, err := parseTime(e.Timestamp); err != nil {
		return api.Errorf(api.CodeUsage, "the timestamp %.40q is not RFC 3339, such as 2026-03-01T09:30:00Z", e.Timestamp)
	}
	return nil
}

// parseTime reads RFC 3339, which allows its letters in lower case.
func parseTime(text string) (time.Time, error) {
	return time.Parse(time.RFC3339, strings.ToUpper(text))
}
