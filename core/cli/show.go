package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) showCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "show [--json] [--before PATH | --after PATH | --patch | --stat] ID",
		Short:   "Print a tasklet's conversation and diff",
		GroupID: groupRead,
		Long: `Print a tasklet's summary, its conversation and the diff of what the agent
changed. The ID may be cut short while it stays unique. Pasted logs and agents'
wrappers are folded, and only a few commands are listed; the JSON has them all.

With --before or --after, print one file as it was then. A pipe or a file gets
its exact bytes, and a terminal gets control characters spelled out. If the file
did not exist then, the command fails; with --json it says "exists": false.

With --patch, print only the changes, as a patch that 'git apply' takes, with
renames, modes and binary files. With --stat, list the files, how much changed
in each, and where each is now.`,
		Example: `  tracelet show 9f2c41ab
  tracelet show 9f2c41ab --before src/app.py > app.old.py
  tracelet show 9f2c41ab --patch | git -C ../other apply`,
		Args:              needs("a tasklet's ID", 0),
		ValidArgsFunction: a.completeTasklet,
	}
	asJSON, how := jsonFlag(command), tellingFlags(command)
	before := command.Flags().String("before", "", "print the file at `PATH` as it was before the tasklet")
	after := command.Flags().String("after", "", "print the file at `PATH` as it was after the tasklet")
	patch := command.Flags().Bool("patch", false, "print only its changes, for git apply")
	stat := command.Flags().Bool("stat", false, "list its files, and where they are now")

	command.RunE = func(command *cobra.Command, args []string) error {
		if err := refuseEmpty(command, "before", "after"); err != nil {
			return err
		}
		switch {
		case *before != "" && *after != "":
			return usagef("give --before or --after, not both")
		case *patch && *stat, (*patch || *stat) && *before+*after != "":
			return usagef("give only one of --before, --after, --patch and --stat")
		case *patch:
			return a.showPatch(args[0], *asJSON)
		case *stat:
			return a.showStat(args[0], *asJSON)
		case *before != "":
			return a.showFile(args[0], "before", *before, *asJSON)
		case *after != "":
			return a.showFile(args[0], "after", *after, *asJSON)
		}

		shown, where, err := inAnyRoot(a, args[0], func(where api.Where) (api.Shown, error) {
			return a.service.Show(api.ShowParams{Where: where, ID: args[0], Renames: !*asJSON})
		})
		if err != nil {
			return err
		}
		defer a.warn(shown.Warnings)
		if *asJSON {
			return a.printJSON(shown)
		}
		a.tell(where, shown.Tasklet, *how)
		if shown.Before == "" { // Without checkpoints there is no diff.
			a.printFiles(shown.Files)
		}
		a.printChanges(shown)
		return nil
	}
	return command
}

func (a *app) printFiles(files []string) {
	a.println()
	for _, file := range files {
		a.println(a.paint(term.Bold, term.Line("changed "+file)))
	}
}

func (a *app) showFile(id, side, path string, asJSON bool) error {
	file, err := a.service.File(api.FileParams{Where: a.where(), ID: id, Path: a.path(path), Side: side})
	if folder := a.refuseFolder(path); folder != nil && !file.Exists {
		return folder
	}
	switch {
	case err != nil:
		return err
	case asJSON:
		return a.printJSON(file)
	case !file.Exists:
		return fmt.Errorf("%s did not exist %s tasklet %s", path, side, id)
	}
	return a.printBytes(file.Content, func(line string) { a.println(line) })
}

// printBytes gives a pipe or a file the exact bytes, and a terminal lines with their control characters spelled out.
func (a *app) printBytes(data []byte, printLine func(string)) error {
	if !a.env.Terminal {
		_, err := a.out.Write(data)
		return err
	}
	for _, line := range term.Lines(string(data)) {
		printLine(line)
	}
	return nil
}

func (a *app) showPatch(id string, asJSON bool) error {
	patch, _, err := inAnyRoot(a, id, func(where api.Where) (api.Patch, error) {
		return a.service.Patch(api.ShowParams{Where: where, ID: id})
	})
	if err != nil {
		return err
	}
	defer a.warn(patch.Warnings)
	if asJSON {
		return a.printJSON(patch)
	}
	if len(patch.Content) == 0 {
		a.say("the tasklet's edits cancel out, so its patch is empty")
	}
	return a.printBytes(patch.Content, a.printDiffLine)
}

func (a *app) showStat(id string, asJSON bool) error {
	located, where, err := inAnyRoot(a, id, func(where api.Where) (api.Located, error) {
		return a.service.Locate(api.LocateParams{Where: where, ID: id})
	})
	if err != nil {
		return err
	}
	defer a.warn(located.Warnings)
	if asJSON {
		return a.printJSON(located)
	}
	story, err := a.service.Story(api.StoryParams{Where: where, ID: id})
	if err != nil {
		return err
	}
	a.println(a.paint(term.Yellow, short(story.Tasklet.ID)), " ", cell(story.Tasklet.Title))
	rows := locatedRows(located.Files)
	a.printOverview(rows)
	a.println(totalOf(rows))
	if story.Tasklet.Before == "" {
		a.say("the tasklet has no checkpoint on this machine, so these are its commits' changes to its files")
	}
	return nil
}

var diffStyles = map[byte]term.Style{'+': term.Green, '-': term.Red, '@': term.Cyan, '\\': term.Dim}

// printChanges says why a file has several diffs, or none.
func (a *app) printChanges(shown api.Shown) {
	total, printed := map[string]int{}, map[string]int{}
	for _, change := range shown.Changes {
		total[change.Path]++
	}
	for i, change := range shown.Changes {
		var notes []string
		if printed[change.Path]++; total[change.Path] > 1 {
			notes = append(notes, fmt.Sprintf("part %d of %d", printed[change.Path], total[change.Path]))
		}
		// A file's changes are next to each other.
		if change.Excerpt {
			notes = append(notes, "the transcript has only this excerpt, so the line numbers are not the file's")
		} else if printed[change.Path] > 1 && !shown.Changes[i-1].Excerpt {
			notes = append(notes, "something else changed the file since the part before")
		}
		a.println()
		a.printChange(change, notes)
	}
	for _, path := range shown.Restored {
		a.println()
		a.println(a.paint(term.Bold, term.Line("restored "+path)), " ", a.paint(term.Dim, "(no diff: its edits cancel out)"))
	}
}

func (a *app) printChange(change api.Change, notes []string) {
	size := fmt.Sprintf("+%d -%d", change.Added, change.Removed)
	if change.Binary {
		size = "binary"
	} else if change.Erased {
		size = "no diff: a version was erased by 'tracelet forget --files'"
	}
	a.println(a.paint(term.Bold, term.Line(change.Status+" "+fromTo(change.From, change.Path))), " ", a.paint(term.Dim, "("+strings.Join(append([]string{size}, notes...), "; ")+")"))
	for _, line := range term.Lines(change.Diff) {
		a.printDiffLine(line)
	}
}

func (a *app) printDiffLine(line string) {
	if strings.TrimSpace(line) != "" {
		line = a.paint(diffStyles[line[0]], line)
	}
	a.println(line)
}
