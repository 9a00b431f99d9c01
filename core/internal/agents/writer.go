package agents

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

// errandTimeout is how long an agent may take to answer once.
const errandTimeout = 3 * time.Minute

// Writer has an agent's model answer one request, with the agent's tools off and no session kept.
type Writer struct {
	// Program is the agent's name on PATH.
	Program string
	// WholeModel says that a model must be named, and with its provider. The others take the name alone, and have a default.
	WholeModel bool
	Write      func(e Errand) (Written, error)
}

// Errand is one request to a model.
type Errand struct {
	Host host.Host
	// Dir is an empty folder to run in, and Aside a private one for files that the agent must be given.
	Dir, Aside string
	// Model is as the agent takes it. It is empty for the agent's default.
	Model        string
	System, Text string
}

// Written is a model's reply.
type Written struct {
	// Model is the one that answered, as "provider/model", if the agent tells.
	Model, Text string
}

// Run runs a program in the errand's folder.
func (e Errand) Run(command host.Command) (host.Output, error) {
	command.Dir, command.Timeout = e.Dir, errandTimeout
	command.Env = append([]string{"PWD=" + e.Dir, "NO_COLOR=1", "GIT_DIR", "GIT_WORK_TREE"}, command.Env...)
	out, err := e.Host.System.Run(command)
	if errors.Is(err, host.ErrTimeout) {
		err = fmt.Errorf("%s gave no answer in %.0f minutes", command.Args[0], errandTimeout.Minutes())
	}
	return out, err
}

// Failure is the error of a program that gave no reply. Without a cause of its own telling, it quotes the end of stderr.
func Failure(program string, out host.Output, cause string) error {
	const most = 300
	if cause == "" {
		cause = strings.ToValidUTF8(string(out.Stderr[max(0, len(out.Stderr)-most):]), "")
	}
	if cause = strings.Join(strings.Fields(cause), " "); cause == "" {
		return fmt.Errorf("%s ended with status %d, and gave no reply", program, out.ExitCode)
	}
	return fmt.Errorf("%s failed: %.*s", program, most, cause)
}

// Printed decodes each line of a program's output that is JSON.
func Printed[T any](output []byte) iter.Seq[T] {
	return func(yield func(T) bool) {
		for line := range bytes.Lines(output) {
			var value T
			if json.Unmarshal(line, &value) == nil && !yield(value) {
				return
			}
		}
	}
}
