package faults

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

func (w *world) stores(id string) bool {
	return strings.Contains(w.Git("--git-dir="+w.store(""), "cat-file", "--batch-all-objects", "--batch-check"), id)
}

// scanned has a scan store a version that nothing needs afterwards.
func (w *world) scanned(text string) (id string) {
	w.Write("notes.txt", text)
	w.record(prompt("looks"))
	id = w.Git("hash-object", "notes.txt")
	w.check(os.Remove(w.Dir + "/notes.txt"))
	w.record(prompt("looks"))
	return id
}

func TestAnUnneededVersionGoesAfterItsGrace(t *testing.T) {
	w := traceable(t)
	id := w.scanned("only ever scanned\n")
	for _, gc := range []*world{w, w.later(30 * time.Minute)} {
		if got := gc.call("gc", object{}); got.WaitingObjects == 0 || got.DroppedObjects > 0 || !w.stores(id) {
			t.Errorf("within the grace: %+v", got)
		}
	}
	if got := w.later(2*time.Hour).call("gc", object{"dry_run": true}); got.DroppedObjects == 0 || !w.stores(id) {
		t.Errorf("in a dry run: %+v", got)
	}
	if got := w.later(2*time.Hour).call("gc", object{}); got.DroppedObjects == 0 || w.stores(id) {
		t.Errorf("after the grace: %+v", got)
	}
	w.Git("--git-dir="+w.store(""), "fsck", "--strict", "HEAD")
	w.restart().traced("app.txt", "first", "second")
}

// The recorder finds the version in the store and skips the write. Gc runs before the evidence names it.
func TestGCDoesNotTakeWhatARecorderIsAboutToName(t *testing.T) {
	original := traceable(t)
	original.scanned("third\n")
	sweep(t, original, 2, func(w *world, n int) (struck bool) {
		w.record(prompt("third"))
		w.record(tool("tool-start", "third", "notes.txt"))
		w.Write("notes.txt", "third\n")
		w.with(native(w.t, withFault(w.Host, func() error {
			if n--; n == -1 {
				struck = true
				w.restart().call("gc", object{})
			}
			return nil
		}))).record(tool("tool-end", "third"))
		w.check(os.Remove(w.Dir + "/notes.txt"))
		w.later(2*time.Hour).call("gc", object{})
		w.restart().healthy()
		return struck
	})
}

func TestGCRemovesLeftovers(t *testing.T) {
	w := traceable(t)
	linked := w.in(t, moduletest.TempDir(t)+"/linked")
	w.Git("worktree", "add", "--quiet", linked.Dir)
	linked.turn("elsewhere", "app.txt")
	linked.Commit("Elsewhere")
	w.Git("worktree", "remove", linked.Dir)
	w.record(tool("tool-start", "second"))
	w.check(os.WriteFile(w.store("state/tmp_obj_0"), nil, 0o600))
	for i := range 12 {
		w.turn(fmt.Sprint("turn ", i), "app.txt")
		w.Commit("Turn")
		w.traced("app.txt")
	}
	_, err := w.try("gc", object{"now": true})
	w.contains(err, "an agent is at work")
	if w.call("gc", object{}); len(w.glob("state/windows/*"))+len(w.glob("state/tmp*")) != 2 {
		t.Error("files that may be in use were removed")
	}
	w.later(2*time.Hour).call("gc", object{})
	// Outlines are one for each tasklet, and not for each version of a file.
	for pattern, most := range map[string]int{
		"state/windows/*": 0, "state/tmp*": 0, "refs/heads/*": 1, "cache/scan/*/*": 3, "cache/derived/*/[^o]*": 6, "objects/??": 0,
	} {
		if left := w.glob(pattern); len(left) > most {
			t.Errorf("left behind: %q", left)
		}
	}
	w.Git("checkout", "--quiet", "linked")
	w.traced("app.txt", "first", "elsewhere")
}

