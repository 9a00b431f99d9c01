package past_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

type object = map[string]any

// story is a repository whose past is being played: each step takes a minute of a day long gone.
type story struct {
	*coretest.Project
	now time.Time
}

func newStory(t *testing.T) *story {
	s := &story{now: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	t.Setenv("GIT_AUTHOR_DATE", s.now.Format(time.RFC3339))
	t.Setenv("GIT_COMMITTER_DATE", s.now.Format(time.RFC3339))
	s.Project = coretest.New(t)
	return s
}

func (s *story) tick() string {
	s.now = s.now.Add(time.Minute)
	s.Setenv("GIT_AUTHOR_DATE", s.now.Format(time.RFC3339))
	s.Setenv("GIT_COMMITTER_DATE", s.now.Format(time.RFC3339))
	return s.now.Format(time.RFC3339)
}

func (s *story) commit() string { return s.Commit(s.tick()) }

func (s *story) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.Dir, name))
	return string(data)
}

// session is a transcript of Claude Code's. Its edits are made in the story's repository, whatever folder it names.
type session struct {
	*story
	id, root, file string
	lines          int
	// terse leaves the file's text out of its edits, as Claude Code does for a large one.
	terse bool
}

func (s *story) session(id, root string) *session {
	folder := filepath.Join(os.Getenv("HOME"), ".claude", "projects", strings.ReplaceAll(root, "/", "-"))
	s.Check(os.MkdirAll(folder, 0o755))
	return &session{story: s, id: id, root: root, file: filepath.Join(folder, id+".jsonl")}
}

func (s *session) raw(text string) {
	file, err := os.OpenFile(s.file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	s.Check(err)
	_, err = file.WriteString(text)
	s.Check(err)
	s.Check(file.Close())
}

func (s *session) log(kind string, content any, more object) {
	s.lines++
	line := object{"type": kind, "timestamp": s.tick(), "sessionId": s.id, "cwd": s.root, "uuid": fmt.Sprint(s.id, s.lines), "message": object{"content": content}}
	for name, value := range more {
		line[name] = value
	}
	data, err := json.Marshal(line)
	s.Check(err)
	s.raw(string(data) + "\n")
}

func (s *session) say(prompt string) *session {
	s.log("user", prompt, object{"promptId": prompt})
	return s
}

func (s *session) call(tool string, input, result object) {
	id := fmt.Sprint("call", s.id, s.lines)
	s.log("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}}, nil)
	s.log("user", []object{{"type": "tool_result", "tool_use_id": id}}, object{"toolUseResult": result})
}

func (s *session) create(name, text string) *session {
	s.Write(name, text)
	s.call("Write", object{"file_path": s.root + "/" + name, "content": text}, object{"type": "create"})
	return s
}

func (s *session) edit(name, old, replacement string) *session {
	before, result := s.read(name), object{}
	if s.Write(name, strings.Replace(before, old, replacement, 1)); !s.terse {
		result["originalFile"] = before
	}
	s.call("Edit", object{"file_path": s.root + "/" + name, "old_string": old, "new_string": replacement}, result)
	return s
}

func (s *story) run(sources ...string) api.Imported {
	s.Helper()
	return coretest.Call[api.Imported](s.Project, "import", api.ImportParams{Where: s.Where, Sources: sources})
}

// owners names each line's last prompt, with "-" for none and "~" for a mixed line.
func (s *story) owners(name string) string {
	s.Helper()
	blame := coretest.Call[api.Blame](s.Project, "blame", api.BlameParams{Where: s.Where, Path: name})
	owners := strings.Fields(strings.Repeat("- ", blame.Lines))
	for _, r := range blame.Ranges {
		prompts := blame.Tasklets[r.Tasklets[0]].Prompts
		for line := r.Start; line <= r.End; line++ {
			owners[line-1] = prompts[len(prompts)-1].PromptID + map[api.Origin]string{api.OriginMixed: "~"}[r.Origin]
		}
	}
	return strings.Join(owners, " ")
}

func (s *story) log() []api.Tasklet {
	return coretest.Call[api.Log](s.Project, "log", api.LogParams{Where: s.Where}).Tasklets
}

func (s *story) finds(word string) int {
	return len(coretest.Call[api.Hits](s.Project, "search", object{"dir": s.Dir, "query": word}).Hits)
}
