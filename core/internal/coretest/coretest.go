// Package coretest lets a feature's tests call the core as a host does, on a real repository.
package coretest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
)

// Project is a real repository and a Core.
type Project struct {
	testing.TB
	api.Where
	Core    *core.Core
	Prompts int
}

// New has one commit, and a private home folder.
func New(t testing.TB) *Project {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, folder := range []string{"XDG_DATA_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "USERPROFILE"} { // They lead to agents' sessions.
		t.Setenv(folder, "")
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	p := &Project{TB: t, Where: api.Where{Dir: filepath.ToSlash(dir)}, Core: core.New(oshost.New())}
	p.Check(err)
	t.Cleanup(p.Core.Close)
	p.Git("init", "--quiet")
	p.Write("app.py", "# by hand\n")
	p.Commit("Start")
	return p
}

// Check ends the test on an error.
func (p *Project) Check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// Equal fails the test unless both are the same.
func (p *Project) Equal(got, want any) {
	p.Helper()
	if !reflect.DeepEqual(got, want) {
		p.Errorf("got %+v, want %+v", got, want)
	}
}

// Git gives what git printed.
func (p *Project) Git(args ...string) string {
	p.Helper()
	// Maintenance would go on in the background, while the test's folder is removed.
	options := []string{"-C", p.Dir, "-c", "user.name=Sample", "-c", "user.email=sample@example.invalid", "-c", "maintenance.auto=false"}
	out, err := exec.Command("git", append(options, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits every file.
func (p *Project) Commit(message string) string {
	p.Git("add", "--all")
	p.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return p.Git("rev-parse", "HEAD")
}

// Write saves a file.
func (p *Project) Write(name, text string) {
	p.Check(os.MkdirAll(filepath.Dir(filepath.Join(p.Dir, name)), 0o755))
	p.Check(os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o644))
}

// Read gives a file's text, or Gone.
func (p *Project) Read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return Gone
	}
	p.Check(err)
	return string(data)
}

// Gone stands for the text of a file that does not exist.
const Gone = "(gone)"

// Move renames a file, and leaves the index alone.
func (p *Project) Move(from, to string) {
	p.Check(os.MkdirAll(filepath.Dir(filepath.Join(p.Dir, to)), 0o755))
	p.Check(os.Rename(filepath.Join(p.Dir, from), filepath.Join(p.Dir, to)))
}

// Remove deletes a file.
func (p *Project) Remove(name string) { p.Check(os.Remove(filepath.Join(p.Dir, name))) }

// Try calls a method.
func Try[R any](p *Project, method string, params any) (R, *api.Error) {
	encoded, err := json.Marshal(params)
	p.Check(err)
	var answer struct {
		Result R
		Error  *api.Error
	}
	p.Check(json.Unmarshal(p.Core.Call(method, encoded), &answer))
	return answer.Result, answer.Error
}

// Call calls a method that must succeed.
func Call[R any](p *Project, method string, params any) R {
	p.Helper()
	result, failure := Try[R](p, method, params)
	if failure != nil {
		p.Fatalf("%s: %v", method, failure)
	}
	return result
}

// Record sends an event of the latest prompt, and gives the tasklet that it made.
func (p *Project) Record(session string, event api.Event) string {
	event.SessionID, event.PromptID = session, fmt.Sprint(p.Prompts)
	return Call[struct{ Tasklet string }](p, "record", api.RecordParams{Where: p.Where, Event: event}).Tasklet
}

// Say plays a prompt which, given a text for app.py, writes it and returns its tasklet.
func (p *Project) Say(session, prompt, text string) string {
	p.Prompts++
	p.Record(session, api.Event{Event: api.EventPrompt, Type: "build", Text: prompt, Timestamp: fmt.Sprintf("2026-03-01T09:%02d:00Z", p.Prompts)})
	if text == "" {
		return ""
	}
	p.Record(session, api.Event{Event: api.EventToolStart, CallID: "c", Paths: []string{"app.py"}})
	p.Write("app.py", text)
	return p.Record(session, api.Event{Event: api.EventToolEnd, CallID: "c"})
}

// Do plays a prompt with a shell call for each act, and returns its tasklet.
func (p *Project) Do(prompt string, acts ...func()) (tasklet string) {
	p.Say("s", prompt, "")
	for _, act := range acts {
		tasklet = p.Shell(act)
	}
	return tasklet
}

// Shell adds a shell call to Do's latest prompt.
func (p *Project) Shell(act func()) string {
	p.Record("s", api.Event{Event: api.EventToolStart, CallID: "c"})
	act()
	return p.Record("s", api.Event{Event: api.EventToolEnd, CallID: "c"})
}

// Survival spells out what remains of a tasklet.
func (p *Project) Survival(id string) string {
	found := Call[api.Survivals](p, "survival", api.SurvivalParams{Where: p.Where, IDs: []string{id}}).Tasklets[0]
	text := fmt.Sprintf("%d of %d", found.Remaining, found.Written)
	for _, place := range found.Places {
		for _, r := range place.Ranges {
			text += fmt.Sprintf(" %s:%d-%d", place.Path, r.Start, r.End)
		}
	}
	return text
}

// Two functions to write.
const (
	Total    = "def total(items):\n    subtotal = sum(item.price for item in items)\n    return subtotal + shipping_for(items)\n"
	Describe = "def describe(item):\n    label = item.name.title()\n    price = format_cents(item.price)\n    return join_columns(label, price)\n"
)

// BlameAfresh blames app.py at HEAD as a new process would, and lists each range's newest tasklet.
func (p *Project) BlameAfresh() (tasklets []string) {
	p.Core.Close()
	for _, r := range Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py", Rev: "HEAD"}).Ranges {
		tasklets = append(tasklets, r.Tasklets[0])
	}
	return tasklets
}

