package contextpack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/markdown"
)

// Change is two versions of a file. A side on which it does not exist is nil.
type Change struct {
	// Kind starts its heading, as in "Staged".
	Kind string
	// From is the path before a rename.
	Path, From    string
	Before, After []byte
	// Behind, if set, gives the tasklets behind some lines of After, and Removers those that removed some lines of Before.
	Behind, Removers func(lines []int) []api.Tasklet
}

// AddChange adds the diff of a file that Admit has passed. It compares the two
// versions after redacting each whole: a hunk from the middle of a key shows
// nothing by which the filter could know it.
func (b *Builder) AddChange(c Change) {
	before, beforeReason := decode(c.Before)
	after, afterReason := decode(c.After)
	if holdsKeys(c.From) {
		beforeReason = reasonKeys
	}
	if reason := cmp.Or(beforeReason, afterReason); reason != "" {
		b.Omit(c.Path, "diff: "+reason)
		return
	}
	outputsOnly := false
	if isNotebook(c.Path) {
		storedBefore, stored, changed := before, after, before != after
		before, _ = cellsOf(before)
		after, _ = cellsOf(after)
		if outputsOnly = changed && before == after; c.Behind != nil {
			c.Behind = behindCells(c.Behind, stored, after)
		}
		if c.Removers != nil {
			c.Removers = behindCells(c.Removers, storedBefore, before)
		}
	}
	hunks, _, _ := diff.Unified(diff.Parse([]byte(b.Filter.Code(before))), diff.Parse([]byte(b.Filter.Code(after))))
	if len(hunks) > max(b.MaxFileBytes, DefaultMaxFileBytes) || len(hunks) > b.MaxFileBytes && max(len(before), len(after)) > b.MaxFileBytes {
		b.Omit(c.Path, fmt.Sprintf("diff: too large: over the limit of %d bytes", b.MaxFileBytes))
		return
	}
	from, to := "a/"+b.spell(b.relative(cmp.Or(c.From, c.Path))), "b/"+b.spell(b.relative(c.Path))
	header := "diff --git " + from + " " + to + "\n"
	if c.Before == nil {
		from = "/dev/null"
	} else if c.After == nil {
		to = "/dev/null"
	}
	header += "--- " + from + "\n+++ " + to + "\n"

	blocks := []string{"### " + c.Kind + ": " + b.code(c.Path)}
	lossy := garbled(c.Before) || garbled(c.After)
	if lossy {
		blocks = append(blocks, notUTF8)
	}
	switch {
	case outputsOnly && c.From == "":
		blocks = append(blocks, "Only its outputs or its metadata changed.")
	case hunks == "" && before != after:
		blocks = append(blocks, "Only redacted text changed.", markdown.Fenced("diff", header))
	case hunks == "" && c.From == "" && (c.Before == nil) == (c.After == nil):
		blocks = append(blocks, "Only its mode or its line ends changed.")
	case hunks == "" || c.Behind == nil:
		blocks = append(blocks, markdown.Fenced("diff", header+hunks))
	default:
		for hunk := range strings.SplitSeq(hunks[len("@@"):], "\n@@") {
			blocks = append(blocks, markdown.Fenced("diff", header+"@@"+hunk), b.credit(c, hunk))
			header = ""
		}
	}
	p := &part{section: sectionDiff, name: b.relative(c.Path), rank: rankMentioned, garbled: lossy, forms: []form{{text: strings.Join(blocks, "\n")}}}
	if b.Range != "" {
		p.rank = rankFocus
	}
	if lang.IsLock(c.Path) {
		p.rank = rankLock
	}
	b.add(p)
}

// signedLines numbers the lines that a hunk adds or removes. The hunk starts after its first "@@".
func signedLines(hunk string, sign byte) (lines []int) {
	header, body, _ := strings.Cut(hunk, "\n")
	var number int
	_, _ = fmt.Sscanf(header[strings.IndexByte(header, sign)+1:], "%d", &number) // The diff package wrote it.
	for line := range strings.Lines(body) {
		if line[0] == sign {
			lines = append(lines, number)
		}
		if line[0] == sign || line[0] == ' ' {
			number++
		}
	}
	return lines
}

// credit names the tasklets that wrote a hunk's lines, and any others that removed some.
func (b *Builder) credit(c Change, hunk string) string {
	var writers, removers []api.Tasklet
	if added := signedLines(hunk, '+'); len(added) > 0 {
		writers = c.Behind(added)
	}
	if removed := signedLines(hunk, '-'); len(removed) > 0 && c.Removers != nil {
		removers = slices.DeleteFunc(c.Removers(removed), func(t api.Tasklet) bool {
			return slices.ContainsFunc(writers, func(writer api.Tasklet) bool { return writer.ID == t.ID })
		})
	}
	return cmp.Or(b.cite("Behind this hunk:", writers)+b.cite("Removed lines in this hunk:", removers), "No recorded prompt is behind this hunk.\n")
}

// cite gives each tasklet the start of the prompt that made the change.
func (b *Builder) cite(lead string, tasklets []api.Tasklet) string {
	const maxQuoted = 300
	var rows []string
	for _, t := range tasklets {
		quoted := t.Title
		if len(t.Prompts) > 0 {
			quoted = t.Prompts[len(t.Prompts)-1].Text
		}
		if quoted = b.Filter.Text(quoted); len(quoted) > maxQuoted {
			quoted = strings.ToValidUTF8(quoted[:maxQuoted], "") + "…"
		}
		rows = append(rows, "- Tasklet "+markdown.Code(t.ID)+": "+markdown.Code(quoted))
	}
	if len(rows) == 0 {
		return ""
	}
	return strings.Join(slices.Insert(rows, 0, lead), "\n") + "\n"
}
