package cli

import (
	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

func (a *app) retitleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "retitle [--json] ID (TITLE | --reset)",
		Short:   "Give a tasklet a title of your own",
		GroupID: groupContext,
		Long: `Give a tasklet a title of your own: one line of at most 120 characters. It wins
over the derived title and over a model's. An empty TITLE is --reset.

The next sync shares it with the tasklet's conversation, and forget erases it.
Only the clone that recorded or imported a tasklet can retitle it.`,
		Example: `  tracelet retitle 9f2c41ab "Retry uploads that time out"
  tracelet retitle 9f2c41ab --reset`,
		Args:              needs("the ID of a tasklet", 1),
		ValidArgsFunction: a.completeTasklet,
	}
	asJSON := jsonFlag(command)
	reset := command.Flags().Bool("reset", false, "bring back the title that it had without yours")

	command.RunE = func(_ *cobra.Command, args []string) error {
		params := api.RetitleParams{Where: a.where(), ID: args[0]}
		if *reset == (len(args) == 2) {
			return usagef("retitle needs either a TITLE or --reset")
		} else if !*reset {
			params.Title = args[1]
		}
		t, err := a.service.Retitle(params)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(t)
		}
		a.println(short(t.ID), "  ", cell(t.Title))
		return nil
	}
	return command
}
