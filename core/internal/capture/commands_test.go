package capture_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

func start(call, command string) api.Event {
	return api.Event{Event: api.EventToolStart, CallID: call, Command: command}
}

func end(call string, exit *int) api.Event {
	return api.Event{Event: api.EventToolEnd, CallID: call, ExitCode: exit}
}

func firstPrompt(p *coretest.Project) api.Prompt {
	return coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where}).Tasklets[0].Prompts[0]
}

func holding(p *coretest.Project, word string, folders ...string) (files []string) {
	for _, folder := range folders {
		p.Check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), word) {
				files = append(files, path)
			}
			return err
		}))
	}
	return files
}

func TestCommandsJoinTheirPrompt(t *testing.T) {
	for _, held := range []bool{false, true} {
		p := coretest.New(t)
		state, where := t.TempDir(), p.Where
		if t.Setenv("XDG_STATE_HOME", state); held {
			where.Dir = filepath.ToSlash(t.TempDir())
		}
		send := func(events ...api.Event) {
			for _, e := range events {
				e.SessionID, e.PromptID = "s", "p"
				coretest.Call[api.Recorded](p, "record", api.RecordParams{Where: where, Event: e, Hold: true})
			}
		}
		edit := func(event api.Event, text string) {
			send(event)
			p.Write("app.py", text)
			send(end(event.CallID, nil))
		}
		send(api.Event{Event: api.EventPrompt, Type: "build", Text: "Add a total", Timestamp: "2026-03-01T09:00:00Z"},
			start("1", "make zebra"), start("1", "make zebra"), end("1", new(2)), end("1", new(2)),
			start("2", "rm zebra"), api.Event{Event: api.EventToolAbort, CallID: "2"})
		edit(api.Event{Event: api.EventToolStart, CallID: "3", Paths: []string{p.Dir + "/app.py"}}, coretest.Total)
		send(start("1", "make again"), end("1", nil))
		edit(api.Event{Event: api.EventToolStart, CallID: "4", Command: "generate", Dir: p.Dir}, coretest.Describe)
		send(start("5", "make last"), end("5", nil), api.Event{Event: api.EventCommand, PartID: "5", ExitCode: new(0)}, start("6", "wait zebra"))
		p.Equal(firstPrompt(p).Commands, []api.Command{
			{Text: "make zebra", ExitCode: new(2), Stale: true}, {Text: "make again", Stale: true}, {Text: "generate", Edits: true}, {Text: "make last", ExitCode: new(0)},
		})
		for _, blamed := range coretest.Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py"}).Tasklets {
			p.Equal(blamed.Prompts[0].Commands, []api.Command(nil))
		}

		coretest.Call[any](p, "forget", api.ForgetParams{Where: p.Where, IDs: []string{"s"}})
		send(start("7", "late zebra"), end("7", nil))
		p.Equal(firstPrompt(p).Commands, []api.Command{})
		p.Equal(holding(p, "zebra", p.Dir+"/.git", state), []string(nil))
	}
}

func TestAnEditWhileACommandRunsMakesItStale(t *testing.T) {
	p := coretest.New(t)
	p.Say("s", "Add a total", "")
	p.Record("s", start("slow", "make test"))
	p.Record("s", api.Event{Event: api.EventToolStart, CallID: "edit", Paths: []string{"app.py"}})
	p.Write("app.py", coretest.Total)
	p.Record("s", end("edit", nil))
	p.Record("s", end("slow", new(0)))
	p.Equal(firstPrompt(p).Commands, []api.Command{{Text: "make test", ExitCode: new(0), Stale: true}})
}

func TestALongCommandIsCutBetweenWords(t *testing.T) {
	p := coretest.New(t)
	p.Say("s", "Add a total", coretest.Total)
	p.Record("s", start("long", "login "+strings.Repeat("x", tasklet.MaxCommand)))
	p.Record("s", end("long", nil))
	p.Equal(firstPrompt(p).Commands, []api.Command{{Text: "login [cut short]"}})
}
