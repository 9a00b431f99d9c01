package moduletest

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
)

// Host is the real operating system as a process with only the environment
// env ("NAME=value", the last one wins) would see it. Its input is empty and
// its output is dropped. Replace any of its fields to inject a fault.
func Host(env []string) host.Host {
	h := oshost.New()
	h.System = confined{h.System, env}
	h.Stdin, h.Stdout, h.Stderr = strings.NewReader(""), io.Discard, io.Discard
	return h
}

type confined struct {
	host.System
	env []string
}

func (c confined) Getenv(name string) string {
	for _, entry := range slices.Backward(c.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (c confined) Run(command host.Command) (host.Output, error) {
	var inherited []string
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		inherited = append(inherited, name)
	}
	command.Env = slices.Concat(inherited, c.env, command.Env)
	return c.System.Run(command)
}

// Command runs a command line in an instance of its own, as the npm bin does,
// and returns its exit status. A trap fails the test.
func Command(t testing.TB, h host.Host, invocation cli.Invocation) int {
	t.Helper()
	instance := Start(t, h)
	defer func() { _ = instance.Close() }()
	status, err := instance.Command(invocation)
	if err != nil {
		t.Fatal(err)
	}
	return status
}
