package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// counting adds up the bytes that are read.
type counting struct {
	host.Files
	bytes *int
}

type countedFile struct {
	billy.File
	bytes *int
}

func (c counting) Open(name string) (billy.File, error) {
	file, err := c.Files.Open(name)
	return countedFile{file, c.bytes}, err
}

func (f countedFile) ReadAt(into []byte, at int64) (int, error) {
	count, err := f.File.ReadAt(into, at)
	*f.bytes += count
	return count, err
}

func process(dir string, read *int) *Held {
	return NewHeld(disk.Disk{Files: counting{oshost.New().Files, read}}, filepath.ToSlash(dir))
}

func add(t *testing.T, h *Held, kind api.EventKind, prompt, text string, imported bool) {
	t.Helper()
	entry := tasklet.Entry{Event: api.Event{Event: kind, SessionID: "s", PromptID: prompt, Text: text}, Imported: imported}
	if err := disk.Append(h.disk, h.sessionPath("s"), entry); err != nil {
		t.Fatal(err)
	}
}

func describedBy(session *tasklet.Session, prompt string) (t api.Tasklet) {
	session.Describe(prompt, &t)
	return t
}

func TestAPartOfASessionReadsAsTheWhole(t *testing.T) {
	kinds := []api.EventKind{api.EventReply, api.EventReply, api.EventCommand, tasklet.Changed, tasklet.Changed, api.EventUndo, api.EventPrompt, tasklet.Forgotten, tasklet.Titled}
	for seed := range uint64(4) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		running := process(dir, new(int))
		var prompts []string
		for step := range 150 {
			text := []string{"Continue", fmt.Sprint("Add a retry to step ", step), strings.Repeat("Long. ", 400)}[random.IntN(3)]
			switch choice := random.IntN(20); {
			case choice < 6 || prompts == nil:
				prompts = append(prompts, fmt.Sprint([]string{"p", `"quoted" `}[step%2], step))
				add(t, running, api.EventPrompt, prompts[len(prompts)-1], text, random.IntN(6) == 0)
			case choice == 6:
				file, _ := os.OpenFile(running.sessionPath("s"), os.O_APPEND|os.O_WRONLY, 0)
				_, _ = file.WriteString("\n" + `{"event":"changed","session_id":"s","prompt_id":"` + prompts[0] + `","te`)
				_ = file.Close()
			default: // Mostly of the latest turn, and sometimes late.
				add(t, running, kinds[random.IntN(len(kinds))], prompts[len(prompts)-1-random.IntN(len(prompts))*random.IntN(4)/3], text, false)
			}
			whole, damage, _ := process(dir, new(int)).Session("s")
			for _, reader := range []*Held{running, process(dir, new(int))} {
				prompt := prompts[len(prompts)-1-random.IntN(min(len(prompts), 1+step%9))]
				part, problems, err := reader.Tasklet("s", prompt, Whole)
				if got, want := describedBy(part, prompt), describedBy(whole, prompt); err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(problems, damage) {
					t.Fatalf("seed %d, step %d: got %.80v, %v, %v\nwant %.80v, %v", seed, step, got, problems, err, want, damage)
				}
				if latest, _ := reader.Turn("s", "", Talk); latest.Latest() != whole.Latest() {
					t.Fatalf("seed %d, step %d: the latest prompt is %q, not %q", seed, step, latest.Latest(), whole.Latest())
				}
			}
		}
	}
}

func TestANewProcessReadsLittleOfALongSession(t *testing.T) {
	dir := t.TempDir()
	write := func(word string) {
		writer := process(dir, new(int))
		for n := range 400 {
			add(t, writer, api.EventPrompt, fmt.Sprint(word, n), "Add "+word, false)
			add(t, writer, api.EventReply, fmt.Sprint(word, n), strings.Repeat("Long. ", 1000), false)
			add(t, writer, tasklet.Changed, fmt.Sprint(word, n), "", false)
		}
	}
	bytesFor := func(prompt string) (read int) {
		session, _, err := process(dir, &read).Tasklet("s", prompt, Whole)
		if prompts := describedBy(session, prompt).Prompts; err != nil || len(prompts) != 1 || prompts[0].Reply == "" {
			t.Fatalf("%s reads as %.80v, %v", prompt, prompts, err)
		}
		return read
	}
	write("old")
	if first, second := bytesFor("old7"), bytesFor("old200"); second > first/50 {
		t.Errorf("read %d bytes, and %d to make the contents", second, first)
	}
	// The contents of a journal must not pass for those of its successor.
	_ = os.Remove(process(dir, new(int)).sessionPath("s"))
	write("newer")
	bytesFor("newer399")
}
