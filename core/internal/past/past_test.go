package past_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

const byHand, total, describe = "# by hand\n", coretest.Total, coretest.Describe

func TestOwnersSurviveWhatCameBetween(t *testing.T) {
	for _, terse := range []bool{false, true} {
		s := newStory(t)
		one, two := s.session("one", s.Dir), s.session("two", s.Dir)
		one.terse, two.terse = terse, terse
		one.say("A").edit("app.py", byHand, byHand+"\n"+total)
		s.commit()
		s.Write("app.py", s.read("app.py")+"print('a person wrote this line')\n")
		two.say("B").edit("app.py", "print(", "\n"+describe+"print(").edit("app.py", "item.price for", "item.gross for")
		s.Write("app.py", strings.Replace(s.read("app.py"), "title()", "upper()", 1))
		s.commit()
		// A squash, a rename and a formatter.
		s.Git("reset", "--quiet", "--soft", "HEAD~2")
		s.commit()
		s.Git("mv", "app.py", "shop.py")
		s.Write("shop.py", strings.ReplaceAll(s.read("shop.py"), "    ", "\t"))
		s.commit()

		s.Equal(coretest.Call[api.PastSessions](s.Project, "past_sessions", s.Where).Sessions, 2)
		result := s.run()
		s.Equal([]int{result.Sessions, result.Prompts, result.Tasklets, result.Files}, []int{2, 2, 2, 1})
		s.Equal(s.owners("shop.py"), "- A A B A B B B~ B B -")
		s.Equal(*result.Answered, api.Answered{Lines: 9, Files: 1, Root: s.Dir, Try: "shop.py"})
		s.Equal(coretest.Call[api.PastSessions](s.Project, "past_sessions", s.Where).Sessions, 0)
		log := s.log()
		s.Equal([]any{log[0].Title, log[0].Imported, log[1].Commits}, []any{"B", true, []string{s.Git("rev-parse", "HEAD~")}})
		before := coretest.Call[api.File](s.Project, "file", api.FileParams{Where: s.Where, ID: log[1].ID, Path: "app.py", Side: "before"})
		s.Equal(string(before.Content), byHand)
	}
}

func TestNothingIsLentToAnEarlierCommit(t *testing.T) {
	s := newStory(t)
	s.session("early", s.Dir).say("A").create("other.py", describe)
	s.Write("app.py", byHand+total)
	s.commit()
	s.Git("switch", "--quiet", "--create", "side", "HEAD~")
	s.session("late", s.Dir).say("B").edit("app.py", byHand, byHand+total)
	s.Git("switch", "--quiet", "--force", "-")
	s.run()
	s.Equal(s.owners("app.py"), "- - - -")
}

func TestAMovedFunctionKeepsItsOwner(t *testing.T) {
	s := newStory(t)
	s.Write("app.py", byHand+total)
	s.commit()
	s.session("one", s.Dir).say("A").create("sums.py", "import decimal_arithmetic\n"+total).edit("app.py", total, "")
	s.commit()
	s.run()
	s.Equal(s.owners("sums.py"), "A - - -")
}

func TestAnEditThatFitsNoVersionKeepsItsHunk(t *testing.T) {
	s := newStory(t)
	s.Write("app.py", "# a draft that was never committed\n")
	one := s.session("one", s.Dir)
	one.terse = true
	one.say("A").edit("app.py", "# a draft that was never committed\n", total)
	s.commit()
	s.run()
	s.Equal(s.owners("app.py"), "A A A")
	found := s.log()[0]
	s.Equal(found.NoBefore, []string{"app.py"})
	_, failure := coretest.Try[api.File](s.Project, "file", api.FileParams{Where: s.Where, ID: found.ID, Path: "app.py", Side: "before"})
	s.Equal(failure.Code, api.CodeNotFound)
	s.Equal(coretest.Call[api.Shown](s.Project, "show", api.ShowParams{Where: s.Where, ID: found.ID}).Changes[0].Excerpt, true)
}

