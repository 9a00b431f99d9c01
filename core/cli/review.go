package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/story"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) reviewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "review [--json] [--branch | BASE]",
		Short:   "Sort the uncommitted changes, or the branch's, by tasklet",
		GroupID: groupRead,
		Long: `List the tasklets behind the uncommitted changes, oldest first, each with its
reason, its files and how its commands ended. Changes that no tasklet explains
come last. Lock files and generated files are folded into one line.

With --branch, take all that has changed since this branch left its base,
committed or not. That is the nearest of main, master, trunk, develop and the
remote's default branch, or the BASE that you name.`,
		Example: `  tracelet review
  tracelet review --branch
  tracelet review release/2.1`,
		Args:              noMoreThan(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(command)
	branch := command.Flags().Bool("branch", false, "review this branch against its base")

	command.RunE = func(_ *cobra.Command, args []string) error {
		if slices.Contains(args, "") {
			return usagef("the base is empty")
		}
		review, err := a.service.Review(api.ReviewParams{Where: a.where(), Branch: *branch, Base: cmp.Or(args...)})
		if err != nil {
			return err
		}
		defer a.warn(review.Warnings)
		if *asJSON {
			return a.printJSON(review)
		}
		a.printReview(review)
		return nil
	}
	return command
}

func (a *app) printReview(review api.Review) {
	if len(review.Tasklets)+len(review.Unexplained) == 0 {
		a.println("Nothing has changed since ", cell(review.Base), ".")
		return
	}
	a.println(a.paint(term.Bold, plural(len(review.Tasklets), "tasklet")+" since "+cell(review.Base)))
	for _, r := range review.Tasklets {
		a.println()
		a.println(a.paint(term.Yellow, short(r.Tasklet.ID)), " ", a.paint(term.Bold, cell(r.Tasklet.Title)))
		if r.Reason != "" {
			a.printProse("  ", term.Plain, r.Reason)
		}
		if o := r.Outcome; o != nil && o.Command != "" {
			a.printProse("  ", testStyles[o.Outcome], o.Text+" ("+story.Brief(o.Command)+")")
		}
		a.printFolded(locatedRows(r.Files))
	}
	var rows []overviewRow
	for _, file := range review.Unexplained {
		rows = append(rows, overviewRow{ChangedFile: file.ChangedFile})
	}
	if len(rows) > 0 {
		a.println()
		a.println(a.paint(term.Bold, "Changes that no tasklet explains"))
		a.printFolded(rows)
	}
}

// printFolded gives all the generated files one line.
func (a *app) printFolded(rows []overviewRow) {
	written := slices.DeleteFunc(slices.Clone(rows), func(row overviewRow) bool { return row.Generated })
	a.printOverview(written)
	if folded := len(rows) - len(written); folded > 0 {
		a.println(a.paint(term.Dim, "    "+plural(folded, "lock or generated file")))
	}
}
