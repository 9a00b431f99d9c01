package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
)

func TestTheMeterMakesWayForAllElse(t *testing.T) {
	t.Setenv("TERM", "xterm")
	step := func(m *meter, done int) {
		m.hear(api.Progress{Stage: "Reading", Done: done, Total: 9})
		m.draw()
	}
	terminal := Invocation{Watched: true, Terminal: true, Interactive: true}
	for name, c := range map[string]struct {
		env  Invocation
		play func(*meter, host.Host)
		want string
	}{
		"it redraws only a change": {terminal, func(m *meter, _ host.Host) {
			m.draw()
			step(m, 1)
			step(m, 1)
			m.start()()
		}, "Working…|Reading: 1/9|"},
		"a result gets a clean line": {terminal, func(m *meter, h host.Host) {
			step(m, 1)
			_, _ = io.WriteString(h.Stdout, "half")
			step(m, 2)
			_, _ = io.WriteString(h.Stdout, " a line\n")
			step(m, 3)
		}, "Reading: 1/9|half a line\nReading: 3/9"},
		"a pager is not written over": {Invocation{Watched: true}, func(m *meter, h host.Host) {
			step(m, 1)
			_, _ = io.WriteString(h.Stdout, "paged\n")
			step(m, 2)
		}, "Reading: 1/9|paged\n"},
		"a question stays until it is answered": {terminal, func(m *meter, h host.Host) {
			_, _ = io.WriteString(h.Stderr, "Send? ")
			step(m, 1)
			_, _ = h.Stdin.Read(make([]byte, 2))
			step(m, 2)
		}, "Send? Reading: 2/9"},
		"git can ask for a password": {terminal, func(m *meter, _ host.Host) {
			step(m, 1)
			m.hear(api.Progress{Stage: "Fetching"})
			m.draw()
		}, "Reading: 1/9|Fetching…\n"},
		"a script sees none": {Invocation{}, func(m *meter, _ host.Host) {
			defer m.start()()
			m.hear(api.Progress{Stage: "Reading", Done: 5000, Total: 5000})
		}, ""},
	} {
		var screen strings.Builder
		h := oshost.New()
		h.Stdin, h.Stdout, h.Stderr = strings.NewReader("y\n"), &screen, &screen
		c.play(newMeter(h, c.env))
		if got := strings.ReplaceAll(screen.String(), clearLine, "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
