package capture_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func noise(seed byte) string {
	data := make([]byte, 200<<10)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

func diskUse(p *coretest.Project) api.DiskUse {
	return *coretest.Call[api.Diagnosis](p, "diagnose", api.DiagnoseParams{Where: p.Where}).Disk
}

func version(p *coretest.Project, id, path, side string) (string, *api.Error) {
	file, failure := coretest.Try[api.File](p, "file", api.FileParams{Where: p.Where, ID: id, Path: path, Side: side})
	return string(file.Content), failure
}

func TestALargeFileThatNoToolTouchesHasNoHistory(t *testing.T) {
	p := coretest.New(t)
	p.Write("tracked.db", noise(100))
	p.Commit("Add a database")
	var id string
	for turn := range byte(8) {
		p.Write("tracked.db", noise(2*turn))
		p.Write("dump.bin", noise(2*turn+1))
		p.Write("icon.bin", fmt.Sprint("\x00", turn))
		id = p.Do("Count", func() { p.Write("n.py", fmt.Sprintln("n =", turn)) })
	}
	if use := diskUse(p); use.Spare != 2*200<<10 || use.Versions > 400<<10 {
		t.Errorf("the store holds %+v", use)
	}
	small, _ := version(p, id, "icon.bin", "before")
	p.Equal(small, "\x007")
	for _, path := range []string{"tracked.db", "dump.bin"} {
		if _, failure := version(p, id, path, "before"); failure == nil || !strings.Contains(failure.Message, "was not kept") {
			t.Errorf("asking for %s gave %v", path, failure)
		}
	}
	p.Git("--git-dir=.git/tracelet", "fsck", "--strict")
}

func TestALargeFileThatACallChangesKeepsBothVersions(t *testing.T) {
	p := coretest.New(t)
	p.Write("dump.bin", noise(1))
	id := p.Do("Rebuild it", func() {
		p.Write("dump.bin", noise(2))
		p.Prompts++ // Another session's scan must leave the copy that this call needs.
		p.Record("other", api.Event{Event: api.EventPrompt, Type: "plan", Text: "Look", Timestamp: "2026-03-01T09:00:00Z"})
		p.Prompts--
	})
	later := p.Say("s", "Go on", "# more\n")
	p.Write("dump.bin", noise(3))
	p.Say("s", "Anything else?", "")
	coretest.Call[api.Collected](p, "gc", api.GCParams{Where: p.Where, Now: true})
	for _, want := range []struct {
		id, side string
		seed     byte
	}{{id, "before", 1}, {id, "after", 2}, {later, "before", 2}} {
		if got, failure := version(p, want.id, "dump.bin", want.side); got != noise(want.seed) {
			t.Errorf("%+v is %d other bytes: %v", want, len(got), failure)
		}
	}
}

func TestNearItsBudgetTheStoreKeepsLessAndSaysSoOnce(t *testing.T) {
	p := coretest.New(t)
	log := func(turn int) string { return strings.Repeat(fmt.Sprintln("a line of turn", turn), 5000) }
	warnings := func() string {
		p.Prompts++
		event := api.Event{Event: api.EventPrompt, SessionID: "s", PromptID: fmt.Sprint(p.Prompts), Type: "plan", Text: "Well?", Timestamp: "2026-03-01T09:00:00Z"}
		return strings.Join(coretest.Call[struct{ Warnings []string }](p, "record", api.RecordParams{Where: p.Where, Event: event}).Warnings, "\n")
	}
	p.Write("run.log", log(0))
	first := p.Say("s", "Begin", "# by hand\nfirst = 1\n")
	p.Equal(warnings(), "")

	p.Git("config", "tracelet.store.budget", "8 KB")
	if said := warnings(); !strings.Contains(said, "over its budget of 8 KiB") {
		t.Errorf("the prompt said %q", said)
	}
	p.Equal(warnings(), "")
	p.Write("run.log", log(1))
	second := p.Say("s", "Go on", "# by hand\nfirst = 1\nsecond = 2\n")
	if _, failure := version(p, second, "run.log", "before"); failure == nil {
		t.Error("the log was kept")
	}
	kept, _ := version(p, first, "run.log", "before")
	p.Equal(kept == log(0), true)
	ranges := coretest.Call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py"}).Ranges
	p.Equal([][]string{ranges[0].Tasklets, ranges[1].Tasklets}, [][]string{{first}, {second}})

	status := coretest.Call[api.Diagnosis](p, "diagnose", api.DiagnoseParams{Where: p.Where})
	use, row := status.Disk, status.Checks[len(status.Checks)-1]
	p.Equal(use.Bytes, use.Versions+use.Spare+use.Conversations+use.Attribution+use.Shared+use.Caches+use.Other)
	if !strings.Contains(status.Summary, "budget") || row.Status != api.VerdictWarning || !strings.Contains(row.Detail, "KiB  conversations") {
		t.Errorf("status says %q and %+v", status.Summary, row)
	}

	p.Git("config", "tracelet.store.budget", "plenty")
	if said := warnings(); !strings.Contains(said, `tracelet.store.budget: write a size such as 500m or 4g, not "plenty"`) {
		t.Errorf("the prompt said %q", said)
	}
}

func TestCopiesOfLargeFilesStayWithinTheBudget(t *testing.T) {
	p := coretest.New(t)
	p.Git("config", "tracelet.store.budget", "3m")
	var data strings.Builder
	for n := range 50_000 {
		fmt.Fprintln(&data, "measurement number", n, "was taken")
	}
	p.Say("s", "Look around", "")
	p.Write("data.log", data.String())
	for turn := range byte(8) {
		p.Write(fmt.Sprint("part", turn), noise(turn))
		if p.Do("Count", func() { p.Write(fmt.Sprint("n", turn), fmt.Sprintln("counted_so_far =", turn)) }) == "" {
			t.Fatal("the call was not traced")
		}
	}
	if use := diskUse(p); use.Spare == 0 || use.Bytes > use.Budget {
		t.Errorf("the store holds %+v", use)
	}

	p.Say("s", "Rebuild", "")
	p.Record("s", start("c", "make; head data.log > first.txt"))
	p.Write("part7", noise(20))
	p.Write("made.bin", noise(21))
	p.Write("first.txt", strings.Join(strings.SplitAfter(data.String(), "\n")[:10], ""))
	event := api.Event{Event: api.EventToolEnd, SessionID: "s", CallID: "c"}
	ended := coretest.Call[struct {
		Tasklet  string
		Warnings []string
	}](p, "record", api.RecordParams{Where: p.Where, Event: event})
	if said := strings.Join(ended.Warnings, "\n"); !strings.Contains(said, "part7 is not traced: it is large, and the store's budget") {
		t.Errorf("the call's end said %q", said)
	}
	made, _ := version(p, ended.Tasklet, "made.bin", "after")
	p.Equal(made == noise(21), true)
	p.Equal(len(p.Agents("first.txt")), 0)

	coretest.Call[api.Collected](p, "gc", api.GCParams{Where: p.Where})
	p.Equal(diskUse(p).Spare, int64(0))
}
