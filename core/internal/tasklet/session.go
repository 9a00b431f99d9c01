// Package tasklet turns a session's journal into prompts, and groups those into tasklets. It is pure.
package tasklet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/outline"
)

// Changed is the kind of entry that says a prompt's turn changed files.
const Changed api.EventKind = "changed"

// Labelled is the kind of entry that gives a tasklet its variables.
const Labelled api.EventKind = "vars"

// Entry is one line of a session's journal.
type Entry struct {
	api.Event
	// Elsewhere is the other work tree in which a Changed prompt changed files.
	Elsewhere string `json:"elsewhere,omitempty"`
	// Imported marks a prompt that was read from a transcript.
	Imported bool `json:"imported,omitempty"`
	// Vars belongs to a Labelled entry.
	Vars map[string]string `json:"vars,omitempty"`
}

// Label makes the entry that replaces the variables of the tasklet that a prompt ends.
func Label(session, prompt string, vars map[string]string) Entry {
	return Entry{Event: api.Event{Event: Labelled, SessionID: session, PromptID: prompt}, Vars: vars}
}

// ID names the tasklet that a prompt ends. It does not depend on any text, which may be redacted or forgotten.
func ID(session, prompt string) string { return objects.Digest("tasklet", session, prompt)[:20] }

// Session is a conversation. The zero Session is empty.
type Session struct {
	turns []*turn // In the order of their prompts.
	byID  map[string]*turn
	// gists spares an editor, which asks after each keystroke, from reading the same prompts again.
	gists map[string]taskletGist
}

// turn is a prompt and all that followed from it.
type turn struct {
	prompt          api.Event
	parts, commands []api.Event
	summary         *api.Event
	title, named    string
	retitles        int
	vars            map[string]string
	changed, undone bool
	forgotten       bool
	imported        bool
	elsewhere       []string
	// carriesOn is kept once its prompt has been read for it.
	carriesOn *bool
}

// Apply adds an entry. One whose prompt is missing gets an empty prompt, so that it is not lost too.
func (s *Session) Apply(entry Entry) {
	if entry.Event.Event == "" { // A damaged record that has been blanked.
		return
	}
	s.gists = nil
	t := s.byID[entry.PromptID]
	if t == nil {
		if s.byID == nil {
			s.byID = map[string]*turn{}
		}
		t = &turn{prompt: api.Event{Event: api.EventPrompt, SessionID: entry.SessionID, PromptID: entry.PromptID, Type: "build"}}
		at := len(s.turns)
		for entry.Imported && at > 0 && !s.turns[at-1].imported { // A session is imported only up to where recording began.
			at--
		}
		s.turns, s.byID[entry.PromptID] = slices.Insert(s.turns, at, t), t
	}
	switch t.carriesOn = nil; entry.Event.Event {
	case api.EventPrompt:
		t.prompt, t.undone, t.imported = entry.Event, false, entry.Imported
	case api.EventUndo:
		t.undone = true
	case api.EventSummary:
		t.summary = &entry.Event
	case Titled:
		t.title, t.retitles = entry.Text, t.retitles+1
	case Named:
		t.named = fitTitle(entry.Text, maxTitle)
	case Labelled:
		t.vars = entry.Vars
	case Changed:
		t.changed = true
		if entry.Elsewhere != "" && !slices.Contains(t.elsewhere, entry.Elsewhere) {
			t.elsewhere = append(t.elsewhere, entry.Elsewhere)
		}
	case api.EventCommand:
		t.addCommand(entry)
	case Edited:
		t.outdateCommands()
	case Forgotten:
		t.forgotten = true
	default:
		t.addPart(entry.Event)
	}
	if t.forgotten {
		t.dropText()
	}
}

func (t *turn) addPart(part api.Event) {
	i := slices.IndexFunc(t.parts, func(old api.Event) bool {
		if old.Event != part.Event || old.PartID != part.PartID {
			return false
		}
		// Without an id, the same words are the same part sent again.
		return part.PartID != "" || part.Event != api.EventUsage && old.Text == part.Text
	})
	if i < 0 {
		t.parts = append(t.parts, part)
	} else {
		t.parts[i] = part
	}
}

// Has reports whether the session holds a prompt.
func (s *Session) Has(prompt string) bool { return s.byID[prompt] != nil }

// Latest is the id of the newest prompt, or empty.
func (s *Session) Latest() string {
	if len(s.turns) == 0 {
		return ""
	}
	return s.turns[len(s.turns)-1].prompt.PromptID
}

// LatestTime is when the newest prompt was sent, or zero.
func (s *Session) LatestTime() (sent time.Time) {
	if len(s.turns) > 0 {
		sent, _ = time.Parse(time.RFC3339, s.turns[len(s.turns)-1].prompt.Timestamp) // A lost prompt has no time.
	}
	return sent
}

