// Package report writes the prompts behind some commits as Markdown or as one
// HTML page. Make gathers and redacts, and the two formats escape what they are given.
package report

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/stats"
)

// Report is what both formats show.
type Report struct {
	// Range is as it was typed.
	Range   string
	Commits int
	Stats   api.Stats
	// Tasklets is oldest first.
	Tasklets []stats.Tasklet
	// Tests holds the verdicts, by tasklet.
	Tests map[string]*api.Tests
	Files []File
}

// File is a changed file.
type File struct {
	// From is its name before a rename.
	Path, From string
	// Status is empty for a file that was only modified.
	Status            string
	Binary, Generated bool
	Added, Removed    int
	api.Tally

	// The rest is nil if the diff is left out. Ranges is the blame of After, and Removers has a tasklet for each line of Before that one removed.
	Before, After *diff.Text
	Hunks         []diff.Hunk
	Ranges        []api.Range
	Removers      []string
}

// Rows counts the lines of a diff.
func Rows(hunks []diff.Hunk) (rows int) {
	for _, hunk := range hunks {
		rows += len(hunk.Rows)
	}
	return rows
}

func (r Report) scope() string {
	lines := stats.Lines(r.Stats.Total)
	text := stats.Count(r.Commits, "commit") + " added " + stats.Count(lines, "line")
	if lines > 0 {
		text += " to " + stats.Count(r.Stats.Files, "file") + ": " + stats.Origins(r.Stats.Total)
	}
	return strings.TrimSpace(text + ". " + stats.Apart(r.Stats.Generated))
}

// outcome says what became of a tasklet's lines.
func outcome(t stats.Tasklet) string {
	if t.Work == nil {
		return "earlier work, of which these commits move or change " + stats.Count(stats.Lines(t.Tally), "line")
	}
	text := "wrote no new lines"
	if t.Work.Written > 0 {
		text = stats.Number(t.Work.Remaining) + " of " + stats.Count(t.Work.Written, "line") + " surviving"
	}
	if t.Removed > 0 {
		text += ", removed " + stats.Number(t.Removed)
	}
	return text
}

func short(id string) string { return id[:min(len(id), 8)] }
