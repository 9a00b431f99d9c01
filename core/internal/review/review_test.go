package review_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

const byHand, total, describe = "# by hand\n", coretest.Total, coretest.Describe

// review lists the tasklets' ids, then the unexplained files.
func review(p *coretest.Project, params api.ReviewParams) (rows []string) {
	params.Where = p.Where
	result := coretest.Call[api.Review](p, "review", params)
	for _, r := range result.Tasklets {
		rows = append(rows, r.Tasklet.ID)
	}
	for _, f := range result.Unexplained {
		rows = append(rows, fmt.Sprintf("%s %s:%d +%d -%d", f.Status, f.Path, f.Line, f.Added, f.Removed))
	}
	return rows
}

func removals(p *coretest.Project, path string) []api.Removal {
	return coretest.Call[api.Removals](p, "removals", api.RemovalsParams{Where: p.Where, Path: path}).Ranges
}

func TestABranchAndItsUncommittedPart(t *testing.T) {
	p := coretest.New(t)
	p.Git("branch", "--move", "main")
	p.Say("s", "Add the total", byHand+total)
	p.Commit("On main")
	p.Git("switch", "--quiet", "--create", "feature")
	committed := p.Say("s", "Describe items", byHand+total+describe)
	p.Commit("On the branch")
	pending := p.Do("Take notes", func() { p.Write("notes.md", "Totals include shipping.\n") })
	p.Write("app.py", byHand+total+describe+"print(total([]))\n")

	p.Equal(review(p, api.ReviewParams{}), []string{pending, "modified app.py:9 +1 -0"})
	p.Equal(review(p, api.ReviewParams{Branch: true}), []string{committed, pending, "modified app.py:9 +1 -0"})
	p.Equal(coretest.Call[api.Review](p, "review", api.ReviewParams{Where: p.Where, Branch: true}).Base, "main")
	coretest.Call[api.Reverted](p, "revert", api.RevertParams{Where: p.Where, ID: pending})
	p.Git("commit", "--quiet", "--all", "--message", "By hand")
	p.Git("reset", "--quiet", "--soft", "main")
	p.Equal(review(p, api.ReviewParams{}), []string{committed, "modified app.py:9 +1 -0"})
}

func TestARevertedTaskletLeavesTheBranch(t *testing.T) {
	p := coretest.New(t)
	base := p.Git("rev-parse", "HEAD")
	first := p.Say("s", "Add the total", byHand+"\n"+total)
	p.Commit("Total")
	second := p.Say("s", "Describe items", byHand+"\n"+total+"\n"+describe)
	coretest.Call[api.Reverted](p, "revert", api.RevertParams{Where: p.Where, ID: first})
	p.Equal(review(p, api.ReviewParams{Base: base}), []string{second})
}

// Each change is explained if an agent made it, and unexplained if a person did.
func TestChangesThatLeaveNoLineOfTheirOwn(t *testing.T) {
	for want, change := range map[string]func(p *coretest.Project){
		"modified app.py:2 +0 -3":   func(p *coretest.Project) { p.Write("app.py", byHand+describe) },
		"deleted app.py:0 +0 -8":    func(p *coretest.Project) { p.Remove("app.py") },
		"renamed shop.py:0 +0 -0":   func(p *coretest.Project) { p.Move("app.py", "shop.py") },
		"modified app.py:0 +0 -0":   func(p *coretest.Project) { p.Check(os.Chmod(p.Dir+"/app.py", 0o755)) },
		"added logo.png:0 +0 -0":    func(p *coretest.Project) { p.Write("logo.png", "\x00logo") },
		"added __init__.py:0 +0 -0": func(p *coretest.Project) { p.Write("__init__.py", "") },
		"modified app.py:2 +3 -3":   func(p *coretest.Project) { p.Write("app.py", byHand+describe+total) },
		"modified app.py:3 +2 -2":   func(p *coretest.Project) { p.Write("app.py", byHand+strings.ReplaceAll(total, "    ", "\t")+describe) },
	} {
		for _, byAgent := range []bool{false, true} {
			p := coretest.New(t)
			p.Say("s", "Add both", byHand+total+describe)
			p.Commit("Both")
			if byAgent {
				id := p.Do("Change it", func() { change(p) })
				p.Equal(append(review(p, api.ReviewParams{}), want), []string{id, want})
			} else {
				change(p)
				p.Equal(review(p, api.ReviewParams{}), []string{want})
			}
		}
	}
}