// From lists a prompt's id and those of all later ones.
func (s *Session) From(prompt string) (ids []string) {
	for _, t := range s.turns {
		if id := t.prompt.PromptID; id == prompt || ids != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// HasChanged reports whether a prompt is known to end a tasklet.
func (s *Session) HasChanged(prompt string) bool { return s.Has(prompt) && s.byID[prompt].changed }

// Elsewhere lists the other work trees in which a prompt changed files.
func (s *Session) Elsewhere(prompt string) []string {
	if !s.Has(prompt) {
		return nil
	}
	return s.byID[prompt].elsewhere
}

// AllElsewhere lists the other work trees in which any prompt changed files.
func (s *Session) AllElsewhere() (roots []string) {
	for _, t := range s.turns {
		roots = append(roots, t.elsewhere...)
	}
	return roots
}

// group is the turns since the previous tasklet, up to the given prompt's.
func (s *Session) group(last string) []*turn {
	end := slices.Index(s.turns, s.byID[last])
	if end < 0 {
		return nil
	}
	group := []*turn{s.turns[end]}
	for _, t := range slices.Backward(s.turns[:end]) {
		if t.changed {
			break
		}
		if !t.undone {
			group = append(group, t)
		}
	}
	slices.Reverse(group)
	return group
}

// Entries is the journal of the tasklet that a prompt ends, for another store.
func (s *Session) Entries(last string) []Entry {
	var entries []Entry
	for _, t := range s.group(last) {
		for _, event := range slices.Concat([]api.Event{t.prompt}, t.parts, t.commands) {
			entries = append(entries, Entry{Event: event})
		}
		if t.forgotten {
			entries = append(entries, t.tombstone())
		}
		if s.HasSummary(t.prompt.PromptID) {
			entries = append(entries, Entry{Event: *t.summary})
		}
		if len(t.vars) > 0 {
			entries = append(entries, Label(t.prompt.SessionID, t.prompt.PromptID, t.vars))
		}
	}
	return entries
}

// Describe fills in what the conversation tells of the tasklet that a prompt ends.
func (s *Session) Describe(last string, tasklet *api.Tasklet) { s.DescribeWith(last, tasklet, nil) }

// DescribeWith is Describe for a tasklet whose diff can be outlined. That is asked for once, until the tasklet changes.
func (s *Session) DescribeWith(last string, tasklet *api.Tasklet, outlined func() outline.Outline) {
	tasklet.Prompts = []api.Prompt{}
	for _, t := range s.group(last) {
		prompt := t.describe()
		tasklet.Prompts = append(tasklet.Prompts, prompt)
		tasklet.Timestamp = cmp.Or(prompt.Timestamp, tasklet.Timestamp)
		tasklet.Tool, tasklet.Model, tasklet.Vars = prompt.Tool, prompt.Model, maps.Clone(t.vars)
		tasklet.Tokens, tasklet.Cost = AddTokens(tasklet.Tokens, prompt.Tokens), tasklet.Cost+prompt.Cost
	}
	remaining := slices.DeleteFunc(slices.Clone(tasklet.Prompts), func(p api.Prompt) bool { return p.Forgotten })
	gist, ok := s.gists[last]
	if !ok || gist.after != tasklet.After || !slices.Equal(gist.files, tasklet.Files) {
		gist = taskletGist{files: slices.Clone(tasklet.Files), after: tasklet.After}
		c := change{files: gist.files}
		if outlined != nil && len(remaining) > 0 {
			c = changeOf(gist.files, outlined())
		}
		found := choose(remaining, c)
		if s.HasSummary(last) {
			gist.summary = written(*s.byID[last].summary)
		} else {
			gist.summary = summarise(remaining, c, found)
		}
		if gist.title = named(found, gist.summary); gist.title == "" {
			gist.title = cmp.Or(s.continued(last), lastResort(remaining, c))
		}
		if s.gists == nil {
			s.gists = map[string]taskletGist{}
		}
		s.gists[last] = gist
	}
	tasklet.Title, tasklet.Summary = gist.title, gist.summary
	tasklet.Summary.Decisions, tasklet.Summary.Reasons = slices.Clone(gist.summary.Decisions), slices.Clone(gist.summary.Reasons)
	s.applyGivenTitle(last, tasklet)
	if s.IsForgotten(last) && len(remaining) == 0 {
		tasklet.Absent, tasklet.Title = api.AbsenceForgotten, Placeholder(api.AbsenceForgotten)
	}
}

type taskletGist struct {
	// files and after tell which state of the tasklet it is of.
	files   []string
	after   string
	title   string
	summary api.Summary
}

func (t *turn) describe() api.Prompt {
	p := t.prompt
	prompt := api.Prompt{
		PromptID: p.PromptID, SessionID: p.SessionID, Type: p.Type, Timestamp: p.Timestamp, Text: p.Text,
		Tool: p.Tool, Agent: p.Agent, Model: p.Model, Questions: []api.Question{}, Forgotten: t.forgotten,
		Commands: t.listCommands(),
	}
	var replies []string
	for _, part := range append([]api.Event{p}, t.parts...) {
		switch {
		case part.Event == api.EventReply && part.Text != "":
			replies = append(replies, part.Text)
		case part.Event == api.EventQuestion:
			prompt.Questions = append(prompt.Questions, api.Question{
				Text: part.Text, Options: append([]string{}, part.Options...), Answers: append([]string{}, part.Answers...),
			})
		}
		if part.Tokens != nil {
			prompt.Tokens = AddTokens(prompt.Tokens, *part.Tokens)
		}
		prompt.Cost, prompt.Model = prompt.Cost+part.Cost, cmp.Or(prompt.Model, part.Model)
	}
	prompt.Reply = strings.Join(replies, "\n\n")
	return prompt
}

// AddTokens sums each kind.
func AddTokens(a, b api.Tokens) api.Tokens {
	return api.Tokens{
		Input: a.Input + b.Input, Output: a.Output + b.Output, Reasoning: a.Reasoning + b.Reasoning,
		CacheRead: a.CacheRead + b.CacheRead, CacheWrite: a.CacheWrite + b.CacheWrite,
	}
}
