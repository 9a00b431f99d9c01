package story

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/shell"
)

// A run is what a command line does about tests.
type run struct {
	// tests has each runner with its arguments, and is empty if the line runs none.
	tests []string
	// hidden says that the exit code is another program's, as after a pipe, a semicolon or "||".
	hidden bool
	// chained says that a failure may be that of another program in a chain of "&&".
	chained bool
	// editBefore and editAfter say that another step, on that side of the last runner, could change files.
	editBefore, editAfter bool
}

func testRun(line string) (r run) {
	for _, step := range shell.Steps(line) {
		if runsTests(step.Words) {
			r.tests, r.hidden = append(r.tests, strings.Join(step.Words, " ")), r.hidden || step.Masked
			r.editBefore, r.editAfter = r.editBefore || r.editAfter, false
		} else if len(step.Words) > 0 && step.Words[0] != "cd" {
			r.chained, r.editAfter = true, r.editAfter || step.MayEdit()
		}
	}
	return r
}

// EditsAfterTests reports whether a command line runs tests, and could change files only once they have run.
func EditsAfterTests(line string) bool {
	r := testRun(line)
	return len(r.tests) > 0 && r.editAfter && !r.editBefore
}

// After lists the turns that follow a tasklet in its session, up to the next that changed files or may have.
func After(turns []api.Turn, tasklet string) (later []api.Prompt) {
	last := slices.IndexFunc(turns, func(turn api.Turn) bool { return turn.Changed && turn.Tasklet == tasklet })
	if last < 0 {
		return nil
	}
	for _, turn := range turns[last+1:] {
		edited := turn.Changed || slices.ContainsFunc(turn.Commands, func(c api.Command) bool { return c.Stale || c.Edits })
		// An undo takes the tasklet's edits back.
		if edited || turn.Forgotten || turns[last].Undone && !turn.Undone {
			break
		}
		later = append(later, turn.Prompt)
	}
	return later
}

// Tests tells whether tests ran after a tasklet's last edit, and passed, given its prompts and the turns After it.
// It gives nil if the tasklet has no command and no tests ran later.
func Tests(prompts, later []api.Prompt) *api.Tests {
	var verdict *api.Tests
	order := []api.TestOutcome{api.TestsNone, api.TestsStale, api.TestsUnknown, api.TestsPassed, api.TestsFailed}
	// Only the last run of the same tests counts.
	seen := map[string]bool{}
	// A tasklet's last prompt is the one that changed files.
	changed := len(prompts) - 1
	for i, prompt := range slices.Backward(slices.Concat(prompts, later)) {
		for _, command := range slices.Backward(prompt.Commands) {
			r := testRun(command.Text)
			fresh := len(r.tests) == 0 && i <= changed
			for _, test := range r.tests {
				fresh, seen[test] = fresh || !seen[test], true
			}
			if !fresh {
				continue
			}
			found := judge(command, r, command.Stale || i < changed, i > changed)
			if verdict == nil || slices.Index(order, found.Outcome) > slices.Index(order, verdict.Outcome) {
				verdict = &found
			}
		}
	}
	return verdict
}

func judge(command api.Command, r run, stale, later bool) api.Tests {
	when := "after the last edit"
	if later {
		when += ", in a later turn"
	}
	outcome, text := api.TestsPassed, "Passed "+when
	switch {
	case len(r.tests) == 0:
		return api.Tests{Outcome: api.TestsNone, Text: "No known test command ran"}
	case stale:
		outcome, text = api.TestsStale, "Not run after the last edit"
	case command.Edits && r.editAfter:
		outcome, text = api.TestsUnknown, "Ran in the command that made the last edit, perhaps before it"
	case command.ExitCode == nil || r.hidden:
		outcome, text = api.TestsUnknown, "Ran "+when+", outcome unknown"
	case *command.ExitCode != 0 && r.chained:
		outcome, text = api.TestsFailed, "Failed "+when+", or a step chained to them did"
	case *command.ExitCode != 0:
		outcome, text = api.TestsFailed, "Failed "+when
	}
	return api.Tests{Outcome: outcome, Text: text, Command: command.Text, Later: later}
}
