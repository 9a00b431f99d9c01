package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tracelet/tracelet/core/internal/api"
)

// The headings under which help lists the commands.
const (
	groupRead    = "read"
	groupContext = "context"
	groupTeam    = "team"
	groupProgram = "program"
	groupSetup   = "setup"
)

// commands lists every command, in the order of help and the reference.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.blameCommand(),
		a.whyCommand(),
		a.logCommand(),
		a.showCommand(),
		a.reviewCommand(),
		a.revertCommand(),
		a.searchCommand(),
		a.importCommand(),
		a.statsCommand(),
		a.reportCommand(),
		a.predicateCommand(),
		a.packCommand(),
		a.varsCommand(),
		a.retitleCommand(),
		a.summarizeCommand(),
		a.checkCommand(),
		a.syncCommand(),
		a.forgetCommand(),
		a.exportCommand(),
		a.recordCommand(),
		a.hookCommand(),
		mcpCommand(),
		installCommand(),
		uninstallCommand(),
		statusCommand(),
		doctorCommand(),
		a.gcCommand(),
		a.completionCommand(),
	}
}

// rootCommand sets no template: one call to cobra's Set...Template links text/template, whose
// reflection keeps every exported method in the module, and each start would have more to load.
func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "tracelet",
		Short: "Which prompt wrote this line, and why?",
		Long: `Tracelet tells which prompt wrote a line of code, and why.

It groups an agent's prompts into tasklets. A tasklet is a run of prompts that
ended in a change to files. Commands work from any folder of a git work tree,
and no repository needs initialising.

The exit status is 0 when done, 1 on failure and 2 for wrong usage.`,
		Example: `  tracelet install               # once, to start tracing your agents
  tracelet blame src/app.py      # the tasklet behind each line
  tracelet why src/app.py:42     # the conversation behind one line`,
		Version:           api.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetIn(a.host.Stdin)
	root.SetOut(a.out)
	root.SetErr(a.host.Stderr)
	root.PersistentFlags().Var(&a.color, "color", "use colour `WHEN`: always, never, or auto (on a terminal, unless NO_COLOR is set)")
	completeFlag(root, "color", cobra.FixedCompletions(colorModes, cobra.ShellCompDirectiveNoFileComp))

	root.AddGroup(
		&cobra.Group{ID: groupRead, Title: "Read and review:"},
		&cobra.Group{ID: groupContext, Title: "Pack and label:"},
		&cobra.Group{ID: groupTeam, Title: "Share with a team:"},
		&cobra.Group{ID: groupProgram, Title: "For programs:"},
		&cobra.Group{ID: groupSetup, Title: "Set up:"},
	)
	root.AddCommand(a.commands()...)
	root.SetHelpCommand(helpCommand())
	a.prepare(root)
	return root
}

// prepare gives a command and those below it the habits that all share.
func (a *app) prepare(command *cobra.Command) {
	command.DisableFlagsInUseLine = true
	command.Flags().SortFlags = false
	if len(a.env.Args) > 0 && strings.HasPrefix(a.env.Args[0], cobra.ShellCompRequestCmd) {
		// Back quotes name a flag's value in help, but completions would show them.
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) { _, flag.Usage = pflag.UnquoteUsage(flag) })
	}
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			a.started = true
			if command.GroupID != groupProgram {
				a.service.Listen(a.meter.hear)
				defer a.meter.start()()
			}
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		a.prepare(child)
	}
}

// helpCommand replaces cobra's, which exits 0 for a command that does not exist.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:                   "help [COMMAND]",
		Short:                 "Explain a command",
		GroupID:               groupSetup,
		DisableFlagsInUseLine: true,
		ValidArgsFunction: func(help *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
			for _, command := range help.Root().Commands() {
				if len(args) == 0 && command.IsAvailableCommand() && strings.HasPrefix(command.Name(), typed) {
					names = append(names, cobra.CompletionWithDesc(command.Name(), command.Short))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(help *cobra.Command, args []string) error {
			command, _, err := help.Root().Find(args)
			if err != nil {
				return err
			}
			command.InitDefaultHelpFlag()
			command.InitDefaultVersionFlag()
			return command.Help()
		},
	}
}
