package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) searchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "search [--json] WORD...",
		Short:   "Find prompts and replies by their words",
		GroupID: groupRead,
		Long: `List every turn that has all the words, in any case, in its prompt, reply,
questions or answers. The best match is first.

Turns that changed no file count too, as do undone prompts, teammates' and those
of conversations that began outside any repository. Each is headed by
SESSION/PROMPT, which 'tracelet forget' takes.`,
		Example:           `  tracelet search staging password`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		query := strings.TrimSpace(strings.Join(args, " "))
		if query == "" {
			return usagef("search needs a WORD")
		}
		found, err := a.service.Search(api.SearchParams{Where: a.where(), Query: query, Ranked: true, Held: true})
		if err != nil {
			return err
		}
		defer a.warn(found.Warnings)
		if *asJSON {
			return a.printJSON(found.Hits)
		}
		if len(found.Hits) == 0 {
			a.say("no prompt or reply has those words")
		}
		for _, hit := range found.Hits {
			place := "in no tasklet"
			switch {
			case hit.Tasklet != "":
				place = "tasklet " + short(hit.Tasklet)
			case hit.Held:
				place = "held outside the repository"
			case hit.Undone:
				place = "undone"
			}
			a.println(a.paint(term.Yellow, cell(hit.SessionID+"/"+hit.PromptID)), "  ", place, "  ",
				a.paint(term.Dim, cell(dateAndAge(hit.Timestamp, a.host.System.Now()))))
			a.println("    ", cell(hit.Excerpt))
		}
		return nil
	}
	return command
}
