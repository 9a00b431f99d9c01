package share

import (
	"slices"
	"strconv"

	"github.com/tracelet/tracelet/core/internal/outline"
	"github.com/tracelet/tracelet/core/internal/store"
)

// textKind is what the ledger calls a tasklet's text. It changes with each new title, since one
// that goes back to an earlier title would otherwise be taken for sent.
func (s *syncing) textKind(t *store.SharedTasklet) string {
	if session, err := s.store.Turn(t.Session, t.Prompt, store.Talk); err == nil && session.Retitles(t.Prompt) > 0 {
		return "text " + strconv.Itoa(session.Retitles(t.Prompt))
	}
	return "text"
}

// pushedOutline outlines those of a tasklet's files that have been pushed, now or before, so that its title tells of no other.
func (s *syncing) pushedOutline(out *outgoing, outliner *store.Outliner, t *store.SharedTasklet) outline.Outline {
	for _, path := range t.Files {
		out.keys[s.key("file", t.ID, string(path))] = true
	}
	windows, _ := s.store.Evidence.OfTasklet(t.ID) // They have just been read.
	return slices.DeleteFunc(outliner.Outline(windows), func(f outline.File) bool {
		key := s.key("file", t.ID, f.Path)
		return !out.keys[key] && !s.ledger.has(key)
	})
}
