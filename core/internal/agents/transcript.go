package agents

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// MaxRead bounds one reading of a transcript, which can grow to gigabytes. The newest part is read.
const MaxRead = 8 << 20

// Cursor is a place in a transcript.
type Cursor struct {
	Path   string
	Offset int64
}

// RecordKind says what a line of a transcript is.
type RecordKind int

// The kinds of record.
const (
	RecordNone RecordKind = iota
	// RecordTurn belongs to a turn, and says no more. RecordStart opens one, and gives its mode.
	RecordTurn
	RecordStart
	// RecordPrompt is what the user typed.
	RecordPrompt
	// RecordAnswer is a model's words, its usage or both.
	RecordAnswer
	// RecordReturn is a call's result going back to the model, and RecordExit the end of its work.
	RecordReturn
	RecordExit
)

// Record is what one line of a transcript tells.
type Record struct {
	Kind RecordKind
	Time time.Time
	Turn string
	// ID is the model's response, or the call.
	ID          string
	Text, Model string
	// Provider, unless it is empty, outranks the dialect's.
	Provider string
	Tokens   *api.Tokens
	Plan     bool
	// Unhooked marks a prompt for which no hook fires.
	Unhooked bool
	// Aside marks a subagent's words. Subagent is its id, where one transcript holds the lines of all.
	Aside    bool
	Subagent string
	Outcome  Outcome
}

// EndOf is the place where a transcript now ends.
func (d *Delivery) EndOf(path string) Cursor {
	if path == "" {
		return Cursor{}
	}
	return Cursor{path, d.Disk.Lstat(path).Size}
}

// Lines gives the whole lines after a cursor, and moves it. Transcripts have no promised format,
// and need not exist, so what cannot be read is passed over.
func (d *Delivery) Lines(at *Cursor, limit int64) (lines [][]byte) {
	if at.Path == "" {
		return nil
	}
	info := d.Disk.Lstat(at.Path)
	if !info.Mode.IsRegular() || info.Size == at.Offset {
		return nil
	}
	if info.Size < at.Offset {
		at.Offset = 0
	}
	// A line that this cuts is not valid JSON.
	from := max(at.Offset, info.Size-limit)
	data, err := d.Disk.ReadRange(at.Path, from, int(info.Size-from))
	if err != nil {
		return nil
	}
	at.Offset = from + int64(len(disk.Finished(data)))
	for _, line := range disk.Records(data) {
		lines = append(lines, line)
	}
	return lines
}

// Read gives the records of those lines.
func (d *Delivery) Read(at *Cursor, limit int64) (records []Record) {
	for _, line := range d.Lines(at, limit) {
		r := d.Agent.Dialect.Parse(line)
		if r.Kind == RecordNone {
			continue
		}
		if r.Kind == RecordPrompt {
			if r.Text, _ = d.Agent.Typed(r.Text); r.Text == "" {
				r.Kind = RecordTurn
			}
		}
		// A response's usage may be repeated on each of its blocks, and then the last is complete.
		if n := len(records) - 1; n >= 0 && r.Tokens != nil && records[n].ID == r.ID {
			records[n].Tokens = nil
		}
		records = append(records, r)
	}
	return records
}

// Await polls for something that the agent writes in the background, and reports whether it came in time.
func (d *Delivery) Await(limit time.Duration, done func() bool) bool {
	const pause = 50 * time.Millisecond
	for ; !done(); limit -= pause {
		if limit <= 0 {
			return false
		}
		d.Host.System.Sleep(pause)
	}
	return true
}

// LookUp finds a call in the transcript by its id. The end of its process counts for more than its return to the model.
// A scripted call's result goes to its script, and not into the transcript.
func (d *Delivery) LookUp(c *Call, scripted bool) (result Outcome, over bool) {
	from := c.From
	for _, r := range d.Read(&from, MaxRead) {
		switch {
		case r.Kind == RecordExit && r.ID == c.ID:
			return r.Outcome, true
		case r.Kind != RecordReturn:
		case r.ID == c.ID:
			result, over = r.Outcome, true
		case scripted && !over && r.Time.After(c.Opened):
			// Nothing ties the call to its script, so the next result stands for its return.
			// A patch that has not ended by then has failed, perhaps long before.
			result, over = Outcome{Ended: r.Time, Refused: c.Named}, true
		}
	}
	return result, over
}

// Stamp writes a time as events hold it.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Mentions spares most lines from being decoded.
func Mentions(line []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(line, []byte(word)) {
			return true
		}
	}
	return false
}

// Block is a piece of a message.
type Block struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
	// Content is a result's. ID, Name and Input are a call's.
	Content json.RawMessage `json:"content"`
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
}

// TextOf joins the words of a message, which leaves out its reasoning.
func TextOf(blocks []Block) (text string) {
	for _, b := range blocks {
		if b.Type != "text" && b.Type != "Text" && b.Type != "input_text" && b.Type != "output_text" {
			continue
		}
		if text != "" {
			text += "\n"
		}
		text += b.Text
	}
	return text
}
