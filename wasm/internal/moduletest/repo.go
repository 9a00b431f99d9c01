package moduletest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/headless"
)

// Env returns an environment with a private HOME, an identity for git, and
// nothing of the user's but the way to find programs.
func Env(t testing.TB) []string {
	t.Helper()
	home := TempDir(t)
	const config = "[user]\nname = Sample\nemail = sample@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
	check(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o644))
	return []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(home),
	}
}

// TempDir is t.TempDir as the core spells it, with no symbolic link on the way.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	return filepath.ToSlash(dir)
}

// Repo is a git repository for one test. Whatever goes wrong around the module fails that test.
type Repo struct {
	Dir string
	// Host is what the module is given. Change it before the first Call.
	Host host.Host

	t        testing.TB
	system   host.System
	instance *headless.Instance
}

// NewRepo makes a repository with no commit.
func NewRepo(t testing.TB) *Repo {
	t.Helper()
	h := Host(Env(t))
	r := &Repo{Dir: TempDir(t), Host: h, t: t, system: h.System}
	r.Git("init", "--quiet")
	return r
}

// Write writes a file, and the folders that lead to it.
func (r *Repo) Write(name, text string) {
	r.t.Helper()
	name = filepath.Join(r.Dir, name)
	check(r.t, os.MkdirAll(filepath.Dir(name), 0o755))
	check(r.t, os.WriteFile(name, []byte(text), 0o644))
}

// Git runs git, and returns its output without the last newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.system.Run(host.Command{Args: append([]string{"git"}, args...), Dir: r.Dir})
	if err != nil || out.ExitCode != 0 {
		r.t.Fatalf("git %s: status %d, %v\n%s", strings.Join(args, " "), out.ExitCode, err, out.Stderr)
	}
	return strings.TrimSuffix(string(out.Stdout), "\n")
}

// Commit commits everything, and returns the commit's id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Tracelet runs a command line in an instance of its own.
func (r *Repo) Tracelet(stdin string, args ...string) (stdout, stderr string, status int) {
	r.t.Helper()
	var out, messages strings.Builder
	h := r.Host
	h.Stdin, h.Stdout, h.Stderr = strings.NewReader(stdin), &out, &messages
	status = Command(r.t, h, cli.Invocation{Args: args, Dir: r.Dir})
	return out.String(), messages.String(), status
}

// Call runs a method in one instance that lasts, as a plugin's does.
func (r *Repo) Call(method string, params, result any) *Error {
	r.t.Helper()
	if r.instance == nil {
		r.instance = Start(r.t, r.Host)
	}
	return Call(r.t, r.instance, method, params, result)
}

// Error is a method's failure.
type Error struct{ Code, Message string }

// Call encodes params, runs a method, and decodes its result into result,
// which may be nil. A trap fails the test.
func Call(t testing.TB, instance *headless.Instance, method string, params, result any) *Error {
	t.Helper()
	encoded, err := json.Marshal(params)
	check(t, err)
	text, err := instance.Call(method, encoded)
	check(t, err)
	answer := struct {
		Result any
		Error  *Error
	}{Result: result}
	check(t, json.Unmarshal(text, &answer))
	return answer.Error
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
