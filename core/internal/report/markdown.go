package report

import (
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/markdown"
	"github.com/tracelet/tracelet/core/internal/stats"
)

// Markdown is for a pull request's description or a comment. Tables and conversations are folded.
func (r Report) Markdown() string {
	parts := []string{"## Prompts behind " + markdown.Code(r.Range), markdown.Inline(r.scope() + " " + stats.Effort(*r.Stats.Total.Work))}
	if len(r.Tasklets) == 0 {
		return strings.Join(parts, "\n\n") + "\n"
	}
	var tables []string
	for _, table := range append(stats.Tables(r.Stats), r.tracedFiles()) {
		if len(table.Rows) > 0 {
			tables = append(tables, markdownTable(table))
		}
	}
	parts = append(parts, folded("Lines by model, author, folder and file", tables))
	for i, t := range r.Tasklets {
		facts := markdown.Facts(t.Tasklet, r.Tests[t.ID]) + "\n- Lines: " + outcome(t)
		for _, line := range markdown.Gist(t.Tasklet) {
			facts += "\n- " + line[0] + ": " + markdown.Inline(line[1])
		}
		parts = append(parts, "### "+strconv.Itoa(i+1)+". "+markdown.Inline(t.Title), facts)
		if len(t.Prompts) > 0 {
			parts = append(parts, folded(stats.Count(len(t.Prompts), "prompt"), markdown.Conversation(t.Prompts, 4)))
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (r Report) tracedFiles() stats.Table {
	var files []api.Group
	for _, file := range r.Files {
		if file.Agent+file.Mixed > 0 && !file.Generated {
			files = append(files, api.Group{Name: file.Path, Tally: file.Tally})
		}
	}
	return stats.OfPlaces("File", stats.Ranked(files))
}

// folded takes a label of Tracelet's own, since that is raw HTML.
func folded(label string, parts []string) string {
	return "<details>\n<summary>" + label + "</summary>\n\n" + strings.Join(parts, "\n\n") + "\n\n</details>"
}

func markdownTable(t stats.Table) string {
	line := func(first string, rest []string) string {
		text := "|"
		for _, cell := range append([]string{first}, rest...) {
			text += " " + markdown.Inline(cell) + " |"
		}
		return text
	}
	lines := []string{line(t.Title, t.Columns), "|---|" + strings.Repeat("--:|", len(t.Columns))}
	for _, row := range t.Rows {
		lines = append(lines, line(row.Name, row.Cells))
	}
	return strings.Join(lines, "\n")
}
