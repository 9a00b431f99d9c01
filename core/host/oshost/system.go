package oshost

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

// pipeGrace is how long output may stay open after a program has ended. Its
// children inherit the pipes, and may outlive it by hours.
const pipeGrace = 2 * time.Second

type system struct{}

func (system) Getenv(name string) string { return os.Getenv(name) }
func (system) Now() time.Time            { return time.Now() }
func (system) Sleep(d time.Duration)     { time.Sleep(d) }
func (system) PID() int                  { return os.Getpid() }
func (system) Alive(pid int) bool        { return pid > 0 && alive(pid) }

func (system) Run(c host.Command) (host.Output, error) {
	if len(c.Args) == 0 {
		return host.Output{}, host.ErrNoProgram
	}
	program, err := exec.LookPath(c.Args[0])
	if err != nil {
		return host.Output{}, fmt.Errorf("%s: %w", c.Args[0], host.ErrNoProgram)
	}
	if c.Detached {
		return host.Output{}, detach(program, c)
	}
	ctx := context.Background()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, edited(os.Environ(), c.Env)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, pipeGrace
	if len(c.Stdin) > 0 {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	if c.StdoutFile != "" {
		file, err := os.OpenFile(c.StdoutFile, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return host.Output{}, fmt.Errorf("start %s in %s: %w", c.Args[0], c.Dir, portable(c.StdoutFile, err))
		}
		defer func() { _ = file.Close() }() // Only the program wrote to it.
		cmd.Stdout = file
	}

	err = cmd.Run()
	switch {
	case err != nil && !errors.Is(err, exec.ErrWaitDelay) && ctx.Err() != nil:
		return host.Output{}, fmt.Errorf("%s: %w", c.Args[0], host.ErrTimeout)
	case cmd.ProcessState == nil:
		return host.Output{}, fmt.Errorf("start %s in %s: %w", c.Args[0], c.Dir, portable(c.Dir, err))
	}
	return host.Output{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}, nil
}

func detach(program string, c host.Command) error {
	cmd := exec.CommandContext(context.Background(), program, c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, edited(os.Environ(), c.Env), ownSession()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s in %s: %w", c.Args[0], c.Dir, portable(c.Dir, err))
	}
	go func() { _ = cmd.Wait() }() // Nobody is left to tell how it ended.
	return nil
}

// edited applies host.Command.Env to an environment.
func edited(env, changes []string) []string {
	for _, change := range changes {
		name, _, sets := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(entry string) bool {
			other, _, _ := strings.Cut(entry, "=")
			return other == name || runtime.GOOS == "windows" && strings.EqualFold(other, name)
		})
		if sets {
			env = append(env, change)
		}
	}
	return env
}
