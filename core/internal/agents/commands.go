package agents

import (
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Command is the event for a past shell call. Without text it gives the exit code of one that has been told.
func Command(call, text string, exit *int, began time.Time) api.Event {
	return api.Event{Event: api.EventCommand, PartID: call, Text: text, ExitCode: exit, Timestamp: Stamp(began)}
}

// ExitAfter reads the number that follows some words at the start of a text, or is nil.
func ExitAfter(text, words string) *int {
	rest, found := strings.CutPrefix(text, words)
	rest, _, _ = strings.Cut(rest, "\n")
	code, err := strconv.Atoi(strings.TrimSpace(rest))
	if !found || err != nil {
		return nil
	}
	return &code
}