func TestWhoRemovedALine(t *testing.T) {
	const describe = describe + coretest.NotedDescribe + "CURRENCY = load_settings().currency_symbol\nSEPARATOR = load_settings().column_separator\n"
	p := coretest.New(t)
	p.Write("app.py", byHand+total+describe)
	p.Commit("Both")
	p.Say("s", "Rewrite the label", byHand+total+strings.Replace(describe, "label = item.name.title()", "heading = titled(item)", 1))
	p.Git("checkout", "app.py")
	id := p.Do("Drop the total, and rename the file", func() {
		p.Move("app.py", "shop.py")
		p.Write("shop.py", byHand+describe)
	})
	p.Write("shop.py", byHand+strings.Replace(describe, "    label = item.name.title()\n", "", 1))
	p.Equal(removals(p, "app.py"), []api.Removal{{Start: 2, End: 4, Tasklet: id}})
	p.Equal(review(p, api.ReviewParams{}), []string{id, "renamed shop.py:3 +0 -1"})
}

func TestARemovalThatWasThrownAwayDoesNotExplainAPersons(t *testing.T) {
	p := coretest.New(t)
	p.Write("app.py", byHand+total+describe)
	base := p.Commit("Both")
	p.Say("s", "Drop the total", byHand+describe)
	p.Git("checkout", "app.py")
	notes := p.Do("Take notes", func() { p.Write("notes.md", "Totals include shipping.\n") })
	p.Commit("Notes")
	p.Write("app.py", byHand+describe)
	p.Equal(review(p, api.ReviewParams{Base: base}), []string{notes, "modified app.py:2 +0 -3"})
}

func TestATeammatesRemovalsAreKnown(t *testing.T) {
	p, remote := coretest.New(t), t.TempDir()
	p.Write("app.py", byHand+total+describe)
	p.Git("branch", "--move", "main")
	p.Commit("Both")
	p.Git("init", "--quiet", "--bare", "--initial-branch=main", remote)
	p.Git("remote", "add", "origin", remote)
	p.Git("switch", "--quiet", "--create", "feature")
	id := p.Say("s", "Drop the total", byHand+describe+"print(describe(sample_item))\n")
	p.Write("app.py", describe+"print(describe(sample_item))\n")
	p.Commit("Drop")
	p.Git("push", "--quiet", "origin", "main", "feature")
	coretest.Call[api.Synced](p, "sync", map[string]any{"dir": p.Dir})

	clone := t.TempDir()
	p.Git("clone", "--quiet", "--branch=feature", remote, clone)
	p.Dir = clone
	coretest.Call[api.Synced](p, "sync", map[string]any{"dir": p.Dir})
	p.Equal(review(p, api.ReviewParams{Branch: true}), []string{id, "modified app.py:1 +0 -1"})
	for text, want := range map[string]int{"shipping_for": 1, "sample_item": 1, "by hand": 0, "join_columns": 0} {
		p.Equal([]any{text, len(coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where, Text: text}).Tasklets)}, []any{text, want})
	}
	page := coretest.Call[api.Report](p, "report", api.ReportParams{Where: p.Where, Range: "origin/main..HEAD", HTML: true}).Text
	p.Equal([]int{strings.Count(page, `<tr class="del by-agent`), strings.Count(page, `<tr class="del">`), strings.Count(page, "Removed by: ")}, []int{3, 1, 1})
}
