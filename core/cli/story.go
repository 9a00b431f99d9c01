package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/story"
	"github.com/tracelet/tracelet/core/internal/term"
)

// telling is how much of a story to print.
type telling struct{ full, around bool }

func tellingFlags(command *cobra.Command) *telling {
	var how telling
	command.Flags().BoolVar(&how.full, "full", false, "fold nothing away: print pasted text and every command")
	command.Flags().BoolVar(&how.around, "around", false, "also print the session's turns just before and after")
	return &how
}

// tell falls back on the tasklet alone, since a line can name one that is not known here.
func (a *app) tell(where api.Where, tasklet api.Tasklet, how telling) {
	told, err := a.service.Story(api.StoryParams{Where: where, ID: tasklet.ID})
	if err != nil {
		if !notFound(err) {
			a.warn([]string{err.Error()})
		}
		a.printConversation(tasklet)
		return
	}
	told.Tasklet.Commits = tasklet.Commits
	a.printStory(told, how)
}

// printStory leads with the answer. Then come the facts, and the prompts, oldest first.
func (a *app) printStory(told api.Story, how telling) {
	tasklet, mark := told.Tasklet, ""
	if tasklet.Retitled {
		mark = a.paint(term.Dim, " (retitled)")
	}
	a.println(a.paint(term.Yellow, "tasklet "+short(tasklet.ID)), "  ", a.paint(term.Bold, cell(tasklet.Title)), mark)
	if a.printSummary(tasklet) {
		a.println()
	}
	a.printTests(told.Tests)
	a.printFacts(tasklet)
	if tasklet.Absent != "" {
		return
	}
	folded := a.printNeighbour(told.Previous, "Earlier", how)
	for _, turn := range told.Turns {
		folded = a.printTurn(turn, "Prompt", how.full) || folded
	}
	folded = a.printNeighbour(told.Next, "Later", how) || folded

	var more []string
	if folded {
		more = append(more, "--full unfolds everything")
	}
	if !how.around && (told.Previous != nil || told.Next != nil) {
		more = append(more, "--around prints the turns next to it")
	}
	if len(more) > 0 {
		a.println()
		a.printProse("  ", term.Dim, "("+strings.Join(more, "; ")+")")
	}
}

// printNeighbour names a turn next to a tasklet, or prints it if asked to.
func (a *app) printNeighbour(turn *api.Turn, heading string, how telling) (folded bool) {
	if turn == nil {
		return false
	}
	place := ""
	if turn.Tasklet != "" {
		place = ", in tasklet " + short(turn.Tasklet)
	} else if turn.Undone {
		place = ", undone"
	}
	if how.around {
		return a.printTurn(*turn, heading+" prompt"+place, how.full)
	}
	a.println()
	a.println("  ", a.paint(term.Dim, heading+place+": "+cell(turn.Title)))
	return false
}

var testStyles = map[api.TestOutcome]term.Style{api.TestsPassed: term.Green, api.TestsFailed: term.Red, api.TestsStale: term.Yellow}

func (a *app) printTests(tests *api.Tests) {
	if tests == nil {
		return
	}
	command := ""
	if tests.Command != "" {
		command = ": " + cell(story.Brief(tests.Command))
	}
	a.println(a.paint(term.Dim, "Tests:   "), a.paint(testStyles[tests.Outcome], tests.Text), command)
}

// printCommands marks where the last edit came among them, and reports whether it left anything out.
func (a *app) printCommands(turn api.Turn, full bool) (folded bool) {
	commands, heading := turn.Commands, "Commands"
	if len(commands) == 0 {
		return false
	}
	if folded = !full && len(turn.Notable) < len(commands); folded {
		commands, heading = turn.Notable, fmt.Sprintf("Commands (%d of %d)", len(turn.Notable), len(commands))
	}
	a.println()
	a.println("  ", a.paint(term.Magenta, heading))
	edit := story.EditAt(commands)
	for i, command := range commands {
		style, lines := term.Dim, term.Lines(strings.TrimSpace(command.Text))
		if command.ExitCode != nil && *command.ExitCode != 0 {
			style = term.Red
		}
		if brief := story.Brief(command.Text); !full || len(lines) == 0 {
			lines, folded = []string{cell(brief)}, folded || brief != strings.TrimSpace(command.Text)
		}
		const width = len("exit 127 ")
		a.println("    ", a.paint(style, term.Pad(story.Outcome(command)+" ", width)), strings.Join(lines, "\n    "+strings.Repeat(" ", width)))
		if i+1 == edit {
			a.println("    ", a.paint(term.Dim, "-- last edit --"))
		}
	}
	return folded
}
