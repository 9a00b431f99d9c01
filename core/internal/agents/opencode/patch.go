package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// patched gives an edit for each file of a patch. The model's text has the exact white space, and
// the tool's result has line numbers, with the indentation that all lines share taken off.
func (c *call) patched() []agents.Edit {
	edits := readPatch(c.Input.PatchText)
	for i := range edits {
		e := &edits[i]
		e.Replaced = asReplacements(e.Hunks)
		if len(c.Metadata.Files) != len(edits) {
			continue
		}
		result := c.Metadata.Files[i]
		if e.From != "" {
			e.From, e.Path = cmp.Or(result.FilePath, e.From), cmp.Or(result.MovePath, e.Path)
		} else {
			e.Path = cmp.Or(result.FilePath, e.Path)
		}
		if e.Created {
			continue
		}
		if e.Before = result.Before; !e.Deleted {
			e.After = result.After
		}
		if hunks := result.hunks(); len(hunks) > 0 {
			e.Hunks = hunks
		}
	}
	return slices.DeleteFunc(edits, func(e agents.Edit) bool { return e.Path == "" })
}

// readPatch reads the format of apply_patch, whose hunks have no line numbers.
func readPatch(text string) (edits []agents.Edit) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if header == "*** Add File" || header == "*** Update File" || header == "*** Delete File" {
			edits = append(edits, agents.Edit{Path: name, Created: header == "*** Add File", Deleted: header == "*** Delete File"})
			continue
		}
		if len(edits) == 0 {
			continue
		}
		switch e := &edits[len(edits)-1]; {
		case header == "*** Move to":
			e.From, e.Path = e.Path, name
		case strings.HasPrefix(line, "@@"):
			e.Hunks = append(e.Hunks, agents.Hunk{})
		case line != "" && strings.ContainsRune(" -+", rune(line[0])):
			if len(e.Hunks) == 0 {
				e.Hunks = []agents.Hunk{{}}
			}
			last := &e.Hunks[len(e.Hunks)-1]
			last.Lines = append(last.Lines, line)
		}
	}
	for i := range edits {
		e := &edits[i]
		e.Hunks = slices.DeleteFunc(e.Hunks, func(h agents.Hunk) bool { return len(h.Lines) == 0 })
		if e.Created {
			content := ""
			for _, hunk := range e.Hunks {
				content += side(hunk, '-')
			}
			e.After, e.Hunks = &content, nil
		}
	}
	return edits
}

// asReplacements gives none if any hunk has nothing to replace.
func asReplacements(hunks []agents.Hunk) (replacements []agents.Replacement) {
	for _, hunk := range hunks {
		old := side(hunk, '+')
		if old == "" {
			return nil
		}
		replacements = append(replacements, agents.Replacement{Old: old, New: side(hunk, '-')})
	}
	return replacements
}

// side is a hunk's text without the lines that have a sign.
func side(hunk agents.Hunk, without byte) string {
	var text strings.Builder
	for _, line := range hunk.Lines {
		if line[0] != without {
			text.WriteString(line[1:])
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// wholeFiles reads a turn's diff of a file that existed before it. Its patch is one hunk that spans the file.
func (d fileDiff) wholeFiles() (before, after string, ok bool) {
	if d.Before != nil && d.After != nil {
		return *d.Before, *d.After, *d.Before != "" || d.Status == "modified"
	}
	hunks := d.hunks()
	if len(hunks) != 1 || hunks[0].Line != 1 || d.Status == "added" {
		return "", "", false
	}
	before, after = side(hunks[0], '+'), side(hunks[0], '-')
	sign := byte(0)
	for line := range strings.Lines(d.Patch) {
		// This mark says that the line above it has no line end.
		if line[0] == '\\' && sign != '+' {
			before = strings.TrimSuffix(before, "\n")
		}
		if line[0] == '\\' && sign != '-' {
			after = strings.TrimSuffix(after, "\n")
		}
		sign = line[0]
	}
	return before, after, before != "" || d.Status == "modified"
}
