package catalog_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func TestANoteShowsAsTasklets(t *testing.T) {
	p := coretest.WithNote(t)
	head := p.Git("rev-parse", "HEAD")
	p.Equal(p.Agents("app.py"), []string{"2-3 cursor", "4-5 codex"})
	p.Equal(coretest.Call[api.Status](p, "status", p.Where).Traced, true)
	blame := coretest.Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py"})
	p.Equal(blame.Ranges[0].Via, []api.Step{{Kind: api.StepNote, Commit: head}})
	cursor, codex := blame.Tasklets[blame.Ranges[0].Tasklets[0]], blame.Tasklets[blame.Ranges[1].Tasklets[0]]
	p.Equal([]string{cursor.Title, cursor.Model, cursor.Author, cursor.SessionID}, []string{"cursor: Add the cart", "composer", "Sample", "chat-1"})
	p.Equal(cursor.Absent, api.AbsenceUnrecorded)

	p.Core.Close()
	shown := coretest.Call[api.Shown](p, "show", api.ShowParams{Where: p.Where, ID: codex.ID[:8]})
	p.Equal([]any{shown.Title, shown.Source, shown.Commits, shown.Files}, []any{"Describe the items", api.SourceGitAI, []string{head}, []string{"app.py"}})
	p.Equal([]any{len(shown.Prompts), shown.Prompts[0].Text, shown.Prompts[0].Reply}, []any{1, "Describe the items", "Added describe."})
	for _, filter := range []api.LogParams{{Model: "gpt", Brief: true}, {Grep: "added describe", Brief: true}, {Session: "thread", Commit: "HEAD"}} {
		filter.Where = p.Where
		found := coretest.Call[api.Log](p, "log", filter).Tasklets
		p.Equal([]any{len(found), found[0].ID}, []any{1, codex.ID})
	}
	p.Equal(len(coretest.Call[api.Sessions](p, "sessions", p.Where).Sessions), 2)
	p.Equal(coretest.Call[api.Survivals](p, "survival", api.SurvivalParams{Where: p.Where, IDs: []string{codex.ID}}).Tasklets[0].Remaining, 2)
	p.Equal(coretest.Call[api.File](p, "file", api.FileParams{Where: p.Where, ID: codex.ID, Path: "app.py", Side: "after", Fallback: true}).Commit, head)
	p.Equal(coretest.Call[api.Checked](p, "check", api.CheckParams{Where: p.Where, Range: "HEAD", Require: []string{"ticket"}}).Failures, []api.Unlabelled{})
	_, refusal := coretest.Try[api.Forgot](p, "forget", api.ForgetParams{Where: p.Where, ID: codex.ID})
	p.Equal(strings.Contains(refusal.Message, "git notes --ref=ai remove"), true)

	p.Git("mv", "app.py", "cart.py")
	p.Commit("Rename")
	for _, span := range []string{"", "HEAD~"} {
		stats := coretest.Call[api.Stats](p, "stats", api.StatsParams{Where: p.Where, Range: span})
		p.Equal([]int{stats.Total.Agent, stats.Models[0].Agent}, []int{4, 2})
	}
}

func TestNotedLinesFollowLaterChanges(t *testing.T) {
	p := coretest.WithNote(t)
	changed := "import math\n" + coretest.ByHand + strings.ReplaceAll(coretest.NotedTotal, "    ", "\t") + strings.Replace(coretest.NotedDescribe, "', '", "'; '", 1)
	want := []string{"3-3 cursor", "4-4 cursor", "5-5 codex", "6-6 codex~"}
	p.Check(os.Remove(p.Dir + "/app.py"))
	p.Write(`my "cart".py`, changed)
	p.Git("add", "--all")
	p.Equal(p.Agents(`my "cart".py`), want)

	// Git follows a rename only if enough is left, so that is a commit of its own.
	p.Write(`my "cart".py`, coretest.ByHand+coretest.NotedTotal+coretest.NotedDescribe)
	p.Commit("Rename")
	p.Write(`my "cart".py`, changed)
	p.Commit("Tidy")
	p.Equal(p.Agents(`my "cart".py`), want)

	// A note on that commit has the last word on its lines.
	p.Note("HEAD", "---\n"+coretest.NoteRecords)
	p.Equal(p.Agents(`my "cart".py`), []string{"3-3 cursor", "5-5 codex"})
}

