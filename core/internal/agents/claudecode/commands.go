package claudecode

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// Claude Code names an exit code only in a failure. A success is 0, unless
// the command has not ended, or is one whose 1 it takes for an answer, as grep's.

// lenient matches a command line that ends in such a program.
var lenient = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[|;&\n])\s*(?:git +)?(?:[ef]?grep|rg|find|diff|test|\[) (?:"[^"]*"|'[^']*'|[<>]&|[^|;&\n])*\s*$`)
})

func exitOfFailure(message string) *int {
	return agents.ExitAfter(strings.TrimPrefix(message, "Error: "), "Exit code ")
}

// exitOfSuccess reads the tool's result, which a subagent's transcript lacks.
func exitOfSuccess(command string, raw json.RawMessage) *int {
	var result struct {
		Interrupted bool   `json:"interrupted"`
		Background  string `json:"backgroundTaskId"`
		Meaning     string `json:"returnCodeInterpretation"`
	}
	agents.Skim(raw, &result)
	if result.Interrupted || result.Background != "" || result.Meaning != "" || len(raw) == 0 && lenient().MatchString(command) {
		return nil
	}
	return new(0)
}

// ran tells of a shell call that has returned, unless it was refused.
func (s *session) ran(step agents.Step, c call, block agents.Block, result json.RawMessage, stopped bool) {
	command := agents.ReadArguments(c.input).Script
	var said string
	if block.IsError || len(result) == 0 { // Most output need not be decoded.
		said, _ = readContent(block.Content)
	}
	var exit *int
	if block.IsError {
		if exit = exitOfFailure(said); exit == nil && !stopped && !strings.HasPrefix(said, "Command timed out") {
			return
		}
	} else if first, _, _ := strings.Cut(said, "\n"); !strings.Contains(first, "background") {
		exit = exitOfSuccess(command, result)
	}
	if command != "" {
		step.ID, step.Event = block.CallID+" "+agents.Stamp(c.began), agents.Command(block.CallID, command, exit, c.began)
		s.out.Add(step)
	}
}
