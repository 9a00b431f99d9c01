package browse

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Sessions lists the conversations.
func Sessions(c *catalog.Catalog, _ api.Where) (api.Sessions, error) {
	sessions := []api.Session{}
	err := c.Histories("", func(id string, turns []api.Turn) {
		session := api.Session{
			ID: id, Title: turns[0].Title, Timestamp: turns[len(turns)-1].Timestamp, Prompts: len(turns), Tasklets: []string{},
		}
		if first := slices.IndexFunc(turns, func(turn api.Turn) bool { return !turn.Forgotten }); first > 0 {
			session.Title = turns[first].Title
		}
		for _, turn := range turns {
			if turn.Changed {
				session.Tasklets = append(session.Tasklets, turn.Tasklet)
			}
		}
		sessions = append(sessions, session)
	})
	slices.SortStableFunc(sessions, func(a, b api.Session) int { return tasklet.LatestFirst(a.Timestamp, b.Timestamp) })
	return api.Sessions{Sessions: sessions, Warnings: c.Warnings}, err
}

// History gives every prompt of a session.
func History(c *catalog.Catalog, params api.HistoryParams) (history api.History, err error) {
	err = c.Histories(params.Session, func(_ string, turns []api.Turn) { history.Turns = turns })
	for i := range history.Turns {
		history.Turns[i] = told(history.Turns[i])
	}
	history.Warnings = c.Warnings
	if err == nil && history.Turns == nil {
		err = api.Errorf(api.CodeNotFound, "there is no session %.60q", params.Session)
	}
	return history, err
}
