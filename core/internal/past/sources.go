package past

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/entire"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/agents/tracybot"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
)

// transcript is a session, with how it was found.
type transcript struct {
	agents.Transcript
	// inGit says that this repository's own refs hold it, so it is this repository's wherever it ran.
	inGit bool
	// named says that the user gave its file or folder, and alone that they gave this very file.
	named, alone bool
}

var errNoTranscript = errors.New("it does not begin as a transcript or an export of an agent that Tracelet knows, in UTF-8")

// tools are the sources that are no agent.
var tools = []string{"entire", "tracybot"}

// Sources lists the names that a source can have.
func Sources() (names []string) {
	for _, agent := range known.Agents {
		if agent.Archive != nil {
			names = append(names, agent.Name())
		}
	}
	return append(names, tools...)
}

// find lists the sources' sessions. One that cannot be listed fails the import only if it was asked for.
func (m *importing) find(dir string, sources []string) (found []transcript, err error) {
	asked := len(sources) > 0
	if !asked {
		sources = Sources()
	}
	for _, source := range sources {
		var more []transcript
		if agent := known.Find(source); agent != nil && agent.Archive == nil {
			err = fmt.Errorf("%s keeps too little of its edits for its sessions to be imported", agent.Title)
		} else if agent != nil || slices.Contains(tools, source) {
			more, err = m.ofProgram(source, m.places.mayHold, m.open)
		} else {
			more, err = m.ofPath(disk.Abs(dir, gitpath.Unquote(source)), source)
		}
		if errors.Is(err, errNoTranscript) && len(sources) > 1 {
			m.skip(source, errNoTranscript.Error())
		} else if err != nil && asked {
			return nil, err
		} else if err != nil {
			m.Warn(fmt.Sprintf("the sessions of %s are not imported: %v", source, err))
		}
		// Tracybot makes up its prompts' ids, so the agent's own transcript of a session goes first.
		if source == "tracybot" {
			more = slices.DeleteFunc(more, func(t transcript) bool {
				return slices.ContainsFunc(found, func(other transcript) bool { return other.Session == t.Session })
			})
		}
		found = append(found, more...)
	}
	return found, nil
}

func (m *importing) open(file agents.File) (agents.Transcript, bool) {
	for _, agent := range known.Agents {
		if agent.Archive == nil {
			continue
		}
		if t, ok := agent.Archive.Open(m.Host, file); ok {
			return t, true
		}
	}
	return agents.Transcript{}, false
}

func (m *importing) ofProgram(name string, wanted func(dir string) bool, open func(agents.File) (agents.Transcript, bool)) (found []transcript, err error) {
	var listed []agents.Transcript
	var unread []string
	switch name {
	case "entire":
		listed, unread, err = entire.List(m.Host, m.Store.Repo, open)
	case "tracybot":
		listed, unread, err = tracybot.List(m.Host, m.Store.Repo)
	default:
		listed, err = known.Find(name).Archive.List(m.Host, wanted)
	}
	for _, problem := range unread {
		file, what, _ := strings.Cut(problem, ": ")
		m.skip(file, what)
	}
	for _, t := range listed {
		// A damaged one has no folder, and is read to learn what is wrong with it.
		if inGit := slices.Contains(tools, name); inGit || t.Dir == "" || wanted(t.Dir) {
			found = append(found, transcript{Transcript: t, inGit: inGit})
		}
	}
	return found, err
}

func (m *importing) ofPath(path, asGiven string) (found []transcript, err error) {
	resolved, err := m.Store.Disk.Realpath(path)
	if err != nil {
		return nil, api.Errorf(api.CodeUsage, "%s is no file or folder, and none of %s", asGiven, strings.Join(Sources(), ", "))
	}
	path = disk.Clean(resolved)
	info := m.Store.Disk.Lstat(path)
	var listed []agents.Transcript
	if info.Mode.IsDir() {
		listed, err = m.below(path, maxDepth)
	} else if !info.Mode.IsRegular() {
		return nil, api.Errorf(api.CodeUsage, "%s is no regular file: save the transcript first", asGiven)
	} else if t, ok := m.open(agents.FileAt(m.Host, path, info)); ok {
		listed = append(listed, t)
	} else {
		return nil, fmt.Errorf("%s: %w", asGiven, errNoTranscript)
	}
	for _, t := range agents.Gather(listed) {
		found = append(found, transcript{Transcript: t, named: true, alone: !info.Mode.IsDir()})
	}
	return found, err
}

func (m *importing) below(folder string, depth int) (listed []agents.Transcript, err error) {
	files, err := m.Store.Disk.List(folder)
	for _, file := range files {
		lines := strings.HasSuffix(file.Path, ".jsonl")
		switch {
		case file.Mode.IsDir() && depth > 0 && !strings.HasSuffix(file.Path, "/.git") && !strings.HasSuffix(file.Path, "/node_modules"):
			more, err := m.below(file.Path, depth-1)
			if listed = append(listed, more...); err != nil {
				m.skip(file.Path, err.Error())
			}
		case !file.Mode.IsRegular() || !lines && !strings.HasSuffix(file.Path, ".json"):
		default:
			if t, ok := m.open(agents.FileAt(m.Host, file.Path, file.Info)); ok {
				listed = append(listed, t)
			} else if lines || file.Size == 0 { // Agents keep other JSON files beside their transcripts.
				m.skip(file.Path, errNoTranscript.Error())
			}
		}
	}
	return listed, err
}

// Count tells how many sessions wait to be imported. It reads none, so it counts only those that ran in one of the work trees or lie in git.
func Count(c *catalog.Catalog, _ api.Where) (api.PastSessions, error) {
	m := &importing{Catalog: c}
	var err error
	if m.places, err = newPlaces(c); err != nil {
		return api.PastSessions{}, err
	}
	if m.known, err = readKnown(c.Store); err != nil {
		return api.PastSessions{}, err
	}
	waiting := map[string]bool{}
	for _, source := range Sources() {
		found, _ := m.ofProgram(source, m.places.isHome, func(agents.File) (agents.Transcript, bool) { return agents.Transcript{}, true }) // The import names the trouble.
		for _, t := range found {
			if (t.inGit || t.Dir != "") && !m.known.has(t.Session) && !m.known.unchanged(t) {
				waiting[undated(t.Session)] = true
			}
		}
	}
	return api.PastSessions{Sessions: len(waiting)}, nil
}
