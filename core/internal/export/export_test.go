package export_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

// exportable has three commits after the first. Two tasklets write the first, a person
// edits one of their lines in the second, and the third holds nothing but the person's.
func exportable(t *testing.T) (p *coretest.Project, tasklets, commits []string) {
	p = coretest.New(t)
	p.Write("app.py", coretest.ByHand)
	p.Commit("Start")
	text := coretest.ByHand
	for i, lines := range []string{coretest.NotedTotal, coretest.NotedDescribe} {
		p.Prompts++
		p.Record("chat", api.Event{
			Event: api.EventPrompt, Type: "build", Text: "A private wish", Timestamp: "2026-03-01T09:00:00Z", Tool: "claude-code", Model: fmt.Sprint("maker/model-", i),
		})
		p.Record("chat", api.Event{Event: api.EventToolStart, CallID: "c", Paths: []string{"app.py"}})
		text += lines
		p.Write("app.py", text)
		tasklets = append(tasklets, p.Record("chat", api.Event{Event: api.EventToolEnd, CallID: "c"}))
	}
	text = strings.Replace(text, "', '", "'; '", 1)
	for _, text := range []string{text, strings.Replace(text, "item.price", "item.price_net", 1)} {
		p.Write("app.py", text)
		commits = append(commits, p.Commit("Change"))
	}
	p.Write("README", "A cart.\n")
	p.Commit("Explain")
	return p, tasklets, commits
}

func exportNotes(p *coretest.Project, dryRun bool) api.ExportedNotes {
	return coretest.Call[api.ExportedNotes](p, "export_git_ai", api.ExportParams{Where: p.Where, Range: "HEAD~3..HEAD", DryRun: dryRun})
}

func TestExportedNotesReadBackInAnotherClone(t *testing.T) {
	p, tasklets, commits := exportable(t)
	p.Equal(exportNotes(p, true).Written, commits)
	p.Equal(p.Git("for-each-ref", "refs/notes"), "")
	want := p.Agents("app.py")
	p.Equal(exportNotes(p, false).Written, commits)
	p.Equal(exportNotes(p, false).Unchanged, commits)

	// The session's key is the start of the SHA-256 of "claude:chat".
	attested, metadata, _ := strings.Cut(p.Git("notes", "--ref=ai", "show", commits[0]), "\n---\n")
	for i, lines := range []string{"2-3", "4"} {
		p.Equal(strings.Contains(attested+"\n", fmt.Sprintf("\n  s_32e88514e276cc::t_%.14s %s\n", tasklets[i], lines)), true)
	}
	var read map[string]any
	p.Check(json.Unmarshal([]byte(metadata), &read))
	p.Equal([]any{read["schema_version"], read["base_commit_sha"], read["prompts"]}, []any{"authorship/3.0.0", commits[0], map[string]any{}})
	p.Equal(strings.Contains(metadata, "private"), false)

	// Here the notes add nothing to the tasklets that they came from.
	p.Equal(p.Agents("app.py"), want)
	p.Equal(len(coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where}).Tasklets), 2)

	source := p.Dir
	p.Dir = t.TempDir()
	p.Git("clone", "--quiet", source, ".")
	p.Git("fetch", "--quiet", "origin", "refs/notes/ai:refs/notes/ai")
	p.Equal(p.Agents("app.py"), strings.Split(strings.ReplaceAll(strings.Join(want, "|"), "claude-code", "claude"), "|"))
	p.Equal(p.Agents("app.py"), []string{"2-2 claude", "3-3 claude~", "4-4 claude", "5-5 claude~"})
	p.Equal(len(coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where, Model: "model-1"}).Tasklets), 1)
	p.Equal(exportNotes(p, false).Written, []string{})
}

func TestExportReplacesOnlyItsOwnNotes(t *testing.T) {
	p, tasklets, commits := exportable(t)
	exportNotes(p, false)
	ours := p.Git("notes", "--ref=ai", "show", commits[0]) + "\n"
	for note, replaced := range map[string]bool{
		strings.Replace(ours, " 2-3\n", " 2\n", 1):                                    true,
		strings.ReplaceAll(ours, tasklets[0], tasklets[0][:14]+"000000"):              false,
		strings.Replace(ours, `"prompts"`, `"git_ai_version": "1.4.5", "prompts"`, 1): false,
		ours + "\nReviewed.\n": false,
		"app.py\n  " + coretest.CursorKey + " 2\n---\n" + coretest.NoteRecords + "\n": false,
	} {
		p.Note(commits[0], note)
		exported, now := exportNotes(p, false), p.Git("notes", "--ref=ai", "show", commits[0])+"\n"
		if replaced {
			p.Equal([]any{exported.Written, now}, []any{commits[:1], ours})
		} else {
			p.Equal([]any{exported.Kept, now}, []any{commits[:1], note})
		}
	}
}

