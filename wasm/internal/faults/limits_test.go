package faults

import (
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/cli"
)

// fill writes files, spread over 50 folders.
func (w *world) fill(folder string, count int, text string) {
	for i := range count {
		name := fmt.Sprintf("%s/%s/%d/%d.txt", w.Dir, folder, i%50, i)
		if i < 50 {
			w.check(os.MkdirAll(name[:strings.LastIndexByte(name, '/')], 0o755))
		}
		w.check(os.WriteFile(name, []byte(text+"\n"), 0o644))
	}
}

func (w *world) sparse(name string, size int64) {
	w.Write(name, "")
	w.check(os.Truncate(w.Dir+"/"+name, size))
}

// skips has a shell call pass a limit and append a line. Quickness is counted, not timed: what it leaves out is not stored.
func (w *world) skips(warning string, pass func()) {
	w.t.Helper()
	w.contains(w.shell("the rest", func() { pass(); w.check(w.appendLine("app.txt", "the rest")) }), warning)
	w.traced("app.txt", "the rest")
	if stored := len(w.glob("objects/??/*")); stored > 20 {
		w.t.Errorf("%d objects were stored", stored)
	}
}

func TestTheLimitOnAFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.skips("big.bin is not traced: it is larger than 8 MiB", func() { w.sparse("big.bin", 8<<20+1) })
	w.contains(w.record(tool("tool-start", "the rest", "big.bin")).Warnings, "larger than 8 MiB")
	w.sparse("big.bin", 8<<20)
	if warnings := w.record(prompt("at the limit")).Warnings; len(warnings) > 0 {
		t.Error(warnings)
	}
}

func TestAnUnignoredDependencyFolder(t *testing.T) {
	slow(t)
	t.Parallel()
	w := newWorld(t)
	w.skips("./node_modules is not traced", func() { w.fill("node_modules", 5001, "a dependency"); w.Write("new.txt", "the rest\n") })
	w.traced("new.txt", "the rest")
	w.untraced("node_modules/0/0.txt")
}

func TestAHomeFolderThatIsARepository(t *testing.T) {
	slow(t)
	t.Parallel()
	w := newWorld(t)
	for i := range 17 {
		w.sparse(fmt.Sprintf("Videos/%d.bin", i), 8<<20)
	}
	w.fill(".cache", 5001, "cached")
	w.skips("./Videos is not traced", func() { w.Write("project/main.txt", "the rest\n") })
	w.traced("project/main.txt", "the rest")
}

func TestACallThatChangesAFloodOfTrackedFiles(t *testing.T) {
	slow(t)
	t.Parallel()
	w := newWorld(t)
	w.fill("generated", 10_001, "old")
	w.Commit("Generate")
	w.skips("./generated is not traced: more than 5000 tracked files", func() { w.fill("generated", 10_001, "new") })
	// The first commit takes in changes that no scan saw, and the second hides its own from the scans.
	w.shell("commits", func() { w.Commit("Again") })
	w.untraced("generated/0/0.txt")
	w.contains(w.shell("writes and commits", func() { w.fill("generated", 10_001, "newer"); w.Commit("Again") }), "more than 10000 files")
	w.untraced("generated/0/0.txt")
}

func TestTheLimitsOnAnEvent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for want, fields := range map[string]object{
		"the limit is 16 MiB": {"text": strings.Repeat("x", 16<<20+1)},
		"the limit is 64 KiB": {"model": strings.Repeat("x", 64<<10+1)},
		"the limit is 5000":   {"paths": strings.Fields(strings.Repeat("x ", 5001))},
		"is not RFC 3339":     {"deadline": "soon"},
	} {
		event := prompt("refused")
		maps.Copy(event, fields)
		_, err := w.try("record", object{"event": event})
		w.contains(err, want)
	}
	var answers strings.Builder
	h := w.Host
	h.Stdout = &answers
	h.Stdin = io.MultiReader(strings.NewReader(strings.Repeat("x", 64<<20+1)), strings.NewReader("\n"+`{"event":"idle","session_id":"s"}`))
	cli.Main(h, cli.Invocation{Args: []string{"record"}, Dir: w.Dir})
	w.contains(answers.String(), "longer than 64 MiB\"}\n{\"ok\":true}")
}

func TestALateEndKeepsAFileThatTheCallCreated(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.record(prompt("in time"))
	w.record(tool("tool-start", "in time"))
	w.Write("new.txt", "in time\n")
	time.Sleep(100 * time.Millisecond)
	end := tool("tool-end", "in time")
	end["deadline"] = time.Now().Format(time.RFC3339Nano)
	w.Write("beside.txt", "a person's\n")
	w.record(end)
	w.traced("new.txt", "in time")
	w.untraced("beside.txt")
}

func TestACallThatWaitedClaimsNothingFromBeforeItsStart(t *testing.T) {
	t.Parallel()
	for _, paths := range [][]string{nil, {"app.txt", "early.txt"}} {
		w := newWorld(t)
		w.record(prompt("allowed"))
		w.record(tool("tool-start", "allowed", paths...))
		w.Write("early.txt", "a person's\n")
		time.Sleep(100 * time.Millisecond)
		end := tool("tool-end", "allowed")
		end["started"] = time.Now().Format(time.RFC3339Nano)
		w.check(w.appendLine("app.txt", "allowed"))
		w.Commit("The call commits both")
		w.record(end)
		w.traced("app.txt", "allowed")
		w.untraced("early.txt")
	}
}

func TestALateEndClaimsNothingFromAfterItsDeadline(t *testing.T) {
	t.Parallel()
	for _, paths := range [][]string{nil, {"app.txt", "late.txt", "gone/file.txt"}} {
		w := newWorld(t)
		w.Write("gone/file.txt", "deleted late\n")
		w.record(prompt("in time"))
		w.record(tool("tool-start", "in time", paths...))
		w.check(w.appendLine("app.txt", "in time"))
		time.Sleep(100 * time.Millisecond) // More than a tick of the file system's clock.
		end := tool("tool-end", "in time")
		end["deadline"] = time.Now().Format(time.RFC3339Nano)
		w.Write("late.txt", "a person's\n")
		w.check(os.RemoveAll(w.Dir + "/gone"))
		w.contains(w.record(end).Warnings, "gone/file.txt is not traced: it may have changed after")
		w.traced("app.txt", "in time")
		w.untraced("late.txt")
	}
}
