package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// call is a tool call of either version.
type call struct {
	id, tool string
	*state
	start, end int64
}

type state struct {
	Status string
	Input  arguments
	// Output is version 1's result, and Content version 2's. Few are needed, so they are decoded late.
	Output   json.RawMessage
	Content  []struct{ Text json.RawMessage }
	Time     struct{ Start, End int64 }
	Metadata struct {
		Exists                 *bool
		FilePath, SessionID    string
		FileDiff               fileDiff
		Files                  []fileDiff
		Results                []struct{ FileDiff fileDiff }
		Answers                [][]string
		Truncated, Interrupted bool
		// Exit is a command's exit code, or null if it was stopped.
		Exit *int
		// ToolCalls are those of a script.
		ToolCalls []struct {
			Tool, Status string
			Input        arguments
		}
	}
}

type arguments struct {
	FilePath, Path, PatchText, Command string
	Content                            *string
	replacement
	Edits     []replacement
	Questions []struct {
		Question string
		Options  []struct{ Label string }
	}
}

type replacement struct {
	OldString, NewString string
	ReplaceAll           bool
}

// fileDiff has Before and After in the oldest releases, and Patch in later ones.
type fileDiff struct {
	File, FilePath, MovePath, Patch, Diff, Status string
	Before, After                                 *string
}

func (d fileDiff) hunks() []agents.Hunk { return agents.ReadHunks(cmp.Or(d.Patch, d.Diff)) }

func (c *call) name() string { return cmp.Or(c.Input.FilePath, c.Input.Path) }

func (c *call) output() (text string) {
	agents.Decode(c.rawOutput(), &text)
	return text
}

func (c *call) rawOutput() json.RawMessage {
	if len(c.Content) > 0 {
		return c.Content[0].Text
	}
	return c.Output
}

// called adds to a step what one of its calls asked, changed or handed to a subagent.
func (r *reader) called(m *message, during *step, c *call) {
	c.start = max(c.start, m.time)
	switch c.tool {
	case "question":
		m.asked(c)
	case "task", "subagent":
		m.errands = append(m.errands, errand{c.Metadata.SessionID, c.start, c.end})
		clear(r.shown)
	case "read":
		if c.Status == "completed" && !c.Metadata.Truncated {
			r.shown[during.abs(c.name())] = version{listing: c.rawOutput(), time: c.start}
		}
	case "execute":
		for _, inner := range c.Metadata.ToolCalls {
			r.called(m, during, &call{c.id, inner.Tool, &state{Status: inner.Status, Input: inner.Input}, c.start, c.end})
		}
	case "edit", "multiedit", "write", "apply_patch", "patch":
		if c.Status == "completed" {
			r.edited(m, during, c)
		}
	default:
		m.ran(c)
		if !slices.ContainsFunc(Agent.Tools, func(t agents.Tools) bool { return slices.Contains(t.ReadOnly, c.tool) }) {
			during.ranOther = true
			during.ranGit = during.ranGit || strings.Contains(c.Input.Command, "git")
			clear(r.shown)
		}
	}
}

// ran tells of a shell call, unless it was refused. A command that fails has completed.
func (m *message) ran(c *call) {
	shell := slices.ContainsFunc(Agent.Tools, func(t agents.Tools) bool { return slices.Contains(t.Shell, c.tool) })
	if shell && strings.TrimSpace(c.Input.Command) != "" && (c.Status == "completed" || c.Metadata.Interrupted) {
		m.events = append(m.events, agents.Command(m.id+"/"+c.id, c.Input.Command, c.Metadata.Exit, time.UnixMilli(c.start)))
	}
}

func (m *message) asked(c *call) {
	for i, question := range c.Input.Questions {
		event := api.Event{Event: api.EventQuestion, PartID: fmt.Sprintf("%s/%s/%d", m.id, c.id, i), Text: question.Question}
		for _, option := range question.Options {
			event.Options = append(event.Options, option.Label)
		}
		if i < len(c.Metadata.Answers) {
			event.Answers = c.Metadata.Answers[i]
		}
		if event.Text != "" {
			m.events = append(m.events, event)
		}
	}
}

func (r *reader) edited(m *message, during *step, c *call) {
	var changes []agents.Edit
	switch c.tool {
	case "write":
		changes = c.written()
	case "edit", "multiedit":
		changes = c.replaced()
	default:
		changes = c.patched()
	}
	if len(changes) == 0 {
		r.skip(fmt.Sprintf("a call of %s whose arguments are missing", c.tool))
	}
	for _, change := range changes {
		change.Time = time.UnixMilli(c.start)
		e := &edit{Edit: change, during: during}
		path := during.abs(e.source())
		if e.overwrites() {
			e.shown = r.shown[path]
		}
		delete(r.shown, path)
		delete(r.shown, during.abs(e.Path))
		m.edits = append(m.edits, e)
	}
}

func (c *call) written() []agents.Edit {
	if c.name() == "" || c.Input.Content == nil {
		return nil
	}
	created := strings.HasPrefix(c.output(), "Created file") || c.Metadata.Exists != nil && !*c.Metadata.Exists
	return []agents.Edit{{Path: cmp.Or(c.Metadata.FilePath, c.name()), Created: created, After: c.Input.Content}}
}

func (c *call) replaced() []agents.Edit {
	replacements, first, last := c.Input.Edits, c.Metadata.FileDiff, c.Metadata.FileDiff
	if c.tool == "edit" {
		replacements = []replacement{c.Input.replacement}
	}
	if results := c.Metadata.Results; len(results) > 0 {
		first, last = results[0].FileDiff, results[len(results)-1].FileDiff
	}
	if c.name() == "" || len(replacements) == 0 || replacements[0] == (replacement{}) {
		return nil
	}
	e := agents.Edit{Path: c.name(), After: last.After}
	// With nothing to replace, the tool writes the whole file, and reports it as empty before even if it was not.
	if replacements[0].OldString == "" {
		if text := replacements[0].NewString; len(replacements) == 1 && e.After == nil {
			e.After = &text
		}
		if e.After == nil {
			return nil
		}
		return []agents.Edit{e}
	}
	e.Before = first.Before
	for _, each := range replacements {
		e.Replaced = append(e.Replaced, agents.Replacement{Old: each.OldString, New: each.NewString, All: each.ReplaceAll})
	}
	if len(c.Metadata.Files) == 1 {
		first = c.Metadata.Files[0]
	}
	if len(replacements) == 1 {
		e.Hunks = first.hunks()
	}
	return []agents.Edit{e}
}
