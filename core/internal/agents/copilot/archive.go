package copilot

import (
	"path"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// archive reads session-state/SESSION/events.jsonl, or in older releases session-state/SESSION.jsonl.
type archive struct{}

func (a archive) List(h host.Host, wanted func(dir string) bool) ([]agents.Transcript, error) {
	home, d := Agent.Setup.Home(h.System), disk.Disk{Files: h.Files}
	if home == "" {
		return nil, nil
	}
	sessions, err := d.List(home + "/session-state")
	var found []agents.Transcript
	for _, file := range sessions {
		id := strings.TrimSuffix(path.Base(file.Path), ".jsonl")
		if file.Mode.IsDir() {
			file.Path += "/events.jsonl"
			file.Info = d.Lstat(file.Path)
		}
		if !strings.HasSuffix(file.Path, ".jsonl") || !file.Mode.IsRegular() || file.Size == 0 {
			continue
		}
		at := agents.FileAt(h, file.Path, file.Info)
		if t, ok := a.Open(h, at); !ok {
			found = append(found, Agent.Unrecognised(id, at))
		} else if t.Dir != "" && wanted(t.Dir) {
			found = append(found, t)
		}
	}
	return found, err
}

func (archive) Open(h host.Host, file agents.File) (agents.Transcript, bool) {
	var first event
	// What could not be read has no session.
	_ = file.Head(func(data []byte) bool {
		first, _ = readEvent(data)
		return true
	})
	if first.Type != "session.start" || first.Data.Session == "" || first.Data.Editor != "" {
		return agents.Transcript{}, false
	}
	part := agents.Part{File: file, Dir: disk.Slashed(first.Data.Context.Cwd), Began: first.Time}
	part.Steps = func(out *agents.Out) error { return readSession(h, file, out) }
	return agents.Assemble(Agent.Name(), first.Data.Session, part), true
}
