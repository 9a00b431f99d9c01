package share

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// transferFactor is how much longer a transfer may take than a remote's first answer.
const transferFactor = 10

// transport reaches remotes from a mirror, as git would from the user's repository.
type transport struct {
	mirror   *mirror
	settings settings
	env      []string
	timeout  time.Duration
}

// checkGit refuses a git that would ignore the settings in its environment, and so not find the remote.
func checkGit(r *repo.Repo) error {
	version, err := r.GitVersion()
	var major, minor int
	if _, unknown := fmt.Sscanf(version, "%d.%d", &major, &minor); unknown == nil && (major < 2 || major == 2 && minor < 31) {
		return fmt.Errorf("sync needs git 2.31 or later, and the one on PATH is %s", version)
	}
	return err
}

func newTransport(m *mirror, user settings, timeout time.Duration, interactive bool) (*transport, error) {
	out, err := m.git(host.Command{Args: []string{"config", "-z", "--show-origin", "--list"}})
	seen := parseSettings(strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"))
	t := &transport{mirror: m, settings: user.forTransport(seen), timeout: timeout}
	if interactive {
		t.timeout *= 4 // Someone may have to type.
		return t, err
	}
	t.env = []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never"}
	// Ssh opens the terminal by itself, unless it is made to ask a program. One that is forced already answers for a script.
	if m.lock.system.Getenv("SSH_ASKPASS_REQUIRE") != "force" {
		t.env = append(t.env, "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS=false")
		t.env = append(t.env, batchSSH(m.lock.system, user, timeout)...)
	}
	return t, err
}

// batchSSH adds options if git runs plain ssh. Without them it takes a refusal to ask for an empty password, which
// a server counts as a failed login, and it waits on a silent server long after git has been stopped.
func batchSSH(system host.System, user settings, timeout time.Duration) []string {
	command := cmp.Or(system.Getenv("GIT_SSH_COMMAND"), user.last("core.sshcommand"))
	if command == "" && system.Getenv("GIT_SSH") == "" {
		command = "ssh"
	}
	if program, _, _ := strings.Cut(command, " "); path.Base(program) != "ssh" {
		return nil
	}
	return []string{fmt.Sprintf("GIT_SSH_COMMAND=%s -o BatchMode=yes -o ConnectTimeout=%.0f", command, timeout.Seconds()+1)}
}

func (t *transport) git(stage string, r remote, timeout time.Duration, args ...string) ([]byte, error) {
	t.mirror.store.Progress.Await(stage)
	env := slices.Concat(t.env, slices.Concat(t.settings, r.settings()).environment())
	return t.mirror.git(host.Command{Args: args, Env: env, Timeout: timeout})
}

// branches asks a remote what it has now.
func (t *transport) branches(r remote) (map[string]objects.ID, error) {
	out, err := t.git("Asking the remote", r, t.timeout, "ls-remote", "--heads", alias)
	branches := map[string]objects.ID{}
	for line := range strings.Lines(string(out)) {
		tip, name, _ := strings.Cut(strings.TrimSpace(line), "\trefs/heads/")
		if id, err := objects.ParseID(tip); err == nil {
			branches[name] = id
		}
	}
	return branches, err
}

// fetch brings the remote's traces, and is the zero ID if it has none. A pattern, unlike a name, may match nothing.
func (t *transport) fetch(r remote) (objects.ID, error) {
	_, err := t.git("Fetching traces", r, transferFactor*t.timeout, "fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules",
		"--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph", alias, "+"+tracesRef+"*:"+fetchedRef+"*")
	return t.mirror.ref(fetchedRef), err
}

// push succeeds only if the remote's traces are still at old.
func (t *transport) push(r remote, commit, old objects.ID) error {
	_, err := t.git("Sending traces", r, transferFactor*t.timeout, "push", "--porcelain", "--no-verify", "--no-signed", "--no-follow-tags",
		"--recurse-submodules=no", "--force-with-lease="+tracesRef+":"+old.String(), alias, commit.String()+":"+tracesRef)
	return err
}