// The parts of a note.
const (
	CursorKey, CodexKey = "s_0123456789abcd::t_00000000000001", "0123456789abcdef"
	NoteRecords         = `{"schema_version":"authorship/3.0.0","base_commit_sha":"",
"sessions":{"s_0123456789abcd":{"agent_id":{"tool":"cursor","id":"chat-1","model":"composer"},"human_author":"Sample"}},
"humans":{"h_0123456789abcd":{"author":"Sample"}},
"prompts":{"0123456789abcdef":{"agent_id":{"tool":"codex","id":"thread-1","model":"gpt-5"},"messages":[
  {"type":"user","text":"Describe the items"},{"type":"thinking","text":"Hmm"},{"type":"tool_use","name":"edit","input":{}},
  {"type":"assistant","text":"Added describe."}]}}}`
)

// Note attaches a git-ai note.
func (p *Project) Note(rev, text string) {
	file := filepath.Join(p.TempDir(), "note")
	p.Check(os.WriteFile(file, []byte(text), 0o644))
	p.Git("notes", "--ref=ai", "add", "--force", "--reuse-message", p.Git("hash-object", "-w", file), rev)
}

// Agents lists each range of a file's blame as its lines, the tool, and a tilde if it is mixed.
func (p *Project) Agents(path string) (ranges []string) {
	blame := Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: path})
	for _, r := range blame.Ranges {
		mixed := map[api.Origin]string{api.OriginMixed: "~"}[r.Origin]
		ranges = append(ranges, fmt.Sprintf("%d-%d %s%s", r.Start, r.End, blame.Tasklets[r.Tasklets[0]].Tool, mixed))
	}
	return append(ranges, blame.Warnings...)
}

// The lines of the file that WithNote commits.
const (
	NotedTotal    = "def total(items):\n    return sum(item.price for item in items)\n"
	NotedDescribe = "def describe(items):\n    return ', '.join(item.name for item in items)\n"
	ByHand        = "# Prices are whole cents.\n"
)

// WithNote has one commit, of whose lines a note gives one to a person, two to Cursor and two to Codex.
func WithNote(t *testing.T) *Project {
	p := New(t)
	p.Write("app.py", ByHand+NotedTotal+NotedDescribe)
	p.Commit("Add the cart")
	p.Note("HEAD", "app.py\n  h_0123456789abcd 1\n  "+CursorKey+" 2-3\n  "+CodexKey+" 4,5\n---\n"+NoteRecords)
	return p
}
