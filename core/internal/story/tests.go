package story

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tracelet/tracelet/core/internal/api"
)

// runner matches a command that runs tests, where a command can start.
var runner = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[;&|(\n])\s*(?:(?:\w+=\S*|time|env|timeout \S+|npx|bunx|(?:uv|poetry|pipenv) run|(?:bundle|pnpm) exec|mise (?:x|exec) --)\s+)*(?:\S*/)?` +
		`(?:pytest|vitest|jest|mocha|rspec|phpunit|tox|nox|ctest|gotestsum|bats|python[\d.]* -m (?:pytest|unittest)|node --test|cargo nextest|` +
		`(?:go|cargo|dotnet|swift|mix|deno|flutter|dart|zig build|bazel|rails|playwright|mvnw?|gradlew?|sbt|rake) test|` +
		`(?:npm|pnpm|yarn|bun|make|just|task|mise)(?: run)? test[\w:-]*)(?:$|[\s;&|)])`)
})

// notCommands matches what is quoted, the body of a here-document, and the redirections that hold an ampersand.
var notCommands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|<<.*|\d?>&\d|&>|\\\n`)
})

// dryRun matches the flags with which a runner runs no test.
var dryRun = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`go test.* -(?:c|list)\b|-run[ =]\^\$(?:\s|$)| --(?:no-run|collect-only|listTests|list|help|version|dry-run)\b`)
})

// A run is the part of a command line that runs tests.
type run struct {
	// text is the runner with its arguments, and empty if the line runs no tests.
	text string
	// hidden says that the exit code is another program's, as after a pipe, a semicolon or "||".
	hidden bool
	// chained says that a failure may be that of another program in a chain of "&&".
	chained bool
}

func testRun(line string) run {
	line = strings.TrimSpace(line)
	bare := notCommands().ReplaceAllStringFunc(line, func(found string) string { return strings.Repeat(" ", len(found)) })
	at := runner().FindStringIndex(bare)
	if at == nil {
		return run{}
	}
	end := len(bare)
	if i := strings.IndexAny(bare[at[1]-1:], "|;&\n"); i >= 0 {
		end = at[1] - 1 + i
	}
	if dryRun().MatchString(bare[at[0]:end]) {
		return run{}
	}
	steps := slices.DeleteFunc(strings.Split(bare, "&&"), func(step string) bool { return strings.HasPrefix(strings.TrimSpace(step), "cd ") })
	return run{
		text:    strings.TrimSuffix(strings.Trim(line[at[0]:end], ";&|( \n"), " 2>&1"),
		hidden:  strings.ContainsAny(strings.ReplaceAll(bare[end:], "&&", ""), "|;&\n"),
		chained: len(steps) > 1,
	}
}

// Tests tells whether a tasklet's tests ran after its last edit, and passed. It gives nil if no command was recorded.
func Tests(prompts []api.Prompt) *api.Tests {
	var verdict *api.Tests
	order := []api.TestOutcome{api.TestsNone, api.TestsStale, api.TestsUnknown, api.TestsPassed, api.TestsFailed}
	// Only the last run of the same tests counts.
	seen := map[string]bool{}
	for i, prompt := range slices.Backward(prompts) {
		for _, command := range slices.Backward(prompt.Commands) {
			r := testRun(command.Text)
			if seen[r.text] {
				continue
			}
			seen[r.text] = true
			// The last prompt is the one that changed files.
			found := judge(command, r, command.Stale || i < len(prompts)-1)
			if verdict == nil || slices.Index(order, found.Outcome) > slices.Index(order, verdict.Outcome) {
				verdict = &found
			}
		}
	}
	return verdict
}

func judge(command api.Command, r run, stale bool) api.Tests {
	outcome, text := api.TestsPassed, "Passed after the last edit"
	switch {
	case r.text == "":
		return api.Tests{Outcome: api.TestsNone, Text: "No known test command ran"}
	case stale:
		outcome, text = api.TestsStale, "Not run after the last edit"
	case command.ExitCode == nil || r.hidden:
		outcome, text = api.TestsUnknown, "Ran after the last edit, outcome unknown"
	case *command.ExitCode != 0 && r.chained:
		outcome, text = api.TestsFailed, "Failed after the last edit, or a step chained to them did"
	case *command.ExitCode != 0:
		outcome, text = api.TestsFailed, "Failed after the last edit"
	}
	return api.Tests{Outcome: outcome, Text: text, Command: command.Text}
}
