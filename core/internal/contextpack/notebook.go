package contextpack

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tracelet/tracelet/core/internal/diff"
)

func isNotebook(file string) bool { return strings.EqualFold(path.Ext(file), ".ipynb") }

// cellSource is stored as one string or as a list of them.
type cellSource string

func (s *cellSource) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = cellSource(strings.Join(lines, ""))
	return nil
}

type notebook struct {
	Cells []struct {
		Type   string `json:"cell_type"`
		Source cellSource
		// Input and Worksheets are those of format 3.
		Input cellSource
	}
	Worksheets []notebook
	Metadata   struct {
		Kernelspec   struct{ Language string }
		LanguageInfo struct{ Name string } `json:"language_info"`
	}
}

var inlineData = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(data:[\w.+-]+/[\w.+-]+(?:;[\w=.-]+)*;base64,)[a-z0-9+/=%]+`)
})

// withoutImages empties the data: addresses in which prose holds its pictures.
func withoutImages(text string) string { return inlineData().ReplaceAllString(text, "${1}[left out]") }

// cellsOf writes a notebook's cells as one script, with the "# %%" lines that editors know, and
// gives the suffix or name of its language. Text in which no cell can be found stays as it is.
func cellsOf(text string) (cells, language string) {
	var n notebook
	var out strings.Builder
	if json.Unmarshal([]byte(text), &n) != nil {
		// Package diff finds the sources even in a notebook with a merge conflict.
		lines, _ := sourceLines(text)
		if len(lines) == 0 {
			return text, "json"
		}
		return withoutImages(strings.Join(lines, "\n")), "text"
	}
	for _, sheet := range n.Worksheets {
		n.Cells = append(n.Cells, sheet.Cells...)
	}
	if n.Cells == nil {
		return text, "json"
	}
	for _, cell := range n.Cells {
		source := string(cell.Source + cell.Input)
		if out.WriteString("# %%"); cell.Type != "code" {
			out.WriteString(" [" + cell.Type + "]")
			source = withoutImages(source)
		}
		out.WriteString("\n" + strings.TrimRight(source, "\n") + "\n\n")
	}
	return strings.TrimSuffix(out.String(), "\n"), cmp.Or(n.Metadata.LanguageInfo.Name, n.Metadata.Kernelspec.Language, "python")
}

// sourceLines gives the lines of a notebook's cells, and for each the line of the file that stores it, from 1.
func sourceLines(text string) (lines []string, stored []int) {
	unfolded := diff.Parse([]byte(text)).Unfolded()
	for i := 0; unfolded.IsUnfolded() && i < unfolded.Len(); i++ {
		var line string
		if json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimSpace(string(unfolded.Line(i))), ",")), &line) == nil {
			lines, stored = append(lines, strings.TrimSuffix(line, "\n")), append(stored, unfolded.Home(i)+1)
		}
	}
	return lines, stored
}

// behindCells lets a function of a notebook's stored lines take the lines of its cells.
func behindCells[T any](behind func([]int) []T, text, cells string) func([]int) []T {
	sources, stored := sourceLines(text)
	homes, next := map[int]int{}, 0
	for i, line := range strings.Split(cells, "\n") {
		if next < len(sources) && (line == sources[next] || strings.Contains(line, "[left out]") && line == withoutImages(sources[next])) {
			homes[i+1], next = stored[next], next+1
		}
	}
	return func(lines []int) []T {
		rows := make([]int, len(lines))
		for i, line := range lines {
			rows[i] = homes[line]
		}
		slices.Sort(rows)
		return behind(rows)
	}
}
