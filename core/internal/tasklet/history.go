package tasklet

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// History lists every prompt, oldest first. Recorded tells which tasklets have evidence in this store.
func (s *Session) History(session string, recorded func(id string) bool) []api.Turn {
	turns := make([]api.Turn, len(s.turns))
	current := ""
	for i, t := range slices.Backward(s.turns) {
		turn := api.Turn{Prompt: t.describe(), Undone: t.undone}
		turn.Title = Title([]api.Prompt{turn.Prompt})
		if t.forgotten {
			turn.Title = Placeholder(api.AbsenceForgotten)
		}
		id := ID(session, t.prompt.PromptID)
		if turn.Changed = recorded(id); turn.Changed {
			current = id
		} else if t.changed {
			current = ""
		}
		if turn.Changed || !t.undone {
			turn.Tasklet = current
		}
		turns[i] = turn
	}
	return turns
}
