package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// archive reads rollout files. Each subagent has its own, and a thread gets a further one when it is rewound.
type archive struct{}

func (a archive) List(h host.Host, wanted func(dir string) bool) ([]agents.Transcript, error) {
	home, d := Agent.Setup.Home(h.System), disk.Disk{Files: h.Files}
	if home == "" {
		return nil, nil
	}
	files, err := d.Walk(home + "/sessions")
	archived, archivedErr := d.Walk(home + "/archived_sessions")
	var found []agents.Transcript
	for _, file := range append(files, archived...) {
		name, ending, _ := strings.Cut(path.Base(file.Path), ".")
		if !strings.HasPrefix(name, "rollout-") || !file.Mode.IsRegular() || file.Size == 0 {
			continue
		}
		at, id := agents.FileAt(h, file.Path, file.Info), name[max(0, len(name)-36):]
		switch ending {
		case "jsonl":
			t, ok := a.Open(h, at)
			if !ok {
				t = Agent.Unrecognised(id, at)
			}
			found = append(found, t)
		case "jsonl.zst":
			found = append(found, agents.Unreadable(Agent.Name(), id, at, `it is compressed: unpack it with "zstd -d"`))
		}
	}
	found = slices.DeleteFunc(agents.Gather(found), func(t agents.Transcript) bool { return t.Parts != nil && !wanted(t.Dir) })
	return found, errors.Join(err, archivedErr)
}

func (archive) Open(_ host.Host, file agents.File) (agents.Transcript, bool) {
	meta, bare := readHead(file)
	if meta.ID == "" {
		return agents.Transcript{}, false
	}
	var origin struct {
		Subagent json.RawMessage `json:"subagent"`
	}
	agents.Skim(meta.Source, &origin)
	var source struct {
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	agents.Decode(origin.Subagent, &source)
	session, part := meta.ID, agents.Part{File: file, Key: meta.ID, Dir: disk.Slashed(meta.Cwd), Began: meta.Began}
	if part.Aside = origin.Subagent != nil || meta.Parent != ""; part.Aside {
		session = cmp.Or(meta.Parent, source.Spawn.Parent, meta.ID)
		if meta.Session != "" && meta.Session != meta.ID {
			session = meta.Session
		}
	}
	if meta.Base != nil {
		part.Key = fmt.Sprint(meta.ID, " ", agents.Stamp(meta.Began))
	}
	start := thread{
		id: meta.ID, bare: bare, dir: part.Dir, now: meta.Began, commit: meta.Git.Commit, provider: cmp.Or(meta.Provider, "openai"),
		ownFrom: meta.OwnFrom, copying: meta.ForkedFrom != "" && meta.Base == nil,
	}
	if part.Aside {
		start.subagent = meta.ID
	} else if meta.Base != nil {
		start.rewound = &meta.Base.End
	}
	part.Steps = func(out *agents.Out) error { return start.read(file, out) }
	return agents.Assemble(Agent.Name(), session, part), true
}

// readHead gives the line that opens a thread. In the first releases lines were bare: they were the payload alone, without a time.
func readHead(file agents.File) (meta payload, bare bool) {
	// What could not be read has no id.
	_ = file.Head(func(data []byte) bool {
		var line entry
		if bare {
			// Only the first message to the model names the folder.
			if agents.Skim(data, &line.Payload); line.Payload.Type == "" {
				return false
			}
			_, rest, _ := strings.Cut(strings.Replace(line.Payload.text(), "Current working directory: ", "<cwd>", 1), "<cwd>")
			meta.Cwd = rest[:strings.IndexAny(rest+"\n", "<\n")]
			return true
		}
		if !agents.Skim(data, &line) {
			return true
		}
		if line.Type == "session_meta" {
			meta = line.Payload
			meta.Began, meta.Source = cmp.Or(meta.Began, line.Timestamp), slices.Clone(meta.Source)
		} else if bare = line.Type == "" && !line.Timestamp.IsZero() && agents.Mentions(data, `"instructions":`); bare {
			agents.Skim(data, &meta)
			meta.Source = nil
		}
		return !bare
	})
	return meta, bare
}

// text is the words of a message to or from the model.
func (p *payload) text() string {
	var blocks []agents.Block
	agents.Skim(p.Content, &blocks)
	return agents.TextOf(blocks)
}
