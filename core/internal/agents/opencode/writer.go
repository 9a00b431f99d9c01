package opencode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// Given no model, OpenCode would choose one, perhaps of a provider that the user never enabled.
var writer = &agents.Writer{Program: "opencode", WholeModel: true, Write: write}

// apart keeps out the user's plugins and any project's settings. OpenCode's own plugins stay, since logins need them.
var apart = []string{
	"OPENCODE_PURE=1", "OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_DISABLE_CLAUDE_CODE=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
	"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_SHARE=1",
}

func write(e agents.Errand) (written agents.Written, err error) {
	out, err := runAside(e, host.Command{Args: []string{"--version"}})
	if err != nil {
		return written, err
	}
	switch found := versionNumber.FindSubmatch(out.Stdout); {
	case found == nil:
		err = agents.Failure("opencode --version", out, "")
	case string(found[1]) == "1":
		written.Text, err = writeInSession(e)
	case string(found[1]) == "2":
		written.Text, err = generate(e)
	default:
		err = fmt.Errorf("OpenCode %s cannot be asked: versions 1 and 2 are known", found[1])
	}
	return written, err
}

// runAside takes the output through a file, because OpenCode exits before a pipe has drained.
func runAside(e agents.Errand, command host.Command) (host.Output, error) {
	d := disk.Disk{Files: e.Host.Files}
	command.Args, command.Env = append([]string{"opencode"}, command.Args...), append(command.Env, apart...)
	command.StdoutFile = e.Aside + "/output"
	out, err := e.Run(command)
	if err == nil {
		out.Stdout, err = d.Read(command.StdoutFile)
	}
	return out, cmp.Or(err, d.Delete(command.StdoutFile))
}

// writeInSession is for version 1, which reaches a model only through a session. That one is kept in memory.
func writeInSession(e agents.Errand) (reply string, err error) {
	const name, variable = "tracelet-summary", "OPENCODE_CONFIG_CONTENT"
	var config map[string]any
	if json.Unmarshal([]byte(cmp.Or(e.Host.System.Getenv(variable), "{}")), &config) != nil || config == nil {
		return "", errors.New(variable + " is not a plain JSON object, so OpenCode's tools cannot be turned off")
	}
	config["share"], config["snapshot"] = "disabled", false
	config["agent"] = map[string]any{name: map[string]any{"mode": "primary", "prompt": e.System, "permission": map[string]string{"*": "deny"}}}
	content, err := json.Marshal(config)
	if err != nil {
		return "", err
	}
	out, err := runAside(e, host.Command{
		Args: []string{"run", "--agent=" + name, "--model=" + e.Model, "--title=Tracelet summary", "--format=json"},
		Env:  []string{variable + "=" + string(content), "OPENCODE_DB=:memory:"}, Stdin: []byte(e.Text),
	})
	if err != nil {
		return "", err
	}
	type event struct {
		Type  string
		Part  struct{ Text string }
		Error struct {
			Name string
			Data struct{ Message string }
		}
	}
	cause := ""
	for said := range agents.Printed[event](out.Stdout) {
		if said.Type == "text" {
			reply += said.Part.Text
		}
		cause = cmp.Or(cause, said.Error.Data.Message, said.Error.Name)
	}
	if out.ExitCode != 0 || cause != "" || reply == "" {
		return "", agents.Failure("opencode", out, cause)
	}
	return reply, nil
}

// generate is for version 2, which can ask a model with no session and no tools.
func generate(e agents.Errand) (string, error) {
	provider, model, _ := strings.Cut(e.Model, "/")
	body, err := json.Marshal(map[string]any{"prompt": e.System + "\n\n" + e.Text, "model": map[string]string{"providerID": provider, "id": model}})
	if err != nil {
		return "", err
	}
	// It takes the request only as an argument, and at its usual level would log that.
	out, err := runAside(e, host.Command{
		Args: []string{"api", "--standalone", "POST", "/api/experimental/generate/text", "--data", string(body)},
		Env:  []string{"OPENCODE_LOG_LEVEL=ERROR"},
	})
	if err != nil {
		return "", err
	}
	var answer struct {
		Data    struct{ Text string }
		Message string
	}
	if json.Unmarshal(out.Stdout, &answer) != nil || out.ExitCode != 0 {
		return "", agents.Failure("opencode", out, answer.Message)
	}
	return answer.Data.Text, nil
}
