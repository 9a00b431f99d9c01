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

// testRun reports whether a command line runs tests, and whether its exit code tells how they ended.
// After a pipe, a semicolon or "||" it is another program's.
func testRun(line string) (runs, tells bool) {
	line = strings.TrimSpace(notCommands().ReplaceAllString(line, "_"))
	at := runner().FindStringIndex(line)
	if at == nil {
		return false, false
	}
	after := strings.ReplaceAll(line[at[1]-1:], "&&", "")
	return true, !strings.ContainsAny(after, "|;&\n")
}

// Tests tells whether a tasklet's tests ran after its last edit, and passed. It gives nil if no command was recorded.
func Tests(prompts []api.Prompt) *api.Tests {
	var verdict *api.Tests
	order := []api.TestOutcome{api.TestsNone, api.TestsStale, api.TestsUnknown, api.TestsPassed, api.TestsFailed}
	seen := map[string]bool{}
	for i, prompt := range slices.Backward(prompts) {
		for _, command := range slices.Backward(prompt.Commands) {
			if seen[command.Text] {
				continue
			}
			seen[command.Text] = true
			// The last prompt is the one that changed files.
			found := judge(command, command.Stale || i < len(prompts)-1)
			if verdict == nil || slices.Index(order, found.Outcome) > slices.Index(order, verdict.Outcome) {
				verdict = &found
			}
		}
	}
	return verdict
}

func judge(command api.Command, stale bool) api.Tests {
	runs, tells := testRun(command.Text)
	outcome, text := api.TestsPassed, "Passed after the last edit"
	switch {
	case !runs:
		return api.Tests{Outcome: api.TestsNone, Text: "No known test command ran"}
	case stale:
		outcome, text = api.TestsStale, "Not run after the last edit"
	case command.ExitCode == nil || !tells:
		outcome, text = api.TestsUnknown, "Ran after the last edit, outcome unknown"
	case *command.ExitCode != 0:
		outcome, text = api.TestsFailed, "Failed after the last edit"
	}
	return api.Tests{Outcome: outcome, Text: text, Command: command.Text}
}
