package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/known"
	"github.com/tracelet/tracelet/core/internal/api"
)

// world is two repositories, a and b, a folder that is none, and a clock that moves ten seconds a step.
type world struct {
	host.System
	t       testing.TB
	agent   *agents.Agent
	root    string
	env     map[string]string
	now     time.Time
	prompts map[string]bool
	events  []string
	// calls numbers the ids that were made up, and jobs have been started and not done.
	calls map[string]int
	jobs  []string
	// synced is what each automatic sync gives, and asleep is called in each pause.
	synced []api.AutoSynced
	asleep func()
}

func newWorld(t testing.TB) *world {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	w := &world{System: oshost.New().System, t: t, root: filepath.ToSlash(root), prompts: map[string]bool{}, calls: map[string]int{}}
	w.now, w.env = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC), map[string]string{"HOME": w.root}
	for _, folder := range []string{"a/.git", "a/sub", "b/.git", "none"} {
		w.must(os.MkdirAll(w.root+"/"+folder, 0o755))
	}
	return w
}

func (w *world) Now() time.Time            { return w.now }
func (w *world) Getenv(name string) string { return w.env[name] }

func (w *world) Sleep(pause time.Duration) {
	if w.asleep != nil {
		w.now = w.now.Add(pause)
		w.asleep()
	}
}

func (w *world) core() Core {
	return Core{
		Host: w.host(), Record: w.record,
		Syncs: func(api.Where) (bool, error) { return len(w.synced) > 0, nil },
		AutoSync: func(where api.Where) (synced api.AutoSynced, _ error) {
			synced, w.synced = w.synced[0], w.synced[1:]
			w.events = append(w.events, "sync "+strings.TrimPrefix(where.Dir, w.root+"/"))
			return synced, nil
		},
		Start: func(job string) error {
			w.jobs = append(w.jobs, job)
			return nil
		},
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) host() host.Host {
	h := oshost.New()
	h.System = w
	return h
}

var madeUp = regexp.MustCompile(`\b(?:[0-9a-f]{16}|[0-9a-f]{40})\b(?:-\w+)?`)

// record refuses what the core refuses, and spells the rest out.
func (w *world) record(params api.RecordParams) (api.Recorded, error) {
	e, dir := params.Event, strings.TrimPrefix(params.Dir, w.root+"/")
	repository, _, _ := strings.Cut(dir, "/")
	if repository == "full" {
		return api.Recorded{}, errors.New("the disk is\nfull")
	}
	if e.Event == api.EventPrompt {
		w.prompts[repository+e.PromptID] = true
	}
	if e.PromptID != "" && !w.prompts[repository+e.PromptID] {
		return api.Recorded{}, api.Errorf(api.CodeUsage, "no such prompt")
	}
	if e.Deadline == stamp(w.now.Add(9*time.Second)) {
		e.Deadline = ""
	}
	kind := e.Event
	e.Event, e.SessionID, e.Timestamp = "", "", ""
	if e.Tool == w.agent.Names[0] {
		e.Tool = ""
	}
	if len(e.PromptID) == 32 {
		e.PromptID = fmt.Sprint("made", len(w.prompts))
	}
	fields, _ := json.Marshal(e)
	fields = madeUp.ReplaceAllFunc(fields, func(id []byte) []byte {
		w.calls[string(id)] = cmp.Or(w.calls[string(id)], len(w.calls)+1)
		return fmt.Append(nil, "call", w.calls[string(id)])
	})
	plain := strings.NewReplacer(`"event":"",`, "", `"event":""`, "", `"`, "", w.root, "~", "2026-03-14T09:", "", `\u003c`, "<", `\u003e`, ">")
	w.events = append(w.events, fmt.Sprint(dir, " ", kind, " ", plain.Replace(string(fields))))
	return api.Recorded{}, nil
}

// play runs a script. Its lines are "EVENT fields" for a hook, "log fields" for
// the transcript ("sub" for the subagent's), "env NAME=value", "file PATH TEXT", and "> event" for what the hook must record.
func (w *world) play(agent, script string) {
	w.t.Helper()
	w.agent, w.events = known.Find(agent), nil
	var want []string
	for line := range strings.Lines(script) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verb == ">" {
			want = append(want, rest)
		}
		if verb == "" || verb == ">" || verb == "#" {
			continue
		}
		w.now = w.now.Add(10 * time.Second)
		if rest = strings.ReplaceAll(rest, "~", w.root); rest != "" {
			rest = "," + rest
		}
		switch verb {
		case "env":
			name, value, _ := strings.Cut(rest[1:], "=")
			w.env[name] = value
		case "file":
			name, text, _ := strings.Cut(rest[1:], " ")
			w.must(os.MkdirAll(filepath.Dir(name), 0o755))
			w.must(os.WriteFile(name, []byte(strings.ReplaceAll(text, `\n`, "\n")), 0o644))
		case "log", "sub":
			path := w.root + map[string]string{"log": "/t.jsonl", "sub": "/t/subagents/agent-x.jsonl"}[verb]
			old, _ := os.ReadFile(path)
			w.must(os.MkdirAll(filepath.Dir(path), 0o755))
			w.must(os.WriteFile(path, fmt.Appendf(old, `{"timestamp":%q%s}`+"\n", stamp(w.now), rest), 0o644))
		default:
			payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":"%s/a","transcript_path":"%[2]s/t.jsonl"%s}`, verb, w.root, rest)
			if output, err := Handle(w.agent, w.core(), []byte(payload)); err != nil {
				w.events = append(w.events, strings.TrimSpace("problem "+string(output)))
			} else if strings.Contains(string(output), "Tracelet") {
				w.events = append(w.events, string(output))
			}
		}
	}
	if got, want := strings.Join(w.events, "\n"), strings.Join(want, "\n"); got != want {
		w.t.Errorf("recorded:\n%s\nwant:\n%s", got, want)
	}
}

