package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// Ask sends one request of a plan, and gives the model's reply.
func Ask(c *catalog.Catalog, plan Plan, request Request) (none api.SummaryReplyParams, err error) {
	// A prompt may have been forgotten since the plan was made.
	e, err := c.Resolve(request.ID)
	if err == nil {
		err = c.Retellable(e, "summarised")
	}
	if err != nil {
		return none, err
	}
	// Not the system's temporary folder: agents look for settings in the folders above, where anyone could put some.
	state := workspace.StateDir(c.Host.System)
	if state == "" {
		return none, errors.New("there is no home folder to run the agent in")
	}
	d, top := disk.Disk{Files: c.Host.Files}, state+"/summaries"
	sweep := func() {
		names, _ := d.Names(top) // The next run tries again.
		for _, name := range names {
			if pid, err := strconv.Atoi(name); err == nil && (pid == c.Host.System.PID() || !c.Host.System.Alive(pid)) {
				remove(d, top+"/"+name)
			}
		}
	}
	sweep()
	defer sweep()
	aside := fmt.Sprint(top, "/", c.Host.System.PID())
	errand := agents.Errand{Host: c.Host, Dir: aside + "/empty", Aside: aside, Model: plan.Model, System: request.System, Text: request.Text}
	if err := d.MkdirAll(errand.Dir, 0o700); err != nil {
		return none, err
	}
	written, err := plan.Agent.Writer.Write(errand)
	return api.SummaryReplyParams{SummaryParams: request.SummaryParams, Model: cmp.Or(written.Model, plan.Model, plan.Agent.Name()), Text: written.Text}, err
}

// remove deletes what it can of a folder, and follows no link.
func remove(d disk.Disk, path string) {
	if d.Lstat(path).Mode.IsDir() {
		names, _ := d.Names(path)
		for _, name := range names {
			remove(d, path+"/"+name)
		}
	}
	_ = d.Remove(path)
}
