package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// call is one that patches, talks or runs a command, and has not returned.
type call struct {
	began time.Time
	talk  *agents.Arguments
	// edits are what the model's patch says. They are told only if Codex does not say what it made of the patch.
	edits []agents.Edit
	// command is a shell call's. polls is the process at which a call looks again.
	command, polls string
}

// change is what Codex did to one file.
type change struct {
	Type    string  `json:"type"`
	Content *string `json:"content"`
	Diff    string  `json:"unified_diff"`
	Moved   string  `json:"move_path"`
}

// shellPatch matches a command that does nothing but apply a patch, as a list of words on a line each or as a script.
// It gives the folder that the command moves to, and the patch.
var shellPatch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\S*sh\n-l?c\n)?\s*(?:cd +("[^"$\x60\\]+"|'[^']+'|[\w./:@+-]+) *&& *)?apply_?patch *(?:<< *['"]?\w+['"]? *)?\r?\n` +
		`(\*\*\* Begin Patch(?s:.*?)\n\*\*\* End Patch)\s*\w*\s*$`)
})

func (t *thread) called(p *payload) {
	tools := Agent.Tools[0]
	talks, patches := slices.Contains(tools.Talk, p.Name), slices.Contains(tools.Patch, p.Name)
	shell := slices.Contains(tools.Shell, p.Name) || p.Name == "container.exec" || p.Type == "local_shell_call"
	polls := p.Name == "write_stdin"
	if !talks && !patches && !shell && !polls {
		return
	}
	input := p.Input
	if p.Action != nil {
		input = p.Action
	} else if p.Arguments != nil {
		var inner string
		agents.Skim(p.Arguments, &inner)
		input = []byte(inner)
	}
	in, c := agents.ReadArguments(input), call{began: t.now}
	switch {
	case talks:
		c.talk = &in
		t.talk(p.CallID, c, nil)
	case patches:
		c.edits = readPatch(in.Script, t.dir)
	case polls:
		var poll struct {
			Process json.RawMessage `json:"session_id"`
		}
		agents.Decode(input, &poll)
		c.polls = strings.Trim(string(poll.Process), `"`)
	default:
		var action struct {
			Dir string `json:"working_directory"`
		}
		agents.Decode(p.Action, &action)
		var match []string
		if strings.Contains(in.Script, "*** Begin Patch") {
			match = shellPatch().FindStringSubmatch(in.Script)
		}
		if match == nil {
			c.command = cmp.Or(commandLine(in.Command), in.Script)
			delete(t.commands.told, p.CallID) // A provider's ids can repeat.
		} else {
			c.edits = readPatch(match[2], within(within(t.dir, cmp.Or(in.Workdir, action.Dir)), strings.Trim(match[1], `"'`)))
		}
	}
	t.calls[p.CallID] = c
}

// within resolves a path. It gives "" for a relative one in an unknown folder.
func within(dir, name string) string {
	if name = disk.Slashed(name); !disk.IsAbs(name) && !disk.IsAbs(dir) {
		return ""
	}
	return disk.Abs(dir, name)
}

func (t *thread) talk(id string, c call, response []byte) {
	step := t.step()
	step.ID = agents.Stamp(c.began)
	t.out.Talk(step, id, *c.talk, response)
}

func (t *thread) returned(p *payload) {
	c, known := t.calls[p.CallID]
	delete(t.calls, p.CallID)
	switch {
	case !known:
	case c.talk != nil:
		t.talk(p.CallID, c, p.Output)
	case c.command != "" || c.polls != "":
		t.commandReturned(p.CallID, c, p.Output)
	case succeeded(p.Output):
		t.edited(c.edits, c.began)
	}
}