// TestScripts runs each section of the script in each agent's folder, whose first line is the command that gets the payloads.
// Those are cut down from the real programs', unless a title says otherwise.
func TestScripts(t *testing.T) {
	files, _ := filepath.Glob("../agents/*/testdata/hooks.txt")
	if len(files) == 0 {
		t.Fatal("no agent has a script")
	}
	for _, file := range files {
		scripts, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sections := strings.Split(string(scripts), "\n== ")
		agent := strings.Fields(sections[0])[2]
		for _, section := range sections[1:] {
			name, script, _ := strings.Cut(section, "\n")
			t.Run(filepath.Base(filepath.Join(file, "../.."))+"/"+name, func(t *testing.T) { newWorld(t).play(agent, script) })
		}
	}
}

func TestOnlyTheTailIsRead(t *testing.T) {
	w := newWorld(t)
	prompt := `{"type":"user","promptId":"p","timestamp":"2026-03-14T09:00:00Z","message":{"content":"Too far back"}}` + "\n"
	w.must(os.WriteFile(w.root+"/t.jsonl", []byte(prompt+strings.Repeat("x", agents.MaxRead)+"\n"), 0o644))
	w.play("claude", `Stop "prompt_id":"p"
		> a prompt {prompt_id:p,type:build}
		> a idle {}`)
}

func TestStateIsClearedAway(t *testing.T) {
	w := newWorld(t)
	sessions := w.root + "/.local/state/tracelet/hooks"
	w.must(os.MkdirAll(sessions+"/killed", 0o700))
	w.must(os.MkdirAll(sessions+"/running", 0o700))
	w.must(os.Chtimes(sessions+"/killed", w.now, w.now.AddDate(0, 0, -8)))
	w.must(os.Chtimes(sessions+"/running", w.now, w.now))
	w.play("codex", `UserPromptSubmit "turn_id":"p","prompt":"Go"
		> a prompt {prompt_id:p,type:build,text:Go}
		SessionEnd`)
	if left, _ := os.ReadDir(sessions); len(left) != 1 || left[0].Name() != "running" {
		t.Errorf("left: %v", left)
	}
}

func TestWindowsPaths(t *testing.T) {
	p, _, err := known.Find("claude").Receive(newWorld(t).host(), []byte(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":"\\\\?\\C:\\app","tool_name":"Write","tool_input":{"file_path":"src\\a.py"}}`), known.Agents)
	if err != nil {
		t.Fatal(err)
	}
	if paths, _ := p.Reach(); p.Cwd != "C:/app" || len(paths) != 1 || paths[0] != "C:/app/src/a.py" {
		t.Errorf("cwd %q, paths %q", p.Cwd, paths)
	}
	p, _, err = known.Find("claude").Receive(newWorld(t).host(), []byte(`{"hook_event_name":"stop","cursor_version":"3.5","conversation_id":"c","workspace_roots":["/c:/app"]}`), known.Agents)
	if err != nil || p.Cwd != "c:/app" {
		t.Errorf("Cursor's folder: %+v, %v", p, err)
	}
}

func TestOnlyLatenessIsExpectedOfAnOverdueCall(t *testing.T) {
	w := newWorld(t)
	h := &handling{Delivery: &agents.Delivery{Payload: new(agents.Payload), Now: w.now}}
	h.core.Record = func(api.RecordParams) (api.Recorded, error) {
		return api.Recorded{Warnings: []api.Warning{
			{Kind: api.WarningLate, Text: "a.py is not traced"},
			{Kind: api.WarningFault, Text: "deadline.csv is not traced: it is larger than 8 MiB"},
		}}, nil
	}
	w.must(h.try(w.root, api.Event{Event: api.EventToolEnd, Deadline: stamp(w.now.Add(-time.Minute))}))
	if len(h.problems) != 1 || !strings.HasPrefix(h.problems[0].Error(), "deadline.csv") {
		t.Errorf("logged: %v", h.problems)
	}
}

// FuzzParsers feeds the readers of what the agents write, which must not panic or hang.
func FuzzParsers(f *testing.F) {
	f.Add([]byte(`{"type":"user","message":{"content":"<system-reminder>a</system-reminder><command-name>/b"}}`))
	f.Add([]byte(`{"type":"event_msg","payload":{"type":"item_completed","item":{"status":"failed","duration":{"secs":1}}}}`))
	f.Add([]byte(`{"hook_event_name":"e","session_id":"s","cwd":"/","tool_name":"apply_patch","tool_input":{"command":"*** Move to:"}}`))
	f.Add([]byte(`", a, , b"`))
	f.Add([]byte(`{"hook_event_name":"PostToolUse","session_id":"s","cwd":"/","timestamp":1,"tool_name":"ask_user","tool_input":{"requestedSchema":{"properties":{"a":{}}}}}`))
	h := newWorld(f).host()
	f.Fuzz(func(_ *testing.T, data []byte) {
		for _, agent := range known.Agents {
			if agent.Dialect == nil {
				continue
			}
			agent.Dialect.Parse(data)
			if d, wanted, _ := agent.Receive(h, data, known.Agents); wanted {
				d.Reach()
				d.Agent.Dialect.Talk(d)
				d.Agent.Dialect.Ending(d, new(agents.Call))
			}
		}
		asked := agents.ReadArguments([]byte(`{"questions":[{"question":"q","options":[{"label":""},{"label":"a"},{"label":"a, "}]}]}`))
		agents.Talk("call", asked, fmt.Appendf(nil, `{"answers":{"q":%s}}`, data), false)
	})
}
