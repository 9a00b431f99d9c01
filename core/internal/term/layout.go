package term

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

const tabStop = 8

// Width counts the columns that a line without tabs takes.
func Width(line string) int { return uniseg.StringWidth(line) }

// Pad adds spaces until a line takes width columns.
func Pad(line string, width int) string {
	return line + strings.Repeat(" ", max(0, width-Width(line)))
}

// Clip cuts a line to width columns, ending it with an ellipsis if it is longer.
func Clip(line string, width int) string {
	if Width(line) <= width {
		return line
	}
	used, rest, state := 0, line, -1
	for {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if used+columns >= width {
			return strings.TrimRight(line[:len(line)-len(rest)], " ") + "…"
		}
		used, rest, state = used+columns, after, next
	}
}

// ExpandTabs turns tabs into spaces, so that a line keeps its shape behind a margin.
func ExpandTabs(line string) string {
	var expanded strings.Builder
	column := 0
	for {
		before, after, found := strings.Cut(line, "\t")
		expanded.WriteString(before)
		if !found {
			return expanded.String()
		}
		column += Width(before)
		gap := tabStop - column%tabStop
		expanded.WriteString(strings.Repeat(" ", gap))
		column, line = column+gap, after
	}
}

// Wrap breaks a line at spaces into lines of at most width columns that keep
// its indentation. A longer word stays whole, so that it can be copied.
func Wrap(line string, width int) []string {
	line = ExpandTabs(line)
	body := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(body)]
	var lines []string
	start, end, used := 0, 0, len(indent)
	for word := range strings.SplitAfterSeq(body, " ") {
		columns := Width(strings.TrimSuffix(word, " "))
		if end > start && columns > 0 && used+columns > width {
			lines = append(lines, indent+strings.TrimRight(body[start:end], " "))
			start, used = end, len(indent)
		}
		end, used = end+len(word), used+columns+1
	}
	return append(lines, indent+body[start:])
}

// Bytes writes a size for a person.
func Bytes(size int64) string {
	switch {
	case size < 1<<20:
		return fmt.Sprintf("%d KiB", size>>10)
	case size < 1<<30:
		return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", float64(size)/(1<<30))
}
