//go:build unix

package share_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// The synthetic history has one commit and one sync for every ten tasklets. Each tasklet adds a function to one of the files.
const perSync, sourceFiles = 10, 500

func sourcePath(n int) string { return fmt.Sprintf("pkg%d/file%d.py", n%25, n%sourceFiles) }

func function(n int) string {
	return fmt.Sprintf("def step_%d(order):\n    amount_%[1]d = order.total * %[1]d\n    return settle(order, amount_%[1]d)\n", n)
}

// prose is about 1.5 kB that compresses no better than a real reply.
func prose(n int) string {
	var text strings.Builder
	for word := range 150 {
		text.WriteString(objects.Digest(fmt.Sprint(n, word))[:4] + " rate ")
	}
	return text.String()
}

func fastImport(p *coretest.Project, script *bytes.Buffer) {
	command := exec.Command("git", "-C", p.Dir, "fast-import", "--quiet")
	command.Stdin = script
	if out, err := command.CombinedOutput(); err != nil {
		p.Fatalf("%v: %s", err, out)
	}
}

// synthesise fills a bare repository with code and with the traces of so many tasklets.
func synthesise(origin *coretest.Project, tasklets int) {
	start := time.Now().Add(-time.Duration(tasklets+600) * time.Second).Truncate(time.Second).UTC()
	var script bytes.Buffer
	commit := func(ref string, n int) {
		fmt.Fprintf(&script, "commit %s\ncommitter Sample <sample@example.invalid> %d +0000\ndata 0\n", ref, start.Unix()+int64(n))
	}
	file := func(path, data string) {
		fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
	}

	witnesses, content := make([]store.Witness, tasklets), map[string]string{}
	for n := range tasklets {
		if n%perSync == 0 {
			commit("refs/heads/main", n)
		}
		path, id, when := sourcePath(n), tasklet.ID(fmt.Sprint("old", n/perSync), fmt.Sprint(n)), start.Add(time.Duration(n/perSync*perSync)*time.Second)
		old, w := content[path], &witnesses[n]
		content[path] += function(n)
		file(path, content[path])
		*w = store.Witness{
			Authored: when, Committed: when, Path: gitpath.Path(path), Blob: objects.Blob([]byte(content[path])).ID(), Tasklets: []string{id},
			Owners: []store.Owner{{Origin: api.OriginAgent, Chain: []store.Author{{Tasklet: id}}, Via: []api.Step{{Kind: api.StepRecorded}}}},
			Lines:  store.Lines{Spans: []store.Span{{0, 3, 0}}, ExcerptSpans: []store.Span{{0, 3, 0}}},
		}
		if lines := strings.Count(old, "\n"); lines > 0 {
			w.Base, w.Spans = objects.Blob([]byte(old)).ID(), []store.Span{{0, lines, -1}, {lines, 3, 0}}
		}
		text := diff.Parse([]byte(function(n)))
		for i := range text.Len() {
			w.Excerpt, w.Added = w.Excerpt.Append(text, i), store.MarksOf(append(w.Added, text.Mark(i)))
		}
	}
	fastImport(origin, &script)

	for batch, name := range strings.Fields(origin.Git("rev-list", "--reverse", "main")) {
		var evidence, text bytes.Buffer
		type record = map[string]any
		write := func(to *bytes.Buffer, r record) {
			r["v"] = 1
			origin.Check(json.NewEncoder(to).Encode(r))
		}
		if batch == 0 {
			write(&evidence, record{"horizon": store.Sighting{Time: start.Add(-time.Second)}})
		}
		for n := batch * perSync; n < (batch+1)*perSync; n++ {
			w, session, prompt := &witnesses[n], fmt.Sprint("old", batch), fmt.Sprint(n)
			origin.Check(w.Commit.UnmarshalText([]byte(name)))
			write(&evidence, record{"witness": w})
			write(&evidence, record{"tasklet": store.SharedTasklet{
				ID: w.Tasklets[0], Session: session, Prompt: prompt, Time: w.Authored, Author: "Sample", Files: []gitpath.Path{w.Path},
			}})
			write(&text, record{"tasklet": w.Tasklets[0], "events": []api.Event{
				{Event: api.EventPrompt, SessionID: session, PromptID: prompt, Type: "build", Text: "Add step " + prompt},
				{Event: api.EventReply, SessionID: session, PromptID: prompt, Text: prose(n)},
			}})
		}
		name := objects.Blob(evidence.Bytes()).ID().String()
		commit("refs/tracelet/traces", batch)
		file("records/"+name[:2]+"/"+name[2:]+".evidence", evidence.String())
		file("records/"+name[:2]+"/"+name[2:]+".text", text.String())
	}
	fastImport(origin, &script)
	origin.Git("gc", "--quiet")
}

