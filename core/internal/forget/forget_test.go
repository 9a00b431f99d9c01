package forget_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

const (
	secret     = "Zq81hunterXk27wq"
	secretLine = "DB_PASSWORD = '" + secret + "'\n"
)

// stored is the files below a folder, and the objects of each repository there.
func stored(p *coretest.Project, dir string) string {
	var all []byte
	p.Check(filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		if all = append(all, data...); entry.Name() == "HEAD" && err == nil {
			data, err = exec.Command("git", "--git-dir", filepath.Dir(name), "cat-file", "--batch-all-objects", "--batch").Output()
			all = append(all, data...)
		}
		return err
	}))
	return string(all)
}

func holds(p *coretest.Project, text string) bool {
	return strings.Contains(stored(p, p.Dir+"/.git/tracelet"), text)
}

func forget(p *coretest.Project, params api.ForgetParams) api.Forgot {
	p.Helper()
	params.Where = p.Where
	return coretest.Call[api.Forgot](p, "forget", params)
}

func show(p *coretest.Project, id string) api.Shown {
	return coretest.Call[api.Shown](p, "show", api.ShowParams{Where: p.Where, ID: id})
}

func sync(p *coretest.Project) api.Synced {
	return coretest.Call[api.Synced](p, "sync", api.SyncParams{Where: p.Where})
}

func search(p *coretest.Project, query string) (names []string) {
	for _, hit := range coretest.Call[api.Hits](p, "search", api.SearchParams{Where: p.Where, Query: query, Ranked: true, Held: true}).Hits {
		names = append(names, hit.SessionID+"/"+hit.PromptID)
	}
	return names
}

func send(p *coretest.Project, dir string, event api.Event) {
	coretest.Call[api.Recorded](p, "record", api.RecordParams{Where: api.Where{Dir: dir}, Event: event, Hold: true})
}

// edit plays one more call of the latest prompt. No text deletes the file.
func edit(p *coretest.Project, name, text string) string {
	p.Record("s", api.Event{Event: api.EventToolStart, CallID: "c", Paths: []string{name}})
	if p.Write(name, text); text == "" {
		p.Check(os.Remove(p.Dir + "/" + name))
	}
	return p.Record("s", api.Event{Event: api.EventToolEnd, CallID: "c"})
}

func TestSearchPutsTheBestFirst(t *testing.T) {
	p := coretest.New(t)
	p.Say("s", "Why does the staging key fail?", "")
	p.Say("s", "A key for staging", "")
	p.Record("s", api.Event{Event: api.EventUndo})
	p.Say("s", "Go on", "")
	p.Record("s", api.Event{Event: api.EventReply, Text: "The monkey is staging it."})
	p.Say("s", "Only staging", "")
	p.Equal(search(p, "STAGING key"), []string{"s/1", "s/2", "s/3"})
}

func TestOnePromptGoesWithTheSummaryAndStaysGone(t *testing.T) {
	p := coretest.New(t)
	p.Say("s", "Write to my landlord", "")
	id := p.Say("s", "Add the total", coretest.Total)
	summary := api.Event{Event: api.EventSummary, Model: "m", Text: "A total, after the landlord"}
	p.Record("s", summary)

	before := stored(p, p.Dir+"/.git/tracelet/sessions")
	going := forget(p, api.ForgetParams{ID: "1", DryRun: true, Files: true})
	p.Equal(going.Prompts, []api.ErasedPrompt{{SessionID: "s", PromptID: "1", Title: "Write to my landlord"}})
	p.Equal([]any{going.Summaries, len(going.Versions)}, []any{[]string{id}, 0})
	p.Equal(stored(p, p.Dir+"/.git/tracelet/sessions"), before)

	forget(p, api.ForgetParams{ID: "1"})
	p.Equal(holds(p, "landlord"), false)
	p.Record("s", summary)
	send(p, p.Dir, api.Event{Event: api.EventReply, SessionID: "s", PromptID: "1", Text: "Dear landlord"})
	p.Equal(holds(p, "landlord"), false)
	shown := show(p, id)
	p.Equal([]any{shown.Title, shown.Absent, shown.Summary.Model, shown.Prompts[0].Forgotten}, []any{"Add the total", api.Absence(""), "", true})
}

func TestTheLastPromptGoesAlone(t *testing.T) {
	p := coretest.New(t)
	p.Say("s", "Add the total", "")
	id := p.Say("s", "Use "+secret, coretest.Total)
	forget(p, api.ForgetParams{ID: "2"})
	p.Equal([]any{holds(p, secret), show(p, id).Title}, []any{false, "Add the total"})
	forget(p, api.ForgetParams{ID: "s"})
	p.Equal(show(p, id).Absent, api.AbsenceForgotten)
}

