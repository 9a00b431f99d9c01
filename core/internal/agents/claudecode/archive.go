package claudecode

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// archive reads projects/FOLDER/SESSION.jsonl. Subagents' files are below SESSION/subagents, or in older releases beside it.
type archive struct{}

func (archive) List(h host.Host, wanted func(dir string) bool) ([]agents.Transcript, error) {
	home, d := Agent.Setup.Home(h.System), disk.Disk{Files: h.Files}
	if home == "" {
		return nil, nil
	}
	projects, err := d.List(home + "/projects")
	var found []agents.Transcript
	for _, project := range projects {
		files, _ := d.List(project.Path) // It may be a file, or another user's.
		for _, file := range files {
			name, is := strings.CutSuffix(path.Base(file.Path), ".jsonl")
			if !is || !file.Mode.IsRegular() || file.Size == 0 {
				continue
			}
			at := agents.FileAt(h, file.Path, file.Info)
			switch head := readHead(h, at); {
			case head.found && (head.part.Aside || wanted(head.part.Dir)):
				found = append(found, head.transcript(h))
			case !head.found && !head.sound:
				found = append(found, Agent.Unrecognised(name, at))
			}
		}
	}
	return slices.DeleteFunc(agents.Gather(found), func(t agents.Transcript) bool { return t.Aside && !wanted(t.Dir) }), err
}

func (archive) Open(h host.Host, file agents.File) (agents.Transcript, bool) {
	if head := readHead(h, file); head.found {
		return head.transcript(h), true
	}
	return agents.Transcript{}, false
}

// head is what a file's first lines tell.
type head struct {
	part    agents.Part
	session string
	// found says that it has a message, and sound that it has any record: a session that never began has only notes.
	found, sound bool
}

func readHead(h host.Host, file agents.File) (got head) {
	// Lines can have the id of the session before, so the file's name counts for most, and then the model's first line.
	named := strings.TrimSuffix(path.Base(file.Path), ".jsonl")
	if len(named) != 36 || strings.Count(named, "-") != 4 {
		named = ""
	}
	part := &got.part
	// What could not be read has not been found.
	_ = file.Head(func(data []byte) bool {
		var line entry
		if !agents.Skim(data, &line) || line.Type == "" {
			return false
		}
		got.sound = true
		if written := cmp.Or(line.Snapshot.Time, line.Timestamp); !got.found && written.After(part.Written) {
			part.Written = written
		}
		if line.Type != "user" && line.Type != "assistant" || line.Message.Content == nil || line.UUID+line.Session+line.Cwd == "" {
			return false
		}
		if !got.found {
			got.found, got.session = true, line.Session
			part.Aside, part.Dir, part.Began = line.Sidechain, disk.Slashed(line.Cwd), line.Timestamp
			if part.Aside {
				part.Key = "agent " + cmp.Or(line.Subagent, line.UUID)
			} else if got.session = cmp.Or(named, line.Session); !line.copiedPrompt() {
				part.Origin = line.UUID
			}
		}
		if part.Aside || named != "" {
			return true
		}
		if line.Type == "assistant" {
			got.session = cmp.Or(line.Session, got.session)
		}
		return line.Type == "assistant"
	})
	session, key := got.session, part.Key
	part.File, part.Steps = file, func(out *agents.Out) error { return readSession(h, file, session, key, out) }
	return got
}

func (got head) transcript(h host.Host) agents.Transcript {
	parts := []agents.Part{got.part}
	if base, is := strings.CutSuffix(got.part.File.Path, ".jsonl"); is && !got.part.Aside {
		files, _ := disk.Disk{Files: h.Files}.Walk(base + "/subagents") // The session can do without them.
		for _, file := range files {
			if !file.Mode.IsRegular() || !strings.HasSuffix(file.Path, ".jsonl") {
				continue
			}
			// A fork can be given its elder's subagents.
			if sub := readHead(h, agents.FileAt(h, file.Path, file.Info)); sub.part.Aside && cmp.Or(sub.session, got.session) == got.session {
				parts = append(parts, sub.part)
			}
		}
	}
	return agents.Assemble(Agent.Name(), got.session, parts...)
}
