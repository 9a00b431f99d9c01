package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// The npm command carries out these three itself, in wasm/js/setup, because
// they wire the files of the npm package into other programs. They are declared
// here for help, completions and the reference.

func installCommand() *cobra.Command {
	return npmOnly(&cobra.Command{
		Use:   "install",
		Short: "Add Tracelet to your agents and VS Code",
		Long: `Register the plugin in OpenCode's global configuration, add hooks to Claude Code
and Codex if you have them, and install the VS Code extension if code is on
PATH. Your other settings, hooks and comments are kept. Codex runs the hooks
only once you have trusted them, with /hooks.

It is safe to repeat. Run it again after you upgrade or move Tracelet.`,
		Example: "  tracelet install",
	})
}

func uninstallCommand() *cobra.Command {
	return npmOnly(&cobra.Command{
		Use:   "uninstall",
		Short: "Remove Tracelet from your agents and VS Code",
		Long: `Remove the plugin from OpenCode's global configuration, the hooks from Claude
Code and Codex, and the extension from VS Code. Each repository keeps its traces
in .git/tracelet until you delete that folder.`,
		Example: "  tracelet uninstall",
	})
}

func doctorCommand() *cobra.Command {
	command := npmOnly(&cobra.Command{
		Use:   "doctor [--json]",
		Short: "Check the set-up and say how to mend it",
		Long: `Check Node, git, the WebAssembly module, OpenCode and its plugin, the hooks of
Claude Code and Codex, the VS Code extension and this repository's store, and
say how to mend what does not work.
It repairs the store where it can and says what it did, changes nothing else,
and exits 1 when something is broken.`,
		Example: `  tracelet doctor
  tracelet doctor --json`,
	})
	jsonFlag(command)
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
