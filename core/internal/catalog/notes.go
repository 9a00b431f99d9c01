package catalog

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/interop"
)

// notes is the tasklets in git-ai notes. Each entry's record is an *interop.Tasklet.
type notes struct{ *Catalog }

func (n notes) entries(tasklets []*interop.Tasklet) (entries []*Entry) {
	for _, t := range tasklets {
		entries = append(entries, &Entry{
			ID: t.ID, Session: t.SessionID(), Time: t.Time, Files: t.Files(), Commits: []string{t.Commit.String()}, Unlabelled: true, source: n, record: t,
		})
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return b.Time.Compare(a.Time) })
	return entries
}

func (n notes) list() ([]*Entry, error) {
	if !n.Engine.Notes.Refresh() {
		return nil, nil
	}
	head, err := n.Store.Repo.Head()
	if err != nil {
		return nil, err
	}
	missed := n.Engine.Notes.Watch()
	noted, err := n.Engine.NotedBefore(head)
	n.Warn(missed()...)
	return n.entries(noted), err
}

func (n notes) starting(prefix string) ([]*Entry, error) {
	if !n.Engine.Notes.Refresh() {
		return nil, nil
	}
	return n.entries(n.Engine.Notes.Find(prefix)), nil
}

func (n notes) find(id string) (*Entry, error) {
	entries, err := n.starting(id)
	for _, e := range entries {
		if e.ID == id {
			e.NoCheckpoint = api.Errorf(api.CodeNotFound,
				"tasklet %.8s comes from a git-ai note, and has no checkpoint: look at its commit with git show %.8s", id, e.Commits[0])
			return e, nil
		}
	}
	return nil, err
}

func (n notes) describe(e *Entry, brief bool) api.Tasklet {
	return n.Engine.Notes.Describe(e.record.(*interop.Tasklet), brief)
}

// history has one turn for each tasklet. Each note repeats the session from its
// start, so reading them all would be slow and say everything many times.
func (n notes) history(_ string, entries []*Entry) (turns []api.Turn) {
	for _, e := range slices.Backward(entries) {
		t := n.describe(e, true)
		turns = append(turns, api.Turn{Title: t.Title, Tasklet: t.ID, Changed: true, Prompt: api.Prompt{
			Commands: []api.Command{},
			PromptID: t.ID, SessionID: t.SessionID, Type: "build", Timestamp: t.Timestamp, Text: t.Summary.Intent,
			Questions: []api.Question{}, Tool: t.Tool, Model: t.Model,
		}})
	}
	return turns
}

func (n notes) written(e *Entry) (int, error) {
	return n.Engine.Notes.Written(e.record.(*interop.Tasklet)), nil
}

func (notes) forgettable(e *Entry) error {
	return api.Errorf(api.CodeFailed,
		"tasklet %.8s is in a git-ai note, which Tracelet only reads: remove it with git notes --ref=ai remove %.8s", e.ID, e.Commits[0])
}
