package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

type object = map[string]any

// caller is a process: the native core, or an instance of the module.
type caller func(method string, params []byte) ([]byte, error)

func native(t *testing.T, h host.Host) caller {
	c := core.New(h)
	t.Cleanup(c.Close)
	return func(method string, params []byte) ([]byte, error) { return c.Call(method, params), nil }
}

func module(t *testing.T, h host.Host) caller { return moduletest.Start(t, h).Call }

// slow leaves a test out of the quick loop.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// world is a repository and a process that works in it.
type world struct {
	*moduletest.Repo
	t       *testing.T
	process caller
}

func newWorld(t *testing.T) *world {
	w := &world{Repo: moduletest.NewRepo(t), t: t}
	w.Write("app.txt", "written by a person\n")
	w.Commit("Start")
	return w.restart()
}

// restart is the same repository in a new process with no fault.
func (w *world) restart() *world { return w.with(native(w.t, w.Host)) }

func (w *world) with(process caller) *world { return &world{w.Repo, w.t, process} }

// in is a new process in another folder.
func (w *world) in(t *testing.T, dir string) *world {
	repo := *w.Repo
	repo.Dir = dir
	return (&world{Repo: &repo, t: t}).restart()
}

func (w *world) copy(t *testing.T) *world {
	dir := moduletest.TempDir(t)
	w.check(os.CopyFS(dir, os.DirFS(w.Dir)))
	return w.in(t, dir)
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) store(name string) string { return w.Dir + "/.git/tracelet/" + name }

func (w *world) glob(pattern string) []string {
	paths, err := filepath.Glob(w.store(pattern))
	w.check(err)
	return paths
}

func (w *world) loose(id string) string { return w.store("objects/" + id[:2] + "/" + id[2:]) }

func (w *world) age(path string, by time.Duration) {
	w.check(os.Chtimes(path, time.Now().Add(-by), time.Now().Add(-by)))
}

// result has the fields that these tests read from any method's result.
type result struct {
	Tasklet                     string
	Warnings, Problems, Repairs []string
	Ranges                      []struct {
		Start, End int
		Tasklets   []string
	}
	Text           []string
	Tasklets       json.RawMessage
	Dropped        []struct{ Title string }
	Leftovers      int
	WaitingObjects int `json:"waiting_objects"`
	DroppedObjects int `json:"dropped_objects"`
}

func (w *world) try(method string, params object) (result, error) {
	params["dir"] = w.Dir
	encoded, _ := json.Marshal(params)
	text, err := w.process(method, encoded)
	if err != nil {
		return result{}, err
	}
	var answer struct {
		Result result
		Error  *moduletest.Error
	}
	if err = json.Unmarshal(text, &answer); answer.Error != nil {
		err = fmt.Errorf("%s: %s: %s", method, answer.Error.Code, answer.Error.Message)
	}
	return answer.Result, err
}

func (w *world) call(method string, params object) result {
	w.t.Helper()
	answer, err := w.try(method, params)
	w.check(err)
	return answer
}

func (w *world) record(event object) result {
	w.t.Helper()
	return w.call("record", object{"event": event})
}

// A turn's name is its session, its prompt's text and the line that it writes.
func prompt(name string) object {
	return object{"event": "prompt", "session_id": name, "prompt_id": "p", "type": "build", "text": name, "timestamp": "2026-03-01T09:30:00Z"}
}

func tool(event, name string, paths ...string) object {
	return object{"event": event, "session_id": name, "call_id": "c", "paths": paths}
}

func (w *world) appendLine(file, line string) error {
	old, _ := os.ReadFile(w.Dir + "/" + file)
	return os.WriteFile(w.Dir+"/"+file, append(old, line+"\n"...), 0o644)
}

// tryTurn has an agent append a line, by a shell call unless it names paths. It counts the events that were acknowledged.
func (w *world) tryTurn(name, file string, paths ...string) (acknowledged int, err error) {
	for _, event := range []object{prompt(name), tool("tool-start", name, paths...), tool("tool-end", name)} {
		if event["event"] == "tool-end" {
			if err := w.appendLine(file, name); err != nil {
				return acknowledged, err
			}
		}
		if _, err := w.try("record", object{"event": event}); err != nil {
			return acknowledged, err
		}
		acknowledged++
	}
	return acknowledged, nil
}

func (w *world) turn(name, file string) {
	w.t.Helper()
	_, err := w.tryTurn(name, file, file)
	w.check(err)
}

// shell is a turn with one shell call, and returns all its warnings.
func (w *world) shell(name string, act func()) string {
	w.t.Helper()
	warnings := slices.Concat(w.record(prompt(name)).Warnings, w.record(tool("tool-start", name)).Warnings)
	act()
	return strings.Join(append(warnings, w.record(tool("tool-end", name)).Warnings...), "\n")
}

// owners maps each traced line of a file to the session that wrote it last.
func (w *world) owners(file string) map[string]string {
	w.t.Helper()
	blame := w.call("blame", object{"path": file, "with_text": true})
	var tasklets map[string]struct {
		Prompts []struct{ Text string }
	}
	w.check(json.Unmarshal(blame.Tasklets, &tasklets))
	owners := map[string]string{}
	for _, r := range blame.Ranges {
		for _, line := range blame.Text[r.Start-1 : r.End] {
			for _, p := range tasklets[r.Tasklets[0]].Prompts {
				owners[strings.TrimSpace(line)] = p.Text
			}
		}
	}
	return owners
}

// traced wants each of some turns to own its line, and no turn to own another's.
func (w *world) traced(file string, names ...string) {
	w.t.Helper()
	owners := w.owners(file)
	for _, name := range names {
		if owners[name] != name {
			w.t.Errorf("%s: the line %q belongs to %q", file, name, owners[name])
		}
	}
	for line, name := range owners {
		if line != name {
			w.t.Errorf("%s: %q claims the line %q", file, name, line)
		}
	}
}

func (w *world) untraced(file string) {
	w.t.Helper()
	if owners := w.owners(file); len(owners) > 0 {
		w.t.Errorf("%s has the owners %v", file, owners)
	}
}

func (w *world) healthy() {
	w.t.Helper()
	if problems := w.call("verify", object{}).Problems; len(problems) > 0 {
		w.t.Errorf("the store has problems: %q", problems)
	}
}

func (w *world) contains(text any, want string) {
	w.t.Helper()
	if !strings.Contains(fmt.Sprint(text), want) {
		w.t.Errorf("%q lacks %q", fmt.Sprint(text), want)
	}
}
