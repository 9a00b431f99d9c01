package model

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
	"pgregory.net/rapid"
)

// world is a real repository with Tracelet recording in it.
type world struct {
	code
	dir    string
	host   host.Host
	core   *core.Core
	branch string
	others []string
	// filtered says that git stores the code through a filter.
	filtered bool
}

func newWorld(outer *testing.T, t *rapid.T) *world {
	repo := moduletest.NewRepo(outer)
	w := &world{
		code: code{random: rand.New(rand.NewPCG(1, 2)), authors: map[string]author{}, newest: map[string]string{}, copied: map[string]bool{}},
		dir:  repo.Dir, host: repo.Host, core: core.New(repo.Host), branch: "main",
	}
	if w.filtered = rapid.IntRange(0, 3).Draw(t, "filter") == 3; w.filtered { // Its stored form is binary, as git-crypt's is.
		repo.Write(".git/info/attributes", "*.go filter=sealed\n")
		w.git(t, "config", "filter.sealed.clean", "gzip -n")
		w.git(t, "config", "filter.sealed.smudge", "gzip -d")
	}
	for _, name := range []string{"a.go", "b.go"} {
		w.write(t, name, [][]string{w.function(author{}, true), w.function(author{}, false), w.function(author{}, true)})
	}
	w.commit(t)
	// Boilerplate that has been seen only once cannot be told from any other line that was left alone.
	for _, name := range []string{"a.go", "b.go"} {
		by := w.agent(t, true)
		by.tool(func() { w.write(t, name, append(functions(w.read(t, name)), w.function(by.author, true))) }, name)
	}
	return w
}

// git reports whether the command succeeded.
func (w *world) git(t *rapid.T, args ...string) bool {
	out, err := w.host.System.Run(host.Command{Args: append([]string{"git"}, args...), Dir: w.dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("git %s: %d", strings.Join(args, " "), out.ExitCode)
	return out.ExitCode == 0
}

func (w *world) output(t *rapid.T, args ...string) string {
	out, err := w.host.System.Run(host.Command{Args: append([]string{"git"}, args...), Dir: w.dir})
	if err != nil || out.ExitCode != 0 {
		t.Fatal(err, string(out.Stderr))
	}
	return string(out.Stdout)
}

// commits names those of every branch in a way that does not depend on the clock.
func (w *world) commits(t *rapid.T) (names []string) {
	for _, branch := range append([]string{w.branch}, w.others...) {
		for n := range strings.Count(w.output(t, "rev-list", "--first-parent", branch), "\n") {
			names = append(names, fmt.Sprint(branch, "~", n))
		}
	}
	return names
}

// maybe is the author of a line that an agent adds to what it restores. Behind a filter, history cannot be searched.
func (w *world) maybe(by author) author {
	if w.filtered && by.origin != "" {
		return unknown
	}
	return by
}

func (w *world) commit(t *rapid.T, options ...string) {
	w.serial++
	w.git(t, "add", "--all")
	w.git(t, append([]string{"commit", "--message", fmt.Sprint("change ", w.serial)}, options...)...)
}

func (w *world) files(t *rapid.T) []string {
	paths, err := filepath.Glob(w.dir + "/*.go")
	if err != nil {
		t.Fatal(err)
	}
	for i, path := range paths {
		paths[i] = filepath.Base(path)
	}
	return paths
}

func (w *world) read(t *rapid.T, name string) string {
	data, err := os.ReadFile(w.dir + "/" + name)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return string(data)
}

func (w *world) write(t *rapid.T, name string, list [][]string) {
	if err := os.WriteFile(w.dir+"/"+name, []byte(join(list)), 0o644); err != nil {
		t.Fatal(err)
	}
}

func call(t *rapid.T, c *core.Core, method string, params map[string]any, result any) {
	encoded, _ := json.Marshal(params)
	answer := struct {
		Result any
		Error  *moduletest.Error
	}{Result: result}
	if err := json.Unmarshal(c.Call(method, encoded), &answer); err != nil || answer.Error != nil {
		t.Fatalf("%s %v: %v %v", method, params, err, answer.Error)
	}
}

// actor is a person, or an agent at work on one prompt.
type actor struct {
	author
	// tool runs an action, for an agent inside a tool call. With no paths it is a shell call.
	tool func(action func(), paths ...string)
	// command is the command line of the next shell call, or empty.
	command *string
}

// shell is a person, or an agent whose calls name no files.
func (w *world) shell(t *rapid.T) actor {
	if rapid.Bool().Draw(t, "person") {
		return person()
	}
	return w.agent(t, false)
}

func person() actor {
	return actor{tool: func(action func(), _ ...string) { action() }, command: new(string)}
}

// run is tool for a shell call with a command line.
func (a actor) run(t *rapid.T, command string, action func()) {
	t.Log(command)
	*a.command = command
	a.tool(action)
}

func (w *world) actor(t *rapid.T) actor {
	kind := rapid.SampledFrom([]string{"person", "edit tool", "shell"}).Draw(t, "by")
	if kind == "person" {
		return person()
	}
	return w.agent(t, kind == "edit tool")
}

func (w *world) agent(t *rapid.T, namesPaths bool) actor {
	w.serial++
	prompt := fmt.Sprint("prompt ", w.serial)
	t.Log(prompt)
	record := func(event map[string]any) {
		event["session_id"] = prompt
		call(t, w.core, "record", map[string]any{"dir": w.dir, "event": event}, nil)
	}
	record(map[string]any{"event": "prompt", "prompt_id": "p", "type": "build", "text": prompt, "timestamp": "2026-01-01T00:00:00Z"})
	command := new(string)
	return actor{author{"agent", prompt}, func(action func(), paths ...string) {
		start := map[string]any{"event": "tool-start", "call_id": "c", "command": *command}
		if namesPaths && paths != nil {
			start["paths"] = paths
		}
		record(start)
		action()
		record(map[string]any{"event": "tool-end", "call_id": "c"})
	}, command}
}

// blame asks Tracelet for the author of each traced line.
func (w *world) blame(t *rapid.T, c *core.Core, name string) map[int]author {
	var answer struct {
		Ranges []struct {
			Start, End int
			Origin     string
			Tasklets   []string
		}
		Tasklets map[string]struct{ Title string }
	}
	call(t, c, "blame", map[string]any{"dir": w.dir, "path": name, "brief": true}, &answer)
	authors := map[int]author{}
	for _, r := range answer.Ranges {
		for line := r.Start; line <= r.End; line++ {
			authors[line] = author{r.Origin, answer.Tasklets[r.Tasklets[0]].Title}
		}
	}
	return authors
}

// listing shows a file with the model's answer and Tracelet's, marking the given lines.
func listing(text string, want, got map[int]author, wrong []int) string {
	var out strings.Builder
	for i, line := range strings.Split(text, "\n") {
		mark := " "
		if slices.Contains(wrong, i+1) {
			mark = "!"
		}
		fmt.Fprintf(&out, "%s %-20s %-20s %s\n", mark, fmt.Sprint(want[i+1]), fmt.Sprint(got[i+1]), line)
	}
	return out.String()
}
