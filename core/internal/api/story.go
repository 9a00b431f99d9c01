package api

// StoryParams are the parameters of "story".
type StoryParams struct {
	Where
	// ID may be cut short while it stays unique.
	ID string `json:"id"`
	// Commits asks for the tasklet's commits, which takes a walk through history.
	Commits bool `json:"commits,omitempty"`
}

// Story is the result of "story": a tasklet as it is told to a reader.
type Story struct {
	Tasklet Tasklet `json:"tasklet"`
	// Turns has the tasklet's prompts, ready to be drawn.
	Turns []Turn `json:"turns"`
	// Previous and Next are the turns of its session just before its first prompt and just after its last.
	Previous *Turn `json:"previous,omitempty"`
	Next     *Turn `json:"next,omitempty"`
	// Tests is absent if the tasklet has no command and no tests ran later.
	Tests    *Tests   `json:"tests,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Part is a stretch of a prompt's text. A prompt's parts, joined, are its whole text.
type Part struct {
	Text string `json:"text"`
	// Folded names a part that is kept out of sight until asked for, such as "pasted output, 40 lines".
	Folded string `json:"folded,omitempty"`
}

// Tests says whether tests ran after a tasklet's last edit.
type Tests struct {
	Outcome TestOutcome `json:"outcome"`
	// Text says the outcome in words.
	Text string `json:"text"`
	// Command is the run that tells.
	Command string `json:"command,omitempty"`
	// Later says that it ran in a turn after the tasklet's own, before the session's next edit.
	Later bool `json:"later,omitempty"`
}

// TestOutcome is how a tasklet's tests ended.
type TestOutcome string

// The kinds of TestOutcome.
const (
	// TestsPassed is that every test command since the last edit ended with 0 when it last ran.
	TestsPassed TestOutcome = "passed"
	// TestsFailed is that one of them did not.
	TestsFailed TestOutcome = "failed"
	// TestsUnknown is a run whose exit code is missing or is another program's, or that may have come before the edit.
	TestsUnknown TestOutcome = "unknown"
	// TestsStale is that files changed after the last run.
	TestsStale TestOutcome = "stale"
	// TestsNone is that no command is known to run tests.
	TestsNone TestOutcome = "none"
)
