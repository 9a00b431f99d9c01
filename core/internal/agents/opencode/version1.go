package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// record1 is a message as version 1 exports it.
type record1 struct {
	Info struct {
		ID, Role, ParentID, Agent string
		Model                     struct{ ProviderID, ModelID string }
		Time                      struct{ Created int64 }
		Path                      struct{ Cwd, Root string }
		// Summary is true for a compaction's step, and has a turn's diffs for a user's message.
		Summary json.RawMessage
	}
	Parts []struct {
		ID, Type, Text, Prompt, Filename, Snapshot, Tool, CallID string
		Synthetic, Ignored                                       bool
		Files                                                    []string
		Tokens                                                   *tokens
		Cost                                                     float64
		State                                                    state
	}
}

func (r *reader) read1(record *record1) {
	switch {
	case r.copied(record.Info.Time.Created):
	case record.Info.Role == "user":
		r.user1(record)
	case record.Info.Role == "assistant":
		r.step1(record)
	default:
		r.unknown("message", record.Info.Role)
	}
}

func (r *reader) user1(record *record1) {
	head := &record.Info
	clear(r.shown)
	r.turns[head.ID] = &turn{summary: head.Summary, changed: map[string]bool{}}
	var said, files []string
	for _, part := range record.Parts {
		switch part.Type {
		case "subtask":
			said = append(said, part.Prompt)
		case "text":
			if !part.Synthetic && !part.Ignored {
				said = append(said, part.Text)
			}
		case "file":
			files = append(files, part.Filename)
		case "agent", "compaction":
		default:
			r.unknown("part", part.Type)
		}
	}
	text := strings.Join(said, "\n\n")
	if strings.TrimSpace(text) == "" {
		text = attached(files)
	}
	if text != "" {
		r.messages = append(r.messages, &message{
			id: head.ID, time: head.Time.Created, kind: kindPrompt, text: text,
			agent: cmp.Or(head.Agent, "build"), model: modelName(head.Model.ProviderID, head.Model.ModelID),
		})
	}
}

func (r *reader) step1(record *record1) {
	head := &record.Info
	m := &message{id: head.ID, time: head.Time.Created, kind: kindStep, answers: head.ParentID}
	r.messages = append(r.messages, m)
	if dir, root := disk.Slashed(head.Path.Cwd), disk.Slashed(head.Path.Root); disk.IsAbs(dir) && (dir != r.place.dir || root != r.place.root) {
		r.place = &place{dir: dir, root: root, project: r.ProjectID}
	}
	if head.ParentID != r.serving {
		delete(r.turns, r.serving)
		r.serving = head.ParentID
	}
	during := &step{place: r.place, time: m.time}
	for i := range record.Parts {
		switch part := &record.Parts[i]; part.Type {
		case "text":
			if !part.Synthetic && string(head.Summary) != "true" {
				m.replied(part.ID, part.Text)
			}
		case "step-start":
			during.start = cmp.Or(during.start, part.Snapshot)
		case "step-finish":
			during.end = part.Snapshot
			if part.Tokens != nil {
				m.spent(part.ID, *part.Tokens, part.Cost)
			}
		case "tool":
			r.called(m, during, &call{part.CallID, part.Tool, &part.State, part.State.Time.Start, part.State.Time.End})
		case "patch":
			during.changed = append(during.changed, part.Files...)
		case "reasoning", "file", "snapshot", "retry", "agent", "compaction":
		default:
			r.unknown("part", part.Type)
		}
	}
	if t := r.turns[r.serving]; t != nil {
		t.stepped(m, during)
	}
}

func modelName(provider, model string) string {
	if provider == "" || model == "" {
		return model
	}
	return provider + "/" + model
}

// turn has whole files as they were before and after all the steps that answer one message, whoever changed them.
type turn struct {
	// summary becomes diffs when an edit first needs it.
	summary json.RawMessage
	diffs   []fileDiff
	began   int64
	// changed has the files that its steps have changed so far.
	changed map[string]bool
}

// stepped offers the turn's files to the first edit of each, unless an earlier step changed it in another way.
func (t *turn) stepped(m *message, during *step) {
	t.began = cmp.Or(t.began, m.time)
	if len(m.edits) > 0 && t.summary != nil {
		var summary struct{ Diffs []fileDiff }
		agents.Decode(t.summary, &summary)
		t.summary, t.diffs = nil, summary.Diffs
	}
	for _, e := range m.edits {
		path := during.spelt(e.source())
		for _, diff := range t.diffs {
			if t.changed[path] || during.root == "" || disk.Abs(during.root, diff.File) != path {
				continue
			}
			if before, after, ok := diff.wholeFiles(); ok && e.Before == nil {
				e.ofTurn = version{text: new(before), time: t.began}
				if e.explains(before, after) { // Otherwise it would only take memory.
					e.ofTurn.after = new(after)
				}
			}
		}
		t.changed[path], t.changed[during.spelt(e.Path)] = true, true
	}
	for _, name := range during.changed {
		t.changed[during.abs(name)] = true
	}
}
