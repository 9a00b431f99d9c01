package cli

import (
	"fmt"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

// overviewRow is a changed file, and what else there is to say of it.
type overviewRow struct {
	api.ChangedFile
	note string
}

func locatedRows(files []api.TaskletFile) (rows []overviewRow) {
	for _, file := range files {
		row := overviewRow{ChangedFile: file.ChangedFile}
		if file.Now == "" && file.Status != api.FileDeleted {
			row.note = "gone since"
		} else if file.Now != "" && file.Now != file.Path {
			row.note = "now " + file.Now
		}
		rows = append(rows, row)
	}
	return rows
}

func fromTo(from, path string) string {
	if from == "" {
		return path
	}
	return from + " → " + path
}

// printOverview gives each file a line, with git's letter for its status.
func (a *app) printOverview(rows []overviewRow) {
	const widest = 60
	width := 0
	for _, row := range rows {
		width = max(width, min(widest, term.Width(cell(fromTo(row.From, row.Path)))))
	}
	for _, row := range rows {
		size := a.paint(term.Green, fmt.Sprint("+", row.Added)) + " " + a.paint(term.Red, fmt.Sprint("-", row.Removed))
		if row.Binary {
			size = "binary"
		}
		if row.Mode != "" {
			size += "  mode " + row.Mode
		}
		if row.Generated {
			size += a.paint(term.Dim, "  generated")
		}
		if row.note != "" {
			size += a.paint(term.Dim, "  "+cell(row.note))
		}
		a.println("  ", strings.ToUpper(string(row.Status[:1])), " ", term.Pad(cell(fromTo(row.From, row.Path)), width), "  ", size)
	}
}

// totalOf adds up the rows, and the generated ones apart.
func totalOf(rows []overviewRow) string {
	type sum struct{ files, added, removed int }
	sums := map[bool]sum{}
	for _, row := range rows {
		s := sums[row.Generated]
		sums[row.Generated] = sum{s.files + 1, s.added + row.Added, s.removed + row.Removed}
	}
	say := func(s sum, noun string) string {
		return fmt.Sprintf("%s, +%d -%d", plural(s.files, noun), s.added, s.removed)
	}
	if sums[true].files == 0 {
		return say(sums[false], "file")
	}
	return say(sums[false], "file") + "; " + say(sums[true], "generated file")
}
