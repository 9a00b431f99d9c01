package opencode

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// afterCommand is what version 1 tells the model when a command has run as a subagent.
const afterCommand = "Summarize the task tool output above"

// record2 is a message as version 2 exports it. One that it took over from version 1 keeps that version's tools.
type record2 struct {
	ID, Type, Text, Agent string
	Time                  struct{ Created int64 }
	Model                 struct{ ProviderID, ID string }
	Files                 []struct{ Name string }
	Metadata              struct{ ChildID string }
	Snapshot              struct {
		Start, End string
		Files      []string
	}
	Tokens  tokens
	Cost    float64
	Content []struct {
		Type, Text, ID, Name string
		State                state
		Time                 struct{ Created, Ran, Completed int64 }
	}
	// These tell of a move to another folder.
	ProjectID string
	Location  location
	Previous  struct {
		ProjectID string
		Location  location
	}
}

func (r *reader) read2(record *record2) {
	if r.copied(record.Time.Created) {
		return
	}
	m := &message{id: record.ID, time: record.Time.Created}
	switch record.Type {
	case "user":
		clear(r.shown)
		m.kind, m.text = kindPrompt, record.Text
		if strings.TrimSpace(m.text) == "" {
			var names []string
			for _, file := range record.Files {
				names = append(names, file.Name)
			}
			m.text = attached(names)
		}
	case "assistant":
		r.step2(m, record)
	case "compaction":
		m.kind = kindCompaction
	case "synthetic":
		clear(r.shown)
		if m.kind, m.child = kindReport, record.Metadata.ChildID; strings.HasPrefix(record.Text, afterCommand) {
			m.kind = kindLostCommand
		}
	case "location-switched":
		// The export's head names the last folder, so the first is known only now.
		if before := disk.Slashed(record.Previous.Location.Directory); disk.IsAbs(before) {
			r.place.dir, r.place.project = before, cmp.Or(record.Previous.ProjectID, r.place.project)
		} else if !r.place.certain {
			r.place.dir = ""
		}
		r.place = &place{dir: disk.Slashed(record.Location.Directory), project: cmp.Or(record.ProjectID, r.ProjectID), certain: true}
		clear(r.shown)
		return
	case "shell":
		clear(r.shown)
		return
	case "idle", "system", "skill", "agent-switched", "model-switched":
		return
	default:
		r.unknown("message", record.Type)
		return
	}
	if record.Tokens != (tokens{}) || record.Cost != 0 {
		m.spent(m.id, record.Tokens, record.Cost)
	}
	r.messages = append(r.messages, m)
}

func (r *reader) step2(m *message, record *record2) {
	m.kind, m.agent, m.model = kindStep, record.Agent, modelName(record.Model.ProviderID, record.Model.ID)
	during := &step{place: r.place, time: m.time, start: record.Snapshot.Start, end: record.Snapshot.End, changed: record.Snapshot.Files}
	texts := 0
	for i := range record.Content {
		switch part := &record.Content[i]; part.Type {
		case "text":
			m.replied(m.id+"/"+strconv.Itoa(texts), part.Text)
			texts++
		case "tool":
			r.called(m, during, &call{part.ID, part.Name, &part.State, cmp.Or(part.Time.Ran, part.Time.Created), part.Time.Completed})
		case "reasoning":
		default:
			r.unknown("part", part.Type)
		}
	}
}
