package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/agents/known"
)

// The npm command carries out these four itself, in wasm/command/setup, because they
// wire the files of the npm package into other programs, and talk to those. They
// are declared here for help, completions and the reference.

// agentNames and editorNames are what install and uninstall take. A test holds them to the npm command's list.
var editorNames = strings.Fields("vscode vscode-insiders vscodium cursor windsurf positron kiro")

func agentNames() (names []string) {
	for _, agent := range known.Agents {
		names = append(names, agent.Name())
	}
	return names
}

func installCommand() *cobra.Command {
	return takesNames(&cobra.Command{
		Use:   "install [--dry-run] [NAME...]",
		Short: "Add Tracelet to your agents and editors",
		Long: `Register the plugin in OpenCode's global configuration, add hooks to each other
agent that you have, and install the extension in VS Code and each fork of it
that you have. Your other settings, hooks and comments are kept. Codex runs the
hooks only once you have trusted them, with /hooks.

It is safe to repeat. Run it again after you upgrade or move Tracelet.`,
		Example: `  tracelet install
  tracelet install --dry-run opencode vscode`,
	})
}

func uninstallCommand() *cobra.Command {
	return takesNames(&cobra.Command{
		Use:   "uninstall [--dry-run] [NAME...]",
		Short: "Remove Tracelet from your agents and editors",
		Long: `Remove the plugin from OpenCode's global configuration, the hooks from your
other agents, and the extension from your editors. Each repository keeps its
traces in .git/tracelet until you delete that folder.`,
		Example: `  tracelet uninstall
  tracelet uninstall codex`,
	})
}

func statusCommand() *cobra.Command {
	command := npmOnly(&cobra.Command{
		Use:   "status [--json]",
		Short: "Say whether your agents are being recorded here",
		Long: `Say whether your agents' work in this repository is being recorded, when each
last recorded, and what to do next. It exits 1 when an agent that you have is
not being recorded.`,
		Example: "  tracelet status",
	})
	jsonFlag(command)
	return command
}

func doctorCommand() *cobra.Command {
	command := npmOnly(&cobra.Command{
		Use:   "doctor [--json]",
		Short: "Check the set-up and say how to mend it",
		Long: `Check Node, git, the module, the native command, this repository's store and
your editors' extension. For each agent, report its version, whether it loads
Tracelet, and when it last recorded here. Say how to mend what does not work.
It repairs the store where it can and says what it did, changes nothing else,
and exits 1 when something is broken.`,
		Example: `  tracelet doctor
  tracelet doctor --json`,
	})
	jsonFlag(command)
	return command
}

func takesNames(command *cobra.Command) *cobra.Command {
	npmOnly(command)
	agents, editors := strings.Join(agentNames(), ", "), strings.Join(editorNames, ", ")
	command.Long += "\n\nA NAME limits it to an agent or an editor. cursor is both.\n  " + agents + "\n  " + editors
	setupNames := append(agentNames(), slices.DeleteFunc(slices.Clone(editorNames), func(name string) bool { return known.Find(name) != nil })...)
	command.Flags().Bool("dry-run", false, "change nothing, and list each file that would change")
	command.ValidArgsFunction = cobra.FixedCompletions(setupNames, cobra.ShellCompDirectiveNoFileComp)
	command.Args = func(_ *cobra.Command, args []string) error {
		for _, name := range args {
			if !slices.Contains(setupNames, name) {
				return usagef("there is no agent or editor %q: choose from %s", name, strings.Join(setupNames, ", "))
			}
		}
		return nil
	}
	return command
}

func npmOnly(command *cobra.Command) *cobra.Command {
	command.GroupID = groupSetup
	command.Args = noMoreThan(0)
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.RunE = func(command *cobra.Command, _ []string) error {
		return fmt.Errorf("%s needs the tracelet command of the npm package, which holds the plugin and the extension; this is the native build", command.Name())
	}
	return command
}
