package api

// Markdown is the result of "markdown": a tasklet for a review or a ticket.
type Markdown struct {
	Text     string   `json:"text"`
	Warnings []string `json:"warnings,omitempty"`
}

// Sessions is the result of "sessions".
type Sessions struct {
	// Sessions has the latest first. It includes those that changed nothing.
	Sessions []Session `json:"sessions"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Session is one conversation with an agent.
type Session struct {
	ID string `json:"id"`
	// Title comes from the first prompt, and Timestamp from the last.
	Title     string `json:"title"`
	Timestamp string `json:"timestamp"`
	Prompts   int    `json:"prompts"`
	// Tasklets is oldest first.
	Tasklets []string `json:"tasklets"`
}

// HistoryParams are the parameters of "history".
type HistoryParams struct {
	Where
	// Session is a session's whole id.
	Session string `json:"session"`
}

// History is the result of "history": every prompt of a session.
type History struct {
	// Turns is oldest first.
	Turns    []Turn   `json:"turns"`
	Warnings []string `json:"warnings,omitempty"`
}

// Turn is a prompt in its session.
type Turn struct {
	Prompt
	Title string `json:"title"`
	// Tasklet is the one that the prompt belongs to. It is empty if no change in this repository followed.
	Tasklet string `json:"tasklet,omitempty"`
	// Changed is whether the prompt's own turn changed files here.
	Changed bool `json:"changed,omitempty"`
	Undone  bool `json:"undone,omitempty"`
	// Parts is the text in pieces, if some of it is folded away.
	Parts []Part `json:"parts,omitempty"`
	// Notable is the few of its commands to show at first.
	Notable []Command `json:"notable,omitempty"`
}

// SearchParams are the parameters of "search".
type SearchParams struct {
	Where
	// Query is words. Unless ranked, a prompt matches if each is, in any case, in its text, reply, questions or answers.
	Query string `json:"query"`
	// Limit, unless zero, is the most hits to return.
	Limit int `json:"limit,omitempty"`
	// Ranked takes the query as a question, and puts the best match first. It also looks in commands, titles,
	// paths and ids, finds other forms of English words, and ends with the hits that lack some of the words.
	Ranked bool `json:"ranked,omitempty"`
	// Held also searches the conversations that began outside any repository. Dir then need not be in one.
	Held bool `json:"held,omitempty"`
}

// Hits is the result of "search".
type Hits struct {
	// Hits is newest first, unless ranked.
	Hits []Hit `json:"hits"`
	// Total counts the hits beyond the limit too.
	Total    int      `json:"total"`
	Warnings []string `json:"warnings,omitempty"`
}

// Hit is a prompt that matches.
type Hit struct {
	SessionID string `json:"session_id"`
	PromptID  string `json:"prompt_id"`
	// Tasklet is empty if no change followed the prompt.
	Tasklet   string `json:"tasklet,omitempty"`
	Title     string `json:"title"`
	Timestamp string `json:"timestamp"`
	// Excerpt is one line of text around the query's words.
	Excerpt string `json:"excerpt"`
	// Text is the prompt's own, wherever in its turn the words are.
	Text   string `json:"text"`
	Undone bool   `json:"undone,omitempty"`
	// Held says that the turn is in no store of this repository.
	Held bool `json:"held,omitempty"`
	// Partial says that some of the words are missing. Such hits come last.
	Partial bool `json:"partial,omitempty"`
	// Score is higher for a better match of the same ranked search.
	Score float64 `json:"score,omitempty"`
}

// Commits is the result of "commits".
type Commits struct {
	// Commits lists those in HEAD's history that brought in a tasklet's changes, newest first.
	Commits []Commit `json:"commits"`
}

// Commit is a commit and the tasklets whose changes it brought in.
type Commit struct {
	ID        string   `json:"id"`
	Subject   string   `json:"subject"`
	Timestamp string   `json:"timestamp"`
	Tasklets  []string `json:"tasklets"`
}

// Roots is the result of "roots".
type Roots struct {
	// Roots is the work tree, then its checked-out submodules at any depth, as absolute paths.
	Roots []string `json:"roots"`
}
