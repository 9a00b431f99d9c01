package released

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

// step is a command line and what came of it.
type step struct {
	Args  []string `json:"args"`
	Stdin string   `json:"stdin,omitempty"`
	// Loose names the fields whose values are wording, or depend on the day or the machine.
	Loose  []string `json:"loose,omitempty"`
	Status int      `json:"status,omitempty"`
	// Answer is absent where the output is no JSON. Several lines of JSON make a list.
	Answer any `json:"answer,omitempty"`
}

type answers struct {
	// Owner and Newcomer only read: in the work tree, and in a fresh clone of its remote.
	Owner    []step `json:"owner"`
	Newcomer []step `json:"newcomer"`
	// Commands run in order in the work tree.
	Commands []step `json:"commands"`
}

// commandLines are what the next release is asked, each with its loose fields and its input after a "|".
// ID stands for the oldest tasklet.
const commandLines = `
--version
nonsense
blame
blame --json absent.py
blame --json -L 3,6 HEAD~2 -- cart.py
blame --json --contents - cart.py || TAX_RATE = 0.2\n\ndef total(items):\n
why --json cart.py:4
why cart.py
log --json --commit HEAD~1
log --json -n 1 --session first --model demo --var ticket --since 2000-01-01 cart.py
log --since nonsense
show ID --before cart.py
show ID --after cart.py
show --json 00000000
stats --json
stats --json --depth 1 HEAD~4..HEAD
report HEAD~4..HEAD
report --html --brief HEAD~4..HEAD
report
predicate show --json cart.py
predicate show --json hours.txt
predicate list --json
predicate graph --format dot
predicate graph --format json
predicate validate --json
predicate check --json
predicate schema
pack --json --stdout -g Why --tasklet ID | text bytes tokens
pack --json --list-templates | description text
pack --stdout --require absent
check --json --require ticket HEAD~4..HEAD
check --json --require ticket HEAD~1
export agent-trace HEAD~4..HEAD | version
export agent-trace --json HEAD~4..HEAD | version
export git-ai --json --dry-run HEAD~4..HEAD
export git-ai --json HEAD~4..HEAD
completion bash
completion nonsense
predicate generate --json notes.txt
predicate check --json --fix
vars set --json area=cart
vars set --json --tasklet ID area=tax
vars unset --json area
vars list --json --tasklet ID
vars set nonsense
sync --json --dry-run | files.*
sync --json
sync --json absent
forget --json ID
forget --json 00000000
record || {"event":"prompt","session_id":"s","prompt_id":"p","type":"build","text":"Go on","timestamp":"2026-03-01T09:30:00Z"}
record --json || {"event":"nonsense"}\n{"event":"idle","session_id":"s"}
hook claude-code || nonsense
hook codex || nonsense
gc --json --dry-run | bytes_before bytes_after objects waiting_objects dropped_objects leftovers
gc --json | bytes_before bytes_after objects waiting_objects dropped_objects leftovers
install --nonsense
uninstall --nonsense
doctor --nonsense
mcp --nonsense
`

func checkAnswers(t *testing.T, fixture string) {
	then := decode[answers](t, read(fixture+"/answers.json"))
	t.Run("the store", func(t *testing.T) {
		owner := newClone(t, fixture, "")
		owner.expect(then.Owner)
		owner.expect(then.Commands)
	})
	t.Run("no cache and a sync", func(t *testing.T) {
		owner := newClone(t, fixture, "")
		check(t, os.Rename(owner.dir+"/.git/tracelet/cache", owner.dir+"/../cache"))
		owner.expect([]step{{Args: []string{"sync", "--json"}, Answer: map[string]any{"received": 0.0}}})
		owner.expect(slices.DeleteFunc(slices.Clone(then.Owner), func(s step) bool { return s.Args[0] != "blame" && s.Args[0] != "log" }))
	})
	t.Run("the shared ref", func(t *testing.T) { newClone(t, fixture, "").newcomer().expect(then.Newcomer) })
}

func freezeAnswers(t *testing.T, fixture string) (all answers) {
	var oldest string
	reading := func(c *clone) (steps []step) {
		ask := func(args ...string) any {
			steps = append(steps, c.take(step{Args: args}))
			return steps[len(steps)-1].Answer
		}
		for path := range strings.SplitSeq(strings.TrimSuffix(c.must("git", "ls-files", "-z"), "\x00"), "\x00") {
			ask("blame", "--json", path)
		}
		ask("vars", "list", "--json")
		for _, tasklet := range ask("log", "--json").([]any) {
			oldest = tasklet.(map[string]any)["id"].(string)
			ask("show", "--json", oldest)
		}
		return steps
	}
	all.Newcomer = reading(newClone(t, fixture, *freeze).newcomer())
	owner := newClone(t, fixture, *freeze)
	all.Owner = reading(owner)
	for line := range strings.Lines(strings.ReplaceAll(commandLines[1:], "ID", oldest)) {
		parts := strings.Split(line+"||", "|")
		stdin := strings.ReplaceAll(strings.TrimSpace(parts[2]), `\n`, "\n")
		all.Commands = append(all.Commands, owner.take(step{Args: strings.Fields(parts[0]), Loose: strings.Fields(parts[1]), Stdin: stdin}))
	}
	return all
}

