package tasklet

import (
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// History lists every prompt, oldest first. Recorded tells which tasklets have evidence in this store.
func (s *Session) History(session string, recorded func(id string) bool) []api.Turn {
	turns := make([]api.Turn, len(s.turns))
	current := ""
	for i, t := range slices.Backward(s.turns) {
		turn := api.Turn{Prompt: t.describe(), Undone: t.undone}
		turn.Title = Title([]api.Prompt{turn.Prompt})
		var given api.Tasklet
		if s.applyGivenTitle(t.prompt.PromptID, &given); given.Title != "" {
			turn.Title = given.Title
		}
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

// LatestFirst orders timestamps, which may be in different zones.
func LatestFirst(a, b string) int {
	first, _ := time.Parse(time.RFC3339, a) // Recording has checked them.
	second, _ := time.Parse(time.RFC3339, b)
	return second.Compare(first)
}

// Texts lists all that was said or run in some turns.
func Texts(prompts []api.Prompt) (texts []string) {
	for _, p := range prompts {
		texts = append(texts, p.Text)
		for _, q := range p.Questions {
			texts = append(append(append(texts, q.Text), q.Options...), q.Answers...)
		}
		texts = append(texts, p.Reply)
		for _, command := range p.Commands {
			texts = append(texts, command.Text)
		}
	}
	return texts
}
