package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) syncCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "sync [--dry-run | --fetch-only] [--json] [REMOTE]",
		Short:   "Exchange traces with a git remote",
		GroupID: groupTeam,
		Long: `Fetch your teammates' traces, and send those behind the commits that you have
pushed. Secrets are redacted, and no file or checkpoint is sent.

REMOTE is a remote's name or a URL. Without it, the setting share.remote
decides, then the named remote that the branch is pushed to, then origin.

If stdin is a terminal, the first sync that would send to a remote shows its
address and what will go, and asks. Git uses your usual credentials, and asks
for none unless stdin is a terminal.

With --dry-run, print each conversation as it would leave. Add --json for the
exact content of each file.`,
		Example: `  tracelet sync --dry-run      # what would leave this machine
  tracelet sync
  tracelet sync --fetch-only   # in CI, or without the right to push`,
		Args: noMoreThan(1),
	}
	var params api.SyncParams
	command.Flags().BoolVarP(&params.DryRun, "dry-run", "n", false, "show what would be sent, and change nothing")
	command.Flags().BoolVar(&params.FetchOnly, "fetch-only", false, "receive, and send nothing")
	asJSON := jsonFlag(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			if params.Remote = args[0]; args[0] == "" {
				return usagef("the remote is empty")
			}
		}
		params.Where, params.Interactive = a.where(), a.env.Interactive
		synced, err := a.sync(params)
		defer a.warn(synced.Warnings)
		switch {
		case err != nil && synced.Received > 0:
			return fmt.Errorf("received %s, but %w", plural(synced.Received, "tasklet"), err)
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(synced)
		case params.DryRun:
			a.printRehearsal(synced)
		default:
			a.printSynced(synced)
		}
		return nil
	}
	return command
}

// sync puts the core's question to the user, if there is one.
func (a *app) sync(params api.SyncParams) (api.Synced, error) {
	params.Ask = a.env.Interactive
	synced, err := a.service.Sync(params)
	answers := bufio.NewScanner(a.host.Stdin)
	for err == nil && synced.Question != nil {
		before := synced
		a.warn(before.Warnings)
		if !a.agrees(answers, before.Remote, before.Question) {
			synced.Warnings = nil
			return synced, fmt.Errorf("sent nothing to %s; 'tracelet sync --dry-run' shows all that would go", before.Remote)
		}
		params.Approval = before.Question.Approval
		synced, err = a.service.Sync(params)
		synced.Received += before.Received
		synced.Dropped += before.Dropped
		synced.Warnings = slices.DeleteFunc(synced.Warnings, func(warning string) bool { return slices.Contains(before.Warnings, warning) })
	}
	return synced, err
}

func (a *app) agrees(answers *bufio.Scanner, remote string, question *api.SyncQuestion) bool {
	if remote != question.Address {
		remote += " (" + question.Address + ")"
	}
	a.writeMessage("This is the first sync that sends to " + term.Line(remote) + ".\nAnyone who can read that repository will get:")
	for _, line := range question.Contents {
		a.writeMessage("  " + term.Line(line))
	}
	_, _ = io.WriteString(a.host.Stderr, "Send? [y/N] ")
	if !answers.Scan() {
		a.writeMessage("")
	}
	answer := strings.ToLower(strings.TrimSpace(answers.Text()))
	return answer == "y" || answer == "yes"
}

func sending(synced api.Synced) []string {
	var parts []string
	if synced.Sent > 0 {
		parts = append(parts, plural(synced.Sent, "tasklet"))
	}
	if synced.Witnesses > 0 {
		parts = append(parts, "the fingerprints of "+plural(synced.Witnesses, "file version"))
	}
	if synced.Forgotten > 0 {
		parts = append(parts, plural(synced.Forgotten, "tombstone"))
	}
	if synced.Restored > 0 {
		parts = append(parts, plural(synced.Restored, "file")+" of records that it had lost")
	}
	return parts
}

func (a *app) printSynced(synced api.Synced) {
	remote, sent := cell(synced.Remote), sending(synced)
	if synced.Received > 0 {
		a.println("Received ", plural(synced.Received, "tasklet"), " from ", remote, ".")
	}
	if synced.Dropped > 0 {
		a.println("Dropped the text of ", plural(synced.Dropped, "forgotten tasklet"), ".")
	}
	if len(sent) > 0 {
		a.println("Sent to ", remote, ": ", strings.Join(sent, ", "), ".")
	} else if synced.Unfetched != "" {
		a.println("Sent nothing to ", remote, ".")
	} else if synced.Received+synced.Dropped == 0 {
		a.println("Up to date with ", remote, ".")
	}
	a.printUnfetched(synced)
	if synced.Sent > 0 && !synced.Default {
		a.say("a sync that names no remote goes elsewhere; 'git config tracelet.share.remote NAME' changes that")
	}
}

func (a *app) printRehearsal(synced api.Synced) {
	for _, tasklet := range synced.Tasklets {
		a.printConversation(tasklet)
		a.printFiles(tasklet.Files)
		a.println()
	}
	if sent := sending(synced); len(sent) > 0 {
		a.println("Would send to ", cell(synced.Remote), ": ", strings.Join(sent, ", "), ".")
	} else {
		a.println("Nothing to send to ", cell(synced.Remote), ". Only the tasklets behind pushed commits are shared.")
	}
	a.printUnfetched(synced)
}

func (a *app) printUnfetched(synced api.Synced) {
	if synced.Unfetched != "" {
		a.println("Could not see everything: ", cell(synced.Unfetched), " has commits that this clone lacks. If they hold your work, 'git fetch' and another sync will send it.")
	}
}