// freezeInstalled has the release set up a home folder, with no agent or editor on PATH.
func freezeInstalled(t *testing.T, fixture string) map[string]any {
	c, home, bin := newClone(t, fixture, *freeze), moduletest.TempDir(t), moduletest.TempDir(t)
	for _, program := range []string{"git", "node"} {
		check(t, os.Symlink(must(exec.LookPath(program)), bin+"/"+program))
	}
	for _, folder := range []string{".claude", ".codex"} {
		check(t, os.Mkdir(home+"/"+folder, 0o755))
	}
	c.host = moduletest.Host([]string{"HOME=" + home, "PATH=" + bin})
	places := strings.NewReplacer(*freeze+"/dist", "$DIST", bin, "$BIN", home, "$HOME")
	c.must("node", *freeze+"/dist/tracelet.js", "install")
	files := map[string]string{}
	check(t, filepath.WalkDir(home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path[len(home)+1:]] = places.Replace(read(path))
		}
		return err
	}))
	doctor, status := c.tracelet("", "doctor", "--json")
	return map[string]any{"files": files, "status": status, "doctor": decode[any](t, places.Replace(doctor))}
}

// clone is a work tree of a fixture, where the command is that of a built release, or else this tree's.
type clone struct {
	t            *testing.T
	host         host.Host
	dir, release string
}

func newClone(t *testing.T, fixture, release string) *clone {
	c := &clone{t, moduletest.Host(moduletest.Env(t)), moduletest.TempDir(t), release}
	c.must("tar", "--no-same-owner", "-xzf", fixture+"/repositories.tar.gz")
	c.dir += "/owner"
	return c
}

// newcomer knows only what the remote holds.
func (c clone) newcomer() *clone {
	c.must("git", "clone", "--quiet", "../origin.git", "../newcomer")
	c.dir = strings.TrimSuffix(c.dir, "owner") + "newcomer"
	c.expect([]step{{Args: []string{"sync", "--fetch-only"}}})
	return &c
}

func (c *clone) must(args ...string) string {
	out := must(c.host.System.Run(host.Command{Args: args, Dir: c.dir}))
	if out.ExitCode != 0 {
		c.t.Fatalf("%q: %s%s", args, out.Stdout, out.Stderr)
	}
	return string(out.Stdout)
}

func (c *clone) tracelet(stdin string, args ...string) (stdout string, status int) {
	var out strings.Builder
	h, invocation := c.host, cli.Invocation{Args: args, Dir: c.dir}
	h.Stdin, h.Stdout = strings.NewReader(stdin), &out
	switch {
	case c.release != "":
		args = append([]string{"node", c.release + "/dist/tracelet.js"}, args...)
		ran := must(h.System.Run(host.Command{Args: args, Dir: c.dir, Stdin: []byte(stdin)}))
		out.Write(ran.Stdout)
		status = ran.ExitCode
	case testing.Short() || args[0] == "help":
		status = cli.Main(h, invocation)
	default:
		status = moduletest.Command(c.t, h, invocation)
	}
	return strings.ReplaceAll(out.String(), c.dir, "$ROOT"), status
}

// take runs a step, and fills in what came of it.
func (c *clone) take(s step) step {
	var stdout string
	stdout, s.Status = c.tracelet(s.Stdin, s.Args...)
	s.Answer = nil
	if stdout = strings.TrimSpace(stdout); json.Unmarshal([]byte(stdout), &s.Answer) != nil && stdout != "" {
		_ = json.Unmarshal([]byte("["+strings.ReplaceAll(stdout, "\n", ",")+"]"), &s.Answer)
	}
	return s
}

func (c *clone) expect(steps []step) {
	for _, then := range steps {
		now := c.take(then)
		found := changes("the exit status", then.Status, now.Status, nil, true)
		if then.Answer != nil {
			found = append(found, changes("answer", then.Answer, now.Answer, slices.Concat(worded, then.Loose), true)...)
		}
		for _, change := range found {
			c.t.Errorf("tracelet %s: %s", strings.Join(then.Args, " "), change)
		}
	}
}