// processorTime includes git's, on both ends. Unlike the clock, it says the same on a busy machine.
func processorTime(p *coretest.Project) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		p.Check(syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// timedSync starts a new Core, as the command does.
func timedSync(p *coretest.Project) (api.Synced, time.Duration) {
	p.Core.Close()
	start := processorTime(p)
	synced := syncNow(p)
	p.Equal(synced.Warnings, []string(nil))
	return synced, processorTime(p) - start
}

func sizeOf(p *coretest.Project, dir string) (size int64) {
	p.Check(filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

// BenchmarkSync times ten new tasklets, in the clone that sends them and in one that receives them.
func BenchmarkSync(b *testing.B) {
	for _, existing := range []int{1000, 50_000} {
		b.Run(fmt.Sprint(existing), func(b *testing.B) {
			origin := coretest.New(b)
			origin.Dir = b.TempDir()
			origin.Git("init", "--quiet", "--bare", "--initial-branch=main")
			// The remote keeps each push as the pack that it came in, so its growth is what was sent.
			origin.Git("config", "receive.unpackLimit", "1")
			origin.Git("config", "receive.autogc", "false")
			synthesise(origin, existing)
			clone := func() *coretest.Project {
				p := &coretest.Project{TB: b, Where: api.Where{Dir: filepath.ToSlash(b.TempDir())}, Core: core.New(oshost.New())}
				b.Cleanup(p.Core.Close)
				origin.Git("clone", "--quiet", "--no-local", ".", p.Dir)
				return p
			}
			author, mate := clone(), clone()
			all, first := timedSync(mate)
			mate.Equal(all.Received, existing)
			syncNow(author)

			var sending, receiving, idle time.Duration
			var grown int64
			n := existing
			// A round adds to ten files, from a first one on.
			measure := func(first int) {
				author, mate = mate, author // So that the sender has just received.
				author.Git("pull", "--quiet")
				for file := first; file < first+perSync; file++ {
					n++
					author.Prompts = n
					author.Record("new", api.Event{Event: api.EventPrompt, Type: "build", Text: fmt.Sprint("Add step ", n), Timestamp: time.Now().Format(time.RFC3339)})
					author.Record("new", api.Event{Event: api.EventToolStart, CallID: "c", Paths: []string{sourcePath(file)}})
					old, err := os.ReadFile(filepath.Join(author.Dir, sourcePath(file)))
					author.Check(err)
					author.Write(sourcePath(file), string(old)+function(n))
					author.Record("new", api.Event{Event: api.EventToolEnd, CallID: "c"})
					author.Record("new", api.Event{Event: api.EventReply, Text: prose(n)})
				}
				author.Commit("More steps")
				author.Git("push", "--quiet")
				before := sizeOf(origin, origin.Dir)
				sent, sendTime := timedSync(author)
				received, receiveTime := timedSync(mate)
				_, idleTime := timedSync(author)
				author.Equal([]int{sent.Sent, received.Received}, []int{perSync, perSync})
				sending, receiving, idle, grown = sending+sendTime, receiving+receiveTime, idle+idleTime, grown+sizeOf(origin, origin.Dir)-before
			}
			measure(0) // Each clone's first round builds its indexes.
			measure(0)
			sending = 0
			measure(perSync)
			measure(perSync)
			unblamed := sending / 2
			sending, receiving, idle, grown = 0, 0, 0, 0
			for b.Loop() {
				measure(0)
			}
			b.ReportMetric(float64(unblamed.Milliseconds()), "send-unblamed-ms")
			b.ReportMetric(0, "ns/op")
			for unit, total := range map[string]time.Duration{"send-ms": sending, "receive-ms": receiving, "idle-ms": idle} {
				b.ReportMetric(float64(total.Milliseconds())/float64(b.N), unit)
			}
			b.ReportMetric(float64(grown)/1000/float64(b.N), "sent-kB")
			b.ReportMetric(first.Seconds(), "first-sync-s")
		})
	}
}
