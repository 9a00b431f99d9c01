package browse

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/rank"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Search finds turns by their words.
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
	if err != nil {
		return api.Hits{}, err
	}
	slices.Reverse(turns)
	slices.SortStableFunc(turns, func(a, b catalog.Turn) int {
		return cmp.Or(tasklet.LatestFirst(a.Timestamp, b.Timestamp), cmp.Compare(a.SessionID, b.SessionID))
	})
	found := api.Hits{Hits: []api.Hit{}, Warnings: warnings}
	limit := cmp.Or(params.Limit, len(turns))
	if !params.Ranked {
		words := strings.Fields(strings.ToLower(params.Query))
		for _, turn := range turns {
			if excerpt, ok := match(turn.Prompt, words); ok {
				found.Hits = append(found.Hits, hitOf(turn, excerpt))
			}
		}
		found.Total, found.Hits = len(found.Hits), found.Hits[:min(len(found.Hits), limit)]
		return found, nil
	}
	documents, err := documentsOf(c, turns)
	query := rank.Parse(params.Query)
	matches := query.Rank(documents, len(documents))
	for _, m := range matches[:min(len(matches), limit)] {
		hit := hitOf(turns[m.Index], query.Snippet(documents[m.Index]))
		hit.Partial, hit.Score = m.Partial, m.Score
		found.Hits = append(found.Hits, hit)
	}
	found.Total = len(matches)
	return found, err
}

// documentsOf gives a tasklet's title, files and id to the turn that changed the files. The catalog may be nil.
func documentsOf(c *catalog.Catalog, turns []catalog.Turn) ([]rank.Document, error) {
	entries := map[string]*catalog.Entry{}
	if c != nil {
		all, err := c.All()
		if err != nil {
			return nil, err
		}
		for _, e := range all {
			entries[e.ID] = e
		}
	}
	documents := make([]rank.Document, len(turns))
	for i, turn := range turns {
		if turn.Forgotten {
			continue
		}
		d := rank.Document{Title: turn.Title, Prompts: []api.Prompt{turn.Prompt}, IDs: []string{turn.SessionID, turn.PromptID}}
		if e := entries[turn.Tasklet]; e != nil && turn.Changed {
			t := c.Describe(e, true)
			d.Title, d.Paths, d.IDs = t.Title, t.Files, append(d.IDs, t.ID)
			turns[i].Title = t.Title
		}
		documents[i] = d
	}
	return documents, nil
}

func hitOf(turn catalog.Turn, excerpt string) api.Hit {
	return api.Hit{
		SessionID: turn.SessionID, PromptID: turn.PromptID, Tasklet: turn.Tasklet, Title: turn.Title, Timestamp: turn.Timestamp,
		Excerpt: excerpt, Text: turn.Text, Undone: turn.Undone, Held: turn.Held,
	}
}

// match wants every word as it stands.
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
	return rank.Around(text, utf8.RuneCountInString(lower[:at])), true
}
