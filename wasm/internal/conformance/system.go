package conformance

import (
	"bytes"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

func script(text string, args ...string) []string {
	return append([]string{"node", "-e", text}, args...)
}

var systemCases = map[string]func(*probe){
	"a program's streams and status come back": func(p *probe) {
		input := bytes.Repeat([]byte("\x00\xff\r\n"), 1<<20)
		out := must(p.Run(host.Command{
			Args:  script(`process.stdin.pipe(process.stdout); console.error("note"); process.exitCode = 3`),
			Stdin: input,
		}))
		p.equal("stdout is stdin", bytes.Equal(out.Stdout, input), true)
		p.equal("stderr", string(out.Stderr), "note\n")
		p.equal("status", out.ExitCode, 3)
		p.equal("without input", p.node(`console.log(fs.readFileSync(0).length)`), "0\n")
	},

	"output can go to a new private file": func(p *probe) {
		// Through a pipe, a program that exits at once can lose the end of its output.
		command := host.Command{
			Args:       script(`process.stdout.write("x".repeat(1 << 20)); console.error(fs.fstatSync(1).isFile()); process.exit(3)`),
			StdoutFile: p.path("out"),
		}
		out := must(p.Run(command))
		p.equal("stdout", len(out.Stdout), 0)
		p.equal("stderr", string(out.Stderr), "true\n")
		p.equal("status", out.ExitCode, 3)
		p.equal("size", p.lstat(command.StdoutFile).Size, int64(1<<20))
		if p.OS != "windows" {
			p.equal("mode", p.lstat(command.StdoutFile).Mode, fs.FileMode(0o600))
		}
		p.fails("a file that exists", errorOf(p.Run(command)), fs.ErrExist, "node")
	},

	"a detached program is not waited for": func(p *probe) {
		must(p.Run(host.Command{Dir: p.path(""), Detached: true, Args: script(
			`const wait = setInterval(() => fs.existsSync("go") && (fs.writeFileSync("done", ""), clearInterval(wait)), 10)`)}))
		p.node(`process.chdir(` + strconv.Quote(p.path("")) + `); fs.writeFileSync("go", "");
			for (const end = Date.now() + 60000; !fs.existsSync("done") && Date.now() < end; );`)
		p.equal("it ran", p.lstat(p.path("done")).Exists, true)
	},

	"a program may leave its input unread": func(p *probe) {
		out := must(p.Run(host.Command{Args: []string{"git", "--version"}, Stdin: make([]byte, 4<<20)}))
		p.equal("status", out.ExitCode, 0)
		p.equal("has output", strings.HasPrefix(string(out.Stdout), "git version"), true)
	},

	"no shell reads the arguments": func(p *probe) {
		args := []string{"a b", "", "$HOME", "%PATH%", `"'`, "*", "; exit"}
		out := must(p.Run(host.Command{Args: script(`console.log(process.argv.slice(1).join("|"))`, args...)}))
		p.equal("arguments", string(out.Stdout), strings.Join(args, "|")+"\n")
	},

	"a command is bytes": func(p *probe) {
		for _, name := range p.oddNames() {
			git := func(args ...string) string {
				env := []string{"GIT_EDITOR=" + name, "GIT_DIR", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null"}
				return string(must(p.Run(host.Command{Args: append([]string{"git"}, args...), Dir: p.path(name), Env: env})).Stdout)
			}
			check(p.MkdirAll(p.path(name), 0o755))
			git("init")
			p.equal("folder", git("rev-parse", "--show-toplevel"), p.path(name)+"\n")
			p.equal("arguments", git("rev-parse", "--sq-quote", name, ""), " '"+name+"' ''\n")
			p.equal("variable", git("var", "GIT_EDITOR"), name+"\n")
		}
	},

	"the environment is inherited and edited": func(p *probe) {
		seen := func(env ...string) string {
			return string(must(p.Run(host.Command{Args: script(`console.log(process.env.` + Variable + `)`), Env: env})).Stdout)
		}
		p.equal("set", seen(Variable+"=a=b"), "a=b\n")
		p.equal("removed", seen(Variable), "undefined\n")
		p.equal("removed, then set", seen(Variable, Variable+"=again"), "again\n")
		p.equal("inherited", seen(), "inherited\n")
		p.equal("Getenv", p.Getenv(Variable), "inherited")
		for _, name := range []string{Variable + "_UNSET", "toString"} {
			p.equal("Getenv "+name, p.Getenv(name), "")
		}
	},

	"a missing program is not a missing folder": func(p *probe) {
		p.fails("program", errorOf(p.Run(host.Command{Args: []string{"no-such-tool"}})), host.ErrNoProgram, "no-such-tool")
		for _, dir := range []string{p.path("gone"), p.write("file", "")} {
			p.fails("folder", errorOf(p.Run(host.Command{Args: []string{"git", "--version"}, Dir: dir})), fs.ErrNotExist, dir)
		}
	},

	"a signal makes the status -1": func(p *probe) {
		if p.OS != "windows" {
			p.equal("status", must(p.Run(host.Command{Args: script(`process.kill(process.pid, "SIGKILL")`)})).ExitCode, -1)
		}
	},

	"a timeout does not wait for grandchildren": func(p *probe) {
		// The grandchild holds the pipes until this case releases it, or it gives up and says so.
		const grandchild = `setInterval(() => fs.existsSync("held") || process.exit(), 20);
			setTimeout(() => { fs.writeFileSync("gave-up", ""); process.exit() }, 60000)`
		const child = `process.on("SIGTERM", () => {});
			child_process.spawn(process.execPath, ["-e", process.argv[1]], { stdio: "inherit" })`
		held := p.write("held", "")
		_, err := p.Run(host.Command{Args: script(child, grandchild), Dir: p.Dir, Timeout: 1500 * time.Millisecond})
		p.fails("Run", err, host.ErrTimeout, "node")
		p.equal("waited for the grandchild", p.lstat(p.path("gave-up")).Exists, false)
		check(p.Remove(held))
	},

	"processes are told from the dead": func(p *probe) {
		p.equal("PID", p.System.PID(), p.Setting.PID)
		p.equal("this process", p.Alive(p.Setting.PID), true)
		for _, pid := range []int{must(strconv.Atoi(p.node(`process.stdout.write("" + process.pid)`))), 0, -1, 1 << 40} {
			p.equal("Alive "+strconv.Itoa(pid), p.Alive(pid), false)
		}
	},

	"the clock is the system's": func(p *probe) {
		before := p.Now().Truncate(time.Millisecond)
		theirs := time.UnixMilli(must(strconv.ParseInt(p.node(`process.stdout.write("" + Date.now())`), 10, 64)))
		after := p.Now()
		p.equal("another process's time lies between", !theirs.Before(before) && !theirs.After(after), true)
		p.Sleep(30 * time.Millisecond)
		p.equal("Sleep sleeps", p.Now().Sub(after) >= 28*time.Millisecond, true)
	},
}
