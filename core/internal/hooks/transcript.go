package hooks

import (
	"bytes"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// maxRead bounds one reading of a transcript, which can grow to gigabytes. The newest part is read.
const maxRead = 8 << 20

// cursor is a place in a transcript.
type cursor struct {
	Path   string
	Offset int64
}

type recordKind int

const (
	recordNone recordKind = iota
	// recordTurn belongs to a turn, and says no more. recordStart opens one, and gives its mode.
	recordTurn
	recordStart
	// recordPrompt is what the user typed.
	recordPrompt
	// recordAnswer is a model's words, its usage or both.
	recordAnswer
	// recordReturn is a call's result going back to the model, and recordExit the end of its work.
	recordReturn
	recordExit
)

// record is what one line of a transcript tells.
type record struct {
	kind recordKind
	time time.Time
	turn string
	// id is the model's response, or the call.
	id          string
	text, model string
	tokens      *api.Tokens
	plan        bool
	// aside marks a subagent's words.
	aside   bool
	outcome outcome
}

func (h *handling) endOf(path string) cursor {
	if path == "" {
		return cursor{}
	}
	return cursor{path, h.disk.Lstat(path).Size}
}

// read gives the whole lines after a cursor, and moves it. Transcripts have no promised format,
// and need not exist, so what cannot be read is passed over.
func (h *handling) read(at *cursor, limit int64) (records []record) {
	if at.Path == "" {
		return nil
	}
	info := h.disk.Lstat(at.Path)
	if !info.Mode.IsRegular() || info.Size == at.Offset {
		return nil
	}
	if info.Size < at.Offset {
		at.Offset = 0
	}
	// A line that this cuts is not valid JSON.
	from := max(at.Offset, info.Size-limit)
	data, err := h.disk.ReadRange(at.Path, from, int(info.Size-from))
	if err != nil {
		return nil
	}
	at.Offset = from + int64(len(disk.Finished(data)))
	for _, line := range disk.Records(data) {
		r := h.agent.dialect.parse(line)
		if r.kind == recordNone {
			continue
		}
		// Claude Code repeats a response's usage on each of its blocks, and the last is complete.
		if n := len(records) - 1; n >= 0 && r.tokens != nil && records[n].id == r.id {
			records[n].tokens = nil
		}
		records = append(records, r)
	}
	return records
}

// mentions spares most lines from being decoded.
func mentions(line []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(line, []byte(word)) {
			return true
		}
	}
	return false
}

// block is a piece of a message in either transcript.
type block struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
}

// textOf joins the words of a message, which leaves out its reasoning.
func textOf(blocks []block) (text string) {
	for _, b := range blocks {
		if b.Type != "text" && b.Type != "Text" {
			continue
		}
		if text != "" {
			text += "\n"
		}
		text += b.Text
	}
	return text
}

// said makes the record of a message in the user's name.
func said(r record, message string) record {
	r.kind = recordTurn
	if text, _ := typed(message); text != "" {
		r.kind, r.text = recordPrompt, text
	}
	return r
}
