package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/summarize"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) summarizeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "summarize [flags] [ID...]",
		Short:   "Have a model write titles and summaries",
		GroupID: groupContext,
		Long: `Have a model write a title and a summary for past tasklets, through Claude Code,
Codex or OpenCode with its tools off. Each tasklet's conversation is sent,
redacted, in one request, which your account with that agent pays for.

Without an ID it takes the newest tasklets that have no model's summary. By
default it asks the agent and the model that last worked in this repository.

It says what it will send and where, and asks first. With no terminal it needs
--yes. It is safe to stop: each summary is stored as it arrives.`,
		Example: `  tracelet summarize --dry-run -n 1
  tracelet summarize --since "2 weeks ago" --agent claude-code --model haiku
  tracelet summarize --yes 9f2c41ab`,
		ValidArgsFunction: a.completeTaskletFlag,
	}
	var params summarize.Params
	flags := command.Flags()
	dryRun := flags.Bool("dry-run", false, "print the requests, and send nothing")
	yes := flags.BoolP("yes", "y", false, "send without asking")
	flags.StringVar(&params.Agent, "agent", "", "ask through the agent `NAME`: "+strings.Join(summarize.Agents(), ", "))
	flags.StringVar(&params.Writer, "model", "", "ask `MODEL`, named as that agent names it")
	flags.IntVarP(&params.Limit, "max-count", "n", 20, "at most `COUNT` tasklets")
	flags.StringVar(&params.Commit, "commit", "", "only tasklets whose changes the commit `REV` contains")
	flags.StringVar(&params.Session, "session", "", "only sessions whose id starts with `ID`")
	flags.StringVar(&params.Since, "since", "", "only tasklets from `DATE` on")
	flags.StringVar(&params.Until, "until", "", "only tasklets up to `DATE`")
	flags.StringVar(&params.Grep, "grep", "", "only conversations that match `REGEXP` (RE2 syntax, any case)")
	flags.StringArrayVar(&params.Vars, "var", nil, "only tasklets labelled `NAME[=VALUE]` (repeatable)")
	filters := []string{"max-count", "commit", "session", "since", "until", "grep", "var"}
	completeFlag(command, "agent", cobra.FixedCompletions(summarize.Agents(), cobra.ShellCompDirectiveNoFileComp))
	for _, name := range append([]string{"model"}, filters...) {
		completeFlag(command, name, cobra.NoFileCompletions)
	}

	command.RunE = func(command *cobra.Command, ids []string) error {
		switch {
		case len(ids) > 0 && slices.ContainsFunc(filters, flags.Changed):
			return usagef("give either IDs or filters")
		case params.Limit < 1:
			return usagef("-n needs a count of 1 or more")
		case len(ids) > 0:
			params.Limit = 0
		}
		if err := cmp.Or(refuseEmpty(command, "agent", "model", "commit", "session", "since", "until", "grep"), a.resolveDates(&params.LogParams)); err != nil {
			return err
		}
		params.Where, params.IDs = a.where(), ids
		plan, err := a.service.PlanSummaries(params)
		a.warn(plan.Warnings)
		switch {
		case *dryRun && len(plan.Requests) > 0:
			return a.printRequests(plan, err)
		case err != nil:
			return err
		case len(plan.Requests) == 0:
			a.println("No tasklet is waiting for a summary.")
			return nil
		}
		if err := a.confirmPlan(plan, *yes); err != nil {
			return err
		}
		return a.summarize(plan)
	}
	return command
}

// sends says how much of a plan goes where.
func sends(plan summarize.Plan) string {
	size, model := 0, "its default model"
	for _, request := range plan.Requests {
		size += len(request.System) + len(request.Text)
	}
	if plan.Model != "" {
		model = "the model " + term.Line(plan.Model)
	}
	return fmt.Sprintf("the prompts, replies and file names of %s (%d kB, redacted) through %s to %s",
		plural(len(plan.Requests), "tasklet"), (size+999)/1000, plan.Agent.Title, model)
}

// printRequests is the dry run, which can show them even if no agent could be chosen.
func (a *app) printRequests(plan summarize.Plan, noAgent error) error {
	show := func(heading, text string) {
		a.println(a.paint(term.Dim, "--- "+heading))
		for line := range strings.Lines(text) {
			a.println(term.Line(strings.TrimRight(line, "\r\n")))
		}
		a.println()
	}
	show("instructions, sent with each", plan.Requests[0].System)
	for _, request := range plan.Requests {
		show("tasklet "+short(request.ID), request.Text)
	}
	if noAgent != nil {
		a.say("these could not be sent: " + noAgent.Error())
	} else {
		a.println("Would send ", sends(plan), ".")
	}
	return nil
}

func (a *app) confirmPlan(plan summarize.Plan, yes bool) error {
	a.writeMessage("This sends " + sends(plan) + ":")
	for _, request := range plan.Requests {
		a.writeMessage("  " + short(request.ID) + "  " + cell(request.Title))
	}
	if yes {
		return nil
	}
	if !a.env.Interactive {
		return errors.New("sent nothing, since there is no terminal to ask on: see the requests with --dry-run, and send them with --yes")
	}
	_, _ = io.WriteString(a.host.Stderr, "Send? [y/N] ")
	answers := bufio.NewScanner(a.host.Stdin)
	if !answers.Scan() {
		a.writeMessage("")
	}
	if answer := strings.ToLower(strings.TrimSpace(answers.Text())); answer != "y" && answer != "yes" {
		return errors.New("sent nothing; --dry-run shows all that would go")
	}
	return nil
}

// summarize goes on after one failure. Two in a row are likely to be the agent's, such as a login that has run out.
func (a *app) summarize(plan summarize.Plan) error {
	done, inARow := 0, 0
	for _, request := range plan.Requests {
		t, err := a.service.Summarize(plan, request)
		if err != nil {
			a.say("no summary for tasklet " + short(request.ID) + ": " + term.Line(err.Error()))
			if inARow++; inARow == 2 {
				break
			}
			continue
		}
		done, inARow = done+1, 0
		a.println(short(t.ID), "  ", cell(t.Title))
		if err := a.out.Flush(); err != nil {
			return err
		}
	}
	if done < len(plan.Requests) {
		return fmt.Errorf("summarised %d of %s; run it again for the rest, perhaps with another --agent or --model", done, plural(len(plan.Requests), "tasklet"))
	}
	if plan.Left > 0 {
		a.say("left out " + plural(plan.Left, "older tasklet") + "; run it again, or raise -n")
	}
	return nil
}
