package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

// exportable has three commits after the first. Two tasklets write the first, a person
// edits one of their lines in the second, and the third holds nothing but the person's.
func exportable(t *testing.T) (p *project, tasklets, commits []string) {
	p = newProject(t)
	p.write("app.py", byHand)
	p.commit("Start")
	text := byHand
	for i, lines := range []string{notedTotal, notedDescribe} {
		p.prompts++
		p.record("chat", api.Event{
			Event: api.EventPrompt, Type: "build", Text: "A private wish", Timestamp: "2026-03-01T09:00:00Z", Tool: "claude-code", Model: fmt.Sprint("maker/model-", i),
		})
		p.record("chat", api.Event{Event: api.EventToolStart, CallID: "c", Paths: []string{"app.py"}})
		text += lines
		p.write("app.py", text)
		tasklets = append(tasklets, p.record("chat", api.Event{Event: api.EventToolEnd, CallID: "c"}))
	}
	text = strings.Replace(text, "', '", "'; '", 1)
	for _, text := range []string{text, strings.Replace(text, "item.price", "item.price_net", 1)} {
		p.write("app.py", text)
		commits = append(commits, p.commit("Change"))
	}
	p.write("README", "A cart.\n")
	p.commit("Explain")
	return p, tasklets, commits
}

func (p *project) export(dryRun bool) api.ExportedNotes {
	return call[api.ExportedNotes](p, "export_git_ai", api.ExportParams{Where: p.Where, Range: "HEAD~3..HEAD", DryRun: dryRun})
}

func TestExportedNotesReadBackInAnotherClone(t *testing.T) {
	p, tasklets, commits := exportable(t)
	p.equal(p.export(true).Written, commits)
	p.equal(p.git("for-each-ref", "refs/notes"), "")
	want := p.agents("app.py")
	p.equal(p.export(false).Written, commits)
	p.equal(p.export(false).Unchanged, commits)

	// The session's key is the start of the SHA-256 of "claude:chat".
	attested, metadata, _ := strings.Cut(p.git("notes", "--ref=ai", "show", commits[0]), "\n---\n")
	for i, lines := range []string{"2-3", "4"} {
		p.equal(strings.Contains(attested+"\n", fmt.Sprintf("\n  s_32e88514e276cc::t_%.14s %s\n", tasklets[i], lines)), true)
	}
	var read map[string]any
	p.check(json.Unmarshal([]byte(metadata), &read))
	p.equal([]any{read["schema_version"], read["base_commit_sha"], read["prompts"]}, []any{"authorship/3.0.0", commits[0], map[string]any{}})
	p.equal(strings.Contains(metadata, "private"), false)

	// Here the notes add nothing to the tasklets that they came from.
	p.equal(p.agents("app.py"), want)
	p.equal(len(call[api.Log](p, "log", api.LogParams{Where: p.Where}).Tasklets), 2)

	source := p.Dir
	p.Dir = t.TempDir()
	p.git("clone", "--quiet", source, ".")
	p.git("fetch", "--quiet", "origin", "refs/notes/ai:refs/notes/ai")
	p.equal(p.agents("app.py"), strings.Split(strings.ReplaceAll(strings.Join(want, "|"), "claude-code", "claude"), "|"))
	p.equal(p.agents("app.py"), []string{"2-2 claude", "3-3 claude~", "4-4 claude", "5-5 claude~"})
	p.equal(len(call[api.Log](p, "log", api.LogParams{Where: p.Where, Model: "model-1"}).Tasklets), 1)
	p.equal(p.export(false).Written, []string{})
}

func TestExportReplacesOnlyItsOwnNotes(t *testing.T) {
	p, tasklets, commits := exportable(t)
	p.export(false)
	ours := p.git("notes", "--ref=ai", "show", commits[0]) + "\n"
	for note, replaced := range map[string]bool{
		strings.Replace(ours, " 2-3\n", " 2\n", 1):                                    true,
		strings.ReplaceAll(ours, tasklets[0], tasklets[0][:14]+"000000"):              false,
		strings.Replace(ours, `"prompts"`, `"git_ai_version": "1.4.5", "prompts"`, 1): false,
		ours + "\nReviewed.\n": false,
		"app.py\n  " + cursorKey + " 2\n---\n" + noteRecords + "\n": false,
	} {
		p.note(commits[0], note)
		exported, now := p.export(false), p.git("notes", "--ref=ai", "show", commits[0])+"\n"
		if replaced {
			p.equal([]any{exported.Written, now}, []any{commits[:1], ours})
		} else {
			p.equal([]any{exported.Kept, now}, []any{commits[:1], note})
		}
	}
}