func TestOnlyThisRepositoryIsRead(t *testing.T) {
	s := newStory(t)
	s.Write(".gitignore", ".env\n")
	s.session("moved", "/gone/from/here").say("moved").create("sums.py", total).create(".env", "KEY=ignored\n")
	s.session("worktree", s.Dir+"/.claude/worktrees/gone").say("worktree").create("labels.py", describe)
	s.commit()
	s.session("vanished", "/another/project").say("vanished").create("app.py", "print('what another project has in its app.py')\n")
	s.session("scaffold", "/a/deleted/project").say("scaffold").create("labels.py", describe).create("billing.py", "print('a client pays')\n")
	s.Check(os.Remove(s.Dir + "/billing.py"))
	link := t.TempDir() + "/link"
	s.Check(os.Symlink(s.Dir, link))
	s.session("linked", link).say("linked").create("link.md", "Written through a link.\n")
	other := t.TempDir()
	s.Git("init", "--quiet", other)
	s.session("unrelated", other).say("unrelated").create("sums.py", total)
	above := s.session("above", s.Dir[:strings.LastIndexByte(s.Dir, '/')])
	above.say("private").say("above").root = s.Dir
	above.create("notes.md", "Written from the folder above.\n")
	s.Git("checkout", "app.py")

	result := s.run()
	s.Equal([]any{result.Foreign, result.Folders, s.log()[1].Files}, []any{2, []string{"/gone/from/here"}, []string{"link.md"}})
	s.Equal([]string{s.owners("sums.py"), s.owners("labels.py"), s.owners("notes.md")}, []string{"moved moved moved", "worktree worktree worktree worktree", "above"})
	s.Equal(s.finds("vanished")+s.finds("scaffold")+s.finds("unrelated")+s.finds("private"), 0)
	s.Equal(s.log()[3].Files, []string{"sums.py"})
	s.Equal(s.run(os.Getenv("HOME")+"/.claude/projects/-another-project").Sessions, 0)
}

func TestImportingAgainAddsOnlyWhatIsNew(t *testing.T) {
	s := newStory(t)
	one := s.session("one", s.Dir).say("A").edit("app.py", byHand, byHand+total)
	dry := coretest.Call[api.Imported](s.Project, "import", api.ImportParams{Where: s.Where, DryRun: true})
	_, err := os.Stat(s.Dir + "/.git/tracelet")
	s.Equal([]any{dry.Tasklets, os.IsNotExist(err)}, []any{1, true})
	s.run()
	journal := s.read(".git/tracelet/evidence.jsonl")
	s.Equal([]int{s.run().Known, s.run(one.file).Sessions}, []int{1, 0})
	s.Equal(s.read(".git/tracelet/evidence.jsonl"), journal)

	// The turn goes on, another follows, and the last line is still being written.
	one.edit("app.py", byHand, byHand+"import decimal_arithmetic\n").say("B").edit("app.py", total, total+describe).raw(`{"type":"us`)
	result := s.run()
	s.Equal([]int{result.Sessions, result.Prompts, result.Tasklets, len(result.Skipped)}, []int{1, 1, 2, 1})
	s.Equal(result.Skipped[0].Transcript, one.file)
	s.Equal(s.owners("app.py"), "- A A A A B B B B")
	s.Equal(len(s.log()), 2)
}

func TestAKillBeforeTheWindowsIsFinishedByTheNextRun(t *testing.T) {
	s := newStory(t)
	s.session("one", s.Dir).say("A").edit("app.py", byHand, byHand+total)
	s.commit()
	s.run()
	journal := s.read(".git/tracelet/evidence.jsonl")
	s.Write(".git/tracelet/evidence.jsonl", journal[:len(journal)-40])
	s.Check(os.RemoveAll(s.Dir + "/.git/tracelet/cache"))
	s.Core.Close()
	s.Equal(s.run().Tasklets, 1)
	s.Equal([]any{s.owners("app.py"), len(s.log()[0].Prompts)}, []any{"- A A A", 1})
}

func TestASessionIsImportedUpToWhereRecordingBegan(t *testing.T) {
	s := newStory(t)
	one := s.session("one", s.Dir).say("A").edit("app.py", byHand, byHand+total).say("B")
	for _, event := range []api.Event{
		{Event: api.EventPrompt, Type: "build", Text: "B", Timestamp: s.now.Add(time.Second).Format(time.RFC3339)},
		{Event: api.EventToolStart, CallID: "c", Paths: []string{"app.py"}},
		{Event: api.EventToolEnd, CallID: "c"},
	} {
		if event.SessionID, event.PromptID = "one", "hook"; event.Event == api.EventToolEnd {
			one.edit("app.py", total, total+describe)
		}
		coretest.Call[api.Recorded](s.Project, "record", api.RecordParams{Where: s.Where, Event: event})
	}
	s.Equal(s.run().Prompts, 1)
	s.Equal(s.owners("app.py"), "- A A A hook hook hook hook")
	s.Equal(len(s.log()[0].Prompts), 1)

	coretest.Call[api.Imports](s.Project, "import_undo", s.Where)
	s.Equal([]any{s.owners("app.py"), s.finds("A"), len(s.log())}, []any{"- - - - hook hook hook hook", 0, 1})
}

