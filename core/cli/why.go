package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) whyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "why [--json] [REV] [--] FILE:LINE",
		Short:   "Print the conversations behind a line",
		GroupID: groupRead,
		Long: `Print the conversations behind a line, or behind FILE:START-END. A space
may stand for the colon.

The answer says how it was reached: recorded exactly, or carried through a
rewrite of history, a move, a rename, a reformat or a person's edit. Then come
the tasklets, newest first: the one that wrote the line, and those whose lines
it replaced. An untraced line is an answer too, and exits 0.

Each tasklet starts with what was asked and decided, and whether tests ran after
its last edit. In its conversation, pasted logs and agents' wrappers are folded.

The JSON is that of blame, with the lines themselves in "text".`,
		Example: `  tracelet why src/app.py:42
  tracelet why src/app.py:40-48
  tracelet why HEAD~3 src/app.py:42`,
		Args: needs("a FILE:LINE", 2),
	}
	asJSON, how := jsonFlag(command), tellingFlags(command)

	command.RunE = func(command *cobra.Command, args []string) error {
		params, err := a.whyParams(command, args)
		if err != nil {
			return err
		}
		blame, err := a.blame(params)
		if err != nil {
			return err
		}
		defer a.warn(blame.Warnings)
		switch {
		case blame.Binary:
			return fmt.Errorf("%s is binary, so it has no lines", blame.Path)
		case *asJSON:
			return a.printJSON(blame)
		}
		a.printWhy(blame, params.Start, *how)
		if len(blame.Ranges) == 0 && !a.hintIfIgnored(params) {
			a.hintIfNeverTraced(api.Where{Dir: blame.Root})
		}
		return nil
	}
	return command
}

func (a *app) whyParams(command *cobra.Command, args []string) (api.BlameParams, error) {
	if last := len(args) - 1; last > 0 && command.ArgsLenAtDash() < last {
		_, _, located := cutLocation(args[last-1])
		joined := args[last-1] + ":" + args[last]
		if _, _, ok := cutLocation(joined); ok && !strings.Contains(args[last], ":") && (!located || a.exists(args[last-1])) {
			args = append(slices.Clone(args[:last-1]), joined)
		}
	}
	if err := noMoreThan(2)(command, args); err != nil {
		return api.BlameParams{}, err
	}
	revision, location, err := revisionAndTarget(command, args)
	if err != nil {
		return api.BlameParams{}, err
	}
	file, lines, ok := cutLocation(location)
	if !ok {
		// The revision may also come last.
		if file, lines, ok = cutLocation(revision); !ok {
			return api.BlameParams{}, usagef("%q names no line: use FILE:LINE or FILE:START-END, counting from 1", location)
		}
		revision = location
	}
	// FILE:LINE:COLUMN is what a compiler prints, unless a file has that very name.
	if shorter, line, ok := cutLocation(file); ok && !a.exists(file) {
		file, lines = shorter, line
	}
	return api.BlameParams{Where: a.where(), Path: a.path(file), Rev: revision, Start: lines.start, End: lines.end, WithText: true, Explain: true}, nil
}

// printWhy explains blame.Text, which starts at line first.
func (a *app) printWhy(blame api.Blame, first int, how telling) {
	last := first + len(blame.Text) - 1
	digits := len(strconv.Itoa(last))
	a.println(a.paint(term.Bold, term.Line(blame.Path)+":"+span{first, last}.String()))
	for _, r := range withGaps(blame.Ranges, span{first, last}) {
		a.println()
		for number := r.Start; number <= r.End; number++ {
			a.println("  ", a.paint(term.Dim, fmt.Sprintf("%*d)", digits, number)), " ", a.sourceLine(blame.Text[number-first]))
		}
		a.println()
		a.printProse("", term.Plain, verdict(r, blame.Gaps))
		for _, gap := range blame.Gaps {
			if gap.Start <= r.End && r.Start <= gap.End {
				a.printProse("  ", term.Plain, explainGap(gap))
			}
		}
		for _, step := range explain(r.Via) {
			if blame.Tasklets[r.Tasklets[0]].Imported {
				step = strings.NewReplacer("Recorded exactly as", "Found as the transcript says", "Recorded as", "Found as the transcript says").Replace(step)
			}
			a.printProse("  ", term.Plain, step)
		}
	}
	for _, id := range newestFirst(blame) {
		a.println()
		a.tell(api.Where{Dir: blame.Root}, blame.Tasklets[id], how)
	}
}

