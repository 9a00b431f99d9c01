package opencode

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// info is the head of an export. Times are in milliseconds since 1970, as everywhere in this package.
type info struct {
	ID, ParentID, ProjectID string
	// Version 1 has Directory, and version 2 Location.
	Directory string
	Location  location
	Time      struct{ Created, Updated, Busy, Idle int64 }
	Tokens    tokens
	// Revert is an undo that no prompt has followed. Once one does, OpenCode deletes the undone messages.
	Revert struct{ MessageID, PartID string }
}

type location struct{ Directory string }

func (i info) dir() string { return disk.Slashed(cmp.Or(i.Location.Directory, i.Directory)) }

// session is what matters of one export.
type session struct {
	info
	messages []*message
}

// message is a user's message or a step of the model, in either version.
type message struct {
	id   string
	time int64
	kind kind
	// text is what a user said. In version 2, agent and model are known only from the next step.
	text, agent, model string
	// answers is the user's message that a step of version 1 serves.
	answers string
	// child is the session that a report comes from.
	child   string
	events  []api.Event
	edits   []*edit
	errands []errand
}

type kind int

const (
	kindPrompt kind = iota
	kindStep
	// kindCompaction only costs.
	kindCompaction
	// kindReport is a subagent's result, as version 2 hands it to the parent.
	kindReport
	// kindLostCommand follows a command that ran as a subagent in version 1. Version 2 drops its prompt when it takes the session over.
	kindLostCommand
)

// errand is a call that gives a subagent work. One that was cut short may lack child and end.
type errand struct {
	child      string
	start, end int64
}

type tokens struct {
	Input, Output, Reasoning int
	Cache                    struct{ Read, Write int }
}

func (m *message) spent(part string, t tokens, cost float64) {
	counts := api.Tokens{Input: t.Input, Output: t.Output, Reasoning: t.Reasoning, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write}
	m.events = append(m.events, api.Event{Event: api.EventUsage, PartID: part, Tokens: &counts, Cost: cost})
}

func (m *message) replied(part, text string) {
	if strings.TrimSpace(text) != "" {
		m.events = append(m.events, api.Event{Event: api.EventReply, PartID: part, Text: text})
	}
}

// reader turns one export into a session. It holds one message of the export at a time.
type reader struct {
	*session
	skip func(what string)
	// place is where the session is working.
	place *place
	// shown has the files that the model has read whole, since anything that could have changed them.
	shown map[string]version
	// turns are those of version 1 that are not over, by the user's message. serving is the running one's id.
	turns   map[string]*turn
	serving string
}

var errNoExport = errors.New("this is not an export of OpenCode's")

// openExport reads up to the messages.
func openExport(content io.Reader) (*json.Decoder, info, error) {
	buffered := bufio.NewReaderSize(content, 32<<10)
	if first, _, err := buffered.ReadRune(); err == nil && first != '\ufeff' {
		_ = buffered.UnreadRune() // It cannot fail after ReadRune.
	}
	decoder := json.NewDecoder(buffered)
	var head info
	if !next(decoder, json.Delim('{')) || !next(decoder, "info") {
		return nil, head, errNoExport
	}
	if err := decoder.Decode(&head); err != nil && !isMismatch(err) || !sessionID.MatchString(head.ID) || !disk.IsAbs(head.dir()) {
		return nil, head, errNoExport
	}
	return decoder, head, nil
}

func next(decoder *json.Decoder, want json.Token) bool {
	token, err := decoder.Token()
	return err == nil && token == want
}

// isMismatch reports a value of another type than expected. The rest has then been decoded.
func isMismatch(err error) bool {
	_, is := errors.AsType[*json.UnmarshalTypeError](err)
	return is
}

// readExport keeps what precedes any damage.
func readExport(content io.Reader, skip func(string)) (*session, error) {
	decoder, head, err := openExport(content)
	if err != nil {
		return nil, err
	}
	r := &reader{
		session: &session{info: head}, skip: skip, place: &place{dir: head.dir(), project: head.ProjectID},
		shown: map[string]version{}, turns: map[string]*turn{},
	}
	whole := toMessages(decoder)
	for whole && decoder.More() {
		var record struct {
			record1
			record2
		}
		// A tool's arguments and results may be of any type.
		switch err := decoder.Decode(&record); {
		case err != nil && !isMismatch(err):
			whole = false
		case record.Info.ID != "" && record.Info.Time.Created > 0:
			r.read1(&record.record1)
		case record.ID != "" && record.Time.Created > 0:
			r.read2(&record.record2)
		default:
			skip("a damaged message")
		}
		runtime.Gosched()
	}
	if !whole || !next(decoder, json.Delim(']')) {
		skip("the end of an export that is cut off or damaged")
	}
	return r.session, nil
}

// toMessages goes to the first message.
func toMessages(decoder *json.Decoder) bool {
	for decoder.More() {
		if next(decoder, "messages") {
			return next(decoder, json.Delim('['))
		}
		if decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return false
}

// copied reports whether a message is older than its session. A fork's copies have new ids, but keep their times.
func (r *reader) copied(created int64) bool { return created < r.Time.Created }

func (r *reader) unknown(what, kind string) {
	r.skip(fmt.Sprintf("a %s of the unknown kind %.40q", what, kind))
}

// attached stands for the text of a prompt that has only files.
func attached(names []string) string {
	if len(names) == 0 {
		return ""
	}
	for i, name := range names {
		names[i] = cmp.Or(name, "a file")
	}
	return "[Attached: " + strings.Join(names, ", ") + "]"
}
