package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
)

// project is a real repository and a Core.
type project struct {
	testing.TB
	api.Where
	core    *core.Core
	prompts int
}

func newProject(t testing.TB) *project {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	p := &project{TB: t, Where: api.Where{Dir: filepath.ToSlash(dir)}, core: core.New(oshost.New())}
	p.check(err)
	t.Cleanup(p.core.Close)
	p.git("init", "--quiet")
	p.write("app.py", "# by hand\n")
	p.commit("Start")
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) equal(got, want any) {
	p.Helper()
	if !reflect.DeepEqual(got, want) {
		p.Errorf("got %+v, want %+v", got, want)
	}
}

func (p *project) git(args ...string) string {
	p.Helper()
	out, err := exec.Command("git", append([]string{"-C", p.Dir, "-c", "user.name=Sample", "-c", "user.email=sample@example.invalid"}, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) commit(message string) string {
	p.git("add", "--all")
	p.git("commit", "--quiet", "--allow-empty", "--message", message)
	return p.git("rev-parse", "HEAD")
}

func (p *project) write(name, text string) {
	p.check(os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o644))
}

func try[R any](p *project, method string, params any) (R, *api.Error) {
	encoded, err := json.Marshal(params)
	p.check(err)
	var answer struct {
		Result R
		Error  *api.Error
	}
	p.check(json.Unmarshal(p.core.Call(method, encoded), &answer))
	return answer.Result, answer.Error
}

func call[R any](p *project, method string, params any) R {
	p.Helper()
	result, failure := try[R](p, method, params)
	if failure != nil {
		p.Fatalf("%s: %v", method, failure)
	}
	return result
}

func (p *project) record(session string, event api.Event) string {
	event.SessionID, event.PromptID = session, fmt.Sprint(p.prompts)
	return call[api.Recorded](p, "record", api.RecordParams{Where: p.Where, Event: event}).Tasklet
}

// say plays a prompt which, given a text for app.py, writes it and returns its tasklet.
func (p *project) say(session, prompt, text string) string {
	p.prompts++
	p.record(session, api.Event{Event: api.EventPrompt, Type: "build", Text: prompt, Timestamp: fmt.Sprintf("2026-03-01T09:%02d:00Z", p.prompts)})
	if text == "" {
		return ""
	}
	p.record(session, api.Event{Event: api.EventToolStart, CallID: "c", Paths: []string{"app.py"}})
	p.write("app.py", text)
	return p.record(session, api.Event{Event: api.EventToolEnd, CallID: "c"})
}

func (p *project) survival(id string) string {
	found := call[api.Survivals](p, "survival", api.SurvivalParams{Where: p.Where, IDs: []string{id}}).Tasklets[0]
	text := fmt.Sprintf("%d of %d", found.Remaining, found.Written)
	for _, place := range found.Places {
		for _, r := range place.Ranges {
			text += fmt.Sprintf(" %s:%d-%d", place.Path, r.Start, r.End)
		}
	}
	return text
}

const (
	total    = "def total(items):\n    subtotal = sum(item.price for item in items)\n    return subtotal + shipping_for(items)\n"
	describe = "def describe(item):\n    label = item.name.title()\n    price = format_cents(item.price)\n    return join_columns(label, price)\n"
)

func TestSurvivalFollowsTheLines(t *testing.T) {
	p := newProject(t)
	first := p.say("s", "Add the cart", "# by hand\n"+total+describe)
	p.equal(p.survival(first), "7 of 7 app.py:2-8")
	p.commit("Cart")

	discounted := strings.Replace(total, "+ shipping_for(items)", "- discount(subtotal)", 1)
	second := p.say("s", "Apply discounts", "# by hand\n"+discounted+describe)
	p.equal(p.survival(first), "6 of 7 app.py:2-3 app.py:5-8")
	p.commit("Discounts")

	p.git("mv", "app.py", "cart.py")
	p.equal(p.survival(second), "1 of 1 cart.py:4-4")
	p.commit("Rename")

	p.write("cart.py", "# by hand\n"+discounted)
	p.write("text.py", describe)
	p.commit("Split")
	p.equal(p.survival(first), "6 of 7 text.py:1-4 cart.py:2-3")

	p.git("rm", "--quiet", "cart.py")
	p.equal(p.survival(second), "0 of 1")
	_, failure := try[api.Survivals](p, "survival", api.SurvivalParams{Where: p.Where, IDs: []string{"none"}})
	p.equal(failure.Code, api.CodeNotFound)
}

func TestSessionsHoldPromptsThatChangedNothing(t *testing.T) {
	p := newProject(t)
	p.say("work", "Plan the cart", "")
	p.say("work", "Never mind", "")
	p.record("work", api.Event{Event: api.EventUndo})
	id := p.say("work", "Add the cart", total)
	p.say("work", "Is it fast?", "")
	p.say("talk", "Explain "+strings.Repeat("İ", 5000)+" the CART's Ünit", "")

	sessions := call[api.Sessions](p, "sessions", p.Where).Sessions
	p.equal(len(sessions), 2)
	p.equal(sessions[1], api.Session{ID: "work", Title: "Plan the cart", Timestamp: "2026-03-01T09:04:00Z", Prompts: 4, Tasklets: []string{id}})

	var turns []string
	for _, turn := range call[api.History](p, "history", api.HistoryParams{Where: p.Where, Session: "work"}).Turns {
		turns = append(turns, fmt.Sprint(turn.Tasklet == id, turn.Changed, turn.Undone))
	}
	p.equal(turns, []string{"true false false", "false false true", "true true false", "false false false"})

	hits := call[api.Hits](p, "search", api.SearchParams{Where: p.Where, Query: "cart", Limit: 2})
	p.equal([]any{hits.Total, len(hits.Hits), hits.Hits[1].Tasklet}, []any{3, 2, id})
	hits = call[api.Hits](p, "search", api.SearchParams{Where: p.Where, Query: "ünit explain"})
	p.equal([]any{hits.Total, hits.Hits[0].Excerpt}, []any{1, "…" + strings.Repeat("İ", 18) + " the CART's Ünit"})
}

func TestAReplyChangesAWatchedFile(t *testing.T) {
	p := newProject(t)
	id := p.say("s", "Add the cart", total)
	before := map[string]os.FileInfo{}
	for _, path := range call[api.Status](p, "status", p.Where).Watch {
		before[path], _ = os.Stat(path)
	}
	p.record("s", api.Event{Event: api.EventReply, Text: "All done."})
	changed := 0
	for path, old := range before {
		if now, err := os.Stat(path); err == nil && !os.SameFile(old, now) {
			changed++
		}
	}
	p.equal(changed, 1)
	p.equal(strings.HasSuffix(call[api.Markdown](p, "markdown", api.ShowParams{Where: p.Where, ID: id}).Text, "All done.\n```\n"), true)
}

func TestMarkdownLeadsWithTheSummaryAndHasNoSecret(t *testing.T) {
	p := newProject(t)
	id := p.say("s", "Keep carts in postgres://app:tr0ub4dor@db/shop. Never cache the totals.", total)
	text := call[api.Markdown](p, "markdown", api.ShowParams{Where: p.Where, ID: id}).Text
	lead, _, _ := strings.Cut(text, "- Tasklet:")
	if !strings.Contains(lead, "Decision: Never cache the totals.") || strings.Contains(text, "tr0ub4dor") {
		t.Errorf("got:\n%s", text)
	}
}

func TestCommitsStandInForAMissingCheckpoint(t *testing.T) {
	p := newProject(t)
	p.write("app.py", "# by hand, not committed\n")
	id := p.say("s", "Add the cart", total)
	params := api.FileParams{Where: p.Where, ID: id, Path: "app.py", Side: "before", Fallback: true}
	p.equal(call[api.File](p, "file", params), api.File{Exists: true, Content: []byte("# by hand, not committed\n")})

	p.core.Close()
	const journal = ".git/tracelet/evidence.jsonl"
	data, err := os.ReadFile(filepath.Join(p.Dir, journal))
	p.check(err)
	p.write(journal, regexp.MustCompile(`"before":"\w{40}","after":"\w{40}",`).ReplaceAllString(string(data), ""))
	p.check(os.RemoveAll(filepath.Join(p.Dir, ".git/tracelet/cache")))
	_, failure := try[api.File](p, "file", params)
	p.equal(failure.Code, api.CodeNotFound)

	commit := p.commit("Cart\n\nWhy.")
	p.commit("Nothing")
	p.equal(call[api.File](p, "file", params), api.File{Exists: true, Content: []byte("# by hand\n"), Commit: commit})
	params.Side = "after"
	p.equal(call[api.File](p, "file", params), api.File{Exists: true, Content: []byte(total), Commit: commit})
	commits := call[api.Commits](p, "commits", p.Where).Commits
	p.equal(commits, []api.Commit{{ID: commit, Subject: "Cart", Timestamp: commits[0].Timestamp, Tasklets: []string{id}}})

	p.git("mv", "app.py", "cart.py")
	p.write("cart.py", total[:strings.Index(total, "    return")])
	p.equal(p.survival(id), "2 of 3 cart.py:1-2")
}

func TestRootsIncludeSubmodules(t *testing.T) {
	p, library := newProject(t), newProject(t)
	p.git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "lib")
	p.equal(call[api.Roots](p, "roots", p.Where).Roots, []string{p.Dir, p.Dir + "/lib"})
}
