package store

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// SharedTasklet is all that is shared of a tasklet but its conversation.
type SharedTasklet struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Prompt  string `json:"prompt"`
	// Revision orders the records of one tasklet. The highest holds, but their files add up.
	Revision int64 `json:"revision,omitempty"`
	// Time is its first window's, and Timestamp its last prompt's.
	Time      time.Time         `json:"time"`
	Timestamp string            `json:"timestamp"`
	Author    string            `json:"author"`
	Tool      string            `json:"tool,omitempty"`
	Model     string            `json:"model,omitempty"`
	Tokens    api.Tokens        `json:"tokens,omitzero"`
	Cost      float64           `json:"cost,omitempty"`
	Vars      map[string]string `json:"vars,omitempty"`
	Imported  bool              `json:"imported,omitempty"`
	// Files is those whose changes were pushed.
	Files []gitpath.Path `json:"files,omitempty"`
}

// SharedText is a tasklet's conversation as it is shared.
type SharedText struct {
	Tasklet  string      `json:"tasklet"`
	Revision int64       `json:"revision,omitempty"`
	Events   []api.Event `json:"events"`
}

// Without takes out the turns that have a tombstone, and with them the summary and title. It gives the
// tombstones that took something. The revision grows by one for each, so their order does not matter.
func (t *SharedText) Without(forgotten map[string]bool) (applied []string) {
	var events []api.Event
	for _, e := range t.Events {
		key := tasklet.PromptKey(e.SessionID, e.PromptID)
		switch {
		case !forgotten[key]:
			events = append(events, e)
			continue
		case e.Event == api.EventPrompt:
			events = append(events, tasklet.WithoutText(e), api.Event{Event: tasklet.Forgotten, SessionID: e.SessionID, PromptID: e.PromptID})
		}
		if !reflect.DeepEqual(e, tasklet.WithoutText(e)) && !slices.Contains(applied, key) {
			applied = append(applied, key)
		}
	}
	if len(applied) > 0 {
		t.Events = slices.DeleteFunc(events, tasklet.IsRetelling)
		t.Revision += int64(len(applied))
	}
	return applied
}

// Replay adds a shared tasklet to a session. Without text it has one empty prompt.
func (t *SharedTasklet) Replay(session *tasklet.Session, text *SharedText) {
	last := api.Event{SessionID: t.Session, PromptID: t.Prompt}
	if text == nil {
		bare := last
		bare.Event, bare.Type, bare.Timestamp, bare.Tool, bare.Model = api.EventPrompt, "build", t.Timestamp, t.Tool, t.Model
		bare.Tokens, bare.Cost = &t.Tokens, t.Cost
		text = &SharedText{Events: []api.Event{bare}}
	}
	for _, event := range text.Events {
		session.Apply(tasklet.Entry{Event: event})
	}
	last.Event = tasklet.Changed
	session.Apply(tasklet.Entry{Event: last})
	session.Apply(tasklet.Label(t.Session, t.Prompt, t.Vars))
}

// Describe is the tasklet as its readers see it. Text may be nil.
func (t *SharedTasklet) Describe(text *SharedText, forgotten bool) api.Tasklet {
	described := api.Tasklet{ID: t.ID, SessionID: t.Session, Timestamp: t.Time.Format(time.RFC3339), Author: t.Author, Imported: t.Imported, Files: []string{}}
	for _, path := range t.Files {
		described.Files = append(described.Files, gitpath.Quote(string(path)))
	}
	if forgotten {
		text, described.Absent = nil, api.AbsenceForgotten
	} else if text == nil {
		described.Absent = api.AbsenceWithheld
	}
	var session tasklet.Session
	t.Replay(&session, text)
	session.Describe(t.Prompt, &described)
	if described.Tokens, described.Cost = t.Tokens, t.Cost; text == nil {
		described.Title = tasklet.Placeholder(described.Absent)
	}
	return described
}

// SharedTasklet puts one tasklet together from its records, or is nil.
func (e *Evidence) SharedTasklet(id string) (*SharedTasklet, error) {
	found, err := e.sharedTasklets(sharedKey(id))
	return found[id], err
}

// SharedTasklets lists every tasklet that has been received, newest first.
func (e *Evidence) SharedTasklets() ([]*SharedTasklet, error) {
	found, err := e.sharedTasklets(sharedKey(""))
	return slices.SortedStableFunc(maps.Values(found), func(a, b *SharedTasklet) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	}), err
}

func (e *Evidence) sharedTasklets(k key) (map[string]*SharedTasklet, error) {
	positions, err := e.find(k, e.index.end)
	var revisions []*SharedTasklet
	for _, position := range positions {
		runtime.Gosched()
		record, err := e.at(position)
		if err != nil {
			return nil, err
		}
		if record.Tasklet != nil {
			revisions = append(revisions, record.Tasklet)
		}
	}
	slices.SortStableFunc(revisions, func(a, b *SharedTasklet) int { return cmp.Compare(a.Revision, b.Revision) })
	found := map[string]*SharedTasklet{}
	for _, revision := range revisions {
		merged := *revision
		if older := found[merged.ID]; older != nil {
			merged.Files = slices.Concat(older.Files, merged.Files)
		}
		merged.Files = slices.Compact(slices.Sorted(slices.Values(merged.Files)))
		found[merged.ID] = &merged
	}
	return found, err
}

// Holds reports whether the ledger has a digest.
func (e *Evidence) Holds(digest objects.ID) (bool, error) {
	positions, err := e.find(blobKey(digest), e.index.end)
	for _, position := range positions {
		if record, err := e.at(position); err != nil || slices.Contains(record.Digests, digest) {
			return err == nil, err
		}
	}
	return false, err
}

// teamTextPath goes by a digest, so that no id can lead out of the folder.
func (s *Store) teamTextPath(id string) string {
	name := objects.Digest(id)
	return s.Dir + "/team/" + name[:2] + "/" + name[2:] + ".json"
}

// TeamText reads the conversation of a teammate's tasklet, or is nil.
func (s *Store) TeamText(id string) (*SharedText, error) {
	text := &SharedText{}
	err := s.Disk.ReadJSON(s.teamTextPath(id), text)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return text, nil
}

// KeepTeamText stores a teammate's conversation, unless a later revision is there.
func (s *Store) KeepTeamText(text *SharedText) error {
	if old, _ := s.TeamText(text.Tasklet); old != nil && old.Revision >= text.Revision { // A damaged one is replaced.
		return nil
	}
	return s.Disk.ReplaceJSON(s.teamTextPath(text.Tasklet), text)
}

// DropTeamText removes a teammate's conversation.
func (s *Store) DropTeamText(id string) error { return s.Disk.Delete(s.teamTextPath(id)) }

// DropTeamPrompts takes the turns that have a tombstone out of every teammate's conversation.
func (s *Store) DropTeamPrompts(forgotten map[string]bool) error {
	files, err := s.Disk.Walk(s.Dir + "/team")
	for _, file := range files {
		var text SharedText
		if s.Disk.ReadJSON(file.Path, &text) == nil && len(text.Without(forgotten)) > 0 { // Its readers report a damaged one.
			err = errors.Join(err, s.Disk.ReplaceJSON(file.Path, text))
		}
	}
	return err
}
