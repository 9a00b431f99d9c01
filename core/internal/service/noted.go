package service

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/interop"
)

func notedEntry(t *interop.Tasklet) *entry {
	return &entry{id: t.ID, session: t.SessionID(), time: t.Time, files: t.Files(), noted: t}
}

// fromNotes lists the tasklets in git-ai notes whose ids start with a prefix.
func (c *catalogue) fromNotes(prefix string) (entries []*entry) {
	if c.engine.Notes.Refresh() {
		for _, t := range c.engine.Notes.Find(prefix) {
			entries = append(entries, notedEntry(t))
		}
	}
	return entries
}

// all lists every tasklet, newest first: the store's, and those in the notes on HEAD's history.
func (c *catalogue) all() ([]*entry, error) {
	stored, err := c.stored()
	if err != nil || !c.engine.Notes.Refresh() {
		return stored, err
	}
	head, err := c.store.Repo.Head()
	if err != nil {
		return nil, err
	}
	missed := c.engine.Notes.Watch()
	noted, err := c.engine.NotedBefore(head)
	c.warn(missed()...)
	slices.SortStableFunc(noted, func(a, b *interop.Tasklet) int { return b.Time.Compare(a.Time) })
	var merged []*entry
	for _, t := range noted {
		for len(stored) > 0 && !stored[0].time.Before(t.Time) {
			merged, stored = append(merged, stored[0]), stored[1:]
		}
		merged = append(merged, notedEntry(t))
	}
	return append(merged, stored...), err
}

// traced reports whether there is any evidence: recorded, received, or in notes.
func (c *catalogue) traced() (bool, error) {
	traced, err := c.store.Traced()
	return traced || c.engine.Notes.Refresh(), err
}

// notedHistory stands in for a session's prompts with one turn for each of its tasklets, which come newest first.
// Each note repeats the session from its start, so reading them all would be slow and say everything many times.
func (c *catalogue) notedHistory(entries []*entry) (turns []api.Turn) {
	for _, e := range slices.Backward(entries) {
		t := c.describe(e, true)
		turns = append(turns, api.Turn{Title: t.Title, Tasklet: t.ID, Changed: true, Prompt: api.Prompt{
			PromptID: t.ID, SessionID: t.SessionID, Type: "build", Timestamp: t.Timestamp, Text: t.Summary.Intent,
			Questions: []api.Question{}, Tool: t.Tool, Model: t.Model,
		}})
	}
	return turns
}