// withGaps covers lines with ranges, adding one without tasklets for each untraced run.
func withGaps(ranges []api.Range, lines span) []api.Range {
	var all []api.Range
	next := lines.start
	for _, r := range ranges {
		if r.Start > next {
			all = append(all, api.Range{Start: next, End: r.Start - 1})
		}
		all, next = append(all, r), r.End+1
	}
	if next <= lines.end {
		all = append(all, api.Range{Start: next, End: lines.end})
	}
	return all
}

// newestFirst lists the tasklets of all ranges. A single range's own order
// stands, since it is causal and the clocks of two machines need not agree.
func newestFirst(blame api.Blame) []string {
	var ids []string
	for _, r := range blame.Ranges {
		for _, id := range r.Tasklets {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	if len(blame.Ranges) > 1 {
		slices.SortStableFunc(ids, func(x, y string) int {
			return moment(blame.Tasklets[y].Timestamp).Compare(moment(blame.Tasklets[x].Timestamp))
		})
	}
	return ids
}

// verdict says who wrote a range.
func verdict(r api.Range, gaps []api.Gap) string {
	if slices.ContainsFunc(gaps, func(gap api.Gap) bool { return gap.Start <= r.Start && r.End <= gap.End }) {
		return "Untraced."
	}
	if len(r.Tasklets) == 0 {
		return "Untraced: written by a person, or by an agent that Tracelet was not recording."
	}
	sentence := "Written by an agent in tasklet " + short(r.Tasklets[0])
	if r.Origin == api.OriginMixed {
		sentence += ", then changed by a person"
	}
	sentence += "."
	if earlier := r.Tasklets[1:]; len(earlier) > 0 {
		sentence += " Earlier versions came from " + strings.Join(shortAll(earlier), ", ") + "."
	}
	return sentence
}

// explainGap says why some lines are untraced.
func explainGap(gap api.Gap) string {
	lines := "Lines " + span{gap.Start, gap.End}.String()
	if gap.Start == gap.End {
		lines = "Line " + strconv.Itoa(gap.Start)
	}
	return lines + " came in during an agent's call, " + map[api.GapReason]string{
		api.GapSearch:  "and the search for an older source was cut short, so the author is unknown.",
		api.GapOverlap: "while another tasklet's call was running too, so the author is unknown.",
		api.GapLate:    "or after the agent had stopped waiting for Tracelet, so the author is unknown.",
		api.GapCopied:  "from a file or a commit that no recorded agent wrote.",
	}[gap.Reason]
}

// explain says in one sentence a step how lines got from the tool call to here.
func explain(via []api.Step) []string {
	if len(via) == 1 && via[0].Kind == api.StepRecorded {
		return []string{"Recorded exactly as the agent wrote it" + inCommit(via[0]) + "."}
	}
	if len(via) == 1 {
		return []string{describe(via[0]) + inCommit(via[0]) + "."}
	}
	var sentences []string
	for i, step := range via {
		sentences = append(sentences, fmt.Sprintf("%d. %s%s.", i+1, describe(step), inCommit(step)))
	}
	return sentences
}

func describe(step api.Step) string {
	// A teammate's record leaves out a name that was never pushed.
	path := cmp.Or(term.Line(step.Path), "a name that is not shared")
	switch step.Kind {
	case api.StepRecorded:
		return "Recorded as the agent wrote it"
	case api.StepNote:
		return "Given to the agent by a git-ai note"
	case api.StepRewrite:
		return "Recognised by its content after a rebase, squash, cherry-pick, stash, revert or patch"
	case api.StepMove:
		if step.Path == "" {
			return "Moved within the file"
		}
		return "Moved from " + path
	case api.StepRename:
		return "Its file was renamed from " + path
	case api.StepCopy:
		return "Its file was copied from " + path
	case api.StepReformat:
		return "Reformatted, with no change but to its layout"
	case api.StepEdit:
		return "Edited by a person"
	default:
		return string(step.Kind)
	}
}

func inCommit(step api.Step) string {
	if step.Commit == "" {
		return ""
	}
	return " (commit " + short(step.Commit) + ")"
}

// hintIfNeverTraced tells an empty answer from a set-up that records nothing.
func (a *app) hintIfNeverTraced(where api.Where) {
	if a.neverTraced(where) {
		a.offerImport(where)
		a.say("no agent's change has been recorded in this repository; 'tracelet doctor' checks the set-up")
	}
}

func (a *app) neverTraced(where api.Where) bool {
	status, err := a.service.Status(where)
	return err == nil && !status.Traced
}
