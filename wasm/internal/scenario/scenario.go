// Package scenario runs scripts in which agents and people work on a real git
// repository, and Tracelet is asked who wrote what. The scripts are
// testscript's, with the commands that wasm/headless/testdata/README.md lists.
package scenario

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

// Options are the circumstances in which scripts run. No answer should depend on them.
type Options struct {
	// Native runs the core as ordinary Go code instead of the module.
	Native bool
	// Terse sends events as the simplest host would: each through a new instance, and without the command line.
	Terse bool
	// NoReflog turns git's reflogs off, and the condition [reflog] with them.
	NoReflog bool
	// Reftable keeps every repository's refs in a reftable.
	Reftable bool
}

// script is the state of one running script.
type script struct {
	*testscript.TestScript
	Options
	t testing.TB

	// cases counts the folders that "fresh" has made, and root is the current one.
	cases int
	root  string
	// strangers counts the clones that "agree" has made.
	strangers int
	// git is the program that the core runs, and skew how far its clock is ahead.
	git  string
	skew time.Duration

	living instance
	// sessions has the session of each prompt and call.
	sessions map[string]string
}

// commands are those that cannot be negated.
var commands = map[string]func(*script, []string){
	"fresh": (*script).fresh, "need": (*script).need, "commit": (*script).commit, "later": (*script).later,
	"prompt": (*script).prompt, "start": (*script).start, "end": (*script).end, "abort": (*script).abort,
	"agent": (*script).agent, "shell": (*script).shell, "saved": (*script).saved,
	"expect": (*script).expect, "owners": (*script).owners, "via": (*script).via,
	"tasklets": (*script).tasklets, "brought": (*script).brought, "commits": (*script).commits,
	"files": (*script).files, "prompts": (*script).prompts, "ids": (*script).ids,
	"publish": (*script).publish, "clone": (*script).clone, "ship": (*script).ship, "agree": (*script).agree, "crowd": (*script).crowd,
}

// fallible are the commands that "!" expects to fail.
var fallible = map[string]func(*script, []string) error{
	"git":      func(s *script, args []string) error { return s.Exec("git", args...) },
	"sh":       func(s *script, args []string) error { return s.Exec("sh", "-ec", strings.Join(args, " ")) },
	"event":    (*script).event,
	"tracelet": (*script).tracelet,
	"holds":    (*script).holds,
	"serves":   (*script).serves,
}

// Run runs each script of a folder as a subtest.
func Run(t *testing.T, dir string, options Options) {
	type key struct{}
	cmds := map[string]func(*testscript.TestScript, bool, []string){}
	define := func(name string, negatable bool, run func(*script, []string) error) {
		cmds[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			s := ts.Value(key{}).(*script)
			s.TestScript = ts
			if negated && !negatable {
				ts.Fatalf("%s cannot be negated", name)
			}
			if err := run(s, args); !negated {
				ts.Check(err)
			} else if err == nil {
				ts.Fatalf("%s should have failed", name)
			}
		}
	}
	for name, run := range fallible {
		define(name, true, run)
	}
	for name, run := range commands {
		define(name, false, func(s *script, args []string) error { run(s, args); return nil })
	}
	for name := range edits {
		define(name, false, func(s *script, args []string) error { s.edit(name, args); return nil })
	}
	testscript.Run(t, testscript.Params{
		Dir: dir, Cmds: cmds, RequireUniqueNames: true, ContinueOnError: true,
		Condition: func(name string) (bool, error) {
			if name != "reflog" {
				return false, fmt.Errorf("there is no condition %q", name)
			}
			return !options.NoReflog, nil
		},
		Setup: func(env *testscript.Env) error {
			s := &script{Options: options, t: env.T().(testing.TB), git: "git"}
			env.Values[key{}] = s
			env.Vars = append(env.Vars, moduletest.Env(s.t)...)
			env.Vars = append(env.Vars, "GIT_CEILING_DIRECTORIES="+env.WorkDir, "GIT_TEMPLATE_DIR=", "PROJECT="+moduletest.Root(s.t))
			env.Defer(s.stop)
			return nil
		},
	})
}

// fresh starts a case in a new folder: a repository, "repo", whose first commit
// holds the script's files under repo/. Its arguments go to git init.
func (s *script) fresh(args []string) {
	s.stop()
	s.cases++
	s.sessions, s.skew = map[string]string{}, 0
	root := filepath.Join(s.Getenv("WORK"), fmt.Sprint("case", s.cases))
	dir := filepath.Join(root, "repo")
	s.Check(os.MkdirAll(dir, 0o755))
	s.Check(s.Chdir(dir))
	s.root = root
	if s.Reftable {
		s.need([]string{"reftable"})
		s.Setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
	}
	if s.NoReflog {
		s.Check(s.Exec("git", "config", "--global", "core.logAllRefUpdates", "false"))
	}
	s.Check(s.Exec("git", append([]string{"init", "--quiet"}, args...)...))
	if files := filepath.Join(s.Getenv("WORK"), "repo"); exists(files) {
		s.Check(os.CopyFS(dir, os.DirFS(files)))
		s.commit([]string{"Begin"})
	}
}

// commit commits everything.
func (s *script) commit(args []string) {
	s.Check(s.Exec("git", "add", "--all"))
	s.Check(s.Exec("git", "commit", "--quiet", "--message", "Work "+strings.Join(args, " ")))
}

// later moves the core's clock forward.
func (s *script) later(args []string) {
	duration, err := time.ParseDuration(args[0])
	s.Check(err)
	s.skew += duration
}

// need skips the script, loudly, where a program cannot be had. Under CI=true it fails instead.
func (s *script) need(args []string) {
	if testing.Short() && (args[0] == "git" || args[0] == "reftable" || args[0] == "jj") {
		s.t.Skip("-short installs nothing")
	}
	var err error
	switch args[0] {
	case "reftable":
		err = s.useGit(reftableGit(s.Getenv("PROJECT")))
	case "git":
		err = s.useGit(released(s.Getenv("PROJECT"), "git", args[1], "git"))
	case "jj":
		var jj string
		jj, err = released(s.Getenv("PROJECT"), "jujutsu", "0.40", "jj")
		s.Setenv("PATH", s.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(jj))
		s.Setenv("JJ_USER", "Sample")
		s.Setenv("JJ_EMAIL", "sample@example.com")
	case "biome":
		biome := filepath.Join(s.Getenv("PROJECT"), "node_modules", ".bin", "biome")
		if s.Setenv("BIOME", biome); !exists(biome) {
			err = fmt.Errorf("%s is missing: run npm install", biome)
		}
	default:
		if _, lookErr := exec.LookPath(args[0]); lookErr != nil {
			err = fmt.Errorf("%s is not on PATH: install it", args[0])
		}
	}
	if err != nil {
		s.skip(err)
	}
}

// useGit gives the script and the core a git, if it was found.
func (s *script) useGit(git string, err error) error {
	if err == nil {
		s.git = git
		s.Setenv("PATH", filepath.Dir(git)+string(os.PathListSeparator)+s.Getenv("PATH"))
	}
	return err
}

func (s *script) skip(cause error) {
	if os.Getenv("CI") == "true" {
		s.Fatalf("%v", cause)
	}
	// The go command hides the output of a package that passes.
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		fmt.Fprintf(terminal, "\n!!! SKIPPING %s: %v\n\n", s.t.Name(), cause)
		_ = terminal.Close()
	}
	s.t.Skip("SKIPPING: ", cause)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