func TestExportNeedsNoAuthor(t *testing.T) {
	p, _, commits := exportable(t)
	p.git("config", "user.useConfigOnly", "true")
	t.Setenv("GIT_COMMITTER_NAME", "Job")
	t.Setenv("GIT_COMMITTER_EMAIL", "job@example.com")
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"} {
		t.Setenv(name, "")
		p.check(os.Unsetenv(name))
	}
	p.equal(p.export(false).Written, commits)
	p.equal(p.git("log", "-1", "--format=%an, %cn", "refs/notes/ai"), "Tracelet, Job")
}

func TestAgentTraceRecords(t *testing.T) {
	p, tasklets, commits := exportable(t)
	p.note("HEAD", "README\n  "+cursorKey+" 1\n---\n"+noteRecords)
	records := call[api.ExportedTraces](p, "export_agent_trace", api.ExportParams{Where: p.Where, Range: "HEAD~3..HEAD"}).Records
	p.equal(len(records), 3)
	var first struct {
		Version, ID, Timestamp string
		VCS, Files             json.RawMessage
	}
	p.check(json.Unmarshal([]byte(records[0]), &first))
	p.equal(regexp.MustCompile(`^0\.1\.0 [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12} \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$`).
		MatchString(first.Version+" "+first.ID+" "+first.Timestamp), true)
	p.equal(string(first.VCS), `{"revision":"`+commits[0]+`","type":"git"}`)
	p.equal(string(first.Files), `[{"conversations":[`+
		`{"contributor":{"model_id":"maker/model-0","type":"ai"},"ranges":[{"end_line":3,"start_line":2}],"url":"urn:tracelet:tasklet:`+tasklets[0]+`"},`+
		`{"contributor":{"model_id":"maker/model-1","type":"ai"},"ranges":[{"end_line":4,"start_line":4},`+
		`{"contributor":{"model_id":"maker/model-1","type":"mixed"},"end_line":5,"start_line":5}],"url":"urn:tracelet:tasklet:`+tasklets[1]+`"}],"path":"app.py"}]`)
	p.equal(strings.Contains(records[2], `{"model_id":"composer","type":"ai"},"ranges":[{"end_line":1,"start_line":1}]`), true)
}

func TestExportedNotesReadBackWhereGitPairsLinesOtherwise(t *testing.T) {
	p := newProject(t)
	p.write("app.py", notedTotal)
	p.commit("Start")
	// Git sees only what is new in the commit, and takes the agent's copy of the first line for the person's.
	p.say("s", "Describe items", notedDescribe)
	p.say("s", "Bring the total back", notedDescribe+strings.Replace(notedTotal, "price", "cents", 1))
	p.commit("Describe")
	p.write("README", "A cart.\n")
	p.commit("Explain")
	p.say("s", "Round it", notedDescribe+strings.Replace(notedTotal, "item.price", "round(item.cents)", 1))
	p.commit("Round")
	want := p.agents("app.py")
	p.export(false)
	p.equal(strings.Contains(p.git("notes", "--ref=ai", "show", "HEAD~2"), "gained"), true)
	p.core.Close()
	p.check(os.RemoveAll(p.Dir + "/.git/tracelet"))
	p.equal(p.agents("app.py"), want)
}

func TestExportKeepsWhatOtherNotesGave(t *testing.T) {
	p := withNote(t)
	tidied := byHand + strings.ReplaceAll(notedTotal, "    ", "\t") + strings.Replace(notedDescribe, "', '", "'; '", 1)
	p.write("app.py", tidied)
	p.say("s", "Count the items", tidied+"def count(items):\n    return len(list(items))\n")
	commit := p.commit("Tidy and count")
	want := []string{"2-2 cursor", "3-3 cursor", "4-4 codex", "5-5 codex~", "6-7 "}
	p.equal(p.agents("app.py"), want)
	p.equal(call[api.ExportedNotes](p, "export_git_ai", api.ExportParams{Where: p.Where, Range: "HEAD"}).Written, []string{commit})
	p.equal(p.agents("app.py"), want)
	p.core.Close()
	p.check(os.RemoveAll(p.Dir + "/.git/tracelet"))
	p.equal(p.agents("app.py"), want)
}