func TestOnlyAbandonedWorkIsDropped(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	touch := func(file string) { w.check(w.appendLine(file, "and a person's line")) }
	w.turn("on a branch", "branch.txt")
	touch("branch.txt")
	w.Git("checkout", "--quiet", "-b", "side")
	w.Commit("Side")
	w.Git("checkout", "--quiet", "main")
	for _, name := range []string{"in an old stash", "in a stash"} {
		w.turn(name, "stashed.txt")
		touch("stashed.txt")
		w.Git("stash", "--include-untracked")
	}
	w.turn("thrown away", "app.txt")
	thrown := w.Git("hash-object", "app.txt")
	w.Git("checkout", "app.txt")
	w.shell("overwritten", func() { w.Write("chain.txt", "total = price * count + 1\n") })
	w.shell("overwrites", func() { w.Write("chain.txt", "total = price * count + 2\n") })
	touch("chain.txt")
	w.turn("staged", "staged.txt")
	touch("staged.txt")
	w.Git("add", "staged.txt")
	w.Write("staged.txt", "replaced on disk\n")
	linked := w.in(t, moduletest.TempDir(t)+"/linked")
	w.Git("worktree", "add", "--quiet", linked.Dir)
	linked.turn("in another work tree", "app.txt")
	w.turn("also thrown away", "gone.txt")
	w.check(os.Remove(w.Dir + "/gone.txt"))
	w.record(prompt("looks"))
	w.Git("--git-dir="+w.store(""), "log")

	drop := func(before string, dryRun bool, want ...string) {
		t.Helper()
		var got []string
		for _, tasklet := range w.restart().call("gc", object{"drop_abandoned_before": before, "dry_run": dryRun, "now": true}).Dropped {
			got = append(got, strings.ToLower(tasklet.Title))
		}
		if !slices.Equal(got, want) {
			t.Errorf("dropped %q, want %q", got, want)
		}
	}
	w.contains(string(w.call("log", object{}).Tasklets), "hrown away")
	drop("2001-01-01T00:00:00Z", false)
	drop("2999-01-01T00:00:00Z", true, "also thrown away", "thrown away")
	drop("2999-01-01T00:00:00Z", false, "also thrown away", "thrown away")
	drop("2999-01-01T00:00:00Z", false)
	if log := string(w.call("log", object{}).Tasklets); strings.Contains(log, "hrown away") || w.stores(thrown) {
		t.Errorf("a process that was running still lists it, or its version is stored: %s", log)
	}
	w.healthy()
	w.Git("--git-dir="+w.store(""), "log", "--all", "--patch")
	linked.traced("app.txt", "in another work tree")
	if chain := w.call("blame", object{"path": "chain.txt"}).Ranges[0].Tasklets; len(chain) != 2 {
		t.Errorf("the chain is %q", chain)
	}
	w.Git("stash", "pop", "stash@{1}")
	w.traced("stashed.txt", "in an old stash")
	w.Git("checkout", "staged.txt")
	w.traced("staged.txt", "staged")
	w.Git("checkout", "--quiet", "side")
	w.traced("branch.txt", "on a branch")
}

// Each core has nothing in common with the others but the disk, as a process would.
func TestEightRecordersWhileOthersCollectCommitAndBlame(t *testing.T) {
	slow(t)
	t.Parallel()
	const recorders, turns = 8, 6
	w := newWorld(t)
	w.turn("first", "app.txt")
	w.Commit("First")
	trees := []string{w.Dir, moduletest.TempDir(t) + "/one", moduletest.TempDir(t) + "/two"}
	for _, dir := range trees[1:] {
		w.Git("worktree", "add", "--quiet", dir)
	}
	var recording, others sync.WaitGroup
	var done atomic.Bool
	repeat := func(step func(*world) error) {
		process := w.restart()
		others.Go(func() {
			for first := true; first || !done.Load(); first = false {
				if err := step(process); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	git := func(args ...string) { // These may lose a race with each other.
		_, _ = w.Host.System.Run(host.Command{Args: append([]string{"git"}, args...), Dir: w.Dir})
	}
	repeat(func(*world) error { git("add", "--all"); git("commit", "--message=Meanwhile"); git("gc"); return nil })
	repeat(func(p *world) error { _, err := p.try("gc", object{}); return err })
	repeat(func(p *world) error { _, err := p.try("gc", object{}); return err })
	repeat(func(p *world) error {
		blame, err := p.try("blame", object{"path": "app.txt"})
		if err == nil && len(blame.Ranges) != 1 {
			err = fmt.Errorf("blame gave %+v", blame)
		}
		return err
	})
	names := make([][]string, recorders)
	for i := range recorders {
		process, file := w.in(t, trees[i%len(trees)]), fmt.Sprint(i, ".txt")
		for turn := range turns {
			names[i] = append(names[i], fmt.Sprintf("agent %d turn %d", i, turn))
		}
		recording.Go(func() {
			for _, name := range names[i] {
				if _, err := process.tryTurn(name, file, file); err != nil {
					t.Error(err)
				}
			}
		})
	}
	recording.Wait()
	done.Store(true)
	others.Wait()
	w.later(2*time.Hour).call("gc", object{})
	w.healthy()
	for i := range recorders {
		w.in(t, trees[i%len(trees)]).traced(fmt.Sprint(i, ".txt"), names[i]...)
	}
}
