package cli

import (
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

const day = 24 * time.Hour

// unit is a measure of age. Months and years go by the calendar when counting back.
type unit struct {
	name, abbreviation string
	length             time.Duration
	months             int
}

var units = []unit{
	{"year", "y", 365 * day, 12},
	{"month", "mo", 30 * day, 1},
	{"week", "w", 7 * day, 0},
	{"day", "d", day, 0},
	{"hour", "h", time.Hour, 0},
	{"minute", "min", time.Minute, 0},
	{"second", "s", time.Second, 0},
}

// moment reads a recorded timestamp, keeping its offset. A bad one is the zero time.
func moment(timestamp string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, timestamp)
	return parsed
}

// age needs no time zone, of which the module knows none.
func age(timestamp string, now time.Time) string {
	then := moment(timestamp)
	elapsed := now.Sub(then)
	switch {
	case then.IsZero():
		return ""
	case elapsed < -time.Minute:
		return "in the future"
	}
	for _, u := range units {
		if elapsed >= max(u.length, time.Minute) {
			return plural(int(elapsed/u.length), u.name) + " ago"
		}
	}
	return "just now"
}

func dateAndAge(timestamp string, now time.Time) string {
	then := moment(timestamp)
	if then.IsZero() {
		return timestamp
	}
	return then.Format("2006-01-02 15:04 -0700") + " (" + age(timestamp, now) + ")"
}

// calendar reads the dates that people type.
type calendar struct {
	now time.Time
	// local takes a wall-clock time, spelled as UTC, to its moment in the user's zone.
	local func(wall time.Time) time.Time
}

// bounds gives the first and last moment that text stands for. They differ for a whole day.
func (c calendar) bounds(text string) (first, last time.Time, ok bool) {
	text = strings.TrimSpace(text)
	if wall, ok := c.wholeDay(strings.ToLower(text)); ok {
		return c.local(wall), c.local(wall.Add(day)).Add(-time.Nanosecond), true
	}
	first, ok = c.instant(text)
	return first, first, ok
}

func (c calendar) wholeDay(text string) (wall time.Time, ok bool) {
	if text != "today" && text != "yesterday" {
		wall, err := time.Parse("2006-1-2", text)
		return wall, err == nil
	}
	now := c.now.UTC().Truncate(time.Second)
	offset := now.Sub(c.local(now))
	wall = now.Add(offset).Truncate(day)
	if text == "yesterday" {
		wall = wall.Add(-day)
	}
	return wall, true
}

func (c calendar) instant(text string) (time.Time, bool) {
	spaced := strings.Replace(strings.ToUpper(text), "T", " ", 1)
	for _, clock := range []string{"2006-1-2 15:04:05", "2006-1-2 15:04"} {
		if wall, err := time.Parse(clock, spaced); err == nil {
			return c.local(wall), true
		}
		for _, zone := range []string{"Z07:00", "Z0700", " Z07:00", " Z0700"} {
			if exact, err := time.Parse(clock+zone, spaced); err == nil {
				return exact, true
			}
		}
	}
	return c.ago(strings.ToLower(text))
}

// ago reads "2 days ago", git's "2.days.ago", "2d" and "now".
func (c calendar) ago(text string) (time.Time, bool) {
	if text == "now" {
		return c.now, true
	}
	name := strings.TrimLeft(text, "0123456789")
	count, err := strconv.Atoi(text[:len(text)-len(name)])
	name = strings.Trim(strings.TrimSuffix(name, "ago"), " .")
	for _, u := range units {
		if err != nil || name != u.name && name != u.name+"s" && name != u.abbreviation {
			continue
		}
		// A Duration holds 292 years, and no trace is that old.
		count = int(min(int64(count), int64(200*365*day/u.length)))
		if u.months > 0 {
			return c.now.AddDate(0, -count*u.months, 0), true
		}
		return c.now.Add(-time.Duration(count) * u.length), true
	}
	return time.Time{}, false
}

// localTime asks git, which has the time zone database that the module lacks.
// Where git fails, so does the command that wants the date, with a better message.
func (a *app) localTime(wall time.Time) time.Time {
	// Git reads other years as something else, without complaint.
	if wall.Year() <= 1970 || wall.Year() >= 2099 {
		return wall
	}
	output, err := a.host.System.Run(host.Command{
		Args: []string{"git", "rev-parse", "--since=" + wall.Format(time.DateTime)},
		Dir:  a.env.Dir,
	})
	seconds, parseErr := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(string(output.Stdout)), "--max-age="), 10, 64)
	if err != nil || parseErr != nil {
		return wall
	}
	return time.Unix(seconds, 0)
}
