package hooks

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/util"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// A session's state is in a store only as a last resort, because its working folder can move from one repository
// to another between two hooks. It holds no words. Hooks run in parallel, so each call and each subagent has its own file.

// conversation is the state of the agent that the user talks to.
type conversation struct {
	// Prompts are the last few, oldest first.
	Prompts []prompt
	// Turn is the agent's id for the latest turn, which may have begun with a message of its own.
	Turn string
	Read cursor
}

type prompt struct {
	ID string
	// Home is a folder of the repository that holds the prompt.
	Home string
	Time time.Time
	// Digest is of its text.
	Digest string
	// Heard says that the transcript has shown it or an answer to it.
	Heard bool
}

type subagent struct {
	ID     string
	Prompt prompt
	// Turn is its own latest turn, if the agent gives it turns.
	Turn  string
	Since time.Time
	Read  cursor
}

// call is a tool call whose window is open.
type call struct {
	ID, Subagent, Tool string
	// Agent and Session let another session close the window.
	Agent, Session string
	// Dir is the folder that its tool-start was sent to.
	Dir    string
	Named  bool
	Opened time.Time
	// Asked is when permission prompts came while it was open.
	Asked []time.Time
	// From is how long the transcript was when it began.
	From cursor
}

// stateDir is the folder of the log and of the sessions' state. wasm/js/hook.ts finds the same one.
func stateDir(system host.System) string {
	if dir := slashed(system.Getenv("XDG_STATE_HOME")); strings.HasPrefix(dir, "/") || disk.Volume(dir) != "" {
		return dir + "/tracelet"
	}
	if home := cmp.Or(system.Getenv("USERPROFILE"), system.Getenv("HOME")); home != "" {
		return slashed(home) + "/.local/state/tracelet"
	}
	return ""
}

// resume finds the session's state, or a place for it. It reports false if there is nothing to record.
func (h *handling) resume() bool {
	name := objects.Digest(h.agent.Names[0], h.Session)[:20]
	found := func(folder string) bool {
		var state conversation
		h.folder = folder
		ok := h.load("conversation", &state)
		if ok {
			h.state = state
		}
		return ok
	}
	if dir := stateDir(h.host.System); dir != "" && found(dir+"/hooks/"+name) {
		return true
	}
	registry := workspace.NewRegistry(h.host)
	if registry.RootOf(h.Cwd) == "" {
		return false
	}
	if h.folder != "" && h.disk.MakeFolder(h.folder) == nil {
		return true
	}
	// A container may have no home that can be written. If the store fails too, recording says why.
	h.folder = ""
	defer registry.Release()
	if s, err := registry.At(h.Cwd); err == nil && s.Create() == nil {
		found(s.Dir + "/state/agents/" + name)
	}
	return true
}

// stateFile names the file of a call or a subagent.
func stateFile(kind string, ids ...string) string { return kind + "-" + objects.Digest(ids...)[:20] }

// load reports whether the file was there. A damaged one counts as absent.
func (h *handling) load(name string, into any) bool {
	return h.folder != "" && h.disk.ReadJSON(h.folder+"/"+name, into) == nil
}

func (h *handling) save(name string, value any) {
	if h.folder != "" {
		h.note(h.disk.ReplaceJSON(h.folder+"/"+name, value))
	}
}

func (h *handling) drop(name string) {
	if h.folder != "" {
		h.note(h.disk.Delete(h.folder + "/" + name))
	}
}

func (h *handling) list(kind string) (names []string) {
	if h.folder == "" {
		return nil
	}
	all, _ := h.disk.Names(h.folder) // What cannot be listed could not be saved, and that was reported.
	for _, name := range all {
		if strings.HasPrefix(name, kind+"-") {
			names = append(names, name)
		}
	}
	return names
}

// forget removes the session's state, and what killed sessions have left.
func (h *handling) forget() {
	const kept = 7 * 24 * time.Hour
	if h.folder == "" {
		return
	}
	sessions, _ := h.disk.List(disk.Parent(h.folder))
	for _, session := range sessions {
		if session.Path == h.folder || h.now.Sub(time.Unix(0, session.Modified)) > kept {
			h.note(util.RemoveAll(h.disk, session.Path))
		}
	}
}

// Log keeps a problem where doctor finds it, as one line that starts with the time.
func Log(h host.Host, problem error) {
	const maxLog, maxLine = 64 << 10, 1000
	dir, d := stateDir(h.System), disk.Disk{Files: h.Files}
	if dir == "" {
		return
	}
	path := dir + "/hooks.log"
	log, _ := d.ReadRange(path, max(0, d.Lstat(path).Size-maxLog), maxLog)
	if len(log) == maxLog {
		_, log, _ = bytes.Cut(log[maxLog/2:], []byte("\n"))
	}
	text := strings.Join(strings.Fields(problem.Error()), " ")
	// There is nowhere else to report that this failed.
	_ = d.Replace(path, fmt.Appendf(log, "%s %.*s\n", h.System.Now().UTC().Format(time.RFC3339), maxLine, text))
}
