package known

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// hearer spells out what it is told. A prompt's id that was made up is replaced by a number.
type hearer struct {
	lines []string
	made  map[string]string
	fail  error
}

func (h *hearer) name(id string) string {
	if len(id) != 32 {
		return id
	}
	if h.made[id] == "" {
		h.made[id] = fmt.Sprint("made", len(h.made)+1)
	}
	return h.made[id]
}

func (h *hearer) say(words ...any) error {
	h.lines = append(h.lines, strings.Join(strings.Fields(fmt.Sprintln(words...)), " "))
	return h.fail
}

func (h *hearer) Skip(what string) { _ = h.say("skip", what) }

func (h *hearer) Event(e api.Event) error {
	words := []any{e.Event, h.name(e.PromptID), h.name(e.PartID), e.Type, e.Model, e.Text}
	if e.Tokens != nil {
		words = append(words, *e.Tokens)
	}
	if e.ExitCode != nil {
		words = append(words, "exit", *e.ExitCode)
	}
	if e.Options != nil {
		words = append(words, e.Options, e.Answers)
	}
	return h.say(words...)
}

func (h *hearer) Edit(e agents.Edit) error {
	words := []any{"edit", h.name(e.Prompt), e.Path, e.Commit}
	add := func(is bool, name string, value any) {
		if text, _ := json.Marshal(value); is {
			words = append(words, name+"="+string(text))
		}
	}
	add(e.From != "", "from", e.From)
	add(e.Created, "created", true)
	add(e.Deleted, "deleted", true)
	add(e.Before != nil, "before", e.Before)
	add(e.After != nil, "after", e.After)
	add(e.Replaced != nil, "replaced", fmt.Sprint(e.Replaced))
	add(e.Hunks != nil, "hunks", fmt.Sprint(e.Hunks))
	return h.say(words...)
}

// withFolders gives the agents that keep their sessions as files, by the folders of their packages.
func withFolders() map[string]*agents.Agent {
	found := map[string]*agents.Agent{}
	for _, agent := range Agents {
		if agent.Setup != nil && agent.Archive != nil {
			found[strings.ReplaceAll(agent.Name(), "-", "")] = agent
		}
	}
	return found
}

// TestPast runs each section of the script in each agent's folder. "file NAME" starts a file in the agent's folder,
// "SECOND fields" adds a record to it, "raw TEXT" adds any line, and "> words" is what must be told. What ran in /other is not wanted.
func TestPast(t *testing.T) {
	for folder, agent := range withFolders() {
		scripts, err := os.ReadFile("../" + folder + "/testdata/past.txt")
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split(string(scripts), "\n== ")[1:] {
			name, script, _ := strings.Cut(section, "\n")
			t.Run(folder+"/"+name, func(t *testing.T) { play(t, agent, script) })
		}
	}
}

func play(t *testing.T, agent *agents.Agent, script string) {
	home := t.TempDir()
	if t.Setenv(cmp.Or(agent.Setup.FolderVariable, agent.Setup.HomeVariable), home); agent.Setup.FolderVariable == "" {
		home = filepath.Join(home, agent.Setup.Folder)
	}
	var want []string
	files, current := map[string]string{}, ""
	for line := range strings.Lines(script) {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "":
		case ">":
			want = append(want, rest)
		case "file":
			current = filepath.Join(home, rest)
		case "raw":
			files[current] += rest + "\n"
		default:
			second, _ := time.ParseDuration(verb + "s")
			files[current] += fmt.Sprintf(`{"timestamp":%q,%s}`+"\n", agents.Stamp(time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC).Add(second)), rest)
		}
	}
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	found, err := agent.Archive.List(oshost.New(), func(dir string) bool { return dir != "/other" })
	if err != nil {
		t.Fatal(err)
	}
	h := &hearer{made: map[string]string{}}
	for _, transcript := range found {
		_ = h.say(map[bool]string{false: "session", true: "aside"}[transcript.Aside], transcript.Session, transcript.Dir)
		if err := transcript.Read(h); err != nil {
			_ = h.say("error", err)
			continue
		}
		failing := &hearer{made: map[string]string{}, fail: io.ErrClosedPipe}
		if err := transcript.Read(failing); !errors.Is(err, failing.fail) || len(failing.lines) != 1 {
			t.Errorf("after the listener's error: %v, %q", err, failing.lines)
		}
	}
	if got, want := strings.Join(h.lines, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("told:\n%s\nwant:\n%s", got, want)
	}
}

func fileOf(text string) agents.File {
	return agents.File{Size: int64(len(text)), Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}

func TestOpen(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"user","sessionId":"s","cwd":"c:\\app","message":{"content":"Go"}}`:                                                                           "claude-code s C:/app",
		`{"type":"user","sessionId":"old","cwd":"/a","message":{"content":"Go"}}` + "\n" + `{"type":"assistant","sessionId":"s","message":{"content":"Gone"}}`: "claude-code s /a",
		"\ufeff" + `{"type":"session_meta","payload":{"id":"s","cwd":"\\\\?\\C:\\app"}}`:                                                                       "codex s C:/app",
		`{"type":"session.start","data":{"sessionId":"s"}}`:                                                                                                    "copilot s ",
		`{"type":"session.start","data":{"sessionId":"s","vscodeVersion":"1.119.0"}}`:                                                                          "",
		`{"sessionId":"s","projectHash":"h","directories":["/a"]}`:                                                                                             "gemini s /a",
		`{"type":"user","sessionId":"s","message":{"parts":[]}}`:                                                                                               "",
		"{\n\"sessionId\": \"s\"\n}": "",
		"":                           "",
	} {
		got := ""
		for _, agent := range withFolders() {
			if transcript, ok := agent.Archive.Open(oshost.New(), fileOf(text)); ok {
				got += fmt.Sprint(transcript.Tool, " ", transcript.Session, " ", transcript.Dir)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnAgentThatWasNeverUsed(t *testing.T) {
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, t.TempDir())
	}
	for _, agent := range withFolders() {
		t.Setenv(cmp.Or(agent.Setup.FolderVariable, agent.Setup.HomeVariable), "")
		if found, err := agent.Archive.List(oshost.New(), func(string) bool { return true }); len(found) > 0 || err != nil {
			t.Errorf("%s: %v, %v", agent.Title, found, err)
		}
	}
}

// FuzzPast feeds the readers transcripts, at which they must not panic or hang.
func FuzzPast(f *testing.F) {
	for folder := range withFolders() {
		scripts, _ := os.ReadFile("../" + folder + "/testdata/past.txt")
		for section := range strings.SplitSeq(string(scripts), "\nfile ") {
			var text string
			for line := range strings.Lines(section) {
				if _, fields, ok := strings.Cut(strings.TrimSpace(line), ` "`); ok {
					text += `{"` + fields + "}\n"
				}
			}
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, agent := range withFolders() {
			if transcript, ok := agent.Archive.Open(oshost.New(), fileOf(text)); ok {
				if err := transcript.Read(&hearer{made: map[string]string{}}); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
