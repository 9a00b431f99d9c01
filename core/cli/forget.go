package cli

import (
	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

func (a *app) forgetCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "forget [--json] ID",
		Short:   "Erase a tasklet's conversation, here and for the team",
		GroupID: groupTeam,
		Long: `Erase a tasklet's prompts, replies, questions and summary from this clone. This
cannot be undone. Its lines stay attributed to it.

The next sync removes the text from the remote's traces and their history.
Other clones drop it when they sync, and never send it back.`,
		Example:           `  tracelet forget 9f2c41ab && tracelet sync`,
		Args:              needs("a tasklet's ID", 0),
		ValidArgsFunction: a.completeTasklet,
	}
	asJSON := jsonFlag(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		forgot, err := a.service.Forget(api.ForgetParams{Where: a.where(), ID: args[0]})
		if err != nil {
			return err
		}
		defer a.warn(forgot.Warnings)
		if *asJSON {
			return a.printJSON(forgot)
		}
		a.println("Forgot the conversation of tasklet ", short(forgot.ID), ".")
		if forgot.Synced {
			a.println("Run 'tracelet sync' to remove it from the remote too.")
		}
		return nil
	}
	return command
}
