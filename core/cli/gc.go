package cli

import (
	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) gcCommand() *cobra.Command {
	var params api.GCParams
	var before string
	command := &cobra.Command{
		Use:     "gc [flags]",
		Short:   "Pack the store and remove what nothing needs",
		GroupID: groupSetup,
		Long: `Pack this repository's store, and remove leftovers and old line maps. It is safe
while agents work. The store also packs itself, a little after each prompt.

File versions that no checkpoint needs are set apart, and a gc an hour or more
later drops them.

No tasklet is lost unless you give --drop-abandoned. A tasklet is abandoned when
no commit, reflog entry, stash or work tree holds any of its work, and no other
tasklet builds on it. Its changes go, and its prompts stay in their session.`,
		Example: `  tracelet gc
  tracelet gc --drop-abandoned "3 months ago" --dry-run`,
		Args:              noMoreThan(0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	command.Flags().StringVar(&before, "drop-abandoned", "", "drop the abandoned tasklets from before `DATE`")
	command.Flags().BoolVar(&params.Now, "now", false, "drop unneeded versions without the hour's wait; no agent may be at work")
	command.Flags().BoolVarP(&params.DryRun, "dry-run", "n", false, "say what would go, and change nothing")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := refuseEmpty(command, "drop-abandoned"); err != nil {
			return err
		}
		dates := api.LogParams{Since: before}
		if err := a.resolveDates(&dates); err != nil {
			return err
		}
		params.Where, params.DropAbandonedBefore = a.where(), dates.Since
		result, err := a.service.GC(params)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(result)
		}
		a.printCollected(result, params.DryRun)
		return nil
	}
	return command
}

func (a *app) printCollected(result api.Collected, dryRun bool) {
	drop, remove := "Dropped ", "Removed "
	if dryRun {
		drop, remove = "Would drop ", "Would remove "
	}
	if len(result.Dropped) > 0 {
		a.println(drop, plural(len(result.Dropped), "abandoned tasklet"), ":")
	}
	for _, tasklet := range result.Dropped {
		a.println("  ", short(tasklet.ID), "  ", cell(tasklet.Title))
	}
	if len(result.Unjudged) > 0 {
		a.println("Keeping ", plural(len(result.Unjudged), "tasklet"), " that cannot be proved abandoned:")
	}
	for _, kept := range result.Unjudged {
		a.println("  ", short(kept.Tasklet), "  ", term.Line(kept.Reason))
	}
	a.println(remove, plural(result.DroppedObjects, "unneeded object"), " and ", plural(result.Leftovers, "leftover file"), ".")
	if result.WaitingObjects > 0 {
		a.println("A gc in an hour or later can remove ", plural(result.WaitingObjects, "more object"), ".")
	}
	if dryRun {
		a.println("The store takes ", term.Bytes(result.BytesBefore), ".")
	} else {
		a.println("The store took ", term.Bytes(result.BytesBefore), " and now takes ", term.Bytes(result.BytesAfter), ".")
	}
}