func TestExportNeedsNoAuthor(t *testing.T) {
	p, _, commits := exportable(t)
	p.Git("config", "user.useConfigOnly", "true")
	t.Setenv("GIT_COMMITTER_NAME", "Job")
	t.Setenv("GIT_COMMITTER_EMAIL", "job@example.com")
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"} {
		t.Setenv(name, "")
		p.Check(os.Unsetenv(name))
	}
	p.Equal(exportNotes(p, false).Written, commits)
	p.Equal(p.Git("log", "-1", "--format=%an, %cn", "refs/notes/ai"), "Tracelet, Job")
}

func TestAgentTraceRecords(t *testing.T) {
	p, tasklets, commits := exportable(t)
	p.Note("HEAD", "README\n  "+coretest.CursorKey+" 1\n---\n"+coretest.NoteRecords)
	records := coretest.Call[api.ExportedTraces](p, "export_agent_trace", api.ExportParams{Where: p.Where, Range: "HEAD~3..HEAD"}).Records
	p.Equal(len(records), 3)
	var first struct {
		Version, ID, Timestamp string
		VCS, Files             json.RawMessage
	}
	p.Check(json.Unmarshal([]byte(records[0]), &first))
	p.Equal(regexp.MustCompile(`^0\.1\.0 [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12} \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$`).
		MatchString(first.Version+" "+first.ID+" "+first.Timestamp), true)
	p.Equal(string(first.VCS), `{"revision":"`+commits[0]+`","type":"git"}`)
	p.Equal(string(first.Files), `[{"conversations":[`+
		`{"contributor":{"model_id":"maker/model-0","type":"ai"},"ranges":[{"end_line":3,"start_line":2}],"url":"urn:tracelet:tasklet:`+tasklets[0]+`"},`+
		`{"contributor":{"model_id":"maker/model-1","type":"ai"},"ranges":[{"end_line":4,"start_line":4},`+
		`{"contributor":{"model_id":"maker/model-1","type":"mixed"},"end_line":5,"start_line":5}],"url":"urn:tracelet:tasklet:`+tasklets[1]+`"}],"path":"app.py"}]`)
	p.Equal(strings.Contains(records[2], `{"model_id":"composer","type":"ai"},"ranges":[{"end_line":1,"start_line":1}]`), true)
}

func TestExportedNotesReadBackWhereGitPairsLinesOtherwise(t *testing.T) {
	p := coretest.New(t)
	p.Write("app.py", coretest.NotedTotal)
	p.Commit("Start")
	// Git sees only what is new in the commit, and takes the agent's copy of the first line for the person's.
	p.Say("s", "Describe items", coretest.NotedDescribe)
	p.Say("s", "Bring the total back", coretest.NotedDescribe+strings.Replace(coretest.NotedTotal, "price", "cents", 1))
	p.Commit("Describe")
	p.Write("README", "A cart.\n")
	p.Commit("Explain")
	p.Say("s", "Round it", coretest.NotedDescribe+strings.Replace(coretest.NotedTotal, "item.price", "round(item.cents)", 1))
	p.Commit("Round")
	want := p.Agents("app.py")
	exportNotes(p, false)
	p.Equal(strings.Contains(p.Git("notes", "--ref=ai", "show", "HEAD~2"), "gained"), true)
	p.Core.Close()
	p.Check(os.RemoveAll(p.Dir + "/.git/tracelet"))
	p.Equal(p.Agents("app.py"), want)
}

func TestExportKeepsWhatOtherNotesGave(t *testing.T) {
	p := coretest.WithNote(t)
	tidied := coretest.ByHand + strings.ReplaceAll(coretest.NotedTotal, "    ", "\t") + strings.Replace(coretest.NotedDescribe, "', '", "'; '", 1)
	p.Write("app.py", tidied)
	p.Say("s", "Count the items", tidied+"def count(items):\n    return len(list(items))\n")
	commit := p.Commit("Tidy and count")
	want := []string{"2-2 cursor", "3-3 cursor", "4-4 codex", "5-5 codex~", "6-7 "}
	p.Equal(p.Agents("app.py"), want)
	p.Equal(coretest.Call[api.ExportedNotes](p, "export_git_ai", api.ExportParams{Where: p.Where, Range: "HEAD"}).Written, []string{commit})
	p.Equal(p.Agents("app.py"), want)
	p.Core.Close()
	p.Check(os.RemoveAll(p.Dir + "/.git/tracelet"))
	p.Equal(p.Agents("app.py"), want)
}
