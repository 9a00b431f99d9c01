package story

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Outcome says in a word or two how a command ended.
func Outcome(command api.Command) string {
	switch {
	case command.ExitCode == nil:
		return "ran"
	case *command.ExitCode == 0:
		return "ok"
	}
	return "exit " + strconv.Itoa(*command.ExitCode)
}

// LastOutcome is the verdict on a tasklet's tests or, if none ran, how its last command ended.
func LastOutcome(prompts []api.Prompt, tests *api.Tests) *api.Tests {
	if tests == nil || tests.Outcome != api.TestsNone {
		return tests
	}
	for _, prompt := range prompts {
		for _, command := range prompt.Commands {
			tests = &api.Tests{Outcome: api.TestsNone, Text: "No tests; last command: " + Outcome(command), Command: command.Text}
		}
	}
	return tests
}

// Brief is the start of a command's first line.
func Brief(command string) string {
	const most = 100
	line, _, cut := strings.Cut(strings.TrimSpace(command), "\n")
	if runes := []rune(line); len(runes) > most {
		line, cut = string(runes[:most]), true
	}
	if cut {
		return line + " …"
	}
	return line
}

// Notable picks the few commands that a reviewer looks for, in their order: the latest runs of tests, then the latest of any kind.
func Notable(commands []api.Command) (notable []api.Command) {
	const most = 5
	picked := map[int]bool{}
	for _, onlyTests := range []bool{true, false} {
		for i, command := range slices.Backward(commands) {
			if len(picked) == most {
				break
			}
			if !onlyTests || len(testRun(command.Text).tests) > 0 {
				picked[i] = true
			}
		}
	}
	for i, command := range commands {
		if picked[i] {
			notable = append(notable, command)
		}
	}
	return notable
}

// Listing gives the notable commands, and a heading that says how many they are of all.
func Listing(all []api.Command) (heading string, notable []api.Command) {
	if notable = Notable(all); len(notable) < len(all) {
		return fmt.Sprintf("Commands (%d of %d)", len(notable), len(all)), notable
	}
	return "Commands", notable
}

// Timing is what follows a command in a list, if an edit came after it.
func Timing(command api.Command) string {
	if command.Stale {
		return " (before the last edit)"
	}
	return ""
}

// EditAt is the index of the first command that ran after the last edit, or -1 if none ran before it.
func EditAt(commands []api.Command) int {
	for i, command := range slices.Backward(commands) {
		if command.Stale {
			return i + 1
		}
	}
	return -1
}
