package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "export FORMAT",
		Short:   "Write attribution in other tools' formats",
		GroupID: groupTeam,
		Long: `Write the attribution of the commits of A..B in another tool's format. A lone
revision is that commit. Neither format holds a prompt or a reply.`,
		Example: `  tracelet export git-ai origin/main..HEAD
  tracelet export agent-trace origin/main..HEAD`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("export needs a format: git-ai or agent-trace")
			}
			return usagef("export has no format %q: use git-ai or agent-trace", args[0])
		},
	}
	command.AddCommand(a.exportGitAICommand(), a.exportAgentTraceCommand())
	return command
}

func (a *app) exportGitAICommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "git-ai [flags] A..B",
		Short: "Attach git-ai notes to commits",
		Long: `Attach a git-ai note, under refs/notes/ai, to each commit of A..B that has
traced lines. Another tool's note is never overwritten. Nothing is pushed.`,
		Example: `  tracelet export git-ai origin/main..HEAD
  git log --notes=ai
  git push origin refs/notes/ai`,
		Args:              needs("a range, such as main..HEAD", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var params api.ExportParams
	asJSON := jsonFlag(command)
	command.Flags().BoolVarP(&params.DryRun, "dry-run", "n", false, "say what would be written, and write nothing")
	command.RunE = func(_ *cobra.Command, args []string) error {
		params.Where, params.Range = a.where(), args[0]
		exported, err := a.service.ExportGitAI(params)
		if err != nil {
			return err
		}
		a.warn(exported.Warnings)
		if *asJSON {
			return a.printJSON(exported)
		}
		a.printExported(exported, params.DryRun)
		return nil
	}
	return command
}

func (a *app) printExported(exported api.ExportedNotes, dryRun bool) {
	verb := "Wrote "
	if dryRun {
		verb = "Would write "
	}
	if len(exported.Written)+len(exported.Unchanged)+len(exported.Kept) == 0 {
		a.println("No commit in the range has a traced line.")
		return
	}
	a.println(verb, plural(len(exported.Written), "note"), " to refs/notes/ai.")
	if len(exported.Unchanged) > 0 {
		a.println("Already up to date: ", plural(len(exported.Unchanged), "note"), ".")
	}
	if len(exported.Kept) > 0 {
		a.println("Kept ", plural(len(exported.Kept), "note"), " from elsewhere, on ", strings.Join(shortAll(exported.Kept), ", "), ".")
	}
}

func (a *app) exportAgentTraceCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "agent-trace [flags] A..B",
		Short: "Print Agent Trace records",
		Long: `Print an Agent Trace 0.1.0 record for each commit of A..B that has traced
lines: one JSON object a line, oldest first.`,
		Example:           `  tracelet export agent-trace origin/main..HEAD > traces.jsonl`,
		Args:              needs("a range, such as main..HEAD", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	command.Flags().Bool("json", false, "change nothing: the records are always JSON")
	command.RunE = func(_ *cobra.Command, args []string) error {
		exported, err := a.service.ExportAgentTrace(api.ExportParams{Where: a.where(), Range: args[0]})
		if err != nil {
			return err
		}
		a.warn(exported.Warnings)
		for _, record := range exported.Records {
			a.println(record)
		}
		return nil
	}
	return command
}
