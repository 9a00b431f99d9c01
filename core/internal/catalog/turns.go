package catalog

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Turn is a prompt of this repository's, or of a conversation that is held outside any.
type Turn struct {
	api.Turn
	// Held says that only the held conversation has it.
	Held bool
}

// AtOrOutside is At, but gives nil for a folder in no repository while some conversation is held outside them all.
func (r *Repositories) AtOrOutside(dir string) (*Catalog, error) {
	c, err := r.At(dir)
	if api.HasCode(err, api.CodeNoRepository) && r.Registry.Held() != nil {
		if ids, _ := r.Registry.Held().SessionIDs(); len(ids) > 0 { // Otherwise the first error says more.
			return nil, nil
		}
	}
	return c, err
}

// Turns lists the turns of a catalog, which may be nil, and if asked the held ones. Each session's are oldest first.
func (r *Repositories) Turns(c *Catalog, withHeld bool) (all []Turn, warnings []string, err error) {
	seen := map[[2]string]bool{}
	if c != nil {
		err = c.Histories("", func(session string, turns []api.Turn) {
			for _, turn := range turns {
				turn.SessionID = session
				all, seen[[2]string{session, turn.PromptID}] = append(all, Turn{Turn: turn}), true
			}
		})
		warnings = c.Warnings
	}
	held := r.Registry.Held()
	if err != nil || held == nil || !withHeld {
		return all, warnings, err
	}
	ids, err := held.SessionIDs()
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("the held conversations cannot be listed: %v", err))
	}
	for _, id := range ids {
		session, _, err := held.Session(id)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the held conversation of session %s cannot be read: %v", id, err))
			continue
		}
		for _, turn := range session.History(id, func(string) bool { return false }) {
			if !seen[[2]string{id, turn.PromptID}] {
				all = append(all, Turn{turn, true})
			}
		}
	}
	return all, warnings, nil
}
