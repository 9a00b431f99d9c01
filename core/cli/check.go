package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "check [flags] A..B",
		Short:   "Fail if a tasklet in some commits lacks a required variable",
		GroupID: groupContext,
		Long: `Fail if a tasklet that the commits of A..B brought in lacks a variable that
vars.require in .tracelet/config names. A lone revision is that commit.`,
		Example: `  tracelet check origin/main..HEAD
  tracelet check --require ticket,area HEAD`,
		Args:              needs("a range, such as main..HEAD", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var params api.CheckParams
	asJSON := jsonFlag(command)
	command.Flags().StringArrayVar(&params.Require, "require", nil, "also require `NAMES`, separated by commas (repeatable)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		params.Where, params.Range = a.where(), args[0]
		checked, err := a.service.Check(params)
		if err != nil {
			return err
		}
		a.warn(checked.Warnings)
		if *asJSON {
			err = a.printJSON(checked)
		} else {
			a.printChecked(checked)
		}
		if err == nil && len(checked.Failures) > 0 {
			err = errReported
		}
		return err
	}
	return command
}

func (a *app) printChecked(checked api.Checked) {
	for _, f := range checked.Failures {
		a.println(a.paint(term.Yellow, short(f.ID)), " in commit ", short(f.Commit), " ",
			a.paint(term.Red, "lacks "+strings.Join(f.Missing, ", ")), ": ", cell(f.Title))
	}
	scope := plural(checked.Tasklets, "tasklet") + " in " + plural(checked.Commits, "commit")
	switch {
	case len(checked.Required) == 0:
		a.say("no variable is required: name some with --require, or as vars.require in .tracelet/config")
	case len(checked.Failures) == 0:
		a.println("Checked ", scope, " for ", strings.Join(checked.Required, ", "), ".")
	default:
		first := checked.Failures[0]
		a.say(fmt.Sprintf("%d of %s failed. To label one: tracelet vars set --tasklet %s %s=VALUE", len(checked.Failures), scope, short(first.ID), first.Missing[0]))
	}
}
