package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
)

const (
	cursorKey, codexKey = "s_0123456789abcd::t_00000000000001", "0123456789abcdef"
	noteRecords         = `{"schema_version":"authorship/3.0.0","base_commit_sha":"",
"sessions":{"s_0123456789abcd":{"agent_id":{"tool":"cursor","id":"chat-1","model":"composer"},"human_author":"Sample"}},
"humans":{"h_0123456789abcd":{"author":"Sample"}},
"prompts":{"0123456789abcdef":{"agent_id":{"tool":"codex","id":"thread-1","model":"gpt-5"},"messages":[
  {"type":"user","text":"Describe the items"},{"type":"thinking","text":"Hmm"},{"type":"tool_use","name":"edit","input":{}},
  {"type":"assistant","text":"Added describe."}]}}}`
)

func (p *project) note(rev, text string) {
	file := filepath.Join(p.TempDir(), "note")
	p.check(os.WriteFile(file, []byte(text), 0o644))
	p.git("notes", "--ref=ai", "add", "--force", "--reuse-message", p.git("hash-object", "-w", file), rev)
}

// agents lists each range of a file's blame as its lines, the tool, and a tilde if it is mixed.
func (p *project) agents(path string) (ranges []string) {
	blame := call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: path})
	for _, r := range blame.Ranges {
		mixed := map[api.Origin]string{api.OriginMixed: "~"}[r.Origin]
		ranges = append(ranges, fmt.Sprintf("%d-%d %s%s", r.Start, r.End, blame.Tasklets[r.Tasklets[0]].Tool, mixed))
	}
	return append(ranges, blame.Warnings...)
}

const (
	notedTotal    = "def total(items):\n    return sum(item.price for item in items)\n"
	notedDescribe = "def describe(items):\n    return ', '.join(item.name for item in items)\n"
	byHand        = "# Prices are whole cents.\n"
)

// withNote has one commit, of whose lines a note gives one to a person, two to Cursor and two to Codex.
func withNote(t *testing.T) *project {
	p := newProject(t)
	p.write("app.py", byHand+notedTotal+notedDescribe)
	p.commit("Add the cart")
	p.note("HEAD", "app.py\n  h_0123456789abcd 1\n  "+cursorKey+" 2-3\n  "+codexKey+" 4,5\n---\n"+noteRecords)
	return p
}

func TestANoteShowsAsTasklets(t *testing.T) {
	p := withNote(t)
	head := p.git("rev-parse", "HEAD")
	p.equal(p.agents("app.py"), []string{"2-3 cursor", "4-5 codex"})
	p.equal(call[api.Status](p, "status", p.Where).Traced, true)
	blame := call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py"})
	p.equal(blame.Ranges[0].Via, []api.Step{{Kind: api.StepNote, Commit: head}})
	cursor, codex := blame.Tasklets[blame.Ranges[0].Tasklets[0]], blame.Tasklets[blame.Ranges[1].Tasklets[0]]
	p.equal([]string{cursor.Title, cursor.Model, cursor.Author, cursor.SessionID}, []string{"cursor: Add the cart", "composer", "Sample", "chat-1"})
	p.equal(cursor.Absent, api.AbsenceUnrecorded)

	p.core.Close()
	shown := call[api.Shown](p, "show", api.ShowParams{Where: p.Where, ID: codex.ID[:8]})
	p.equal([]any{shown.Title, shown.Source, shown.Commits, shown.Files}, []any{"Describe the items", api.SourceGitAI, []string{head}, []string{"app.py"}})
	p.equal([]any{len(shown.Prompts), shown.Prompts[0].Text, shown.Prompts[0].Reply}, []any{1, "Describe the items", "Added describe."})
	for _, filter := range []api.LogParams{{Model: "gpt", Brief: true}, {Grep: "added describe", Brief: true}, {Session: "thread", Commit: "HEAD"}} {
		filter.Where = p.Where
		found := call[api.Log](p, "log", filter).Tasklets
		p.equal([]any{len(found), found[0].ID}, []any{1, codex.ID})
	}
	p.equal(len(call[api.Sessions](p, "sessions", p.Where).Sessions), 2)
	p.equal(call[api.Survivals](p, "survival", api.SurvivalParams{Where: p.Where, IDs: []string{codex.ID}}).Tasklets[0].Remaining, 2)
	p.equal(call[api.File](p, "file", api.FileParams{Where: p.Where, ID: codex.ID, Path: "app.py", Side: "after", Fallback: true}).Commit, head)
	p.equal(call[api.Checked](p, "check", api.CheckParams{Where: p.Where, Range: "HEAD", Require: []string{"ticket"}}).Failures, []api.Unlabelled{})
	_, refusal := try[api.Forgot](p, "forget", api.ForgetParams{Where: p.Where, ID: codex.ID})
	p.equal(strings.Contains(refusal.Message, "git notes --ref=ai remove"), true)

	p.git("mv", "app.py", "cart.py")
	p.commit("Rename")
	for _, span := range []string{"", "HEAD~"} {
		stats := call[api.Stats](p, "stats", api.StatsParams{Where: p.Where, Range: span})
		p.equal([]int{stats.Total.Agent, stats.Models[0].Agent}, []int{4, 2})
	}
}

