package entire_test

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/agents/claudecode"
	"github.com/tracelet/tracelet/core/internal/agents/entire"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
	"github.com/tracelet/tracelet/core/internal/repo"
)

type hearer struct{ heard []string }

func (h *hearer) Skip(what string) { h.heard = append(h.heard, what) }

func (h *hearer) Edit(e agents.Edit) error {
	h.Skip(e.Path)
	return nil
}

func (h *hearer) Event(e api.Event) error {
	h.Skip(e.Text)
	return nil
}

func said(session, text string) string {
	return fmt.Sprintf(`{"type":"user","timestamp":"2026-03-14T09:00:00Z","sessionId":%q,"cwd":"/a","message":{"content":%q}}`, session, text)
}

func about(session, agent string, day int) string {
	return fmt.Sprintf(`{"session_id":%q,"agent":%q,"created_at":"2026-03-%02dT09:00:00Z"}`, session, agent, day)
}

func list(p *coretest.Project, dir string) (told, unread []string) {
	h := oshost.New()
	r, err := repo.Discover(h, dir)
	p.Check(err)
	defer r.Release()
	transcripts, unread, err := entire.List(h, r, func(f agents.File) (agents.Transcript, bool) { return claudecode.Agent.Archive.Open(h, f) })
	p.Check(err)
	for _, t := range transcripts {
		l := new(hearer)
		p.Check(t.Read(l))
		told = append(told, fmt.Sprint(t.Tool, " ", t.Session, ": ", strings.Join(l.heard, ", ")))
	}
	return told, unread
}

func TestList(t *testing.T) {
	p := coretest.New(t)
	told, unread := list(p, p.Dir)
	p.Equal(len(told)+len(unread), 0)

	p.Git("switch", "--quiet", "--orphan", entire.Branch)
	for name, text := range map[string]string{
		"aa/1/metadata.json":   `{"sessions":[]}`,
		"aa/1/0/metadata.json": about("2026-03-01-s", "Claude Code", 1), "aa/1/0/full.jsonl": said("s", "One"),
		"aa/2/0/metadata.json": about("s", "Claude Code", 2), "aa/2/0/full.jsonl": said("s", "One"), "aa/2/0/full.jsonl.001": said("s", "Two"),
		"aa/3/0/metadata.json": about("s", "Claude Code", 1), "aa/3/0/full.jsonl": said("s", "One"),
		"aa/2/tasks/1/agent-x.jsonl": `{"type":"assistant","timestamp":"2026-03-14T09:01:00Z","sessionId":"s","isSidechain":true,` +
			`"message":{"content":[{"type":"tool_use","id":"1","name":"Write","input":{"file_path":"/a/x","content":"x"}}]}}` + "\n" +
			`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}`,
		"bb/1/metadata.json": about("nameless", "", 1), "bb/1/full.log": said("", "Legacy"),
		"cc/1/0/metadata.json": about("g", "Gemini CLI", 2), "cc/1/0/full.jsonl": "{}", "cc/1/0/prompt.txt": "First\n\n---\n\nSecond",
		"cc/2/0/metadata.json": about("g", "Gemini CLI", 1), "cc/2/0/prompt.txt": "First",
		"dd/1/0/metadata.json": about("lost", "Codex", 1),
	} {
		p.Check(os.MkdirAll(p.Dir+"/"+path.Dir(name), 0o755))
		p.Write(name, text)
	}
	p.Commit("Checkpoints")
	p.Git("switch", "--quiet", "--orphan", "work")
	p.Git("commit", "--quiet", "--allow-empty", "--message", "Start again")
	clone, partial := t.TempDir(), t.TempDir()
	p.Git("clone", "--quiet", ".", clone)
	for _, dir := range []string{p.Dir, clone} {
		told, unread = list(p, dir)
		p.Equal(told, []string{"gemini-cli g: First, Second", "claude-code nameless: Legacy", "claude-code s: One, Two, /a/x"})
		p.Equal(unread, []string{
			`entire/checkpoints/v1:cc/1/0/full.jsonl: all but the prompts, since its agent (Gemini CLI) is not supported`,
			"entire/checkpoints/v1:dd/1/0: the transcript is missing",
		})
	}

	// A partial clone has the small files alone, and nothing is fetched.
	p.Git("config", "uploadpack.allowFilter", "true")
	p.Git("clone", "--quiet", "--no-local", "--filter=blob:limit=95", ".", partial)
	told, unread = list(p, partial)
	p.Equal(told, []string{"gemini-cli g: First, Second"})
	p.Equal(len(unread), 6)
}