func TestOwnEvidenceWinsOverANote(t *testing.T) {
	p := coretest.WithNote(t)
	id := p.Say("s", "Count the items", coretest.ByHand+coretest.NotedTotal+coretest.NotedDescribe+"def count(items):\n    return len(list(items))\n")
	p.Write("app.py", coretest.ByHand+coretest.NotedTotal+coretest.NotedDescribe+"def count(items):\n    return len(list(items))\nLIMIT = 99\n")
	p.Commit("Count")
	p.Note("HEAD", "app.py\n  "+coretest.CursorKey+" 6-8\n---\n"+coretest.NoteRecords)
	p.Equal(p.Agents("app.py"), []string{"2-3 cursor", "4-5 codex", "6-7 ", "8-8 cursor"})
	p.Equal(p.BlameAfresh()[2], id)
}

func TestNotesAreFoundWhereverGitPutsThem(t *testing.T) {
	p := coretest.WithNote(t)
	head, blob := p.Git("rev-parse", "HEAD"), p.Git("notes", "--ref=ai", "list", "HEAD")
	p.Git("config", "blame.ignoreRevsFile", "missing")
	for _, path := range []string{head[:2] + "/" + head[2:], head[:2] + "/" + head[2:4] + "/" + head[4:]} {
		p.Git("read-tree", "--empty")
		p.Git("update-index", "--add", "--cacheinfo", "100644,"+blob+","+path)
		p.Git("update-ref", "refs/notes/ai", p.Git("commit-tree", "-m", "Notes", p.Git("write-tree")))
		p.Git("pack-refs", "--all")
		p.Equal(p.Agents("app.py"), []string{"2-3 cursor", "4-5 codex"})
	}
	p.Git("update-ref", "-d", "refs/notes/ai")
	p.Equal(p.Agents("app.py"), []string(nil))
}

func TestABadNoteBreaksNothing(t *testing.T) {
	p := coretest.WithNote(t)
	p.Write("app.py", coretest.ByHand+coretest.NotedTotal+coretest.NotedDescribe+"LIMIT = 99\n")
	skipped := fmt.Sprintf("skipped the git-ai note on commit %.8s: ", p.Commit("Limit"))
	var crowd strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&crowd, "  s_%014x::t_1 %d\n", i, i+1)
	}
	for note, last := range map[string]string{
		"app.py\n" + crowd.String() + "---\n" + coretest.NoteRecords:                                        skipped + "it names more than 10000 sessions",
		"app.py\n  " + coretest.CursorKey + strings.Repeat(" 6,", 2<<20) + "\n---\n" + coretest.NoteRecords: skipped + "it has more than 4 MiB of entries",
		"\x00\xff": skipped + "it has no divider",
		"app.py\n  " + coretest.CursorKey + " 6\n---\n{":                                                           skipped + "its JSON cannot be read",
		"app.py\n  " + coretest.CursorKey + " 0,9-2,x,6-2147483647\n---\n" + coretest.NoteRecords:                  "6-6 cursor",
		"app.py\n  " + coretest.CursorKey + " 6\n---\n" + coretest.NoteRecords + strings.Repeat(" ", 17<<20) + "x": "6-6 ",
	} {
		p.Note("HEAD", note)
		for range 2 { // The second answer comes from the cache.
			p.Equal(p.Agents("app.py"), []string{"2-3 cursor", "4-5 codex", last})
			p.Core.Close()
		}
	}
}