func TestNotedLinesFollowLaterChanges(t *testing.T) {
	p := withNote(t)
	changed := "import math\n" + byHand + strings.ReplaceAll(notedTotal, "    ", "\t") + strings.Replace(notedDescribe, "', '", "'; '", 1)
	want := []string{"3-3 cursor", "4-4 cursor", "5-5 codex", "6-6 codex~"}
	p.check(os.Remove(p.Dir + "/app.py"))
	p.write(`my "cart".py`, changed)
	p.git("add", "--all")
	p.equal(p.agents(`my "cart".py`), want)

	// Git follows a rename only if enough is left, so that is a commit of its own.
	p.write(`my "cart".py`, byHand+notedTotal+notedDescribe)
	p.commit("Rename")
	p.write(`my "cart".py`, changed)
	p.commit("Tidy")
	p.equal(p.agents(`my "cart".py`), want)

	// A note on that commit has the last word on its lines.
	p.note("HEAD", "---\n"+noteRecords)
	p.equal(p.agents(`my "cart".py`), []string{"3-3 cursor", "5-5 codex"})
}

func TestOwnEvidenceWinsOverANote(t *testing.T) {
	p := withNote(t)
	id := p.say("s", "Count the items", byHand+notedTotal+notedDescribe+"def count(items):\n    return len(list(items))\n")
	p.write("app.py", byHand+notedTotal+notedDescribe+"def count(items):\n    return len(list(items))\nLIMIT = 99\n")
	p.commit("Count")
	p.note("HEAD", "app.py\n  "+cursorKey+" 6-8\n---\n"+noteRecords)
	p.equal(p.agents("app.py"), []string{"2-3 cursor", "4-5 codex", "6-7 ", "8-8 cursor"})
	p.equal(p.blameAfresh()[2], id)
}

func TestNotesAreFoundWhereverGitPutsThem(t *testing.T) {
	p := withNote(t)
	head, blob := p.git("rev-parse", "HEAD"), p.git("notes", "--ref=ai", "list", "HEAD")
	p.git("config", "blame.ignoreRevsFile", "missing")
	for _, path := range []string{head[:2] + "/" + head[2:], head[:2] + "/" + head[2:4] + "/" + head[4:]} {
		p.git("read-tree", "--empty")
		p.git("update-index", "--add", "--cacheinfo", "100644,"+blob+","+path)
		p.git("update-ref", "refs/notes/ai", p.git("commit-tree", "-m", "Notes", p.git("write-tree")))
		p.git("pack-refs", "--all")
		p.equal(p.agents("app.py"), []string{"2-3 cursor", "4-5 codex"})
	}
	p.git("update-ref", "-d", "refs/notes/ai")
	p.equal(p.agents("app.py"), []string(nil))
}

