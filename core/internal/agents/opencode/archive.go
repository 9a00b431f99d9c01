package opencode

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

const toolName = "opencode"

// sessionID matches what is safe on a command line.
var sessionID = regexp.MustCompile(`^ses[\w-]+$`)

// archive reads sessions through OpenCode's own commands. Its database also holds credentials, and is never opened here.
type archive struct{}

// List starts two processes, and Read one for the session and one for each of its subagents.
func (archive) List(h host.Host, wanted func(dir string) bool) ([]agents.Transcript, error) {
	if data := dataFolder(h.System); data == "" || !h.Files.LstatAll([]string{data})[0].Exists {
		return nil, nil
	}
	p, err := findProgram(h)
	if err != nil {
		return nil, err
	}
	sessions, err := p.list()
	if err != nil {
		return nil, err
	}
	slices.SortFunc(sessions, func(a, b listed) int { return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.ID, b.ID)) })
	children, seen := map[string][]listed{}, map[string]bool{}
	for _, s := range sessions {
		if sessionID.MatchString(s.ID) && !seen[s.ID] {
			children[s.Parent], seen[s.ID] = append(children[s.Parent], s), true
		}
	}
	var transcripts []agents.Transcript
	for _, root := range children[""] {
		dir := disk.Slashed(root.Dir)
		if wanted != nil && !wanted(dir) {
			continue
		}
		family, stamps := []listed{root}, []string{}
		for i := 0; i < len(family); i++ {
			family, stamps = append(family, children[family[i].ID]...), append(stamps, family[i].ID, family[i].Stamp)
		}
		transcripts = append(transcripts, agents.Transcript{
			Name: "OpenCode's session " + root.ID, Tool: toolName, Session: root.ID,
			Dir: dir, Began: time.UnixMilli(root.Created), Stamp: objects.Digest(stamps...),
			Read: func(to agents.Listener) (err error) {
				exports := make([]*session, len(family))
				for i, member := range family {
					if exports[i], err = p.export(member.ID, to.Skip); err != nil {
						return err
					}
				}
				return tell(h, exports, to)
			},
		})
	}
	return transcripts, nil
}

// Open knows an export of either version. The events and edits of a subagent's name no prompt.
func (archive) Open(h host.Host, file agents.File) (agents.Transcript, bool) {
	content, err := file.Open()
	if err != nil {
		return agents.Transcript{}, false
	}
	defer disk.Close(content)
	_, head, err := openExport(io.LimitReader(content, agents.MaxRecord))
	if err != nil {
		return agents.Transcript{}, false
	}
	return agents.Transcript{
		Name: file.Name, Tool: toolName, Session: cmp.Or(head.ParentID, head.ID), Aside: head.ParentID != "",
		Dir: head.dir(), Began: time.UnixMilli(head.Time.Created), Size: file.Size, Stamp: file.Stamp,
		Read: func(to agents.Listener) error {
			content, err := file.Open()
			if err != nil {
				return err
			}
			defer disk.Close(content)
			s, err := readExport(content, to.Skip)
			if err != nil {
				return err
			}
			return tell(h, []*session{s}, to)
		},
	}, true
}
