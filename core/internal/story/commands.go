package story

import (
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
			if !onlyTests || testRun(command.Text).text != "" {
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

// EditAt is the index of the first command that ran after the last edit, or -1 if none ran before it.
func EditAt(commands []api.Command) int {
	for i, command := range slices.Backward(commands) {
		if command.Stale {
			return i + 1
		}
	}
	return -1
}
