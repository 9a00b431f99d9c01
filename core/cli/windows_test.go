package cli

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
)

// volume shows a real folder as a Windows drive or share that ignores case. No other path exists.
// It fails the test for a name that Windows forbids, and for moving or deleting what is open.
type volume struct {
	host.Files
	host.System
	name, folder string
	t            *testing.T
	open         map[*handle]string
}

type handle struct {
	billy.File
	open map[*handle]string
}

func (h *handle) Close() error {
	delete(h.open, h)
	return h.File.Close()
}

var forbidden = regexp.MustCompile(`(?i)[<>:"|?*\\\x00-\x1f]|[ .](/|$)|/(con|prn|aux|nul|com\d|lpt\d)([./]|$)`)

// made is real for a path that is about to be created.
func (v volume) made(name string) string {
	found := v.real(name)
	if inside, ok := strings.CutPrefix(found, v.folder); !ok || forbidden.MatchString(inside) {
		v.t.Errorf("Windows cannot create %q", name)
	}
	return found
}

// closed is real for a path that is about to go.
func (v volume) closed(name string) string {
	found := v.real(name)
	for _, held := range v.open {
		if strings.HasPrefix(held+"/", found+"/") {
			v.t.Errorf("%s is moved or deleted while it is open", held)
		}
	}
	return found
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

func (v volume) Open(name string) (billy.File, error)  { return v.OpenFile(name, os.O_RDONLY, 0) }
func (v volume) Stat(name string) (fs.FileInfo, error) { return v.Files.Stat(v.real(name)) }
func (v volume) Remove(name string) error              { return v.Files.Remove(v.closed(name)) }
func (v volume) Sync(name string) error                { return v.Files.Sync(v.real(name)) }

func (v volume) Join(elem ...string) string { return strings.Join(elem, "/") }

func (v volume) Rename(from, to string) error {
	v.closed(to)
	return v.Files.Rename(v.closed(from), v.made(to))
}

func (v volume) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	if flag&os.O_CREATE != 0 {
		v.made(name)
	}
	file, err := v.Files.OpenFile(v.real(name), flag, perm)
	if err != nil {
		return nil, err
	}
	h := &handle{file, v.open}
	v.open[h] = v.real(name)
	return h, nil
}

func (v volume) ReadDir(name string) ([]fs.FileInfo, error) { return v.Files.ReadDir(v.real(name)) }

func (v volume) MkdirAll(name string, perm fs.FileMode) error {
	return v.Files.MkdirAll(v.made(name), perm)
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
	if slices.Contains(c.Args, "gc") {
		v.closed(strings.Replace(strings.TrimPrefix(c.Args[1], "--git-dir="), v.folder, v.name, 1))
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
				v := volume{native.Files, native.System, name, folder, t, map[*handle]string{}}
				var out strings.Builder
				h := host.Host{Files: v, System: v, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out}
				if Main(h, Invocation{Args: args, Dir: name + "/app/src"}) != 0 {
					t.Fatalf("%v %s: %s", args, stdin, &out)
				}
				for _, held := range v.open {
					t.Errorf("%v leaves %s open, so no other process can delete it", args, held)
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

			for output, file := range map[string]string{
				`out\new\a.md`: "App/src/out/new/a.md", typed + `\b.md`: "b.md", `\packs\c.md`: "packs/c.md",
			} {
				tracelet("", "pack", "..", "--output", output, "--include", `src\*.py`, "--exclude", `.\src\other.py`)
				got, err := os.ReadFile(folder + "/" + file)
				if must(err); !bytes.Contains(got, []byte("second = 2")) || bytes.Contains(got, []byte("third = 3")) {
					t.Errorf("the pack %s does not follow its globs:\n%s", output, got)
				}
			}
			if got := tracelet("", "pack", "--stdout", "--error", `\App\src\other.py`, "Main.py"); !strings.Contains(got, "third = 3") {
				t.Errorf("the pack lacks a log that was named from the volume's root:\n%s", got)
			}
			t.Setenv("TMPDIR", typed+`\`)
			if got := tracelet("", "pack", "--stdout", typed+`\packs`, "--include", "none"); !strings.Contains(got, "Files included: 0") {
				t.Errorf("the pack of a folder outside git:\n%s", got)
			}

			for _, line := range []string{
				"init --quiet --bare ../remote", "add src", "-c user.name=A -c user.email=a@example.com commit --quiet -m Count",
				"remote add origin ../remote", "push --quiet origin HEAD",
			} {
				must(exec.Command("git", append([]string{"-C", folder + "/App"}, strings.Fields(line)...)...).Run())
			}
			if got := tracelet("", "sync"); !strings.Contains(got, "1 tasklet") {
				t.Errorf("sync: %s", got)
			}
			tracelet("", "gc")
			id, _, _ := strings.Cut(tracelet("", "log"), " ")
			record(`"event":"prompt","prompt_id":"q","type":"build","text":"Try","timestamp":"2026-03-14T10:00:00Z"`)
			record(`"event":"tool-start","call_id":"try"`)
			write("try.py", "fourth = 4\n")
			record(`"event":"tool-end","call_id":"try"`)
			must(os.Remove(folder + "/App/src/try.py"))
			tracelet("", "gc")
			if got := tracelet("", "gc", "--now", "--drop-abandoned", "2999-01-01"); !strings.Contains(got, "Dropped 1 ") {
				t.Errorf("gc: %s", got)
			}
			if got := tracelet("", "blame", "Main.py"); !strings.Contains(got, "Count 2) second") {
				t.Errorf("blame after gc:\n%s", got)
			}
			tracelet("", "forget", id)
			tracelet("", "sync")
		})
	}
}
