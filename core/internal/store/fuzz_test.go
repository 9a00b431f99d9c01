package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Whatever a journal holds, a window that is appended to it is found.
func FuzzEvidence(f *testing.F) {
	const id = "5d0e5d0e5d0e5d0e5d0e5d0e5d0e5d0e5d0e5d0e"
	f.Add([]byte("\n" + `{"sighting":{"commits":["` + id + `"]}}` + "\n" + `{"window":{"tasklet":"t","session":"s","prompt":"p",` +
		`"changes":[{"path":"\"\\377\"","after":"100644 ` + id + `","added":"HqX0cZ2mAQs="}]}}` + "\n"))
	f.Add([]byte(`{"witness":{"commit":"` + id + `","path":"a","spans":[[0,1,-1]]}}` + "\n{\"wind"))
	dir := filepath.ToSlash(f.TempDir())
	f.Fuzz(func(t *testing.T, journal []byte) {
		e := openEvidence(t, dir)
		e.index.memoryOnly = true
		check := func(_ any, err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		check(nil, os.WriteFile(e.Path, journal, 0o600))
		check(nil, e.Append(Record{Window: &Window{Tasklet: "last", Session: "s", Prompt: "p", Changes: []Change{{Path: "a"}}}}))
		check(e.Refresh())
		check(e.Horizon())
		check(e.Lately("t"))
		check(e.BeforeLastSighting())
		if windows, err := e.OfTasklet("last"); err != nil || len(windows) == 0 {
			t.Errorf("the appended window is lost: %v", err)
		}
	})
}

func FuzzConversation(f *testing.F) {
	f.Add([]byte(`{"event":"prompt","prompt_id":"p","text":"Add it"}
{"event":"reply","prompt_id":"p","part_id":"r","text":"Done, because it was missing."}
{"event":"usage","prompt_id":"p","tokens":{}}
{"event":"undo","prompt_id":"q"}
{"event":"changed","prompt_id":"p"}
`))
	f.Fuzz(func(t *testing.T, journal []byte) {
		var session tasklet.Session
		for _, line := range disk.Records(journal) {
			var entry tasklet.Entry
			if json.Unmarshal(line, &entry) == nil {
				session.Apply(entry)
			}
		}
		session.Apply(tasklet.Entry{Event: api.Event{Event: api.EventPrompt, PromptID: "p", Text: "Last"}})
		var described api.Tasklet
		if session.Describe("p", &described); len(described.Prompts) == 0 {
			t.Error("the appended prompt is lost")
		}
	})
}

// A segment with a range overwritten gives the true answer or none.
func FuzzSegment(f *testing.F) {
	f.Add(uint16(0), []byte{0xff, 0xff, 0xff, 0xff})
	f.Add(uint16(headerSize), []byte{1})
	dir := filepath.ToSlash(f.TempDir())
	f.Fuzz(func(t *testing.T, at uint16, noise []byte) {
		data := encodeSegment([]posting{{1, 10}, {1, 20}, {1 << 31, 30}})
		copy(data[int(at)%len(data):], noise)
		x, s := &openEvidence(t, dir).index, &segment{from: 0, to: 40}
		if err := x.disk.Replace(x.path(s), data); err != nil {
			t.Fatal(err)
		}
		if found, ok := x.search(s, 1, nil); ok && !slices.Equal(found, []Position{10, 20}) {
			t.Errorf("found %v", found)
		}
		if all, ok := x.readAll(s); ok && len(all) != 3 {
			t.Errorf("read %v", all)
		}
	})
}

func FuzzArrivals(f *testing.F) {
	f.Add((&arrivals{end: 9, steps: []step{{-1, 4}, {7, 9}}}).encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		first := decodeArrivals(data)
		if again := decodeArrivals(first.encode()); again.end != first.end || !slices.Equal(again.steps, first.steps) {
			t.Errorf("%v comes back as %v", first, again)
		}
	})
}
