package hooks

import (
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/util"

	"github.com/tracelet/tracelet/core/internal/agents"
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
	Read agents.Cursor
}

type prompt struct {
	ID string
	// Home is the folder that it was recorded from, and Anchor finds its repository if that goes.
	Home, Anchor string
	Time         time.Time
	// Digest is of its text.
	Digest string
	// Heard says that the transcript has shown it or an answer to it.
	Heard bool
	Plans bool
}

type subagent struct {
	ID, Session string
	Prompt      prompt
	// Turn is its own latest turn, if the agent gives it turns.
	Turn  string
	Since time.Time
	Read  agents.Cursor
}

// call is a tool call whose window is open.
type call struct {
	agents.Call
	Subagent, Tool string
	// Agent and Session let another session close the window.
	Agent, Session string
	// Dir is the folder that its tool-start was sent to.
	Dir string
	// Lined says that it claims only the lines which its tool-start gave.
	Lined bool
	// Landing is set for an edit that may reach the disk late, and Returned once only that is awaited.
	Landing  *agents.Landing
	Returned bool
}

// resume finds the session's state, or a place for it. It reports false if there is nothing to record.
func (h *handling) resume() bool {
	name := objects.Digest(h.Agent.HookName(), h.Session)[:20]
	found := func(folder string) bool {
		var state conversation
		h.folder = folder
		ok := h.load("conversation", &state)
		if ok {
			h.state = state
		}
		return ok
	}
	if dir := workspace.StateDir(h.Host.System); dir != "" && found(dir+"/hooks/"+name) {
		return true
	}
	if h.folder != "" && (h.adopt(found) || h.Disk.MakeFolder(h.folder) == nil) {
		return true
	}
	registry := workspace.NewRegistry(h.Host)
	if registry.RootOf(h.Cwd) == "" {
		return false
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
	return h.folder != "" && h.Disk.ReadJSON(h.folder+"/"+name, into) == nil
}

func (h *handling) save(name string, value any) {
	if h.folder != "" {
		h.note(h.Disk.ReplaceJSON(h.folder+"/"+name, value))
	}
}

func (h *handling) drop(name string) {
	if h.folder != "" {
		h.note(h.Disk.Delete(h.folder + "/" + name))
	}
}

func (h *handling) list(kind string) (names []string) {
	if h.folder == "" {
		return nil
	}
	all, _ := h.Disk.Names(h.folder) // What cannot be listed could not be saved, and that was reported.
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
	sessions, _ := h.Disk.List(disk.Parent(h.folder))
	for _, session := range sessions {
		if session.Path == h.folder || h.Now.Sub(time.Unix(0, session.Modified)) > kept {
			h.note(util.RemoveAll(h.Disk, session.Path))
		}
	}
}
