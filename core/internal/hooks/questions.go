package hooks

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// converse records a tool that asks the user or shows a plan, and reports whether the call is to one.
// A question is first stored as dismissed, since no hook follows a dismissal.
func (h *handling) converse() bool {
	if !slices.Contains(h.Tools().Talk, h.Tool) {
		return false
	}
	current, ok := h.serving()
	if !ok {
		return true
	}
	h.catchUp()
	for _, event := range agents.Talk(h.Call(), h.Arguments(), h.Response, h.Subagent != "") {
		h.tell(current, event)
	}
	return true
}
