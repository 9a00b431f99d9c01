package hooks

import (
	"slices"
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
	for _, event := range h.Agent.Dialect.Talk(h.Delivery) {
		h.tell(current, event)
	}
	return true
}
