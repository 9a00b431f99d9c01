package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

func (a *app) recordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "record",
		Short:   "Store an agent's events, read from stdin",
		GroupID: groupProgram,
		Long: `Store an agent's events, read from stdin as one JSON object a line.

Each event is answered, once it is stored, by one line: {"ok":true} or
{"ok":false,"error":"..."}. After a bad event the command goes on, and exits 1
at the end. A session's events may arrive through many processes.

Every event has "event", and all but person-edit have "session_id":

  prompt       prompt_id, type (plan or build), text, timestamp (RFC 3339);
               optional tool, agent, model
  reply        prompt_id, text; optional part_id
  question     prompt_id, text, options, answers; optional part_id
  usage        prompt_id, tokens, cost; optional part_id
  command      prompt_id, text; optional part_id and exit_code: a command that
               no tool-start told. Without text, the exit_code of the call
               that part_id names
  summary      prompt_id, model, text (the intent); optional decisions and
               reasons: a model's summary of the tasklet that the prompt ends
  undo         prompt_id: the prompt joins no later tasklet; with onward set to
               true, nor does any prompt after it
  tool-start   call_id; optional prompt_id, pid, and paths if the call can
               change only those files, or a shell call's command and dir.
               With paths, added is the lines that it will write: it then claims
               no others, and a person-edit does not take those away
  tool-end     call_id: what changed since tool-start is the agent's; optional
               exit_code, and deadline (RFC 3339), after which a change is
               someone else's.
               For a call that waited to be allowed: started (RFC 3339), before
               which a change is someone else's, and added, the lines it wrote
  tool-abort   call_id: the tool never ran, so its command is not listed
  person-edit  paths: a person has just saved these
  idle         the agent has stopped

On the three events of a tool, listed (true or false) overrides whether its
command joins the prompt's.`,
		Example: `  echo '{"event":"prompt","session_id":"s1","prompt_id":"p1","type":"build","text":"Add a greeting","timestamp":"2026-03-14T09:30:00Z"}' | tracelet record
  echo '{"event":"tool-start","session_id":"s1","call_id":"c1"}' | tracelet record
  echo Hello > greeting.txt
  echo '{"event":"tool-end","session_id":"s1","call_id":"c1"}' | tracelet record`,
		Args:              noMoreThan(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.record() },
	}
	command.Flags().Bool("json", false, "change nothing: the answers are always JSON")
	return command
}

type answer struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
}

func (a *app) record() error {
	input := bufio.NewReaderSize(a.host.Stdin, 64<<10)
	var outcome error
	for number := 1; ; number++ {
		line, readErr := readLine(input)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return fmt.Errorf("cannot read events: %w", readErr)
		}
		// Windows PowerShell starts what it pipes with a byte order mark.
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			reply := answer{OK: true}
			if err := guard(func() error { return a.recordLine(line) }); err != nil {
				reply, outcome = answer{Error: err.Error()}, errReported
				a.say(fmt.Sprintf("line %d: %v", number, err))
			}
			if err := errors.Join(a.encode(reply, false), a.out.Flush()); err != nil {
				return err
			}
		}
		if readErr != nil {
			return outcome
		}
	}
}

// maxLine bounds an event as it is sent, with room for the escapes in the longest text.
const maxLine = 64 << 20

// readLine reads a whole line, and keeps little more of it than maxLine.
func readLine(input *bufio.Reader) (line []byte, err error) {
	for {
		part, err := input.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (a *app) recordLine(line []byte) error {
	event, err := parseEvent(line)
	if err != nil {
		return err
	}
	recorded, err := a.service.Record(api.RecordParams{Where: a.where(), Event: event, Anchor: a.anchor})
	a.anchor = cmp.Or(recorded.Anchor, a.anchor)
	for _, warning := range recorded.Warnings {
		a.warn([]string{warning.Text})
	}
	if recorded.RefreshPredicates {
		a.refreshPredicates(event.SessionID)
	}
	return err
}

// parseEvent ignores unknown fields, which a newer sender may add.
func parseEvent(line []byte) (event api.Event, err error) {
	if len(line) > maxLine {
		return event, fmt.Errorf("the line is longer than %d MiB", maxLine>>20)
	}
	if bytes.IndexByte(line, 0) >= 0 {
		return event, errors.New("the line holds a NUL byte: events must be UTF-8, not UTF-16")
	}
	if line[0] != '{' {
		return event, errors.New("an event must be a JSON object on one line")
	}
	err = json.Unmarshal(line, &event)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return event, fmt.Errorf("%q has a JSON %s where %s belongs", mismatch.Field, mismatch.Value, jsonName(mismatch.Type))
	}
	if err != nil {
		return event, fmt.Errorf("the line is not valid JSON: %w", err)
	}
	return event, nil
}

func jsonName(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "an array"
	case reflect.Struct:
		return "an object"
	case reflect.Int:
		return "a whole number"
	default:
		return "a number"
	}
}
