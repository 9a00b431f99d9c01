package share

import (
	"strconv"

	"github.com/tracelet/tracelet/core/internal/store"
)

// textKind is what the ledger calls a tasklet's text. It changes with each new title, since one
// that goes back to an earlier title would otherwise be taken for sent.
func (s *syncing) textKind(t *store.SharedTasklet) string {
	if session, _, err := s.store.Session(t.Session); err == nil && session.Retitles(t.Prompt) > 0 { // It has just been read.
		return "text " + strconv.Itoa(session.Retitles(t.Prompt))
	}
	return "text"
}
