package claudecode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// call is one that edits, talks, runs a command or reads for a subagent, and has not returned.
type call struct {
	name, dir string
	// line is the id of the line that holds it.
	line  string
	began time.Time
	input json.RawMessage
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

type editInput struct {
	File     string        `json:"file_path"`
	Notebook string        `json:"notebook_path"`
	Content  *string       `json:"content"`
	Old      string        `json:"old_string"`
	New      *string       `json:"new_string"`
	All      bool          `json:"replace_all"`
	Edits    []replacement `json:"edits"`
}

// editResult is missing from a subagent's lines.
type editResult struct {
	Type         string  `json:"type"`
	Error        string  `json:"error"`
	UserModified bool    `json:"userModified"`
	Content      *string `json:"content"`
	Old          *string `json:"oldString"`
	New          *string `json:"newString"`
	// Each tool has its own name for the file as it was.
	Before         *string `json:"originalFile"`
	BeforeMany     *string `json:"originalFileContents"`
	BeforeNotebook *string `json:"original_file"`
	AfterNotebook  *string `json:"updated_file"`
	Patch          []struct {
		Start int      `json:"oldStart"`
		Lines []string `json:"lines"`
	} `json:"structuredPatch"`
}

func isResult(block agents.Block) bool { return block.Type == "tool_result" }

func (s *session) called(step agents.Step, block agents.Block) {
	tools := Agent.Tools[0]
	talks := slices.Contains(tools.Talk, block.Name)
	reads := block.Name == readTool && step.Subagent != ""
	if block.Type != "tool_use" || !talks && !reads && !slices.Contains(tools.Edit, block.Name) && !slices.Contains(tools.Shell, block.Name) {
		return
	}
	s.calls[[2]string{step.Subagent, block.ID}] = call{name: block.Name, dir: s.dir, line: step.ID, began: step.Time, input: bytes.Clone(block.Input)}
	if talks {
		s.out.Talk(step, block.ID, agents.ReadArguments(block.Input), nil)
	}
}

func (s *session) returned(step agents.Step, line *entry, blocks []agents.Block) {
	blocks = slices.DeleteFunc(blocks, func(b agents.Block) bool { return !isResult(b) })
	result := line.Result
	if len(blocks) > 1 {
		result = nil // It does not say whose it is.
	}
	for _, block := range blocks {
		key := [2]string{step.Subagent, block.CallID}
		c, known := s.calls[key]
		if delete(s.calls, key); slices.Contains(Agent.Tools[0].Shell, c.name) {
			s.ran(step, c, block, result, line.Ended == "stopped_during_run")
			continue
		}
		if !known || block.IsError {
			continue
		}
		if slices.Contains(Agent.Tools[0].Talk, c.name) {
			s.plans = s.plans && c.name != "ExitPlanMode"
			said := step
			said.ID = c.line
			s.out.Talk(said, block.CallID, agents.ReadArguments(c.input), result)
		} else if c.name == readTool {
			s.shown.note(step.Subagent, c, block.Content)
		} else if edit := s.edit(c, block, result); edit != nil {
			s.shown.recall(step.Subagent, edit)
			made := step
			made.ID, made.Edit = block.CallID+" "+agents.Stamp(c.began), edit
			s.out.Add(made)
		}
	}
}

// edit gives nil unless the call changed a file as the agent alone meant it to.
func (s *session) edit(c call, block agents.Block, raw json.RawMessage) *agents.Edit {
	var in editInput
	var result editResult
	agents.Skim(c.input, &in)
	agents.Skim(raw, &result)
	said, _ := readContent(block.Content)
	said, _, _ = strings.Cut(said, "\n") // The file's own lines may follow.
	name := disk.Slashed(cmp.Or(in.File, in.Notebook))
	if name == "" || !disk.IsAbs(name) && !disk.IsAbs(c.dir) || result.UserModified || result.Error != "" ||
		strings.Contains(said, "The user modified your proposed") || strings.HasPrefix(said, "<tool_use_error>") {
		return nil
	}
	edit := &agents.Edit{Time: c.began, Path: disk.Abs(c.dir, name), Dir: c.dir, Before: cmp.Or(result.Before, result.BeforeMany)}
	for _, hunk := range result.Patch {
		lines := slices.DeleteFunc(hunk.Lines, func(line string) bool { return line == "" || line[0] == '\\' })
		edit.Hunks = append(edit.Hunks, agents.Hunk{Line: hunk.Start, Lines: lines})
	}
	switch c.name {
	case "Write":
		edit.After = cmp.Or(result.Content, in.Content)
		if result.Type == "create" || result.Type == "" && strings.HasPrefix(said, "File created successfully") {
			edit.Created, edit.Before = true, nil
		}
	case "NotebookEdit":
		if result.BeforeNotebook != nil && result.AfterNotebook != nil && *result.AfterNotebook != "" {
			edit.Before, edit.After = result.BeforeNotebook, result.AfterNotebook
		}
	case "Edit":
		// The result has the text as it was found in the file, whose quotes may be curly.
		if text := cmp.Or(result.New, in.New); text != nil {
			in.Edits = []replacement{{*cmp.Or(result.Old, &in.Old), *text, in.All}}
		}
	}
	if edit.After == nil && len(in.Edits) == 0 {
		return nil
	}
	if edit.Before == nil && !edit.Created {
		edit.Before = s.backups.before(edit, s.now)
	}
	replace(edit, in.Edits)
	return edit
}

// replace notes an edit's replacements, and makes them if the file is known.
func replace(edit *agents.Edit, replacements []replacement) {
	if len(replacements) == 0 {
		return
	}
	text, known := "", edit.Before != nil
	if known {
		text = *edit.Before
	}
	// Only a file that is missing or blank can be edited by replacing nothing.
	fills := replacements[0].Old == ""
	if fills {
		text, known, replacements = replacements[0].New, true, replacements[1:]
	} else if text == "" {
		edit.Before, known = nil, false
	}
	for _, r := range replacements {
		// Deleting the end of a line takes its line end too.
		if known && r.New == "" && !strings.HasSuffix(r.Old, "\n") && strings.Contains(text, r.Old+"\n") {
			r.Old += "\n"
		}
		if !fills {
			edit.Replaced = append(edit.Replaced, agents.Replacement(r))
		}
		if count := strings.Count(text, r.Old); known && r.Old != "" && (count == 1 || count > 1 && r.All) {
			text = strings.Replace(text, r.Old, r.New, count)
		} else {
			known = false
		}
	}
	if known {
		edit.After = &text
	}
}
