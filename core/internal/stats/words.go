package stats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Table is one grouping in words, the same for a terminal, Markdown and HTML. Its text is not escaped.
type Table struct {
	Title   string
	Columns []string
	Rows    []Row
	// Longest is the most lines in a row, to which bars are scaled.
	Longest int
}

// Row is a group, with one cell for each column.
type Row struct {
	api.Group
	Cells []string
}

const nameless = "(none)"

// Tables lays out the groupings that have something to say.
func Tables(s api.Stats) []Table {
	tables := []Table{ofTasklets("Model", s.Models), ofTasklets("Author", s.Authors)}
	for _, name := range slices.Sorted(maps.Keys(s.Vars)) {
		tables = append(tables, ofTasklets("Variable "+name, s.Vars[name]))
	}
	return slices.DeleteFunc(append(tables, OfPlaces("Folder", s.Folders)), func(t Table) bool {
		return len(t.Rows) == 0 || len(t.Rows) == 1 && t.Rows[0].Name == nameless
	})
}

// OfPlaces lays out folders or files.
func OfPlaces(title string, groups []api.Group) Table {
	return table(title, []string{"Agent", "Mixed", "Untraced", "Traced"}, groups, func(g api.Group) []string {
		return []string{Number(g.Agent), Number(g.Mixed), Number(g.Untraced), Percent(g.Agent+g.Mixed, Lines(g.Tally))}
	})
}

func ofTasklets(title string, groups []api.Group) Table {
	return table(title, []string{"Agent", "Mixed", "Survives", "Tokens", "Cost"}, groups, func(g api.Group) []string {
		work := cmp.Or(g.Work, &api.Work{})
		return []string{Number(g.Agent), Number(g.Mixed), Percent(work.Remaining, work.Written), Tokens(work.Tokens), costOf(*work)}
	})
}

func table(title string, columns []string, groups []api.Group, cells func(api.Group) []string) Table {
	t := Table{Title: title, Columns: columns}
	for _, g := range groups {
		g.Name = cmp.Or(g.Name, nameless)
		t.Rows, t.Longest = append(t.Rows, Row{g, cells(g)}), max(t.Longest, Lines(g.Tally))
	}
	return t
}

// unknown stands for a figure that nobody reported, which zero would misstate.
const unknown = "–"

// Number groups digits in threes.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count puts a number before a noun that takes an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent says 0% only of nothing, and 100% only of all.
func Percent(part, whole int) string {
	if whole == 0 {
		return unknown
	}
	switch rounded := (200*part + whole) / (2 * whole); {
	case rounded == 0 && part > 0:
		return "<1%"
	case rounded == 100 && part < whole:
		return ">99%"
	default:
		return strconv.Itoa(rounded) + "%"
	}
}

// Tokens adds up every kind, cached ones too.
func Tokens(t api.Tokens) string {
	switch n := t.Input + t.Output + t.Reasoning + t.CacheRead + t.CacheWrite; {
	case n == 0:
		return unknown
	case n < 10_000:
		return Number(n)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	default:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
}

// Dollars rounds to cents.
func Dollars(cost float64) string {
	switch {
	case cost == 0:
		return unknown
	case cost < 0.005:
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", cost)
}

// costOf says where a sum is only a part of the cost, or there is none.
func costOf(w api.Work) string {
	switch {
	case w.CostUnknown == 0:
		return Dollars(w.Cost)
	case w.Cost == 0:
		return "unknown"
	}
	return Dollars(w.Cost) + " + unknown"
}

// Origins says how some lines divide.
func Origins(t api.Tally) string {
	part := func(n int, origin string) string { return Number(n) + " " + origin + " (" + Percent(n, Lines(t)) + ")" }
	return part(t.Agent, "agent") + ", " + part(t.Mixed, "mixed") + ", " + part(t.Untraced, "untraced")
}

// Apart says in a sentence what the counts leave out, or nothing.
func Apart(g *api.Generated) string {
	if g == nil {
		return ""
	}
	return "Counted apart: " + Count(Lines(g.Tally), "line") + " in " + Count(g.Files, "lock or generated file") + "."
}

// Effort says in a sentence or two what some tasklets wrote, kept and cost.
func Effort(w api.Work) string {
	if w.Tasklets == 0 {
		return "No tasklet is behind these commits."
	}
	text := Count(w.Tasklets, "tasklet") + " wrote " + Count(w.Written, "line")
	if w.Written > 0 {
		text += ", with " + Number(w.Remaining) + " surviving (" + Percent(w.Remaining, w.Written) + ")"
	}
	spent := slices.DeleteFunc([]string{Tokens(w.Tokens) + " tokens", Dollars(w.Cost)}, func(s string) bool { return strings.HasPrefix(s, unknown) })
	if len(spent) > 0 {
		text += ", for " + strings.Join(spent, " and ")
	}
	switch {
	case w.CostUnknown == w.Tasklets:
		text += ". The cost is unknown"
	case w.CostUnknown > 0:
		text += ". The cost of " + Count(w.CostUnknown, "tasklet") + " is unknown"
	}
	return text + "."
}
