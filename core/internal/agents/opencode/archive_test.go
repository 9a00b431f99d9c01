package opencode

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
)

// scripted answers each command line that it knows, and fails any other.
type scripted struct {
	host.System
	answers map[string]string
	started int
}

func (s *scripted) Run(c host.Command) (host.Output, error) {
	s.started++
	if s.answers == nil {
		return host.Output{}, host.ErrNoProgram
	}
	answer, known := s.answers[strings.Join(c.Args[1:], " ")]
	err := os.WriteFile(c.StdoutFile, []byte(strings.ReplaceAll(answer, "'", `"`)), 0o600)
	if !known || !slices.Contains(c.Env, "OPENCODE_PURE=1") {
		return host.Output{ExitCode: 1, Stderr: []byte("No such thing\n")}, err
	}
	return host.Output{}, err
}

func withProgram(t *testing.T, answers map[string]string) (host.Host, *scripted) {
	h := private(t)
	program := &scripted{System: h.System, answers: answers}
	h.System = program
	if err := os.MkdirAll(dataFolder(h.System), 0o700); err != nil {
		t.Fatal(err)
	}
	return h, program
}

func inProject(dir string) bool { return dir == "/w" }

func TestList(t *testing.T) {
	delegate := tool("task", "", `,'metadata':{'sessionId':'ses_b'}`)
	for name, answers := range map[string]map[string]string{
		"version 1": {
			"--version": "1.18.33\n",
			"db " + listQuery + " --format json": `[{'id':'ses_a','parent':null,'dir':'/w','created':100,'stamp':'1'},{'id':'ses_c','dir':'/other'},
				{'id':'--help','dir':'/w'},{'id':'ses_b','parent':'ses_a','dir':'/w','stamp':'777'}]`,
			"export ses_a": export(root1, user1("u", 101, "", text("Go")), step1("u", 102, delegate)),
			"export ses_b": export(child1, user1("x", 103, "", text("Errand")), step1("x", 104, write("a", "1"))),
		},
		"version 2": {
			"--version": "opencode v2.2.5\n",
			"api --standalone GET " + listRoute: `{'data':[{` + child2 + `,'time':{'updated':777}},{` + root2 + `,'time':{'created':100}},
				{'id':'ses_c','location':{'directory':'/other'}}]}`,
			"session export --standalone ses_a": export(root2, user2("u", 101, "Go"), step2(102, "", delegate)),
			"session export --standalone ses_b": export(child2, user2("x", 103, "Errand"), step2(104, "", write("a", "1"))),
		},
	} {
		t.Run(name, func(t *testing.T) {
			h, program := withProgram(t, answers)
			exports := os.Getenv("XDG_STATE_HOME") + "/tracelet/exports"
			if err := errors.Join(os.MkdirAll(exports, 0o700), os.WriteFile(exports+"/2147483646-left", nil, 0o600)); err != nil {
				t.Fatal(err)
			}
			list := func() agents.Transcript {
				found, err := Agent.Archive.List(h, inProject)
				if err != nil || len(found) != 1 {
					t.Fatal(found, err)
				}
				return found[0]
			}
			first := list()
			if first.Session != "ses_a" || first.Began.UnixMilli() != 100 || program.started != 2 || list().Stamp != first.Stamp {
				t.Errorf("listed %+v with %d processes", first, program.started)
			}
			to := new(heard)
			if err := first.Read(to); err != nil {
				t.Fatal(err)
			}
			to.expect(t, "prompt u build p/m Go\nedit u /w/a after=1")
			for command, answer := range answers {
				if answers[command] = strings.Replace(answer, "777", "778", 1); strings.HasSuffix(command, "ses_b") {
					delete(answers, command)
				}
			}
			if list().Stamp == first.Stamp {
				t.Error("the stamp stayed when the subagent grew")
			}
			if err := first.Read(to); err == nil || !strings.Contains(err.Error(), "No such thing") {
				t.Errorf("a failed export gave %v", err)
			}
			if left, _ := os.ReadDir(exports); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestListRefuses(t *testing.T) {
	for want, answers := range map[string]map[string]string{
		"not found":      nil,
		"are known":      {"--version": "3.0.0"},
		"No such thing":  {"--version": "1.1.0"},
		"gave no list":   {"--version": "2.0.0", "api --standalone GET " + listRoute: "{}"},
		"cannot be read": {"--version": "2.0.0", "api --standalone GET " + listRoute: "{'data':[{"},
	} {
		h, _ := withProgram(t, answers)
		if _, err := Agent.Archive.List(h, inProject); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNeverUsed(t *testing.T) {
	h := private(t)
	program := &scripted{System: h.System}
	h.System = program
	if found, err := Agent.Archive.List(h, inProject); found != nil || err != nil || program.started > 0 {
		t.Error(found, err, program.started)
	}
}