func TestEveryIDIsCheckedFirst(t *testing.T) {
	p := coretest.New(t)
	p.Say("a", "First words", "")
	p.Prompts = 0
	p.Say("b", "Second words", "")
	for id, want := range map[string]string{"1": `"a/1" or "b/1"`, "nothing": "no tasklet, session or prompt"} {
		_, failure := coretest.Try[api.Forgot](p, "forget", api.ForgetParams{Where: p.Where, IDs: []string{"a", id, "b"}})
		p.Equal(failure != nil && strings.Contains(failure.Message, want), true)
	}
	p.Equal(search(p, "words"), []string{"a/1", "b/1"})
	forget(p, api.ForgetParams{ID: "b/1"})
	p.Equal(search(p, "words"), []string{"a/1"})
}

func TestASharedPromptLeavesTheRemoteAndTeammates(t *testing.T) {
	for _, who := range []string{"author", "teammate"} {
		t.Run(who, func(t *testing.T) {
			p, mate, remote := coretest.New(t), coretest.New(t), t.TempDir()
			p.Git("init", "--quiet", "--bare", remote)
			p.Say("s", "Write to my landlord", "")
			id := p.Say("s", "Add the total", coretest.Total)
			p.Record("s", api.Event{Event: api.EventSummary, Model: "m", Text: "A total, after the landlord"})
			p.Commit("Total")
			p.Git("remote", "add", "origin", remote)
			p.Git("push", "--quiet", "origin", "HEAD:refs/heads/main")
			mate.Git("remote", "add", "origin", remote)
			mate.Git("fetch", "--quiet")
			mate.Git("reset", "--quiet", "--hard", "origin/main")
			sync(p)
			sync(mate)
			p.Equal(holds(mate, "landlord"), true)

			first, second := p, mate
			if who == "teammate" {
				first, second = mate, p
			}
			forget(first, api.ForgetParams{ID: "s/1"})
			p.Equal(holds(first, "landlord"), false)
			sync(first)
			p.Equal(strings.Contains(strings.Join(sync(second).Warnings, ""), "tracelet forget s/1"), who == "teammate")
			// A late reply sends the conversation again.
			p.Record("s", api.Event{Event: api.EventReply, Text: "Added it."})
			sync(p)
			sync(mate)
			p.Git("--git-dir", remote, "gc", "--quiet", "--prune=now")
			p.Equal([]bool{strings.Contains(stored(p, remote), "landlord"), holds(mate, "landlord"), holds(p, "landlord")}, []bool{false, false, who == "teammate"})
			shown := show(mate, id)
			p.Equal([]any{shown.Title, shown.Prompts[0].Forgotten, shown.Prompts[1].Reply}, []any{"Add the total", true, "Added it."})
		})
	}
}

func TestAHeldConversationIsFoundAndForgottenWithItsCopy(t *testing.T) {
	p := coretest.New(t)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	outside := *p
	outside.Dir = filepath.ToSlash(t.TempDir())
	say := func(id, text string) {
		send(p, outside.Dir, api.Event{Event: api.EventPrompt, SessionID: "s", PromptID: id, Type: "build", Text: text, Timestamp: "2026-03-01T09:0" + id + ":00Z"})
	}
	say("1", "Write to my landlord")
	say("2", "Add the total")
	send(p, outside.Dir, api.Event{Event: api.EventToolStart, SessionID: "s", PromptID: "2", CallID: "c", Paths: []string{p.Dir + "/app.py"}})
	p.Write("app.py", coretest.Total)
	send(p, outside.Dir, api.Event{Event: api.EventToolEnd, SessionID: "s", PromptID: "2", CallID: "c"})
	say("3", "And the landlord?")
	p.Equal([]any{holds(p, "landlord"), search(p, "landlord")}, []any{true, []string{"s/3", "s/1"}})

	p.Equal(forget(&outside, api.ForgetParams{IDs: []string{"1", "3"}}).Copies, []string{p.Dir})
	send(p, outside.Dir, api.Event{Event: api.EventReply, SessionID: "s", PromptID: "1", Text: "Dear landlord"})
	held := stored(p, os.Getenv("XDG_STATE_HOME"))
	p.Equal([]bool{holds(p, "landlord"), strings.Contains(held, "landlord"), strings.Contains(held, "Add the total")}, []bool{false, false, true})
}

