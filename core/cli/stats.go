package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) statsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "stats [flags] [A..B]",
		Short:   "Count agent, mixed and untraced lines, with survival and cost",
		GroupID: groupRead,
		Long: `Count the lines of HEAD by model, author, variable and folder, with how much
agent code survives and what it cost. Given A..B, count the lines that those
commits added. A lone revision is that commit. Uncommitted work is left out.
Lock files, and files marked linguist-generated, are counted apart.`,
		Example: `  tracelet stats
  tracelet stats --depth 2 main..HEAD`,
		Args:              noMoreThan(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var params api.StatsParams
	asJSON := jsonFlag(command)
	command.Flags().IntVar(&params.Depth, "depth", 1, "group folders `N` levels deep")
	command.RunE = func(_ *cobra.Command, args []string) error {
		params.Where, params.Range = a.where(), cmp.Or(args...)
		switch {
		case len(args) > 0 && params.Range == "":
			return usagef("the range is empty")
		case params.Depth < 1:
			return usagef("--depth must be 1 or more")
		}
		sum, err := a.service.Stats(params)
		if err != nil {
			return err
		}
		a.warn(sum.Warnings)
		if *asJSON {
			return a.printJSON(sum)
		}
		a.printStats(sum, params.Range)
		return nil
	}
	return command
}

func (a *app) printStats(sum api.Stats, span string) {
	const widest = 100
	width, lines := min(cmp.Or(a.columns(), widest), widest), stats.Lines(sum.Total)
	heading := "HEAD has " + stats.Count(lines, "line") + " in "
	if span != "" {
		heading = cell(span) + " added " + stats.Count(lines, "line") + " to "
	}
	a.println(a.paint(term.Bold, heading+stats.Count(sum.Files, "file")))
	if lines > 0 {
		a.println(a.bar(sum.Total, lines, width))
		var legend []string
		for i, part := range strings.Split(stats.Origins(sum.Total), ", ") {
			legend = append(legend, a.paint(shades[i].style, shades[i].block)+" "+part)
		}
		a.println(strings.Join(legend, "   "))
	}
	a.printProse("", term.Plain, stats.Effort(*sum.Total.Work)+"\n"+stats.Apart(sum.Generated))
	for _, table := range stats.Tables(sum) {
		a.println()
		a.printTable(table, width)
	}
}

// printTable gives bars the room that names and figures leave. Only a terminal gets names cut and rows left out.
func (a *app) printTable(table stats.Table, width int) {
	const mostRows, shortestName, longestBar = 15, 12, 24
	rows := table.Rows
	if a.env.Terminal && len(rows) > mostRows+1 {
		rows = rows[:mostRows]
	}
	nameWidth, widths := term.Width(cell(table.Title)), make([]int, len(table.Columns))
	for _, row := range rows {
		nameWidth = max(nameWidth, term.Width(cell(row.Name)))
		for i, text := range row.Cells {
			widths[i] = max(widths[i], 2+term.Width(text), 2+len(table.Columns[i]))
		}
	}
	for _, used := range widths {
		width -= used
	}
	if a.env.Terminal {
		nameWidth = min(nameWidth, max(shortestName, width*3/4))
	}
	line := func(name string, cells []string) string {
		text := term.Pad(term.Clip(cell(name), nameWidth), nameWidth)
		for i, figure := range cells {
			text += strings.Repeat(" ", widths[i]-term.Width(figure)) + figure
		}
		return text
	}
	a.println(a.paint(term.Bold, line(table.Title, table.Columns)))
	for _, row := range rows {
		a.println(strings.TrimRight(line(row.Name, row.Cells)+"  "+a.bar(row.Tally, table.Longest, min(longestBar, width-nameWidth-2)), " "))
	}
	if hidden := len(table.Rows) - len(rows); hidden > 0 {
		a.println(a.paint(term.Dim, "and "+stats.Number(hidden)+" more, which a pipe or --json gets"))
	}
}

// shades tell agent, mixed and untraced lines apart without colour.
var shades = [3]struct {
	block string
	style term.Style
}{{"█", term.Cyan}, {"▒", term.Yellow}, {"·", term.Dim}}

// bar draws a tally on a scale where longest fills width. Any line at all gets a block while there is room.
func (a *app) bar(t api.Tally, longest, width int) string {
	var bar string
	drawn, sum := 0, 0
	for i, lines := range []int{t.Agent, t.Mixed, t.Untraced} {
		if sum += lines; lines > 0 && drawn < width {
			blocks := max(1, (2*sum*width+longest)/(2*longest)-drawn)
			bar, drawn = bar+a.paint(shades[i].style, strings.Repeat(shades[i].block, blocks)), drawn+blocks
		}
	}
	return bar
}