func TestWhatWasForgottenDoesNotComeBack(t *testing.T) {
	s := newStory(t)
	one := s.session("one", s.Dir).say("aside").say("falcon").edit("app.py", byHand, byHand+total).say("kept").edit("app.py", total, total+describe)
	s.commit()
	s.run()
	coretest.Call[any](s.Project, "forget", object{"dir": s.Dir, "id": s.log()[1].ID})
	s.run(one.file)
	s.Equal([]int{s.finds("falcon"), s.finds("aside"), s.finds("kept")}, []int{0, 0, 1})
	s.Equal(coretest.Call[api.Imports](s.Project, "import_undo", s.Where), api.Imports{Sessions: 1, Tasklets: 2})
	s.Equal([]any{s.owners("app.py"), len(s.log())}, []any{"- - - - - - - -", 0})
	s.run()
	s.Equal([]int{s.finds("falcon"), s.finds("aside"), s.finds("kept")}, []int{0, 0, 1})
}

func TestUpkeepKeepsImports(t *testing.T) {
	s := newStory(t)
	s.session("one", s.Dir).say("A").edit("app.py", byHand, byHand+total)
	s.commit()
	s.run()
	coretest.Call[api.Collected](s.Project, "gc", api.GCParams{Where: s.Where, Now: true, DropAbandonedBefore: "2100-01-01T00:00:00Z"})
	health := coretest.Call[api.Health](s.Project, "verify", api.VerifyParams{Where: s.Where, Repair: true})
	s.Equal([]any{s.owners("app.py"), len(health.Problems) + len(health.Repairs)}, []any{"- A A A", 0})
}

func TestImportsAreSharedOnlyOnceAgreed(t *testing.T) {
	s := newStory(t)
	s.session("one", s.Dir).say("falcon").edit("app.py", byHand, byHand+total)
	s.commit()
	remote, mate := t.TempDir(), t.TempDir()
	s.Git("init", "--quiet", "--bare", remote)
	s.Git("remote", "add", "origin", remote)
	s.run()
	s.Say("live", "Describe an item", byHand+strings.Replace(total, "item.price", "item.gross", 1)+describe)
	s.commit()
	s.Git("push", "--quiet", "origin", "HEAD")
	sent := func() string { return s.Git("-C", remote, "log", "--patch", "--text", "--glob=refs/tracelet/*") }

	synced := coretest.Call[struct{ Warnings []string }](s.Project, "sync", s.Where)
	s.Equal([]bool{strings.Contains(sent(), "Describe an item"), strings.Contains(sent(), "falcon")}, []bool{true, false})
	s.Equal(strings.Contains(strings.Join(synced.Warnings, ""), "import --share"), true)

	s.Equal(coretest.Call[api.Imports](s.Project, "import_share", s.Where).Tasklets, 1)
	coretest.Call[any](s.Project, "sync", s.Where)
	want := s.owners("app.py")
	s.Git("clone", "--quiet", remote, mate)
	s.Dir = mate
	coretest.Call[any](s.Project, "sync", s.Where)
	s.Equal([]any{s.owners("app.py"), want, s.log()[1].Imported}, []any{want, "- falcon 1 falcon 1 1 1 1", true})
	s.Equal(s.run().Sessions, 0)
}

func TestTwoImportsAtOnceDoubleNothing(t *testing.T) {
	s := newStory(t)
	for n := range 8 {
		s.session(fmt.Sprint("s", n), s.Dir).say("A").create(fmt.Sprint(n, ".py"), total)
	}
	s.Say("live", "Begin tracing", "")
	var running sync.WaitGroup
	for range 2 {
		running.Go(func() {
			other := core.New(oshost.New())
			defer other.Close()
			other.Call("import", fmt.Appendf(nil, `{"dir": %q}`, s.Dir))
		})
	}
	running.Wait()
	s.Equal(strings.Count(s.read(".git/tracelet/evidence.jsonl"), `{"imported"`), 8)
}

func TestAFileThatWasWrappedAnewAndRebased(t *testing.T) {
	s := newStory(t)
	s.session("one", s.Dir).say("A").create("rates.py", "RATES = dict(standard='0.20', reduced='0.05')\n")
	s.Check(os.Remove(s.Dir + "/rates.py"))
	s.commit()
	s.Write("rates.py", "RATES = dict(\n    standard=\"0.20\",\n    reduced=\"0.05\",\n)\n")
	s.commit()
	s.run()
	s.Equal(s.owners("rates.py"), "A A A A")
}
