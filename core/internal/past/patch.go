package past

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// fit is how well a change applies to a text.
type fit int

const (
	misfit fit = iota
	// shifted is a change that applies, though at other lines than it names, or without naming any.
	shifted
	exact
)

// apply makes an edit's change in a text. An edit tool's arguments are exact, and the hunks tell where they applied.
func apply(edit agents.Edit, text string) (string, fit) {
	patched, how := applyHunks(edit.Hunks, text)
	if len(edit.Replaced) == 0 {
		return patched, how
	}
	for _, r := range edit.Replaced {
		r.Old, r.New = endedAs(text, r.Old), endedAs(text, r.New)
		if n := strings.Count(text, r.Old); r.Old == "" && text != "" || n == 0 || n > 1 && !r.All {
			return patched, how // Some tools match loosely.
		}
		text = strings.ReplaceAll(text, r.Old, r.New)
	}
	return text, max(how, shifted)
}

// endedAs gives a text the line ends of a file, where an agent has turned them into plain ones.
func endedAs(file, text string) string {
	if first, _, _ := strings.Cut(file, "\n"); strings.HasSuffix(first, "\r") && !strings.Contains(text, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// side is the lines of a hunk that are not marked with a sign.
func side(hunk agents.Hunk, without byte) (lines []string) {
	for _, line := range hunk.Lines {
		if line != "" && line[0] != without {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

func alike(a, b string) bool { return a == b || slices.Equal(strings.Fields(a), strings.Fields(b)) }

// applyHunks compares lines without their white space, and keeps the text's own for the context.
func applyHunks(hunks []agents.Hunk, text string) (string, fit) {
	if len(hunks) == 0 {
		return "", misfit
	}
	lines, how, next := slices.Collect(strings.Lines(text)), exact, 0
	var out strings.Builder
	write := func(line string) {
		if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") { // The last line had no end.
			out.WriteString(endedAs(text, "\n"))
		}
		out.WriteString(line)
	}
	for _, hunk := range hunks {
		old := side(hunk, '+')
		fitsAt := func(at int) bool {
			return at >= next && at+len(old) <= len(lines) && slices.EqualFunc(lines[at:at+len(old)], old, alike)
		}
		at := hunk.Line - 1
		if !fitsAt(at) {
			for at, how = next, shifted; !fitsAt(at); at++ {
				if at >= len(lines) {
					return "", misfit
				}
			}
		}
		for ; next < at; next++ {
			write(lines[next])
		}
		for _, line := range hunk.Lines {
			switch {
			case line == "":
			case line[0] == '+':
				write(strings.TrimSuffix(line[1:], "\r") + endedAs(text, "\n"))
			case line[0] == '-':
				next++
			default:
				write(lines[next])
				next++
			}
		}
	}
	if next < len(lines) {
		write(strings.Join(lines[next:], ""))
	}
	return out.String(), how
}

// inverted gives the hunks that undo some others.
func inverted(hunks []agents.Hunk) (undoing []agents.Hunk) {
	shift := 0
	for _, hunk := range hunks {
		undo := agents.Hunk{Line: hunk.Line + shift}
		for _, line := range hunk.Lines {
			if rest, ok := strings.CutPrefix(line, "+"); ok {
				line, shift = "-"+rest, shift+1
			} else if rest, ok := strings.CutPrefix(line, "-"); ok {
				line, shift = "+"+rest, shift-1
			}
			undo.Lines = append(undo.Lines, line)
		}
		undoing = append(undoing, undo)
	}
	return undoing
}

// excerpts gives as much of both sides as the edit itself holds.
func excerpts(edit agents.Edit) (before, after string) {
	var old, current []string
	switch {
	case edit.After != nil && (edit.Before != nil || len(edit.Hunks)+len(edit.Replaced) == 0):
		if edit.Before != nil {
			before = *edit.Before
		}
		return before, *edit.After
	case len(edit.Hunks) > 0:
		for _, hunk := range edit.Hunks {
			old, current = append(append(old, side(hunk, '+')...), ""), append(append(current, side(hunk, '-')...), "")
		}
	default:
		for _, r := range edit.Replaced {
			old, current = append(old, r.Old, ""), append(current, r.New, "")
		}
	}
	return strings.Join(old, "\n"), strings.Join(current, "\n")
}
