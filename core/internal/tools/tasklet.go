package tools

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

type taskletRecord struct {
	Tasklet      string       `json:"tasklet"`
	Title        string       `json:"title,omitempty"`
	Date         string       `json:"date"`
	Snippet      string       `json:"snippet,omitempty"`
	Partial      bool         `json:"lacks_some_words,omitempty"`
	Files        []string     `json:"files,omitempty"`
	OtherFiles   int          `json:"other_files,omitempty"`
	Summary      api.Summary  `json:"summary"`
	Conversation []turnRecord `json:"conversation,omitempty"`
	OmittedTurns int          `json:"omitted_turns,omitempty"`
}

type turnRecord struct {
	User      string         `json:"user"`
	Questions []api.Question `json:"questions,omitempty"`
	Assistant string         `json:"assistant,omitempty"`
}

// AddTasklet adds a redacted tasklet, with as much of its conversation as fits
// in share bytes. Its summary may go beyond the share.
func (a *Answer) AddTasklet(t api.Tasklet, share int) bool {
	return a.addTasklet(taskletRecord{}, t, share)
}

// addTasklet fills in a record that a search has begun.
func (a *Answer) addTasklet(record taskletRecord, t api.Tasklet, share int) bool {
	const maxFiles, maxTurns, shortest = 8, 6, 150
	record.Tasklet, record.Date, record.Summary, record.OtherFiles = t.ID, t.Timestamp, t.Summary, max(0, len(t.Files)-maxFiles)
	if t.Retitled { // A derived title says no more than the summary.
		record.Title = t.Title
	}
	for _, file := range t.Files[:len(t.Files)-record.OtherFiles] {
		record.Files = append(record.Files, clip(file, 200))
	}
	prompts := t.Prompts
	if len(prompts) > maxTurns {
		prompts = slices.Concat(prompts[:1], prompts[len(prompts)-maxTurns+1:])
	}
	for limit := min(share, a.Room()); limit >= shortest; limit = limit * 2 / 3 {
		record.Conversation, record.OmittedTurns = nil, len(t.Prompts)-len(prompts)
		for _, p := range mapTexts(prompts, func(text string) string { return clip(text, limit) }) {
			record.Conversation = append(record.Conversation, turnRecord{p.Text, p.Questions, p.Reply})
		}
		if a.AddWithin(share, record) {
			return true
		}
	}
	record.Conversation, record.OmittedTurns = nil, len(t.Prompts)
	return a.Add(record)
}

// mapTexts copies prompts with each text changed.
func mapTexts(prompts []api.Prompt, change func(string) string) []api.Prompt {
	all := func(texts []string) []string {
		changed := make([]string, len(texts))
		for i, text := range texts {
			changed[i] = change(text)
		}
		return changed
	}
	prompts = slices.Clone(prompts)
	for i := range prompts {
		p := &prompts[i]
		p.Text, p.Reply, p.Questions = change(p.Text), change(p.Reply), slices.Clone(p.Questions)
		for j, q := range p.Questions {
			p.Questions[j] = api.Question{Text: change(q.Text), Options: all(q.Options), Answers: all(q.Answers)}
		}
	}
	return prompts
}
