package hooks

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// job is work that takes too long for an agent to wait. A process of its own does it, and then ends.
type job struct {
	// Agent, Event and Cwd are the hook's, and Folder holds its session's state.
	Agent, Event, Cwd, Folder string
	// Sync has the work trees to sync, and Watch the state file of a call that waits for permission.
	Sync  []string
	Watch string
}

func (h *handling) start(j job) {
	if h.core.Start == nil {
		return
	}
	j.Agent, j.Event, j.Cwd, j.Folder = h.Agent.Name(), h.Event, h.Cwd, h.folder
	text, _ := json.Marshal(j) // Strings always encode.
	h.note(h.core.Start(string(text)))
}

// Work does a job that a hook has started, and returns what went wrong.
func Work(core Core, text string) error {
	var j job
	if err := json.Unmarshal([]byte(text), &j); err != nil {
		return fmt.Errorf("the job is not valid JSON: %w", err)
	}
	h := &handling{core: core, folder: j.Folder, Delivery: &agents.Delivery{
		Payload: &agents.Payload{Event: j.Event, Cwd: j.Cwd},
		Agent:   known.Find(j.Agent), Host: core.Host, Disk: disk.Disk{Files: core.Host.Files}, Now: core.Host.System.Now(),
	}}
	if h.Agent == nil || h.Agent.Dialect == nil {
		return errors.New("the job names no agent that runs hooks")
	}
	if j.Watch != "" {
		h.watch(j.Watch)
	}
	for _, root := range j.Sync {
		h.sync(root)
	}
	return h.trouble()
}
