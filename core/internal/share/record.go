package share

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// version is that of the records which this release reads and writes.
const version = 1

// Bounds on what is read, and so on what is written.
const (
	maxFile    = 16 << 20
	maxRecord  = 8 << 20
	maxName    = 4096
	maxHorizon = 64
	// maxAmount keeps any sum of tokens or dollars finite.
	maxAmount = 1 << 40
)

// evidenceLine is a line of an evidence file. It has one of the three kinds.
type evidenceLine struct {
	Version int                  `json:"v"`
	Witness *store.Witness       `json:"witness,omitempty"`
	Horizon *store.Sighting      `json:"horizon,omitempty"`
	Tasklet *store.SharedTasklet `json:"tasklet,omitempty"`
}

// textLine is a line of a text file.
type textLine struct {
	Version int `json:"v"`
	*store.SharedText
}

var errNewer = errors.New("it is of a newer version or kind: upgrade Tracelet")

// decode checks the version first, since a newer record may use the same names for other things.
func decode(line []byte, into any) error {
	if len(line) > maxRecord {
		return fmt.Errorf("it is larger than %d MiB", maxRecord>>20)
	}
	if !bytes.HasPrefix(line, fmt.Appendf(nil, `{"v":%d,`, version)) {
		var envelope struct {
			Version int `json:"v"`
		}
		switch err := json.Unmarshal(line, &envelope); {
		case err != nil:
			return errors.New("it is no JSON object with a version")
		case envelope.Version > version:
			return errNewer
		case envelope.Version < version:
			return errors.New("it has no version")
		}
	}
	if json.Unmarshal(line, into) != nil {
		return errors.New("it is malformed") // The decoder's message would quote the record.
	}
	return nil
}

// readEvidence decodes and checks a line that came from another machine. It cannot yield a window or a sighting.
func readEvidence(line []byte) (store.Record, error) {
	var l evidenceLine
	err := decode(line, &l)
	switch {
	case err != nil:
		return store.Record{}, err
	case l.Witness != nil:
		return store.Record{Witness: l.Witness}, checkWitness(l.Witness)
	case l.Tasklet != nil:
		return store.Record{Tasklet: l.Tasklet}, checkTasklet(l.Tasklet)
	case l.Horizon == nil:
		return store.Record{}, errNewer
	case len(l.Horizon.Commits) > maxHorizon || !isTime(l.Horizon.Time):
		return store.Record{}, errors.New("the horizon is impossible")
	}
	return store.Record{Horizon: l.Horizon}, nil
}

func checkWitness(w *store.Witness) error {
	ok := isPath(string(w.Path)) && len(w.Before) <= maxHorizon && isTime(w.Authored) && isTime(w.Committed) && every(w.Tasklets, isID)
	for _, owner := range w.Owners {
		ok = ok && every(owner.Chain, func(a store.Author) bool { return isID(a.Tasklet) && isTime(time.UnixMilli(a.Time)) }) &&
			every(owner.Via, func(step api.Step) bool {
				_, err := objects.ParseID(step.Commit)
				return isName(string(step.Kind)) && (step.Commit == "" || err == nil) && (step.Path == "" || isPath(gitpath.Unquote(step.Path)))
			})
	}
	if !ok {
		return errors.New("the witness has an impossible path, time or id")
	}
	return w.Validate()
}

func checkTasklet(t *store.SharedTasklet) error {
	ok := isName(t.Session) && isName(t.Prompt) && t.ID == tasklet.ID(t.Session, t.Prompt) && isName(t.Author) &&
		isTime(t.Time) && isTimestamp(t.Timestamp) && len(t.Tool)+len(t.Model) <= maxName && isUsage(&t.Tokens, t.Cost)
	for _, path := range t.Files {
		ok = ok && isPath(string(path))
	}
	for name, value := range t.Vars {
		ok = ok && isName(name) && len(value) <= 16*maxName
	}
	if !ok {
		return errors.New("the tasklet has an impossible id, name, path, time or amount")
	}
	return nil
}

// readText decodes and checks a conversation that came from another machine.
func readText(line []byte) (*store.SharedText, error) {
	text := &store.SharedText{}
	if err := decode(line, &textLine{SharedText: text}); err != nil {
		return nil, err
	}
	known := []api.EventKind{api.EventPrompt, api.EventReply, api.EventQuestion, api.EventCommand, api.EventSummary, tasklet.Titled, tasklet.Named, tasklet.Forgotten}
	text.Events = slices.DeleteFunc(text.Events, func(e api.Event) bool { return !slices.Contains(known, e.Event) })
	if every(text.Events, func(e api.Event) bool { return e.Event == tasklet.Forgotten }) || len(text.Events) > 2*maxEvents {
		return nil, errors.New("the conversation is empty or too long")
	}
	last := text.Events[len(text.Events)-1]
	if text.Tasklet != tasklet.ID(last.SessionID, last.PromptID) || !every(text.Events, func(e api.Event) bool {
		return e.SessionID == last.SessionID && isName(e.PromptID) && isUsage(e.Tokens, e.Cost) &&
			(e.Event != api.EventPrompt || (e.Type == "plan" || e.Type == "build") && isTimestamp(e.Timestamp))
	}) {
		return nil, errors.New("the conversation has an impossible id, type, time or amount")
	}
	return text, nil
}

// subject is the tasklet that a text line of any version belongs to, or empty.
func subject(line []byte) string {
	var envelope struct {
		Tasklet string `json:"tasklet"`
	}
	_ = json.Unmarshal(line, &envelope) // A malformed line belongs to none.
	return envelope.Tasklet
}

// encode writes a line, and holds it to the reader's rules.
func encode[T any](record any, read func([]byte) (T, error)) ([]byte, error) {
	line, err := disk.Line(record)
	if err == nil {
		_, err = read(line)
	}
	return line, err
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isID(id string) bool { return len(id) == 20 && strings.Trim(id, "0123456789abcdef") == "" }

func isName(name string) bool { return name != "" && len(name) <= maxName }

// isPath keeps a record from naming a file outside the work tree, with either kind of slash.
func isPath(path string) bool {
	parts := strings.Split(strings.ReplaceAll(path, `\`, "/ "), "/")
	return isName(path) && !strings.Contains(path, "\x00") && every(parts, func(part string) bool {
		name := strings.TrimSpace(part)
		return part != "" && name != "." && name != ".." && !strings.EqualFold(name, ".git")
	})
}

func isTime(t time.Time) bool {
	_, err := t.MarshalJSON()
	return err == nil && t.UTC().Year() >= 1 && t.UTC().Year() <= 9999
}

func isTimestamp(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil || text == ""
}

func isAmount(n int) bool { return n >= 0 && int64(n) <= maxAmount }

func isUsage(t *api.Tokens, cost float64) bool {
	return cost >= 0 && cost <= maxAmount && (t == nil || every([]int{t.Input, t.Output, t.Reasoning, t.CacheRead, t.CacheWrite}, isAmount))
}
