package scenario

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// record sends an event. Its warnings, or why it failed, are the command's stderr.
func (s *script) record(kind string, event params) error {
	event["event"] = kind
	if s.Terse {
		s.stop()
		delete(event, "command")
	}
	var recorded struct{ Warnings []string }
	err := s.call("record", params{"event": event}, &recorded)
	if err != nil {
		recorded.Warnings = []string{err.Error()}
	}
	for _, warning := range recorded.Warnings {
		fmt.Fprintln(s.Stderr(), warning)
	}
	return err
}

// fields takes the arguments of the form FIELD=VALUE, where a value that is not JSON is a string.
func fields(args []string) (event params, rest []string) {
	event = params{}
	for _, arg := range args {
		name, value, ok := strings.Cut(arg, "=")
		switch {
		case !ok:
			rest = append(rest, arg)
		case json.Valid([]byte(value)):
			event[name] = json.RawMessage(value)
		default:
			event[name] = value
		}
	}
	return event, rest
}

func setDefaults(event, defaults params) params {
	for name, value := range defaults {
		if _, ok := event[name]; !ok {
			event[name] = value
		}
	}
	return event
}

const mainSession = "main"

func (s *script) event(args []string) error {
	event, rest := fields(args)
	return s.record(rest[0], setDefaults(event, params{"session_id": mainSession}))
}

func (s *script) prompt(args []string) {
	event, rest := fields(args)
	name := rest[0]
	s.Check(s.record("prompt", setDefaults(event, params{
		"session_id": mainSession, "prompt_id": name, "type": "build", "text": "Do task " + name,
		"timestamp": time.Now().Format(time.RFC3339),
	})))
	s.sessions[name] = event["session_id"].(string)
}

// callOf reads "A" or "A.2", which name calls of the prompt A, and sends that prompt if it is new.
func (s *script) callOf(call string) params {
	prompt, _, _ := strings.Cut(call, ".")
	if s.sessions[prompt] == "" {
		s.prompt([]string{prompt})
	}
	return params{"session_id": s.sessions[prompt], "prompt_id": prompt, "call_id": call}
}

func (s *script) start(args []string) {
	event, rest := fields(args)
	if len(rest) > 1 {
		event["paths"] = rest[1:]
	}
	s.Check(s.record("tool-start", setDefaults(event, s.callOf(rest[0]))))
}

func (s *script) end(args []string)   { s.Check(s.record("tool-end", s.callOf(args[0]))) }
func (s *script) abort(args []string) { s.Check(s.record("tool-abort", s.callOf(args[0]))) }
func (s *script) saved(args []string) { s.Check(s.record("person-edit", params{"paths": args})) }

// agent makes an edit in a window that names its file.
func (s *script) agent(args []string) {
	s.start([]string{args[0], args[2]})
	s.edit(args[1], args[2:])
	s.end(args)
}

// shell runs a command line in a window that names no file.
func (s *script) shell(args []string) {
	line := strings.Join(args[1:], " ")
	s.start([]string{args[0], "command=" + line})
	s.Check(s.Exec("sh", "-ec", line))
	s.end(args)
}
