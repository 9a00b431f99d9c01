package cli

import (
	"encoding/json"
	"testing"
	"time"
)

func FuzzDates(f *testing.F) {
	for _, seed := range []string{"2026-03-02 09:30 +0100", "yesterday", "9999 years ago", "1.week.ago", "3h"} {
		f.Add(seed)
	}
	dates := calendar{now: moment("2026-03-14T20:00:00Z"), local: func(wall time.Time) time.Time { return wall }}
	f.Fuzz(func(t *testing.T, text string) {
		first, last, ok := dates.bounds(text)
		if ok && last.Before(first) {
			t.Errorf("%q ends before it starts", text)
		}
		if at, isAge := dates.ago(text); isAge && at.After(dates.now) {
			t.Errorf("%q lies in the future", text)
		}
	})
}

func FuzzLineRanges(f *testing.F) {
	for _, seed := range []string{"1,5", "7,+3", "7,-9", ",4", "a.go:3-9:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if lines, err := parseSpan(text); err == nil && (lines.start < 1 || lines.end != 0 && lines.end < lines.start) {
			t.Errorf("-L %q is %v", text, lines)
		}
		if file, lines, ok := cutLocation(text); ok && (file == "" || lines.start < 1 || lines.end < lines.start) {
			t.Errorf("%q is %q, %v", text, file, lines)
		}
	})
}

func FuzzEvent(f *testing.F) {
	f.Add([]byte(`{"event":"usage","session_id":"s","paths":["a"],"tokens":{"input":1},"cost":0.5,"pid":7}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		if len(line) == 0 {
			return // An empty line is no event.
		}
		if event, err := parseEvent(line); err == nil {
			if _, err := json.Marshal(event); err != nil {
				t.Errorf("it was accepted, and cannot be stored: %v", err)
			}
		}
	})
}
