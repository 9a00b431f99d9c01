package gemini

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// archive reads tmp/PROJECT/chats/session-*.jsonl, with the subagents' files in a folder named for the session.
// Older releases keep a session as one JSON object, with the same messages in a list.
type archive struct{}

func (a archive) List(h host.Host, wanted func(dir string) bool) ([]agents.Transcript, error) {
	home, d := Agent.Setup.Home(h.System), disk.Disk{Files: h.Files}
	if home == "" {
		return nil, nil
	}
	projects, err := d.List(home + "/tmp")
	var found []agents.Transcript
	for _, project := range projects {
		if dir := folderOf(d, project.Path); dir == "" || !wanted(dir) {
			continue
		}
		files, _ := d.List(project.Path + "/chats") // The project may have none.
		for _, file := range files {
			name := path.Base(file.Path)
			if !strings.HasPrefix(name, "session-") || !strings.HasPrefix(path.Ext(name), ".json") || !file.Mode.IsRegular() || file.Size == 0 {
				continue
			}
			at := agents.FileAt(h, file.Path, file.Info)
			t, ok := a.Open(h, at)
			if !ok {
				t = Agent.Unrecognised(name, at)
			}
			found = append(found, t)
		}
	}
	return agents.Gather(found), err
}

// folderOf is the one that a project's sessions ran in, or empty.
func folderOf(d disk.Disk, project string) string {
	if !d.Lstat(project + "/.project_root").Mode.IsRegular() {
		return ""
	}
	root, _ := d.ReadRange(project+"/.project_root", 0, 32<<10) // Then the project is nobody's.
	return disk.Slashed(strings.TrimSpace(string(root)))
}

func subagentFiles(d disk.Disk, transcript, session string) (files []disk.File) {
	if transcript == "" || session == "" || path.Base(session) != session {
		return nil
	}
	all, _ := d.List(disk.Parent(transcript) + "/" + session) // The session can do without them.
	for _, file := range all {
		if file.Mode.IsRegular() && strings.HasSuffix(file.Path, ".jsonl") {
			files = append(files, file)
		}
	}
	return files
}

// head is a transcript's first record.
type head struct {
	Session  string    `json:"sessionId"`
	Project  string    `json:"projectHash"`
	Began    time.Time `json:"startTime"`
	Kind     string    `json:"kind"`
	Dirs     []string  `json:"directories"`
	Messages []message `json:"messages"`
	// whole says that the file is one object.
	whole bool
}

func readHead(file agents.File) (got head) {
	// What could not be read has no session.
	_ = file.Head(func(data []byte) bool {
		if agents.Skim(data, &got) {
			got.whole, got.Messages = got.Messages != nil, nil
			return true
		}
		// An object that is laid out has a field a line, and these before its messages.
		got.whole = true
		field := strings.TrimSuffix(string(data), ",")
		return field != "{" && !agents.Skim([]byte("{"+field+"}"), &got)
	})
	return got
}

func (archive) Open(h host.Host, file agents.File) (agents.Transcript, bool) {
	first, d := readHead(file), disk.Disk{Files: h.Files}
	if first.Session == "" || first.Project == "" {
		return agents.Transcript{}, false
	}
	session, chats := first.Session, disk.Parent(file.Path)
	if first.Kind == "subagent" && file.Path != "" {
		session, chats = path.Base(chats), disk.Parent(chats)
	}
	var dir string
	if file.Path != "" {
		dir = folderOf(d, disk.Parent(chats))
	}
	parts := []agents.Part{first.part(file, dir)}
	if first.Kind != "subagent" {
		for _, sub := range subagentFiles(d, file.Path, session) {
			at := agents.FileAt(h, sub.Path, sub.Info)
			if its := readHead(at); its.Kind == "subagent" {
				parts = append(parts, its.part(at, dir))
			}
		}
	}
	return agents.Assemble(Agent.Name(), session, parts...), true
}

func (first head) part(file agents.File, dir string) agents.Part {
	part := agents.Part{
		File: file, Key: first.Session + " " + agents.Stamp(first.Began), Aside: first.Kind == "subagent",
		Dir: cmp.Or(dir, disk.Slashed(cmp.Or(first.Dirs...))), Began: first.Began,
	}
	part.Steps = func(out *agents.Out) error {
		s := &session{out: out, dir: part.Dir, places: map[string]int{}, told: map[string]bool{}, plans: map[string]string{}}
		if part.Aside {
			s.subagent = first.Session
		}
		defer s.release()
		if first.whole {
			return s.readWhole(file)
		}
		return out.Lines(file, func(data []byte) {
			if line, ok := readMessage(data); ok {
				s.read(line)
			} else {
				out.Skip(agents.Damaged)
			}
		})
	}
	return part
}

func (s *session) readWhole(file agents.File) error {
	const longest = 256 << 20
	reader, err := file.Open()
	if err != nil {
		return err
	}
	defer disk.Close(reader)
	data, err := io.ReadAll(io.LimitReader(reader, longest))
	if err != nil {
		return err
	}
	var all head
	if !agents.Skim(bytes.TrimPrefix(data, []byte("\ufeff")), &all) {
		return fmt.Errorf("it is cut off, or is longer than %d MiB", longest>>20)
	}
	for _, line := range all.Messages {
		s.read(line)
	}
	return nil
}
