package share

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

var (
	sampleID      = tasklet.ID("s", "p")
	sampleWitness = `{"v":1,"witness":{"commit":"` + strings.Repeat("1", 40) + `","path":"src/app.py","tasklets":["` + sampleID + `"],` +
		`"owners":[{"origin":"agent","chain":[{"tasklet":"` + sampleID + `","time":5}],"via":[{"kind":"rename","path":"old.py"}]}],` +
		`"spans":[[0,2,-1],[2,1,0]],"excerpt":"AAAAAQABAAAC","excerpt_spans":[[0,1,0]],"added":"AAAAAQ=="}}`
	sampleTasklet = `{"v":1,"tasklet":{"id":"` + sampleID + `","session":"s","prompt":"p","time":"2026-03-01T09:30:00Z","author":"Sample",` +
		`"cost":0.5,"tokens":{"input":3},"vars":{"ticket":"SHOP-1"},"files":["src/app.py"]}}`
	sampleHorizon = `{"v":1,"horizon":{"time":"2026-03-01T09:30:00Z","commits":[]}}`
	sampleText    = `{"v":1,"tasklet":"` + sampleID + `","events":[{"event":"prompt","session_id":"s","prompt_id":"p","type":"build","text":"Add tax"}]}`
)

func readEither(line string) error {
	if strings.Contains(line, `"events"`) {
		_, err := readText([]byte(line))
		return err
	}
	_, err := readEvidence([]byte(line))
	return err
}

func TestReadingRefusesWhatCouldDoHarm(t *testing.T) {
	for _, c := range []struct{ sample, old, updated, want string }{
		{sampleWitness, `"v":1`, `"v":2`, "newer"},
		{sampleWitness, `"v":1,`, ``, "no version"},
		{sampleWitness, `"witness"`, `"window"`, "newer"},
		{sampleWitness, `src/app.py`, `../app.py`, "impossible"},
		{sampleWitness, `src/app.py`, `/etc/hosts`, "impossible"},
		{sampleWitness, `src/app.py`, `src\\..\\..\\app.py`, "impossible"},
		{sampleWitness, `src/app.py`, `.GIT/config`, "impossible"},
		{sampleWitness, `old.py`, `../old.py`, "impossible"},
		{sampleWitness, `[2,1,0]`, `[2,1,1]`, "line map"},
		{sampleWitness, `[2,1,0]`, `[1,1,0]`, "line map"},
		{sampleWitness, `[[0,1,0]]`, `[[0,2,0]]`, "line map"},
		{sampleWitness, `AAAAAQABAAAC`, `AAAAAQAB`, "cut short"},
		{sampleWitness, `"time":5`, `"time":9000000000000000`, "impossible"},
		{sampleTasklet, `"prompt":"p"`, `"prompt":"q"`, "impossible"},
		{sampleTasklet, `0.5`, `1e308`, "impossible"},
		{sampleTasklet, `"input":3`, `"input":-3`, "impossible"},
		{sampleTasklet, `Sample`, strings.Repeat("x", maxRecord), "larger"},
		{sampleHorizon, `[]`, `[1]`, "malformed"},
		{sampleText, `"session_id":"s"`, `"session_id":"t"`, "impossible"},
		{sampleText, `"build"`, `"other"`, "impossible"},
		{sampleText, `"event":"prompt"`, `"event":"forget"`, "empty"},
	} {
		if err := readEither(c.sample); err != nil {
			t.Fatalf("%s: %v", c.sample, err)
		}
		if err := readEither(strings.Replace(c.sample, c.old, c.updated, 1)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with %.40s for %s: got %v, want %q", c.updated, c.old, err, c.want)
		}
	}
}

func TestReadingTakesAnyOrderAndUnknownFields(t *testing.T) {
	for _, sample := range []string{sampleWitness, sampleTasklet, sampleHorizon, sampleText} {
		line := ` {"later": [1], ` + strings.TrimSuffix(strings.TrimPrefix(sample, `{"v":1,`), "}") + `, "v": 1}` + "\r\n"
		if err := readEither(line); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// FuzzRecords holds that whatever is accepted can be stored, read back and shown.
func FuzzRecords(f *testing.F) {
	for _, sample := range []string{sampleWitness, sampleTasklet, sampleHorizon, sampleText} {
		f.Add([]byte(sample))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		if text, err := readText(line); err == nil {
			if subject(line) != text.Tasklet {
				t.Errorf("a tombstone for %s would miss this line", text.Tasklet)
			}
			last := text.Events[len(text.Events)-1]
			shared := store.SharedTasklet{ID: text.Tasklet, Session: last.SessionID, Prompt: last.PromptID}
			if _, err := json.Marshal(shared.Describe(text, false)); err != nil {
				t.Error(err)
			}
		}
		record, err := readEvidence(line)
		if err != nil {
			return
		}
		if record.Window != nil || record.Sighting != nil || record.Digests != nil {
			t.Fatalf("got a kind that only this clone may write: %+v", record)
		}
		stored, err := disk.Line(evidenceLine{version, record.Witness, record.Horizon, record.Tasklet})
		if _, readErr := readEvidence(stored); err != nil || readErr != nil {
			t.Fatalf("it cannot be stored: %v, %v", err, readErr)
		}
		if w := record.Witness; w != nil {
			lines, _ := w.Excerpt.Count()
			if got := w.Excerpt.Text(fingerprint.NewVocabulary(diff.Parse(nil), nil)).Len(); got != lines {
				t.Errorf("the excerpt has %d lines, and its spans were checked against %d", got, lines)
			}
		}
	})
}
