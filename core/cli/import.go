package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/service"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "import [--dry-run] [--json] [SOURCE...]",
		Short:   "Add the sessions that ran before Tracelet was recording",
		GroupID: groupRead,
		Long: `Add this repository's past sessions, so that blame has answers for the lines
that agents wrote before Tracelet was recording.

SOURCE is an agent, another tool, or a transcript file or folder. With none, all
that can be found are read. Other projects' sessions are left out. The names are:
  ` + strings.Join(service.ImportSources(), ", ") + `

It is safe to stop, and to run again: only what is new is added. Sync sends
nothing that was imported until you have run --share.`,
		Example: `  tracelet import --dry-run
  tracelet import
  tracelet import ~/Downloads/laptop-sessions
  tracelet import --undo`,
		ValidArgsFunction: cobra.FixedCompletions(service.ImportSources(), cobra.ShellCompDirectiveDefault),
	}
	asJSON := jsonFlag(command)
	dryRun := command.Flags().BoolP("dry-run", "n", false, "tell what would happen, and change nothing")
	undo := command.Flags().Bool("undo", false, "take out all that was imported")
	share := command.Flags().Bool("share", false, "let sync send what has been imported so far")

	command.RunE = func(_ *cobra.Command, args []string) error {
		if *undo && *share || (*undo || *share) && len(args) > 0 {
			return usagef("--undo and --share each stand alone, and cover all that was imported")
		}
		if *undo || *share {
			return a.changeImports(*undo, *dryRun, *asJSON)
		}
		params := api.ImportParams{Where: a.where(), DryRun: *dryRun}
		for _, source := range args {
			if source == "" {
				return usagef("a source is empty")
			}
			params.Sources = append(params.Sources, a.path(source))
		}
		a.meter.logs = true
		result, err := a.service.Import(params)
		if err != nil {
			return err
		}
		a.warn(result.Warnings)
		if *asJSON {
			return a.printJSON(result)
		}
		a.printSkipped(result.Skipped, result.Sessions == 0 && result.Known > 0)
		a.printImported(result, *dryRun)
		return nil
	}
	return command
}

func (a *app) changeImports(undo, dryRun, asJSON bool) error {
	change, verb := a.service.ImportShare, map[bool]string{false: "Sync may now send ", true: "Would let sync send "}[dryRun]
	if undo {
		change, verb = a.service.ImportUndo, map[bool]string{false: "Took out ", true: "Would take out "}[dryRun]
	}
	result, err := change(api.ImportsParams{Where: a.where(), DryRun: dryRun})
	switch {
	case err != nil:
		return err
	case asJSON:
		return a.printJSON(result)
	case result.Sessions+result.Tasklets == 0 && undo:
		a.println("Nothing has been imported.")
	case result.Tasklets == 0 && !undo:
		a.println("No imported tasklet is being held back.")
	case undo:
		a.println(verb, plural(result.Tasklets, "imported tasklet"), " and ", plural(result.Sessions, "session"), ". An import brings back those whose transcripts still exist.")
	default:
		a.println(verb, plural(result.Tasklets, "imported tasklet"), ". Prompts, replies and commands go too, redacted, once the commits are pushed.")
		a.println("'tracelet sync --dry-run' shows what it would send.")
	}
	if result.Shared > 0 {
		a.say("what sync has sent of them stays on the remote; only 'tracelet forget', while they are imported, erases it there")
	}
	return nil
}

// printSkipped names fewer when the user is likely to have seen them before.
func (a *app) printSkipped(skipped []api.Skip, again bool) {
	most := map[bool]int{false: 8, true: 2}[again]
	for _, skip := range skipped[:min(len(skipped), most)] {
		times := ""
		if skip.Count > 1 {
			times = fmt.Sprintf(" (%d times)", skip.Count)
		}
		a.say("skipped in " + term.Line(skip.Transcript) + ": " + term.Line(skip.What) + times)
	}
	if len(skipped) > most {
		a.say(fmt.Sprintf("skipped %d more, which --json lists", len(skipped)-most))
	}
}

func (a *app) printImported(result api.Imported, dryRun bool) {
	var tools []string
	for _, tool := range slices.SortedFunc(maps.Keys(result.ByTool), func(x, y string) int { return cmp.Or(result.ByTool[y]-result.ByTool[x], cmp.Compare(x, y)) }) {
		tools = append(tools, fmt.Sprint(term.Line(tool), " ", result.ByTool[tool]))
	}
	switch {
	case result.Sessions > 0:
		a.println(map[bool]string{false: "Imported ", true: "Would import "}[dryRun], plural(result.Sessions, "session"), " (", strings.Join(tools, ", "), "): ",
			plural(result.Prompts, "prompt"), ", and ", plural(result.Tasklets, "tasklet"), " in ", plural(result.Files, "file"), ".")
	case result.Known > 0:
		a.println("Nothing is new.")
	default:
		a.println("Found no past session of this repository.")
	}
	for _, folder := range result.Folders {
		a.println("Taken for a copy of this repository: ", term.Line(folder))
	}
	if result.Known > 0 {
		a.println("Already here: ", plural(result.Known, "session"), ".")
	}
	if result.Foreign > 0 {
		a.println("Left out: ", plural(result.Foreign, "session"), " that ran elsewhere, and wrote nothing that this repository has.")
	}
	answered := result.Answered
	if answered == nil {
		return
	}
	if answered.Lines == 0 && !answered.Partial {
		a.println("None of their lines is in the work tree today. 'tracelet log' lists them.")
	} else if answered.Lines > 0 {
		a.println(map[bool]string{false: "Now with an answer: ", true: "Now with an answer: at least "}[answered.Partial],
			plural(answered.Lines, "line"), " in ", plural(answered.Files, "file"), ". Try:")
		a.println("  tracelet blame ", shellWord(a.fromHere(answered.Root, gitpath.Unquote(answered.Try))))
	}
	if answered.Partial {
		a.println("'tracelet stats' counts them all.")
	}
	a.println("They stay on this machine until 'tracelet import --share'. 'tracelet import --undo' takes them out.")
}

// shellWord quotes a path for a command line that the user may paste.
func shellWord(path string) string {
	special := func(r rune) bool {
		return r < 0x80 && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./+@-", r)
	}
	if !strings.ContainsFunc(path, special) && !strings.HasPrefix(path, "-") {
		return path
	}
	return "-- '" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// offerImport names the sessions that wait, where a user has found nothing.
func (a *app) offerImport(where api.Where) {
	found, err := a.service.PastSessions(where)
	if err == nil && found.Sessions > 0 {
		a.say("Found " + plural(found.Sessions, "past session") + " of this repository; 'tracelet import' gives their lines an answer")
	}
}
