package repo

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
)

// hookEvents are those that Tracelet's git commands can cause. Any read can change refs: a partial clone fetches what it lacks.
var hookEvents = []string{"reference-transaction", "post-index-change", "pre-push", "pre-auto-gc"}

// WithoutHooks adds the options that turn off the user's hooks to a git command that has no subcommand yet.
// Git does not pass them on to a remote on this machine, so its hooks still run.
//
// Since 2.54 the configuration can name hooks, which core.hooksPath does not affect. Later releases turn them off
// by event. That one does so only by name, so it alone costs a process, to list the names that this command would see.
func (r *Repo) WithoutHooks(git host.Command) host.Command {
	git.Args = slices.Concat(git.Args, []string{"-c", "core.hooksPath=/dev/null"})
	for _, event := range hookEvents {
		git.Args = append(git.Args, "-c", "hook."+event+".enabled=false")
	}
	if !strings.HasPrefix(r.version, "2.54.") {
		return git
	}
	// This fails if there are none, or if the command itself is going to.
	out, _ := r.run(host.Command{
		Args: slices.Concat(git.Args, []string{"config", "-z", "--name-only", "--get-regexp", `^hook\..*\.event$`}),
		Dir:  git.Dir, Env: setEnv(slices.Clone(git.Env), "GIT_CONFIG"),
	})
	for _, key := range slices.Compact(split(out, "\x00")) {
		// Unlike -c, this option takes a name with "=" in it.
		git.Args = append(git.Args, "--config-env="+strings.TrimSuffix(key, "event")+"enabled=TRACELET_FALSE")
	}
	git.Env = slices.Concat(git.Env, []string{"TRACELET_FALSE=false"})
	return git
}

// traceEnv makes git write a trace to stderr. It begins with the version, which so takes no process of its own.
const traceEnv = "GIT_TRACE2_EVENT=1"

// takeTrace notes the version in such a trace, and gives the rest of stderr.
func (r *Repo) takeTrace(stderr []byte) (rest []byte) {
	for line := range bytes.Lines(stderr) {
		var event struct {
			Version string `json:"exe"`
		}
		if !bytes.HasPrefix(line, []byte(`{"event":`)) {
			rest = append(rest, line...)
		} else if r.version == "" && json.Unmarshal(line, &event) == nil {
			r.version = event.Version
		}
	}
	return rest
}