func TestFilesGoAndAttributionStays(t *testing.T) {
	const total, describe = coretest.Total, coretest.Describe
	// Each case follows a prompt, and gives what to forget.
	for name, play := range map[string]func(p *coretest.Project) string{
		"taken out in the same turn": func(p *coretest.Project) string {
			edit(p, "app.py", secretLine+total)
			id := edit(p, "app.py", total)
			p.Commit("Total")
			p.Say("s", "Describe", total+describe)
			return id
		},
		"carried through later tasklets, and packed": func(p *coretest.Project) string {
			id := edit(p, "app.py", secretLine+total)
			p.Say("s", "Describe", secretLine+total+describe)
			p.Say("s", "Take it out", total+describe)
			coretest.Call[api.Collected](p, "gc", api.GCParams{Where: p.Where})
			return id
		},
		"in a file that came and went": func(p *coretest.Project) string {
			edit(p, "env.py", secretLine)
			p.Say("s", "Total", total)
			edit(p, "env.py", "")
			return "s"
		},
		"taken out by a person, who edits a line": func(p *coretest.Project) string {
			id := edit(p, "app.py", total+secretLine+describe)
			p.Write("app.py", "# mine\n"+total+strings.Replace(describe, "title", "upper", 1))
			p.Commit("Cart")
			return id
		},
		"still uncommitted in the work tree": func(p *coretest.Project) string {
			id := edit(p, "app.py", secretLine+total)
			p.Say("s", "Describe", secretLine+total+describe)
			p.Write("app.py", secretLine+total+"# mine\n"+describe)
			return id
		},
		"in a person's file beside the change": func(p *coretest.Project) string {
			p.Write("env.py", secretLine)
			id := p.Say("s", "Total", total)
			p.Check(os.Remove(p.Dir + "/env.py"))
			return id
		},
		"in a file that a person renamed": func(p *coretest.Project) string {
			id := edit(p, "draft.py", secretLine+total+describe)
			p.Check(os.Remove(p.Dir + "/draft.py"))
			p.Write("app.py", total+describe)
			return id
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := coretest.New(t)
			p.Say("s", "Try it", "")
			id := play(p)
			blame := func() []api.Range {
				found := coretest.Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py"})
				p.Equal(found.Warnings, []string(nil))
				return found.Ranges
			}
			want := blame()
			going := forget(p, api.ForgetParams{ID: id, Files: true, DryRun: true})
			p.Equal([]bool{len(want) > 0, holds(p, secret)}, []bool{true, true})
			p.Equal(forget(p, api.ForgetParams{ID: id, Files: true}).Versions, going.Versions)
			p.Equal(holds(p, secret), false)
			p.Equal(blame(), want)

			p.Equal(coretest.Call[api.Health](p, "verify", api.VerifyParams{Where: p.Where, Repair: true}).Problems, []string{})
			coretest.Call[api.Collected](p, "gc", api.GCParams{Where: p.Where, Now: true, DropAbandonedBefore: "2001-01-01T00:00:00Z"})
			p.Check(os.RemoveAll(p.Dir + "/.git/tracelet/cache"))
			p.Core.Close()
			p.Equal([]any{blame(), holds(p, secret)}, []any{want, false})

			// Work goes on from there.
			text, err := os.ReadFile(p.Dir + "/app.py")
			p.Check(err)
			next := p.Say("s", "Add a rate", string(text)+"TAX_RATE = rate_for(country)\n")
			p.Commit("Rate")
			got := blame()
			p.Equal([]any{len(got), got[len(got)-1].Tasklets}, []any{len(want) + 1, []string{next}})
			for i, r := range want[:min(len(want), len(got))] {
				p.Equal([]any{got[i].Start, got[i].End, got[i].Origin, got[i].Tasklets}, []any{r.Start, r.End, r.Origin, r.Tasklets})
			}
		})
	}
}

func TestAnErasedVersionIsNamedAndOthersStay(t *testing.T) {
	p := coretest.New(t)
	other := p.Say("s", "Total", coretest.Total)
	p.Say("s", "Try it", "")
	id := edit(p, "env.py", secretLine)

	p.Record("s", api.Event{Event: api.EventToolStart, CallID: "open", Paths: []string{"app.py"}})
	_, failure := coretest.Try[api.Forgot](p, "forget", api.ForgetParams{Where: p.Where, ID: id, Files: true})
	p.Equal([]bool{failure != nil, holds(p, "Try it")}, []bool{true, true})
	p.Record("s", api.Event{Event: api.EventToolEnd, CallID: "open"})

	forget(p, api.ForgetParams{ID: id, Files: true})
	p.Equal(show(p, id).Changes, []api.Change{{Path: "env.py", Status: "added", Erased: true}})
	p.Equal(show(p, other).Changes[0].Added, 3)
	_, failure = coretest.Try[api.File](p, "file", api.FileParams{Where: p.Where, ID: id, Path: "env.py", Side: "after"})
	p.Equal(failure != nil && strings.Contains(failure.Message, "was erased"), true)
}

func TestAPredicateThatQuotesItIsNamed(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Add the total", coretest.Total)
	p.Equal(len(forget(p, api.ForgetParams{ID: id, DryRun: true}).Warnings), 0)
	coretest.Call[api.PredicatesGenerated](p, "predicate_generate", api.PredicateGenerateParams{Where: p.Where, Paths: []string{"app.py"}})
	p.Equal(forget(p, api.ForgetParams{ID: id}).Warnings, []string{".app.py.predicate may still quote it: run tracelet predicate generate on it"})
}
