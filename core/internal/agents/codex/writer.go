package codex

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

var writer = &agents.Writer{Program: "codex", Write: write}

// Codex has no one switch for its tools. These features bring some, or run programs, or retry for ever.
const unwantedFeatures = `hooks shell_tool unified_exec shell_snapshot apps plugins multi_agent multi_agent_v2 goals memories
	image_generation view_image browser_use computer_use sleep_tool tool_suggest code_mode code_mode_only
	request_permissions_tool config_tools skill_mcp_dependency_install unbounded_connection_retries`

const plainSettings = `approval_policy="never" web_search="disabled" notify=[] agents.enabled=false project_doc_max_bytes=0
	skills.include_instructions=false tools.experimental_request_user_input.enabled=false`

// What `codex exec` tells on stderr.
var (
	namedModel = regexp.MustCompile(`(?m)^model: (\S+)\r?\nprovider: (\S+)`)
	lastError  = regexp.MustCompile(`(?s)^.*\nERROR: (.*)`)
)

func write(e agents.Errand) (written agents.Written, err error) {
	settings, err := withoutFeatures(e)
	if err != nil {
		return written, err
	}
	for setting := range strings.FieldsSeq(plainSettings) {
		settings = append(settings, "-c", setting)
	}
	servers, err := withoutServers(e, settings)
	if err != nil {
		return written, err
	}
	models, err := modelsWithoutTools(e, settings)
	if err != nil {
		return written, err
	}
	d, catalog, instructions := disk.Disk{Files: e.Host.Files}, e.Aside+"/models.json", e.Aside+"/instructions.txt"
	if err := errors.Join(d.Replace(catalog, models), d.Replace(instructions, []byte(e.System))); err != nil {
		return written, err
	}
	args := append([]string{
		"codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", "--color=never",
		"-c", servers, "-c", "model_catalog_json=" + quoted(catalog), "-c", "model_instructions_file=" + quoted(instructions),
	}, settings...)
	if e.Model != "" {
		args = append(args, "--model="+e.Model)
	}
	out, err := e.Run(host.Command{Args: append(args, "-"), Stdin: []byte(e.Text)})
	if err != nil {
		return written, err
	}
	if out.ExitCode != 0 {
		cause := ""
		if found := lastError.FindSubmatch(out.Stderr); found != nil {
			cause = string(found[1])
		}
		return written, agents.Failure("codex", out, cause)
	}
	if found := namedModel.FindSubmatch(out.Stderr); found != nil {
		written.Model = string(found[2]) + "/" + string(found[1])
	}
	written.Text = string(out.Stdout)
	return written, nil
}

// withoutFeatures turns off the unwanted features that this release has. It would refuse the name of any other.
func withoutFeatures(e agents.Errand) (flags []string, err error) {
	out, err := e.Run(host.Command{Args: []string{"codex", "features", "list"}})
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(out.Stdout)) {
		if name, _, _ := strings.Cut(line, " "); slices.Contains(strings.Fields(unwantedFeatures), name) {
			flags = append(flags, "--disable", name)
		}
	}
	if out.ExitCode != 0 || !slices.Contains(flags, "shell_tool") {
		return nil, agents.Failure("codex features list", out, "")
	}
	return flags, nil
}

// withoutServers is the setting that turns off each of the user's MCP servers. An empty table would only be merged with theirs.
func withoutServers(e agents.Errand, settings []string) (string, error) {
	var servers []struct{ Name string }
	err := ask(e, append([]string{"mcp", "list", "--json"}, settings...), &servers)
	off := make([]string, len(servers))
	for i, server := range servers {
		off[i] = quoted(server.Name) + "={enabled=false}"
	}
	return "mcp_servers={" + strings.Join(off, ",") + "}", err
}

// modelsWithoutTools is Codex's catalog of models, less the tools that each brings. No setting takes away apply_patch.
func modelsWithoutTools(e agents.Errand, settings []string) ([]byte, error) {
	var catalog struct {
		Models []map[string]any `json:"models"`
	}
	if err := ask(e, append([]string{"debug", "models"}, settings...), &catalog); err != nil {
		return nil, err
	}
	for _, model := range catalog.Models {
		if model != nil {
			maps.Copy(model, map[string]any{
				"shell_type": "disabled", "apply_patch_tool_type": nil, "tool_mode": nil, "multi_agent_version": nil,
				"supports_search_tool": false, "experimental_supported_tools": []string{},
			})
		}
	}
	return json.Marshal(catalog)
}

// ask decodes what one of Codex's commands prints.
func ask(e agents.Errand, args []string, into any) error {
	out, err := e.Run(host.Command{Args: append([]string{"codex"}, args...)})
	if err == nil && (out.ExitCode != 0 || json.Unmarshal(out.Stdout, into) != nil) {
		return agents.Failure("codex "+strings.Join(args[:2], " "), out, "")
	}
	return err
}

// quoted writes a string of TOML, which reads JSON's escapes.
func quoted(text string) string {
	data, _ := json.Marshal(text) // Every string can be encoded.
	return string(data)
}
