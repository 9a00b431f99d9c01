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
		Long: `List the turns that answer a question or have some words, best first. It looks in
prompts, replies, questions, answers, commands, titles and paths, in any case,
and finds other forms of English words. A key, a path or an id is found as it
stands. Turns with all the words come first, and are all listed; the best ten
that lack some follow, marked as partial. The JSON has every one.

Turns that changed no file count too, as do undone prompts, teammates' and those
of conversations that began outside any repository. Each is headed by
SESSION/PROMPT, which 'tracelet forget' takes.`,
		Example: `  tracelet search staging password
  tracelet search why do uploads retry three times`,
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
		const mostPartial = 10
		partial := 0
		for i, hit := range found.Hits {
			if hit.Partial {
				if partial++; partial > mostPartial {
					a.say("left out: " + plural(len(found.Hits)-i, "weaker hit") + "; --json has them all")
					break
				}
			}
			place := "in no tasklet"
			switch {
			case hit.Tasklet != "":
				place = "tasklet " + short(hit.Tasklet)
			case hit.Held:
				place = "held outside the repository"
			case hit.Undone:
				place = "undone"
			}
			if hit.Partial {
				place += " (partial)"
			}
			a.println(a.paint(term.Yellow, cell(hit.SessionID+"/"+hit.PromptID)), "  ", place, "  ",
				a.paint(term.Dim, cell(dateAndAge(hit.Timestamp, a.host.System.Now()))))
			if !strings.Contains(strings.ToLower(hit.Excerpt), strings.ToLower(strings.TrimSuffix(hit.Title, "…"))) {
				a.println("    ", a.paint(term.Bold, cell(hit.Title)))
			}
			a.println("    ", cell(hit.Excerpt))
		}
		return nil
	}
	return command
}
