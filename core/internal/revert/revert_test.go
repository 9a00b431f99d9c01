package revert_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

const byHand, total, describe = "# by hand\n\n", coretest.Total + "\n", coretest.Describe + "\n"

func revert(p *coretest.Project, params api.RevertParams) api.Reverted {
	p.Helper()
	params.Where = p.Where
	return coretest.Call[api.Reverted](p, "revert", params)
}

func inTheWay(r api.Reverted) (ids []string) {
	for _, t := range r.InTheWay {
		ids = append(ids, t.ID)
	}
	return ids
}

func TestEveryKindOfChangeGoesAndComesBack(t *testing.T) {
	p := coretest.New(t)
	for name, text := range map[string]string{"a.py": total + describe, "run.sh": "make\n", "logo.png": "\x00old", "docs/x.md": "Read me\n", "key": "one\n"} {
		p.Write(name, text)
	}
	p.Check(os.Symlink("a.py", p.Dir+"/link"))
	p.Check(os.Chmod(p.Dir+"/key", 0o600))
	start := p.Commit("More")
	id := p.Do("Change all kinds", func() {
		p.Move("a.py", "lib/b.py")
		p.Write("lib/b.py", strings.Replace(total, "subtotal +", "2 * subtotal +", 1)+describe)
		p.Check(os.Chmod(p.Dir+"/run.sh", 0o755))
		p.Check(os.RemoveAll(p.Dir + "/docs"))
		p.Remove("link")
		p.Remove("app.py")
		p.Write("docs", "A file where a folder was\n")
		p.Write("app.py/main.py", "print('a folder where a file was')\n")
		p.Write("logo.png", "\x00new")
		p.Write("key", "two\n")
	})
	head, index := p.Commit("The agent's"), p.Read(".git/index")

	p.Equal(revert(p, api.RevertParams{ID: id, DryRun: true}).Written, false)
	p.Equal(p.Read("key"), "two\n")
	p.Equal(revert(p, api.RevertParams{ID: id}).Written, true)
	p.Equal([]string{p.Git("rev-parse", "HEAD"), p.Read(".git/index"), p.Read("lib")}, []string{head, index, coretest.Gone})
	info, err := os.Stat(p.Dir + "/key")
	p.Check(err)
	p.Equal(info.Mode().Perm(), os.FileMode(0o600))
	p.Git("add", "--all")
	p.Equal(p.Git("diff", "--cached", start), "")
	p.Git("reset", "--quiet")

	p.Equal(len(revert(p, api.RevertParams{ID: id}).Files), 0)
	p.Equal(revert(p, api.RevertParams{ID: id, Undo: true}).Written, true)
	p.Equal(p.Git("status", "--porcelain", "--ignored"), "")
	_, failure := coretest.Try[api.Reverted](p, "revert", api.RevertParams{Where: p.Where, ID: id, Undo: true})
	p.Equal(failure.Code, api.CodeNotFound)
}

func TestLinesGetBackTheirEarlierAuthors(t *testing.T) {
	p := coretest.New(t)
	first := p.Say("s", "Add the total", byHand+total)
	p.Commit("Total")
	second := p.Say("s", "Describe instead", byHand+describe)
	p.Commit("Describe")
	revert(p, api.RevertParams{ID: second})
	p.Equal([]string{p.Survival(first), p.Survival(second)}, []string{"5 of 5 app.py:2-6", "0 of 4"})
}

func TestAnUndoKeepsWhatCameAfterTheRevertAndOutlastsGC(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Add the total", byHand+total)
	p.Write("app.py", "# never committed\n"+byHand+total)
	saved := revert(p, api.RevertParams{ID: id}).Saved
	p.Write("app.py", "# never committed, twice\n# by hand\n")
	coretest.Call[api.Collected](p, "gc", api.GCParams{Where: p.Where})
	p.Equal(p.Git("--git-dir=.git/tracelet", "show", saved+":app.py"), strings.TrimSpace("# never committed\n"+byHand+total))
	revert(p, api.RevertParams{ID: id, Undo: true})
	p.Equal(p.Read("app.py"), "# never committed, twice\n"+byHand+total)
}