// succeeded reads a patch's output, which is plain or JSON in a string. A failure quotes the patch, which may hold any words.
func succeeded(output json.RawMessage) bool {
	const success = "Success. Updated the following files:"
	var text string
	var inner struct {
		Output string `json:"output"`
	}
	agents.Skim(output, &text)
	agents.Skim([]byte(text), &inner)
	text = cmp.Or(inner.Output, text)
	if strings.HasPrefix(text, "Exit code: 0\n") || strings.HasPrefix(text, "Wall time:") || strings.HasPrefix(text, "Chunk ID:") {
		_, text, _ = strings.Cut(text, "Output:\n")
	}
	return strings.HasPrefix(text, success)
}

// patched tells what Codex says that a patch did.
func (t *thread) patched(p *payload, id string, raw json.RawMessage, success bool) {
	var changes map[string]change
	agents.Decode(raw, &changes)
	var edits []agents.Edit
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		c, edit := changes[name], agents.Edit{Path: within(t.dir, name)}
		switch {
		case c.Type == "add" && c.Content != nil:
			edit.After = c.Content // It is not known to be new: Codex also adds over a file that exists.
		case c.Type == "delete":
			edit.Deleted, edit.Before = true, c.Content
		case c.Type == "update":
			diff := c.Diff
			if c.Moved != "" {
				edit.From, edit.Path = edit.Path, within(t.dir, c.Moved)
				diff = strings.TrimSuffix(diff, "\n\nMoved to: "+c.Moved)
			}
			edit.Hunks = agents.ReadHunks(diff)
		default:
			t.out.Skip(agents.Unknown(c.Type))
			continue
		}
		edits = append(edits, edit)
	}
	began := t.now
	if p.Started > 0 {
		began = time.UnixMilli(p.Started).UTC()
	}
	if c, known := t.calls[id]; known {
		began = c.began
	} else if len(edits) > 0 {
		// A patch that was written as a command can be run as a call of its own.
		maps.DeleteFunc(t.calls, func(_ string, c call) bool {
			return slices.ContainsFunc(c.edits, func(e agents.Edit) bool { return e.Path == edits[0].Path })
		})
	}
	if delete(t.calls, id); success {
		t.edited(edits, began)
	}
}

func (t *thread) edited(edits []agents.Edit, began time.Time) {
	for _, edit := range edits {
		if edit.Path == "" {
			continue
		}
		t.recall(&edit)
		step := t.step()
		edit.Time, edit.Dir, edit.Commit, step.Edit = began, t.dir, t.commit, &edit
		t.out.Add(step)
	}
}

// readPatch reads the format of apply_patch, whose hunks have no line numbers.
func readPatch(patch, dir string) (edits []agents.Edit) {
	var added *strings.Builder
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		name, last := strings.TrimSpace(name), len(edits)-1
		if last >= 0 && added == nil && !edits[last].Deleted && strings.HasPrefix(line, " ") {
			header = "" // It is context, whatever it says.
		}
		switch {
		case header == "*** Add File":
			added, edits = new(strings.Builder), append(edits, agents.Edit{Path: within(dir, name), After: new(string)})
		case header == "*** Update File" || header == "*** Delete File":
			added, edits = nil, append(edits, agents.Edit{Path: within(dir, name), Deleted: header == "*** Delete File"})
		case header == "*** End Patch":
			return edits
		case last < 0 || edits[last].Deleted:
		case header == "*** Move to":
			edits[last].From, edits[last].Path = edits[last].Path, within(dir, name)
		case added != nil:
			if text, is := strings.CutPrefix(line, "+"); is {
				added.WriteString(text + "\n")
				*edits[last].After = added.String()
			}
		case strings.HasPrefix(line, "@@"):
			if hunks := edits[last].Hunks; len(hunks) == 0 || hunks[len(hunks)-1].Lines != nil {
				edits[last].Hunks = append(hunks, agents.Hunk{})
			}
		case line == "" || strings.ContainsRune(" -+", rune(line[0])):
			if edits[last].Hunks == nil {
				edits[last].Hunks = []agents.Hunk{{}}
			}
			hunk := &edits[last].Hunks[len(edits[last].Hunks)-1]
			hunk.Lines = append(hunk.Lines, cmp.Or(line, " "))
		}
	}
	return edits
}
