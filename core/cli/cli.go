// Package cli is the tracelet command. It runs natively and inside the
// WebAssembly module, so it reaches the outside only through a host.Host.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/problems"
	"github.com/tracelet/tracelet/core/internal/service"
)

// Invocation is how the command was started.
type Invocation struct {
	// Args leaves out the program's name.
	Args []string
	// Dir is the current folder, absolute and slash-separated.
	Dir string
	// Terminal is whether stdout is a terminal.
	Terminal bool
	// Width counts that terminal's columns, and is zero when unknown.
	Width int
	// Interactive is whether stdin is a terminal.
	Interactive bool
	// Watched is whether stderr is a terminal, on which progress is then drawn.
	Watched bool
	// Self is the words that start this command again. Without them a hook leaves no work running behind it.
	Self []string
}

const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// errReported fails a command that has already said why.
var errReported = errors.New("failure already reported")

// app is what the commands share during one run.
type app struct {
	host    host.Host
	env     Invocation
	service *service.Service
	// out keeps its first error, so Main's last Flush reports any failed write.
	out   *bufio.Writer
	color colorMode
	meter *meter
	// started is whether cobra accepted the command line.
	started bool
	// anchor is that of the latest prompt that record was given.
	anchor string
}

// Main runs one command line and returns its exit status: 0 when done, 1 when
// it failed, 2 for wrong usage.
func Main(h host.Host, env Invocation) int {
	meter, h := newMeter(h, env)
	a := &app{meter: meter, host: h, env: env, service: service.New(h), out: bufio.NewWriterSize(h.Stdout, 64<<10)}
	defer a.service.Close()

	root := a.rootCommand()
	// Given nil, cobra would read os.Args.
	root.SetArgs(spellCount(env.Args))
	command := root
	err := guard(func() (err error) {
		command, err = root.ExecuteC()
		return err
	})
	if flushErr := a.out.Flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
		a.started = true
	}
	// Where an agent has no place to show a failure to record, this is the next one that its user looks at.
	if env.Terminal && a.started && command.GroupID == groupRead {
		if news := problems.Open(h).News(); news != "" {
			a.say("there was a problem while an agent worked: " + news + "; see 'tracelet status'")
		}
	}
	return a.report(command, err)
}

// report explains an error and chooses the exit status.
func (a *app) report(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	}
	a.say(err.Error())
	failure, coded := errors.AsType[*api.Error](err)
	if coded && failure.Code == api.CodeUsage || !coded && !a.started {
		a.writeMessage(fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath()))
		return exitUsage
	}
	return exitFailed
}

// guard turns a panic into an error. Go's own exit status for one is 2, which
// would pass for wrong usage.
func guard(run func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = api.Errorf(api.CodeInternal, "internal fault: %v\n%s", fault, debug.Stack())
		}
	}()
	return run()
}

func usagef(format string, args ...any) error {
	return api.Errorf(api.CodeUsage, format, args...)
}