func TestStatsCountsOnlyNotedLinesThatExist(t *testing.T) {
	p := coretest.WithNote(t)
	p.Note("HEAD", "app.py\n  "+coretest.CursorKey+" 2,4-900,1000-2000\ngone.py\n  "+coretest.CursorKey+" 1-5\n---\n"+coretest.NoteRecords)
	for range 2 { // The second answer comes from the cache.
		work := coretest.Call[api.Stats](p, "stats", api.StatsParams{Where: p.Where}).Total.Work
		p.Equal([]int{work.Written, work.Remaining}, []int{3, 3})
	}
}

func TestStatsFollowsANotedFileToAnyName(t *testing.T) {
	for _, name := range []string{"cart.py", "old.py"} {
		p := coretest.New(t)
		p.Write("old.py", coretest.ByHand)
		p.Write("app.py", coretest.NotedTotal)
		p.Note(p.Commit("Start"), "app.py\n  "+coretest.CursorKey+" 1-2\n---\n"+coretest.NoteRecords)
		p.Git("rm", "old.py")
		p.Commit("Remove")
		p.Git("mv", "app.py", name)
		p.Write("describe.py", coretest.NotedDescribe)
		p.Commit("Rename")
		p.Git("commit", "--amend", "--no-edit", "--date=2001-01-01T00:00:00Z") // As a cherry-pick would date it.
		p.Note("HEAD", "describe.py\n  "+coretest.CursorKey+" 1-2\n---\n"+coretest.NoteRecords)
		p.Equal(coretest.Call[api.Stats](p, "stats", api.StatsParams{Where: p.Where}).Total.Agent, 4)
	}
}

func TestAPartialCloneTellsHowToGetItsNotes(t *testing.T) {
	const remedy = "fetch --refetch --no-filter origin refs/notes/ai"
	want := []string{"some git-ai notes are not in this clone: fetch them with 'git " + remedy + "'"}
	for _, filter := range []string{"blob:none", "tree:0"} {
		p := coretest.WithNote(t)
		p.Git("config", "uploadpack.allowFilter", "true")
		source := p.Dir
		p.Dir = t.TempDir()
		p.Git("clone", "--quiet", "--filter="+filter, "file://"+source, ".")
		p.Git("fetch", "--quiet", "origin", "refs/notes/ai:refs/notes/ai")
		p.Equal(p.Agents("app.py"), want)
		p.Equal(coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where}).Warnings, want)
		p.Equal(coretest.Call[api.Stats](p, "stats", api.StatsParams{Where: p.Where}).Warnings, want)
		p.Equal(coretest.Call[api.ExportedTraces](p, "export_agent_trace", api.ExportParams{Where: p.Where, Range: "HEAD"}).Warnings, want)
		p.Git(strings.Fields(remedy)...)
		p.Equal(p.Agents("app.py"), []string{"2-3 cursor", "4-5 codex"})
	}
}

type countedPrograms struct {
	host.System
	started *[]string
}

func (c countedPrograms) Run(command host.Command) (host.Output, error) {
	*c.started = append(*c.started, strings.Join(command.Args, " "))
	return c.System.Run(command)
}

func TestBlameAsksGitNothingMoreForNotesThatAreAbsentOrKnown(t *testing.T) {
	p := coretest.New(t)
	p.Say("s", "Add the total", coretest.NotedTotal)
	p.Commit("Add the total")
	p.Git("pack-refs", "--all")
	for _, noted := range []bool{false, true} {
		if noted {
			p.Note("HEAD", "app.py\n  "+coretest.CursorKey+" 1\n---\n"+coretest.NoteRecords)
			p.Agents("app.py")
		}
		var started []string
		counting := oshost.New()
		counting.System = countedPrograms{counting.System, &started}
		p.Core.Close()
		p.Core = core.New(counting)
		p.Equal(p.Agents("app.py"), []string{"1-2 "})
		p.Equal(regexp.MustCompile(`refs/notes| blame |app\.py`).FindString(strings.Join(started, "\n")), "")
	}
}
