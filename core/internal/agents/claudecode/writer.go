package claudecode

import (
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
)

var writer = &agents.Writer{Program: "claude", Write: write}

// write uses safe mode, which loads no hooks, plugins, MCP servers or CLAUDE.md, but keeps the user's login.
func write(e agents.Errand) (written agents.Written, err error) {
	args := []string{
		"claude", "--print", "--safe-mode", "--tools=", "--strict-mcp-config", "--disable-slash-commands", "--permission-mode=dontAsk",
		"--no-session-persistence", "--output-format=stream-json", "--verbose", "--system-prompt=" + e.System,
	}
	if e.Model != "" {
		args = append(args, "--model="+e.Model)
	}
	// With attachments, an "@path" in an old prompt would send that file along.
	out, err := e.Run(host.Command{Args: args, Stdin: []byte(e.Text), Env: []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}})
	if err != nil {
		return written, err
	}
	type message struct {
		Type, Model, Result string
		IsError             bool `json:"is_error"`
	}
	var result message
	for m := range agents.Printed[message](out.Stdout) {
		if m.Type == "system" && m.Model != "" {
			written.Model = "anthropic/" + m.Model
		} else if m.Type == "result" {
			result = m
		}
	}
	if written.Text = result.Result; out.ExitCode != 0 || result.IsError || result.Type == "" {
		return written, agents.Failure("claude", out, result.Result)
	}
	return written, nil
}
