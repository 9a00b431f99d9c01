package cli

import (
	"testing"
	"time"
)

func TestBounds(t *testing.T) {
	// Nine hours east of Greenwich, 15 March has begun.
	dates := calendar{
		now:   moment("2026-03-14T20:00:00Z"),
		local: func(wall time.Time) time.Time { return wall.Add(-9 * time.Hour) },
	}
	for text, want := range map[string]string{
		"2026-03-02":                "2026-03-01 15:00:00 to 2026-03-02 14:59:59",
		"2026-3-2":                  "2026-03-01 15:00:00 to 2026-03-02 14:59:59",
		"today":                     "2026-03-14 15:00:00 to 2026-03-15 14:59:59",
		"Yesterday":                 "2026-03-13 15:00:00 to 2026-03-14 14:59:59",
		"2026-03-02 09:30":          "2026-03-02 00:30:00",
		"2026-03-02T09:30:15":       "2026-03-02 00:30:15",
		"2026-03-02t09:30:15.5z":    "2026-03-02 09:30:15",
		"2026-03-02T09:30:00-02:00": "2026-03-02 11:30:00",
		"2026-03-02 09:30 +0100":    "2026-03-02 08:30:00",
		"now":                       "2026-03-14 20:00:00",
		"2 days ago":                "2026-03-12 20:00:00",
		"1.week.ago":                "2026-03-07 20:00:00",
		"3h":                        "2026-03-14 17:00:00",
		"1 month ago":               "2026-02-14 20:00:00",
		"9999 years ago":            "1826-03-14 20:00:00",
		"01/02/2026":                "",
		"2026-02-30":                "",
		"3m":                        "",
		"days ago":                  "",
		"2026":                      "",
	} {
		got := ""
		if first, last, ok := dates.bounds(text); ok {
			got = first.UTC().Format(time.DateTime)
			if !last.Equal(first) {
				got += " to " + last.UTC().Format(time.DateTime)
			}
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestDateAndAge(t *testing.T) {
	for timestamp, want := range map[string]string{
		"2026-03-14T11:59:30Z":      "2026-03-14 11:59 +0000 (just now)",
		"2026-03-14T12:59:00+01:00": "2026-03-14 12:59 +0100 (1 minute ago)",
		"2026-03-11T07:00:00-05:00": "2026-03-11 07:00 -0500 (3 days ago)",
		"2024-01-01T00:00:00Z":      "2024-01-01 00:00 +0000 (2 years ago)",
		"2026-03-15T00:00:00Z":      "2026-03-15 00:00 +0000 (in the future)",
		"":                          "",
	} {
		if got := dateAndAge(timestamp, moment("2026-03-14T12:00:00Z")); got != want {
			t.Errorf("%q is %q, want %q", timestamp, got, want)
		}
	}
}