func TestABadNoteBreaksNothing(t *testing.T) {
	p := withNote(t)
	p.write("app.py", byHand+notedTotal+notedDescribe+"LIMIT = 99\n")
	skipped := fmt.Sprintf("skipped the git-ai note on commit %.8s: ", p.commit("Limit"))
	var crowd strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&crowd, "  s_%014x::t_1 %d\n", i, i+1)
	}
	for note, last := range map[string]string{
		"app.py\n" + crowd.String() + "---\n" + noteRecords:                               skipped + "it names more than 10000 sessions",
		"app.py\n  " + cursorKey + strings.Repeat(" 6,", 2<<20) + "\n---\n" + noteRecords: skipped + "it has more than 4 MiB of entries",
		"\x00\xff":                              skipped + "it has no divider",
		"app.py\n  " + cursorKey + " 6\n---\n{": skipped + "its JSON cannot be read",
		"app.py\n  " + cursorKey + " 0,9-2,x,6-2147483647\n---\n" + noteRecords:                  "6-6 cursor",
		"app.py\n  " + cursorKey + " 6\n---\n" + noteRecords + strings.Repeat(" ", 17<<20) + "x": "6-6 ",
	} {
		p.note("HEAD", note)
		for range 2 { // The second answer comes from the cache.
			p.equal(p.agents("app.py"), []string{"2-3 cursor", "4-5 codex", last})
			p.core.Close()
		}
	}
}

func TestStatsCountsOnlyNotedLinesThatExist(t *testing.T) {
	p := withNote(t)
	p.note("HEAD", "app.py\n  "+cursorKey+" 2,4-900,1000-2000\ngone.py\n  "+cursorKey+" 1-5\n---\n"+noteRecords)
	for range 2 { // The second answer comes from the cache.
		work := call[api.Stats](p, "stats", api.StatsParams{Where: p.Where}).Total.Work
		p.equal([]int{work.Written, work.Remaining}, []int{3, 3})
	}
}

func TestStatsFollowsANotedFileToAnyName(t *testing.T) {
	for _, name := range []string{"cart.py", "old.py"} {
		p := newProject(t)
		p.write("old.py", byHand)
		p.write("app.py", notedTotal)
		p.note(p.commit("Start"), "app.py\n  "+cursorKey+" 1-2\n---\n"+noteRecords)
		p.git("rm", "old.py")
		p.commit("Remove")
		p.git("mv", "app.py", name)
		p.write("describe.py", notedDescribe)
		p.commit("Rename")
		p.git("commit", "--amend", "--no-edit", "--date=2001-01-01T00:00:00Z") // As a cherry-pick would date it.
		p.note("HEAD", "describe.py\n  "+cursorKey+" 1-2\n---\n"+noteRecords)
		p.equal(call[api.Stats](p, "stats", api.StatsParams{Where: p.Where}).Total.Agent, 4)
	}
}

func TestAPartialCloneTellsHowToGetItsNotes(t *testing.T) {
	const remedy = "fetch --refetch --no-filter origin refs/notes/ai"
	want := []string{"some git-ai notes are not in this clone: fetch them with 'git " + remedy + "'"}
	for _, filter := range []string{"blob:none", "tree:0"} {
		p := withNote(t)
		p.git("config", "uploadpack.allowFilter", "true")
		source := p.Dir
		p.Dir = t.TempDir()
		p.git("clone", "--quiet", "--filter="+filter, "file://"+source, ".")
		p.git("fetch", "--quiet", "origin", "refs/notes/ai:refs/notes/ai")
		p.equal(p.agents("app.py"), want)
		p.equal(call[api.Log](p, "log", api.LogParams{Where: p.Where}).Warnings, want)
		p.equal(call[api.Stats](p, "stats", api.StatsParams{Where: p.Where}).Warnings, want)
		p.equal(call[api.ExportedTraces](p, "export_agent_trace", api.ExportParams{Where: p.Where, Range: "HEAD"}).Warnings, want)
		p.git(strings.Fields(remedy)...)
		p.equal(p.agents("app.py"), []string{"2-3 cursor", "4-5 codex"})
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
	p := newProject(t)
	p.say("s", "Add the total", notedTotal)
	p.commit("Add the total")
	p.git("pack-refs", "--all")
	for _, noted := range []bool{false, true} {
		if noted {
			p.note("HEAD", "app.py\n  "+cursorKey+" 1\n---\n"+noteRecords)
			p.agents("app.py")
		}
		var started []string
		counting := oshost.New()
		counting.System = countedPrograms{counting.System, &started}
		p.core.Close()
		p.core = core.New(counting)
		p.equal(p.agents("app.py"), []string{"1-2 "})
		p.equal(regexp.MustCompile(`refs/notes| blame |app\.py`).FindString(strings.Join(started, "\n")), "")
	}
}
