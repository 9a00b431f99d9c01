package browse_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func module(n int) string {
	var text strings.Builder
	text.WriteString("import { thing } from 'old-library/thing';\n")
	for line := range 6 {
		fmt.Fprintf(&text, "const value%d = compute(%d, input);\n", n*7919+line, line)
	}
	return text.String()
}

// Allocation stands for work, since unlike time it is the same on every run.
func TestMovingAFolderKeepsItsOwnersAtALinearCost(t *testing.T) {
	for _, mover := range []string{"agent", "person"} {
		allocated := func(files int) uint64 {
			p := coretest.New(t)
			author := p.Do("Write the modules", func() {
				for n := range files {
					p.Write(fmt.Sprintf("src/d%d/f%d.js", n%20, n), module(n))
				}
			})
			p.Commit("Write")
			want := 0
			if move := func() { p.Git("mv", "src", "lib") }; mover == "agent" {
				p.Do("Move them", move)
				want = 1
			} else {
				move()
			}
			commit := p.Commit("Move")
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			p.Equal(len(coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where, Commit: commit, Brief: true}).Tasklets), want)
			runtime.ReadMemStats(&after)

			stats := coretest.Call[api.Stats](p, "stats", api.StatsParams{Where: p.Where})
			p.Equal([]int{stats.Total.Agent, stats.Total.Untraced}, []int{7 * files, 1})
			blame := coretest.Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: fmt.Sprintf("lib/d%d/f%d.js", (files-1)%20, files-1)})
			p.Equal([]any{len(blame.Ranges), blame.Ranges[0].End, blame.Ranges[0].Tasklets}, []any{1, 7, []string{author}})
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := allocated(120), allocated(480); many > 6*few {
			t.Errorf("a move by the %s: four times the files took %d bytes, against %d", mover, many, few)
		}
	}
}

func TestTheNewestTaskletsAreTheStartOfTheWholeLog(t *testing.T) {
	p := coretest.New(t)
	for n := range 12 {
		p.Do(fmt.Sprint("Add part ", n), func() { p.Write("app.py", strings.Repeat(fmt.Sprintln("part", n), 2)+module(n)) })
	}
	// A tasklet keeps the place of its first change.
	p.Prompts = 2
	p.Shell(func() {
		for n := range 150 {
			p.Write(fmt.Sprint("late", n), module(n))
		}
	})
	all := coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where}).Tasklets
	for _, limit := range []int{1, 3, 11, 12, 50} {
		p.Equal(coretest.Call[api.Log](p, "log", api.LogParams{Where: p.Where, Limit: limit}).Tasklets, all[:min(limit, 12)])
	}
}
