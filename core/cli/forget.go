package cli

import (
	"cmp"
	"math"
	"path"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) forgetCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "forget [--json] [--dry-run] [--files] ID...",
		Short:   "Erase a tasklet, a session or a prompt, here and for the team",
		GroupID: groupTeam,
		Long: `Erase prompts, with their replies, questions and summaries, from this clone.
This cannot be undone. Lines stay attributed as they were.

An ID is a tasklet's, a session's or a prompt's, as 'tracelet search' shows
them. If several sessions have a prompt's ID, write SESSION/PROMPT. When one
prompt goes, the rest of its tasklet stays.

The next sync removes the text from the remote's traces and their history.
Other clones drop it when they sync, and never send it back.`,
		Example: `  tracelet forget 9f2c41ab && tracelet sync
  tracelet forget --dry-run --files ses_1/msg_4`,
		Args:              needs("the ID of a tasklet, a session or a prompt", math.MaxInt-1),
		ValidArgsFunction: a.completeTasklet,
	}
	asJSON := jsonFlag(command)
	dryRun := command.Flags().Bool("dry-run", false, "list what would go, and change nothing")
	files := command.Flags().Bool("files", false, "also erase the stored versions of files that git does not have")

	command.RunE = func(_ *cobra.Command, args []string) error {
		forgot, err := a.service.Forget(api.ForgetParams{Where: a.where(), IDs: args, Files: *files, DryRun: *dryRun})
		if err != nil {
			return err
		}
		defer a.warn(forgot.Warnings)
		if *asJSON {
			return a.printJSON(forgot)
		}
		a.printForgotten(forgot, *dryRun)
		return nil
	}
	return command
}

func (a *app) printForgotten(forgot api.Forgot, dryRun bool) {
	verb := "Forgot "
	if dryRun {
		verb = "Would forget "
	}
	for _, id := range forgot.Tasklets {
		a.println(verb, "the conversation of tasklet ", short(id), ".")
	}
	for _, prompt := range forgot.Prompts {
		end := "."
		if prompt.Title != "" {
			end = ": " + cell(prompt.Title)
		}
		a.println(verb, "prompt ", cell(prompt.SessionID+"/"+prompt.PromptID), end)
	}
	for _, id := range forgot.Summaries {
		a.println(verb, "the model's summary of tasklet ", short(id), ".")
	}
	for _, root := range forgot.Copies {
		a.println(verb, "the copy in ", cell(root), ".")
	}
	for _, version := range forgot.Versions {
		a.println(verb, "version ", short(version.Blob), " of ", cell(path.Join(version.Root, cmp.Or(version.Path, "a scanned file"))), ".")
	}
	if len(forgot.Tasklets)+len(forgot.Prompts)+len(forgot.Versions) == 0 {
		a.println("That was already forgotten.")
	}
	if forgot.Synced && !dryRun {
		a.println("Run 'tracelet sync' to remove it from the remote too.")
	}
	a.println()
	for _, sentence := range forgot.Remains {
		a.printProse("", term.Dim, sentence)
	}
}
