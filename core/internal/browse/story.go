package browse

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/story"
)

// Story gives a tasklet as it is told to a reader, with the turns on each side of it.
func Story(c *catalog.Catalog, params api.StoryParams) (api.Story, error) {
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.Story{}, err
	}
	t := c.Describe(entry, false)
	if params.Commits {
		if t.Commits, err = c.CommitsOf(entry); err != nil {
			return api.Story{}, err
		}
	}
	result := api.Story{Tasklet: t, Turns: []api.Turn{}}
	var later []api.Prompt
	for i, prompt := range t.Prompts {
		result.Turns = append(result.Turns, told(api.Turn{Prompt: prompt, Title: t.Title, Tasklet: t.ID, Changed: i == len(t.Prompts)-1}))
	}
	if entry.Session != "" {
		err = c.Histories(entry.Session, func(_ string, turns []api.Turn) {
			result.Previous, later = beyond(turns, t.ID), story.After(turns, t.ID)
			turns = slices.Clone(turns)
			slices.Reverse(turns)
			result.Next = beyond(turns, t.ID)
		})
	}
	result.Tests, result.Warnings = story.Tests(t.Prompts, later), c.Warnings
	return result, err
}

// beyond is the turn before the first of a tasklet, or nil.
func beyond(turns []api.Turn, id string) *api.Turn {
	first := slices.IndexFunc(turns, func(turn api.Turn) bool { return turn.Tasklet == id })
	if first <= 0 {
		return nil
	}
	return new(told(turns[first-1]))
}

// told adds what a reader sees of a turn at first.
func told(turn api.Turn) api.Turn {
	turn.Parts, turn.Notable = story.Fold(turn.Text), story.Notable(turn.Commands)
	return turn
}
