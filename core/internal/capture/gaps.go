package capture

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxGaps is how many files of one event get a note of why they are untraced.
const maxGaps = 1000

// noteGap lets blame say why a change's lines are untraced. They are untraced with or without it.
func (r *recording) noteGap(s *store.Store, reason api.GapReason, delta objects.Delta) {
	if r.gaps++; r.gaps > maxGaps {
		return
	}
	before, beforeErr := s.Text(delta.Before.ID)
	after, afterErr := s.Text(delta.After.ID)
	if added, _ := store.MarksBetween(before, after); beforeErr == nil && afterErr == nil && len(added) > 0 {
		gap := &store.Gap{Time: r.system.Now().UTC(), Reason: reason, Path: gitpath.Path(delta.Path), Added: added}
		if err := s.Evidence.Append(store.Record{Gap: gap}); err != nil {
			r.warn("%s is not traced, and the reason could not be stored: %v", delta.Path, err)
		}
	}
}
