package browse

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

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
	history.Warnings = c.Warnings
	if err == nil && history.Turns == nil {
		err = api.Errorf(api.CodeNotFound, "there is no session %.60q", params.Session)
	}
	return history, err
}

// Search finds prompts by their words.
func Search(c *catalog.Catalog, params api.SearchParams) (api.Hits, error) {
	words, hits := strings.Fields(strings.ToLower(params.Query)), []api.Hit{}
	err := c.Histories("", func(session string, turns []api.Turn) {
		for _, turn := range slices.Backward(turns) {
			if excerpt, found := match(turn.Prompt, words); found {
				hits = append(hits, api.Hit{
					SessionID: session, PromptID: turn.PromptID, Tasklet: turn.Tasklet, Title: turn.Title, Timestamp: turn.Timestamp, Excerpt: excerpt,
				})
			}
		}
	})
	slices.SortStableFunc(hits, func(a, b api.Hit) int { return tasklet.LatestFirst(a.Timestamp, b.Timestamp) })
	return api.Hits{Hits: hits[:min(len(hits), cmp.Or(params.Limit, len(hits)))], Total: len(hits), Warnings: c.Warnings}, err
}

func match(p api.Prompt, words []string) (excerpt string, found bool) {
	texts := slices.DeleteFunc(tasklet.Texts([]api.Prompt{p}), func(text string) bool { return text == "" })
	text := strings.Join(texts, " · ")
	lower, at := strings.ToLower(text), 0
	for _, word := range slices.Backward(words) {
		if at = strings.Index(lower, word); at < 0 {
			return "", false
		}
	}
	// Lowering keeps the number of characters, but not of bytes.
	return around(text, utf8.RuneCountInString(lower[:at])), true
}

// around cuts one line out of a text, near the character at an index.
func around(text string, index int) string {
	const before, after = 30, 90
	from, to, n := 0, len(text), 0
	for offset := range text {
		if n == index-before {
			from = offset
		} else if n == index+after {
			to = offset
			break
		}
		n++
	}
	excerpt := strings.Join(strings.Fields(text[from:to]), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(text) {
		excerpt += "…"
	}
	return excerpt
}
