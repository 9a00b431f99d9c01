package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// meter shows progress on stderr once work proves large or slow: in one line
// that it redraws on a terminal, and otherwise in a line every two seconds.
type meter struct {
	*app
	next  time.Time
	shown bool
}

func (a *app) newMeter() *meter {
	return &meter{app: a, next: a.host.System.Now().Add(2 * time.Second)}
}

func (m *meter) show(p api.Progress) {
	const large = 1000
	now := m.host.System.Now()
	if now.Before(m.next) && (p.Total < large || m.shown && p.Done < p.Total) {
		return
	}
	line, pause := fmt.Sprintf("%s: %d/%d\n", p.Stage, p.Done, p.Total), 2*time.Second
	if m.env.Terminal {
		line, pause = clearLine+line[:len(line)-1], 100*time.Millisecond
	}
	m.next, m.shown = now.Add(pause), true
	_, _ = io.WriteString(m.host.Stderr, line)
}

const clearLine = "\r\x1b[K"

func (m *meter) clear() {
	if m.shown && m.env.Terminal {
		_, _ = io.WriteString(m.host.Stderr, clearLine)
	}
}
