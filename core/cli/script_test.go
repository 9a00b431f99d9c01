package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/term"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/service"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

// TestMain gives the scripts a tracelet command. It sees a terminal when
// $TERMINAL gives a width, and a stopped clock when $NOW gives a time.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tracelet": func() {
		dir, _ := os.Getwd()
		width, _ := strconv.Atoi(os.Getenv("TERMINAL"))
		h := oshost.New()
		if now := moment(os.Getenv("NOW")); !now.IsZero() {
			h.System = stoppedClock{h.System, now}
		}
		interactive := term.IsTerminal(int(os.Stdin.Fd()))
		os.Exit(Main(h, Invocation{Args: os.Args[1:], Dir: filepath.ToSlash(dir), Terminal: width > 0, Width: width, Interactive: interactive}))
	}, "auto-sync": autoSync})
}

// autoSync does what an editor does in the background, as if for the first time.
func autoSync() {
	dir, _ := os.Getwd()
	_ = os.Remove(".git/tracelet/auto-sync.json")
	result, err := service.New(oshost.New()).AutoSync(api.Where{Dir: filepath.ToSlash(dir)})
	if fmt.Printf("%+v %v\n", result, err); !result.Ran || result.Failure != "" {
		os.Exit(1)
	}
}

type stoppedClock struct {
	host.System
	now time.Time
}

func (c stoppedClock) Now() time.Time { return c.now }

// TestScripts runs each script in an empty repository, $WORK/repo.
func TestScripts(t *testing.T) { testscript.Run(t, scripts("testdata")) }

func scripts(dir string) testscript.Params {
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir), "TZ=UTC",
				"GIT_AUTHOR_NAME=Sample", "GIT_AUTHOR_EMAIL=sample@example.invalid",
				"GIT_COMMITTER_NAME=Sample", "GIT_COMMITTER_EMAIL=sample@example.invalid")
			env.Cd = filepath.Join(env.WorkDir, "repo")
			git := exec.Command("git", "init", "--quiet", "--initial-branch=main", env.Cd)
			git.Env = env.Vars
			return git.Run()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "agent": agent, "hook": hook, "unescape": unescape, "replace": replace},
	}
}

// exits STATUS PROGRAM ARG... runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// agent NAME SESSION SOURCE PATH has the session's latest prompt copy
// $WORK/SOURCE to PATH, and sets $NAME to the short id of its tasklet.
func agent(ts *testscript.TestScript, _ bool, args []string) {
	name, session, source, path := args[0], args[1], args[2], args[3]
	record := func(kind api.EventKind) {
		event, _ := json.Marshal(api.Event{Event: kind, SessionID: session, CallID: name, Paths: []string{path}})
		command := exec.Command("tracelet", "record")
		command.Dir, command.Stdin = ts.MkAbs("."), strings.NewReader(string(event))
		for _, variable := range []string{"PATH", "HOME", "NOW", "GIT_CONFIG_NOSYSTEM"} {
			command.Env = append(command.Env, variable+"="+ts.Getenv(variable))
		}
		if output, err := command.CombinedOutput(); err != nil {
			ts.Fatalf("%s: %v\n%s", kind, err, output)
		}
	}
	record(api.EventToolStart)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(path)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(path), []byte(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), source))), 0o644))
	record(api.EventToolEnd)

	var tasklets []api.Tasklet
	ts.Check(ts.Exec("tracelet", "log", "--json", "--session", session))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &tasklets))
	if len(tasklets) == 0 {
		ts.Fatalf("the edit made no tasklet")
	}
	ts.Setenv(name, short(tasklets[0].ID))
}

// hook EVENT FOLDER [FIELDS] runs one of Claude Code's hooks for the session $SESSION, which must have no problem.
// FOLDER is below $WORK, and FIELDS is the rest of the payload, in which "~" stands for $WORK.
func hook(ts *testscript.TestScript, _ bool, args []string) {
	fields := strings.Join(append([]string{`"cwd":"~/` + args[1] + `"`}, args[2:]...), ",")
	payload := `{"hook_event_name":"` + args[0] + `","session_id":"` + ts.Getenv("SESSION") + `",` + fields + "}"
	command := exec.Command("tracelet", "hook", "claude-code")
	command.Stdin = strings.NewReader(strings.ReplaceAll(payload, "~", filepath.ToSlash(ts.Getenv("WORK"))))
	for _, variable := range []string{"PATH", "HOME", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"} {
		command.Env = append(command.Env, variable+"="+ts.Getenv(variable))
	}
	if output, err := command.CombinedOutput(); err != nil || len(output) > 0 {
		ts.Fatalf("%v\n%s", err, output)
	}
}

// unescape FILE... decodes Go's escapes in each file, for bytes that a script cannot show.
func unescape(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text, err := strconv.Unquote(`"` + strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(ts.ReadFile(file)) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o644))
	}
}

// replace FILE OLD NEW edits a file, in which OLD must occur. NEW may hold \n.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+strings.ReplaceAll(args[2], `\n`, "\n")+after), 0o644))
}
