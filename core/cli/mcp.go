package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// mcpCommand is for help, completions and the reference. The npm command carries it out, in wasm/command/mcp.ts.
func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp [FOLDER]",
		Short:   "Serve Tracelet's tools to an MCP client",
		GroupID: groupProgram,
		Long: `Serve the Model Context Protocol on stdin and stdout, for the work tree that
holds FOLDER or else the current folder. An agent can then ask why lines exist,
search past tasklets, get a context pack, and read and write predicates.`,
		Example: `  claude mcp add tracelet -- tracelet mcp
  codex mcp add tracelet -- tracelet mcp`,
		Args: noMoreThan(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(*cobra.Command, []string) error {
			return errors.New("mcp needs the tracelet command of the npm package, and takes no option")
		},
	}
}
