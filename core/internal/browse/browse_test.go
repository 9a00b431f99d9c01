package browse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func TestSessionsHoldPromptsThatChangedNothing(t *testing.T) {
	p := coretest.New(t)
	p.Say("work", "Plan the cart", "")
	p.Say("work", "Never mind", "")
	p.Record("work", api.Event{Event: api.EventUndo})
	id := p.Say("work", "Add the cart", coretest.Total)
	p.Say("work", "Is it fast?", "")
	p.Say("talk", "Explain "+strings.Repeat("İ", 5000)+" the CART's Ünit", "")

	sessions := coretest.Call[api.Sessions](p, "sessions", p.Where).Sessions
	p.Equal(len(sessions), 2)
	p.Equal(sessions[1], api.Session{ID: "work", Title: "Plan the cart", Timestamp: "2026-03-01T09:04:00Z", Prompts: 4, Tasklets: []string{id}})

	var turns []string
	for _, turn := range coretest.Call[api.History](p, "history", api.HistoryParams{Where: p.Where, Session: "work"}).Turns {
		turns = append(turns, fmt.Sprint(turn.Tasklet == id, turn.Changed, turn.Undone))
	}
	p.Equal(turns, []string{"true false false", "false false true", "true true false", "false false false"})

	hits := coretest.Call[api.Hits](p, "search", api.SearchParams{Where: p.Where, Query: "cart", Limit: 2})
	p.Equal([]any{hits.Total, len(hits.Hits), hits.Hits[1].Tasklet}, []any{3, 2, id})
	hits = coretest.Call[api.Hits](p, "search", api.SearchParams{Where: p.Where, Query: "ünit explain"})
	p.Equal([]any{hits.Total, hits.Hits[0].Excerpt}, []any{1, "…" + strings.Repeat("İ", 18) + " the CART's Ünit"})
}

func TestAReplyChangesAWatchedFile(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Add the cart", coretest.Total)
	before := map[string]os.FileInfo{}
	for _, path := range coretest.Call[api.Status](p, "status", p.Where).Watch {
		before[path], _ = os.Stat(path)
	}
	p.Record("s", api.Event{Event: api.EventReply, Text: "All done."})
	changed := 0
	for path, old := range before {
		if now, err := os.Stat(path); err == nil && !os.SameFile(old, now) {
			changed++
		}
	}
	p.Equal(changed, 1)
	p.Equal(strings.HasSuffix(coretest.Call[api.Markdown](p, "markdown", api.ShowParams{Where: p.Where, ID: id}).Text, "All done.\n```\n"), true)
}

func TestMarkdownLeadsWithTheSummaryAndHasNoSecret(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Keep carts in postgres://app:tr0ub4dor@db/shop. Never cache the totals.", coretest.Total)
	text := coretest.Call[api.Markdown](p, "markdown", api.ShowParams{Where: p.Where, ID: id}).Text
	lead, _, _ := strings.Cut(text, "- Tasklet:")
	if !strings.Contains(lead, "Decision: Never cache the totals.") || strings.Contains(text, "tr0ub4dor") {
		t.Errorf("got:\n%s", text)
	}
}

func TestCommitsStandInForAMissingCheckpoint(t *testing.T) {
	p := coretest.New(t)
	p.Write("app.py", "# by hand, not committed\n")
	id := p.Say("s", "Add the cart", coretest.Total)
	params := api.FileParams{Where: p.Where, ID: id, Path: "app.py", Side: "before", Fallback: true}
	p.Equal(coretest.Call[api.File](p, "file", params), api.File{Exists: true, Content: []byte("# by hand, not committed\n")})

	p.Core.Close()
	const journal = ".git/tracelet/evidence.jsonl"
	data, err := os.ReadFile(filepath.Join(p.Dir, journal))
	p.Check(err)
	p.Write(journal, regexp.MustCompile(`"before":"\w{40}","after":"\w{40}",`).ReplaceAllString(string(data), ""))
	p.Check(os.RemoveAll(filepath.Join(p.Dir, ".git/tracelet/cache")))
	_, failure := coretest.Try[api.File](p, "file", params)
	p.Equal(failure.Code, api.CodeNotFound)

	commit := p.Commit("Cart\n\nWhy.")
	p.Commit("Nothing")
	p.Equal(coretest.Call[api.File](p, "file", params), api.File{Exists: true, Content: []byte("# by hand\n"), Commit: commit})
	params.Side = "after"
	p.Equal(coretest.Call[api.File](p, "file", params), api.File{Exists: true, Content: []byte(coretest.Total), Commit: commit})
	commits := coretest.Call[api.Commits](p, "commits", p.Where).Commits
	p.Equal(commits, []api.Commit{{ID: commit, Subject: "Cart", Timestamp: commits[0].Timestamp, Tasklets: []string{id}}})

	p.Git("mv", "app.py", "cart.py")
	p.Write("cart.py", coretest.Total[:strings.Index(coretest.Total, "    return")])
	p.Equal(p.Survival(id), "2 of 3 cart.py:1-2")
}

func TestRootsIncludeSubmodules(t *testing.T) {
	p, library := coretest.New(t), coretest.New(t)
	p.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "lib")
	p.Equal(coretest.Call[api.Roots](p, "roots", p.Where).Roots, []string{p.Dir, p.Dir + "/lib"})
}
