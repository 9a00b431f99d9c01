package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/hooks"
	"github.com/tracelet/tracelet/core/internal/problems"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook AGENT",
		Short:   "Record one of an agent's hooks, read from stdin",
		GroupID: groupProgram,
		Long: `Record what one of an agent's hooks reports on stdin. The payload's cwd and
paths decide the repository. The hooks that tracelet install adds run this
command.

AGENT is one of: ` + strings.Join(hookAgents(), ", ") + `.

It always exits 0, and neither allows nor denies a tool. Problems go to stderr
and to a log, which tracelet status shows. On stdout it prints only the JSON
that Cursor needs, and once in a session a message about a failure, which the
agent shows to its user.`,
		Example: `  echo '{"hook_event_name":"UserPromptSubmit","session_id":"s1","cwd":"/src/app","prompt":"Add a greeting"}' | tracelet hook codex`,
		// An unknown flag would exit 2, which tells an agent to block the tool or the prompt.
		DisableFlagParsing: true,
		ValidArgsFunction:  cobra.FixedCompletions(hookAgents(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(command *cobra.Command, args []string) error {
			if slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"}) {
				return command.Help()
			}
			if a.env.Interactive {
				a.say("hook is for an agent to run, with a payload on stdin: see tracelet hook --help")
			} else if err := guard(func() error { return a.hook(args) }); err != nil {
				a.say(err.Error())
				problems.Open(a.host).Add(err)
			}
			return nil
		},
	}
}

// jobFlag is how a hook hands work to a process of its own. What follows it has no promised form.
const jobFlag = "--job"

func (a *app) hook(args []string) error {
	core := hooks.Core{Host: a.host, Record: a.recordForHook, Syncs: a.service.SyncsAutomatically, AutoSync: a.service.AutoSync}
	if len(args) == 2 && args[0] == jobFlag {
		return hooks.Work(core, args[1])
	}
	if len(a.env.Self) > 0 {
		core.Start = a.startJob
	}
	// An agent may count it as a failure if its payload is not read.
	payload, err := io.ReadAll(io.LimitReader(a.host.Stdin, maxLine+1))
	if len(payload) > maxLine {
		_, _ = io.Copy(io.Discard, a.host.Stdin)
		err = fmt.Errorf("it is longer than %d MiB", maxLine>>20)
	}
	if err != nil {
		return fmt.Errorf("cannot read the hook's payload: %w", err)
	}
	for _, arg := range args {
		if agent := known.Find(arg); agent != nil && agent.Dialect != nil {
			output, err := hooks.Handle(agent, core, payload)
			_, _ = a.host.Stdout.Write(output) // The log has it too.
			return err
		}
	}
	return errors.New("hook needs an agent: " + strings.Join(hookAgents(), ", "))
}

// startJob runs it outside the agent's folder, which on Windows could not be deleted meanwhile.
func (a *app) startJob(job string) error {
	command := host.Command{Args: slices.Concat(a.env.Self, []string{"hook", jobFlag, job}), Dir: disk.Parent(disk.Slashed(a.env.Self[0])), Detached: true}
	_, err := a.host.System.Run(command)
	return err
}

func hookAgents() (names []string) {
	for _, agent := range known.Agents {
		if agent.Dialect != nil && agent.HookName() == agent.Name() {
			names = append(names, agent.Name())
		}
	}
	return names
}

func (a *app) recordForHook(params api.RecordParams) (api.Recorded, error) {
	recorded, err := a.service.Record(params)
	if recorded.RefreshPredicates {
		a.env.Dir = params.Dir
		a.refreshPredicates(params.Event.SessionID)
	}
	return recorded, err
}
