package cli

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

func (a *app) varsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "vars COMMAND",
		Short:   "Label tasklets with variables, such as a ticket",
		GroupID: groupContext,
		Long: `Label the tasklets that follow in this work tree, until a variable is unset.
With --tasklet, change the labels of one that is already recorded.

A NAME starts with a letter or number, goes on with those, _ or -, and is stored
in lower case. Names that suggest a secret are refused.`,
		Example: `  tracelet vars set ticket=SHOP-41 area=cart
  tracelet vars set --tasklet 9f2c41ab ticket=SHOP-40
  tracelet log --var ticket=SHOP-41`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("vars has no command %q: use set, unset or list", args[0])
			}
			return nil
		},
		RunE: func(*cobra.Command, []string) error { return a.runVars(api.VarsParams{}, true, false) },
	}
	for _, child := range []*cobra.Command{
		{Use: "set [flags] NAME=VALUE...", Short: "Set variables", Args: needs("NAME=VALUE", math.MaxInt16)},
		{Use: "unset [flags] NAME...", Short: "Remove variables", Args: needs("NAME", math.MaxInt16)},
		{Use: "list [flags]", Short: "Print the variables", Args: noMoreThan(0)},
	} {
		var params api.VarsParams
		asJSON := jsonFlag(child)
		child.Flags().StringVar(&params.Tasklet, "tasklet", "", "those of the tasklet `ID`, not the work tree's")
		completeFlag(child, "tasklet", a.completeTaskletFlag)
		child.ValidArgsFunction = cobra.NoFileCompletions
		child.RunE = func(child *cobra.Command, args []string) error {
			if err := refuseEmpty(child, "tasklet"); err != nil {
				return err
			}
			if child.Name() == "set" {
				params.Set = args
			} else {
				params.Unset = args
			}
			return a.runVars(params, child.Name() == "list", *asJSON)
		}
		command.AddCommand(child)
	}
	return command
}

func (a *app) completeTaskletFlag(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.completeTasklet(command, nil, typed)
}

func (a *app) runVars(params api.VarsParams, list, asJSON bool) error {
	params.Where = a.where()
	result, err := a.service.Vars(params)
	if err != nil {
		return err
	}
	if len(result.Missing) > 0 {
		defer a.say("this repository also requires " + strings.Join(result.Missing, ", "))
	}
	if asJSON {
		return a.printJSON(result.Vars)
	}
	if list {
		for _, label := range labels(result.Vars) {
			a.println(cell(label))
		}
	}
	return nil
}

// labels writes variables as NAME=VALUE, in the order of their names.
func labels(values map[string]string) []string {
	names := slices.Sorted(maps.Keys(values))
	for i, name := range names {
		names[i] += "=" + values[name]
	}
	return names
}
