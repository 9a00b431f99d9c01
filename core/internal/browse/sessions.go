package browse

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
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
	history.Warnings = c.Warnings
	if err == nil && history.Turns == nil {
		err = api.Errorf(api.CodeNotFound, "there is no session %.60q", params.Session)
	}
	return history, err
}

// Search finds prompts by their words.
func Search(repos *catalog.Repositories, params api.SearchParams) (api.Hits, error) {
	open := repos.At
	if params.Held {
		open = repos.AtOrOutside
	}
	c, err := open(params.Dir)
	if err != nil {
		return api.Hits{}, err
	}
	turns, warnings, err := repos.Turns(c, params.Held)
	words, hits, scores := strings.Fields(strings.ToLower(params.Query)), []api.Hit{}, map[[2]string]int{}
	for _, turn := range slices.Backward(turns) {
		excerpt, found := match(turn.Prompt, words)
		if !found {
			continue
		}
		hits = append(hits, api.Hit{
			SessionID: turn.SessionID, PromptID: turn.PromptID, Tasklet: turn.Tasklet, Title: turn.Title, Timestamp: turn.Timestamp,
			Excerpt: excerpt, Text: turn.Text, Undone: turn.Undone, Held: turn.Held,
		})
		if params.Ranked {
			// What the user wrote counts twice.
			scores[[2]string{turn.SessionID, turn.PromptID}] = score(turn.Text, words) + score(strings.Join(tasklet.Texts([]api.Prompt{turn.Prompt}), " · "), words)
		}
	}
	slices.SortStableFunc(hits, func(a, b api.Hit) int {
		return cmp.Or(scores[[2]string{b.SessionID, b.PromptID}]-scores[[2]string{a.SessionID, a.PromptID}],
			tasklet.LatestFirst(a.Timestamp, b.Timestamp), cmp.Compare(a.SessionID, b.SessionID))
	})
	return api.Hits{Hits: hits[:min(len(hits), cmp.Or(params.Limit, len(hits)))], Total: len(hits), Warnings: warnings}, err
}

// score gives a point for each word that a text has, another if it stands whole, and one each if they stand together.
func score(text string, words []string) (points int) {
	spaced := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	text = strings.ToLower(text)
	whole := spaced(text)
	for _, word := range words {
		if strings.Contains(text, word) {
			if points++; strings.Contains(whole, spaced(word)) {
				points++
			}
		}
	}
	if strings.Contains(whole, spaced(strings.Join(words, " "))) {
		points += len(words)
	}
	return points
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
