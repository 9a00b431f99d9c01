package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

// bashWords replaces the one function of cobra's script that needs the bash-completion package.
const bashWords = `
__tracelet_init_completion()
{
    COMPREPLY=()
    local line=${COMP_LINE:0:COMP_POINT}
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=("")
    cword=$((${#words[@]} - 1))
    cur=${words[cword]} prev=${words[cword - 1]}
}`

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "completion SHELL",
		Short:   "Print the completion script for a shell",
		GroupID: groupSetup,
		Long: `Print the completion script for bash, zsh, fish or powershell. It completes
commands, flags, tasklet ids, sessions and models. Load it from the shell's
start-up file.`,
		Example: `  source <(tracelet completion bash)    # in ~/.bashrc
  source <(tracelet completion zsh)     # in ~/.zshrc, after compinit
  tracelet completion fish | source     # in ~/.config/fish/config.fish
  tracelet completion powershell | Out-String | Invoke-Expression    # in $PROFILE`,
		Args:      needs("a SHELL: bash, zsh, fish or powershell", 0),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(command *cobra.Command, args []string) error {
			switch root := command.Root(); args[0] {
			case "bash":
				err := root.GenBashCompletionV2(a.out, true)
				a.println(bashWords)
				return err
			case "zsh":
				return root.GenZshCompletion(a.out)
			case "fish":
				return root.GenFishCompletion(a.out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(a.out)
			default:
				return usagef("unknown shell %q: use bash, zsh, fish or powershell", args[0])
			}
		},
	}
}

// completeFlag panics on a flag that was never declared, which any test of Main finds.
func completeFlag(command *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}

// completeTasklet offers ids for a command's first argument.
func (a *app) completeTasklet(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeFrom(func(tasklet api.Tasklet) (string, string) {
		if len(typed) > shortLength {
			return tasklet.ID, tasklet.Title
		}
		return short(tasklet.ID), tasklet.Title
	})(command, args, typed)
}

// completeFrom offers one word of each tasklet, newest first. Where the
// tasklets cannot be read it offers none: a prompt is no place for an error.
func (a *app) completeFrom(pick func(api.Tasklet) (word, description string)) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		log, _ := a.service.Log(api.LogParams{Where: a.where(), Brief: true})
		seen := map[string]bool{"": true}
		for _, tasklet := range log.Tasklets {
			word, description := pick(tasklet)
			if !seen[word] && strings.HasPrefix(word, typed) && isPlainWord(word) {
				seen[word] = true
				offers = append(offers, strings.TrimSpace(cobra.CompletionWithDesc(word, cell(description))))
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// isPlainWord keeps out what a shell would expand: the scripts evaluate the
// command line again on the next Tab, and a session's id is anyone's text.
func isPlainWord(word string) bool {
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@+") == ""
}
