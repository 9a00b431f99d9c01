package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) revertCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "revert [--json] [--dry-run] [--conflicts] [--undo] ID",
		Short:   "Take one tasklet's changes out of the work tree",
		GroupID: groupRead,
		Long: `Take one tasklet's changes out of the work tree and keep all others, across
commits, renames and formatting. It writes all of the files or none. HEAD and
the index stay as they are.

Where later changes are in the way, it names their tasklets, writes nothing and
exits 1. With --conflicts it writes git's markers there, and still exits 1.

The files are saved first. --undo puts the tasklet's changes back, and keeps
what you have done since the revert.`,
		Example: `  tracelet revert --dry-run 9f2c41ab
  tracelet revert 9f2c41ab
  tracelet revert --undo 9f2c41ab`,
		Args:              needs("a tasklet's ID", 0),
		ValidArgsFunction: a.completeTasklet,
	}
	var params api.RevertParams
	asJSON, flags := jsonFlag(command), command.Flags()
	flags.BoolVar(&params.DryRun, "dry-run", false, "print what would change, and write nothing")
	flags.BoolVar(&params.Conflicts, "conflicts", false, "write conflicts with git's markers")
	flags.BoolVar(&params.Undo, "undo", false, "take back the tasklet's revert")

	command.RunE = func(_ *cobra.Command, args []string) error {
		params.ID = args[0]
		reverted, _, err := inAnyRoot(a, params.ID, func(where api.Where) (api.Reverted, error) {
			params.Where = where
			return a.service.Revert(params)
		})
		if err != nil {
			return err
		}
		if *asJSON {
			err = a.printJSON(reverted)
		} else if len(reverted.Conflicts) == 0 || params.Conflicts {
			a.printReverted(reverted, params)
		}
		if a.warn(reverted.Warnings); err != nil || len(reverted.Conflicts) == 0 {
			return err
		}
		a.sayConflicts(reverted, params)
		return errReported
	}
	return command
}

func (a *app) printReverted(reverted api.Reverted, params api.RevertParams) {
	verb, name := "Reverted", " "+a.paint(term.Yellow, short(reverted.ID))+" "+cell(reverted.Title)
	switch {
	case len(reverted.Files) == 0 && len(reverted.Conflicts) > 0:
		return
	case len(reverted.Files) == 0 && params.Undo:
		verb = "Nothing to put back for"
	case len(reverted.Files) == 0:
		verb = "Nothing is left to revert of"
	case params.DryRun && params.Undo:
		verb = "Would put back"
	case params.DryRun:
		verb = "Would revert"
	case params.Undo:
		verb = "Put back"
	}
	a.println(verb, name)
	var rows []overviewRow
	for _, file := range reverted.Files {
		row := overviewRow{ChangedFile: file.ChangedFile}
		if file.Was != "" {
			row.note = "was " + file.Was
		}
		if slices.ContainsFunc(reverted.Conflicts, func(c api.Conflict) bool { return c.Path == file.Path || c.Path == file.From }) {
			row.note = "conflict"
		}
		rows = append(rows, row)
	}
	a.printOverview(rows)
	for _, file := range reverted.Files {
		if params.DryRun && file.Diff != "" {
			a.println()
			a.printChange(api.Change{Path: file.Path, From: file.From, Status: string(file.Status), Added: file.Added, Removed: file.Removed, Diff: file.Diff}, nil)
		}
	}
	if reverted.Saved != "" {
		a.println("The files as they were are saved. To get them back: tracelet revert --undo ", short(reverted.ID))
	}
}

func (a *app) sayConflicts(reverted api.Reverted, params api.RevertParams) {
	lines := []string{"nothing was written, since later changes are in the way of " + short(reverted.ID) + ":"}
	if reverted.Written {
		lines[0] = "these conflicts are yours to settle:"
	}
	for _, conflict := range reverted.Conflicts {
		var by []string
		for _, id := range conflict.Tasklets {
			by = append(by, short(id))
		}
		if conflict.Untraced {
			by = append(by, "a change that no tasklet made")
		}
		line := "  " + cell(conflict.Path) + " " + cell(conflict.Reason) + " (" + strings.Join(by, ", ") + ")"
		if reverted.Written && !conflict.Marked {
			line += ", and was left as it is"
		}
		lines = append(lines, line)
	}
	if len(reverted.InTheWay) > 0 {
		lines = append(lines, "In the way, newest first:")
	}
	for _, t := range reverted.InTheWay {
		lines = append(lines, "  "+short(t.ID)+" "+cell(t.Title))
	}
	switch {
	case params.Conflicts:
	case len(reverted.InTheWay) > 0:
		lines = append(lines, "Revert those first, or add --conflicts to write the rest and mark the conflicts.")
	default:
		lines = append(lines, "Add --conflicts to write the rest and mark the conflicts.")
	}
	a.say(strings.Join(lines, "\n"))
}
