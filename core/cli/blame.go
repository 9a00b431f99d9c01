package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) blameCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "blame [--json] [-L START,END] [--contents FILE] [REV] [--] PATH",
		Short:   "Show the tasklet behind each line of a file",
		GroupID: groupRead,
		Long: `Show the tasklet behind each line of a file, in the work tree or at REV.

A traced line starts with the id of the tasklet that wrote it, and the first
line of each block also has the tasklet's title. A ~ after the id marks a mixed
line: an agent wrote it and a person changed it. A line with no id is untraced.
Where an agent was at work on such a line, the reason follows on stderr.`,
		Example: `  tracelet blame src/app.py
  tracelet blame -L 40,+10 v1.2 -- src/app.py
  tracelet blame --json --contents - src/app.py < draft.py`,
		Args: needs("a PATH", 1),
	}
	asJSON := jsonFlag(command)
	ranges := command.Flags().StringArrayP("lines", "L", nil, "only the lines in `RANGE`: START,END or START,+COUNT; either end may be left out")
	contents := command.Flags().String("contents", "", "blame the text of `FILE` as if it were at PATH; - reads stdin")
	completeFlag(command, "lines", cobra.NoFileCompletions)

	command.RunE = func(command *cobra.Command, args []string) error {
		revision, path, err := revisionAndTarget(command, args)
		if err != nil {
			return err
		}
		// As in git blame, the revision may also come last.
		if revision != "" && command.ArgsLenAtDash() < 0 && !a.service.IsRevision(a.where(), revision) &&
			(a.exists(revision) && !a.exists(path) || a.service.IsRevision(a.where(), path)) {
			revision, path = path, revision
		}
		if err := refuseEmpty(command, "contents"); err != nil {
			return err
		}
		params := api.BlameParams{Where: a.where(), Path: a.path(path), Rev: revision, Brief: !*asJSON, WithText: !*asJSON}
		if len(*ranges) > 1 {
			return usagef("-L can be given only once")
		}
		for _, text := range *ranges {
			lines, err := parseSpan(text)
			if err != nil {
				return err
			}
			params.Start, params.End = lines.start, lines.end
		}
		if *contents != "" {
			if params.Contents, err = a.readInput(*contents); err != nil {
				return err
			}
		}

		blame, err := a.blame(params)
		if err != nil {
			return err
		}
		defer a.warn(blame.Warnings)
		switch {
		case *asJSON:
			return a.printJSON(blame)
		case blame.Binary:
			a.say(blame.Path + " is binary, so it has no lines to blame")
		default:
			a.printBlame(blame, max(1, params.Start))
			for _, gap := range blame.Gaps {
				a.say(explainGap(gap))
			}
			if len(blame.Ranges) == 0 && !a.hintIfIgnored(params) && a.neverTraced(api.Where{Dir: blame.Root}) {
				a.offerImport(api.Where{Dir: blame.Root})
			}
		}
		return nil
	}
	return command
}

// printBlame prints blame.Text, which starts at line first.
func (a *app) printBlame(blame api.Blame, first int) {
	titles, titleWidth := a.blameTitles(blame)
	digits := len(strconv.Itoa(first + len(blame.Text) - 1))
	noTitle := strings.Repeat(" ", titleWidth)
	noID := ""
	if len(blame.Ranges) > 0 {
		noID = strings.Repeat(" ", shortLength+2)
	}

	ranges, above := blame.Ranges, ""
	for i, text := range blame.Text {
		number := first + i
		for len(ranges) > 0 && ranges[0].End < number {
			ranges = ranges[1:]
		}
		id, label, title := "", noID, noTitle
		if len(ranges) > 0 && ranges[0].Start <= number {
			id = ranges[0].Tasklets[0]
			label = a.paint(term.Yellow, short(id)) + "  "
			if ranges[0].Origin == api.OriginMixed {
				label = a.paint(term.Magenta, short(id)+"~") + " "
			}
			if id != above {
				title = titles[id]
			}
		}
		above = id
		a.println(label, title, a.paint(term.Dim, fmt.Sprintf("%*d)", digits, number)), " ", a.sourceLine(text))
	}
}

// blameTitles fits the titles to one column that leaves most of a terminal to the code.
func (a *app) blameTitles(blame api.Blame) (titles map[string]string, width int) {
	limit := 40
	if columns := a.columns(); columns > 0 {
		limit = max(12, min(limit, columns/4))
	}
	titles = map[string]string{}
	for _, r := range blame.Ranges {
		id := r.Tasklets[0]
		if _, seen := titles[id]; !seen {
			titles[id] = term.Clip(cell(blame.Tasklets[id].Title), limit)
			width = max(width, term.Width(titles[id])+1)
		}
	}
	for id, title := range titles {
		titles[id] = a.paint(term.Cyan, term.Pad(title, width))
	}
	return titles, width
}