func TestAConflictNamesOnlyWhatIsInTheWay(t *testing.T) {
	edited := strings.Replace(total, "subtotal +", "2 * subtotal +", 1)
	for name, test := range map[string]struct {
		later  func(p *coretest.Project)
		marked bool
	}{
		"an edit": {func(p *coretest.Project) { p.Write("app.py", byHand+edited+describe) }, true},
		"a removed line": {func(p *coretest.Project) {
			p.Write("app.py", byHand+total[:strings.Index(total, "    return")]+"\n"+describe)
		}, true},
		"a longer file":   {func(p *coretest.Project) { p.Write("rates.py", "RATES = load_rates()\nEXTRA = load_extras()\n") }, true},
		"a deleted file":  {func(p *coretest.Project) { p.Remove("notes.md") }, false},
		"a binary file":   {func(p *coretest.Project) { p.Write("logo.png", "\x00third") }, false},
		"a name in use":   {func(p *coretest.Project) { p.Write("old.txt", "Something else entirely\n") }, false},
		"a linked folder": {func(p *coretest.Project) { p.Check(os.Symlink(p.TempDir(), p.Dir+"/docs")) }, false},
	} {
		for _, byAgent := range []bool{true, false} {
			p := coretest.New(t)
			for name, text := range map[string]string{"notes.md": "Notes\n", "logo.png": "\x00first", "old.txt": "An old file\n", "docs/a.md": "A page\n", "app.py": byHand} {
				p.Write(name, text)
			}
			p.Commit("More")
			id := p.Do("Add the total", func() {
				p.Write("app.py", byHand+total)
				p.Write("rates.py", "RATES = load_rates()\n")
				p.Write("notes.md", "Notes\nOn the total\n")
				p.Write("logo.png", "\x00second")
				p.Remove("old.txt")
				p.Check(os.RemoveAll(p.Dir + "/docs"))
			})
			p.Say("s", "Describe items", byHand+total+describe)
			var want []string
			if !byAgent {
				test.later(p)
			} else if later := p.Do("Go on", func() { test.later(p) }); name != "a linked folder" {
				want = []string{later}
			}
			p.Commit("All")
			got := revert(p, api.RevertParams{ID: id})
			if len(got.Conflicts) != 1 || got.Written || p.Git("status", "--porcelain") != "" {
				t.Fatalf("%s: got %+v", name, got)
			}
			p.Equal([]any{name, inTheWay(got), got.Conflicts[0].Untraced, got.Conflicts[0].Marked}, []any{name, want, want == nil, test.marked})

			revert(p, api.RevertParams{ID: id, Conflicts: true})
			p.Equal([]any{name, strings.Contains(p.Read(got.Conflicts[0].Path+map[bool]string{false: ".none"}[test.marked]), "<<<<<<< work tree")}, []any{name, test.marked})
			revert(p, api.RevertParams{ID: id, Undo: true})
			p.Equal(name+p.Git("status", "--porcelain"), name)
		}
	}
}

func TestAFileThatOnlyLooksLikeTheTaskletsIsLeftAlone(t *testing.T) {
	for name, lose := range map[string]func(p *coretest.Project, id string){
		"reverted":            func(p *coretest.Project, id string) { revert(p, api.RevertParams{ID: id}) },
		"deleted":             func(p *coretest.Project, _ string) { p.Commit("Both"); p.Remove("a.py") },
		"deleted in a commit": func(p *coretest.Project, _ string) { p.Commit("Both"); p.Remove("a.py"); p.Commit("One") },
	} {
		p := coretest.New(t)
		id := p.Do("Add the total", func() { p.Write("a.py", total) })
		p.Write("b.py", total)
		lose(p, id)
		p.Equal([]any{name, revert(p, api.RevertParams{ID: id}).Written, p.Read("b.py")}, []any{name, false, total})
	}
}

func TestAMovedBlockGoesAndAnUndoFollowsARename(t *testing.T) {
	p := coretest.New(t)
	p.Write("app.py", byHand+describe+coretest.NotedDescribe+"\n")
	p.Commit("Describe")
	id := p.Say("s", "Add the total", byHand+total+describe+coretest.NotedDescribe+"\n")
	p.Write("app.py", byHand+describe+coretest.NotedDescribe+"\n"+total)
	p.Git("add", "app.py")
	p.Equal(len(revert(p, api.RevertParams{ID: id}).Warnings), 1) // The index still has it.
	p.Equal(p.Read("app.py"), byHand+describe+coretest.NotedDescribe+"\n")
	p.Move("app.py", "shop.py")
	revert(p, api.RevertParams{ID: id, Undo: true})
	p.Equal(p.Read("shop.py"), byHand+describe+coretest.NotedDescribe+"\n"+total)
}

func TestAPreviewThatIsOutOfDateWritesNothing(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Add the total", byHand+total)
	plan := revert(p, api.RevertParams{ID: id, DryRun: true}).Plan
	p.Write("app.py", "# more\n"+byHand+total)
	_, failure := coretest.Try[api.Reverted](p, "revert", api.RevertParams{Where: p.Where, ID: id, Plan: plan})
	p.Equal([]string{failure.Message, p.Read("app.py")}, []string{"the files have changed since the preview, so nothing was written", "# more\n" + byHand + total})
}

func TestLinesThatMovedToAnotherFileAreReported(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Add the total", "# by hand\n"+coretest.Total)
	p.Write("other.py", "# also by hand\n")
	p.Commit("Total")
	p.Write("app.py", "# by hand\n")
	p.Write("other.py", "# also by hand\n"+coretest.Total)
	p.Equal(revert(p, api.RevertParams{ID: id}).Warnings, []string{"other.py keeps 3 lines of the tasklet's, moved or copied there from app.py"})
}
