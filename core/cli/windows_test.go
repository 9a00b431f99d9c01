package cli

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
)

// volume shows a real folder as a Windows drive or share that ignores case. No other path exists.
type volume struct {
	host.Files
	host.System
	name, folder string
}

func (v volume) real(name string) string {
	if !strings.HasPrefix(strings.ToLower(name)+"/", strings.ToLower(v.name)+"/") || len(name) == len("C:") {
		return "\x00"
	}
	found := v.folder
	for part := range strings.SplitSeq(name[len(v.name):], "/") {
		entries, _ := os.ReadDir(found)
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), part) {
				part = entry.Name()
			}
		}
		found = filepath.Join(found, part)
	}
	return found
}

func (v volume) Open(name string) (billy.File, error)  { return v.Files.Open(v.real(name)) }
func (v volume) Stat(name string) (fs.FileInfo, error) { return v.Files.Stat(v.real(name)) }
func (v volume) Rename(from, to string) error          { return v.Files.Rename(v.real(from), v.real(to)) }
func (v volume) Remove(name string) error              { return v.Files.Remove(v.real(name)) }

func (v volume) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	return v.Files.OpenFile(v.real(name), flag, perm)
}

func (v volume) ReadDir(name string) ([]fs.FileInfo, error) { return v.Files.ReadDir(v.real(name)) }

func (v volume) MkdirAll(name string, perm fs.FileMode) error {
	return v.Files.MkdirAll(v.real(name), perm)
}

func (v volume) SetModTime(name string, at time.Time) error {
	return v.Files.SetModTime(v.real(name), at)
}

func (v volume) LstatAll(names []string) (infos []host.Info) {
	for _, name := range names {
		infos = append(infos, v.Files.LstatAll([]string{v.real(name)})...)
	}
	return infos
}

func (v volume) Realpath(name string) (string, error) {
	resolved, err := v.Files.Realpath(v.real(name))
	return v.name + "/" + strings.TrimPrefix(strings.TrimPrefix(resolved, v.folder), "/"), err
}

func (v volume) Run(c host.Command) (host.Output, error) {
	for _, words := range [][]string{c.Args, c.Env} {
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], v.name+"/", v.folder+"/")
		}
	}
	c.Dir = v.real(c.Dir)
	out, err := v.System.Run(c)
	out.Stdout = bytes.ReplaceAll(out.Stdout, []byte(v.folder), []byte(v.name))
	return out, err
}

func TestWindowsPaths(t *testing.T) {
	for name, typed := range map[string]string{"C:": `c:`, "//server/share": `\\server\share`} {
		t.Run(name, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			folder, err := filepath.EvalSymlinks(t.TempDir())
			must(err)
			t.Setenv("HOME", folder)
			t.Setenv("XDG_CONFIG_HOME", folder)
			t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			must(exec.Command("git", "init", "--quiet", folder+"/App").Run())
			must(os.Mkdir(folder+"/App/src", 0o755))
			write := func(file, text string) { must(os.WriteFile(folder+"/App/src/"+file, []byte(text), 0o644)) }
			tracelet := func(stdin string, args ...string) string {
				t.Helper()
				native := oshost.New()
				v := volume{native.Files, native.System, name, folder}
				var out strings.Builder
				h := host.Host{Files: v, System: v, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out}
				if Main(h, Invocation{Args: args, Dir: name + "/app/src"}) != 0 {
					t.Fatalf("%v %s: %s", args, stdin, &out)
				}
				return out.String()
			}
			record := func(fields string) { tracelet(`{"session_id":"s",`+fields+"}\n", "record") }

			write("Main.py", "first = 1\n")
			record(`"event":"prompt","prompt_id":"p","type":"build","text":"Count","timestamp":"2026-03-14T09:00:00Z"`)
			record(`"event":"tool-start","call_id":"edit","paths":["` + strings.ReplaceAll(typed+`\app\SRC\main.PY`, `\`, `\\`) + `"]`)
			write("Main.py", "first = 1\nsecond = 2\n")
			record(`"event":"tool-end","call_id":"edit"`)
			record(`"event":"tool-start","call_id":"shell"`)
			write("other.py", "third = 3\n")
			record(`"event":"tool-end","call_id":"shell"`)

			for file, line := range map[string]string{
				"Main.py": "2) second", `..\Src\MAIN.py`: "2) second", typed + `\App\src\other.py`: "1) third",
			} {
				if got := tracelet("", "blame", file); strings.Count(got, "Count") != 1 || !strings.Contains(got, "Count "+line) {
					t.Errorf("blame %s:\n%s", file, got)
				}
			}
			if got := tracelet("", "log", "--json"); !strings.Contains(got, `"src/Main.py"`) || strings.Contains(got, "main.PY") {
				t.Errorf("the log does not spell the file as the disk does:\n%s", got)
			}
		})
	}
}
