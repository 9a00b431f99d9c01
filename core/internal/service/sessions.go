package service

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
)

// histories visits the prompts of one session or, with none named, of each.
func (s *Service) histories(dir, only string, visit func(session string, turns []api.Turn)) (warnings []string, err error) {
	defer s.registry.Release()
	st, err := s.registry.At(dir)
	if err != nil {
		return nil, err
	}
	c := s.catalogue(st)
	entries, err := c.all()
	if err != nil {
		return nil, err
	}
	ids, recorded := []string{only}, map[string]bool{}
	if only == "" {
		if ids, err = st.SessionIDs(); err != nil {
			return nil, err
		}
	}
	team, noted := map[string][]*entry{}, map[string][]*entry{}
	for _, e := range entries {
		switch {
		case e.noted != nil:
			noted[e.session] = append(noted[e.session], e)
		case e.shared != nil:
			team[e.session] = append(team[e.session], e)
		default:
			recorded[e.id] = true
		}
		if only == "" {
			ids = append(ids, e.session)
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		runtime.Gosched()
		session, problems, err := st.Session(id)
		if c.warn(problems...); err != nil {
			c.warn("the conversation of session " + id + " cannot be read: " + err.Error())
		} else if turns := session.History(id, func(id string) bool { return recorded[id] }); len(turns) > 0 {
			visit(id, turns)
		} else if len(team[id]) > 0 { // A session that was recorded here hides any other of its id.
			visit(id, c.teamHistory(id, team[id]))
		} else if len(noted[id]) > 0 {
			visit(id, c.notedHistory(noted[id]))
		}
	}
	return c.warnings, nil
}

// latestFirst orders timestamps, which may be in different zones.
func latestFirst(a, b string) int {
	first, _ := parseTime(a) // Recording has checked them.
	second, _ := parseTime(b)
	return second.Compare(first)
}

// Sessions lists the conversations.
func (s *Service) Sessions(where api.Where) (api.Sessions, error) {
	sessions := []api.Session{}
	warnings, err := s.histories(where.Dir, "", func(id string, turns []api.Turn) {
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
	slices.SortStableFunc(sessions, func(a, b api.Session) int { return latestFirst(a.Timestamp, b.Timestamp) })
	return api.Sessions{Sessions: sessions, Warnings: warnings}, err
}

// History gives every prompt of a session, those that changed nothing too.
func (s *Service) History(params api.HistoryParams) (history api.History, err error) {
	if params.Session == "" {
		return history, api.Errorf(api.CodeUsage, "the session's id is missing")
	}
	history.Warnings, err = s.histories(params.Dir, params.Session, func(_ string, turns []api.Turn) { history.Turns = turns })
	if err == nil && history.Turns == nil {
		err = api.Errorf(api.CodeNotFound, "there is no session %.60q", params.Session)
	}
	return history, err
}

// Search finds prompts by their words.
func (s *Service) Search(params api.SearchParams) (api.Hits, error) {
	if params.Limit < 0 {
		return api.Hits{}, api.Errorf(api.CodeUsage, "the limit %d is negative", params.Limit)
	}
	words, hits := strings.Fields(strings.ToLower(params.Query)), []api.Hit{}
	warnings, err := s.histories(params.Dir, "", func(session string, turns []api.Turn) {
		for _, turn := range slices.Backward(turns) {
			if excerpt, found := match(turn.Prompt, words); found {
				hits = append(hits, api.Hit{
					SessionID: session, PromptID: turn.PromptID, Tasklet: turn.Tasklet, Title: turn.Title, Timestamp: turn.Timestamp, Excerpt: excerpt,
				})
			}
		}
	})
	slices.SortStableFunc(hits, func(a, b api.Hit) int { return latestFirst(a.Timestamp, b.Timestamp) })
	return api.Hits{Hits: hits[:min(len(hits), cmp.Or(params.Limit, len(hits)))], Total: len(hits), Warnings: warnings}, err
}

func match(p api.Prompt, words []string) (excerpt string, found bool) {
	texts := []string{p.Text}
	for _, question := range p.Questions {
		texts = slices.Concat(texts, []string{question.Text}, question.Options, question.Answers)
	}
	texts = slices.DeleteFunc(append(texts, p.Reply), func(text string) bool { return text == "" })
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
