package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

const (
	// patience is how long a command runs before a terminal shows that it is at work.
	patience   = 700 * time.Millisecond
	redrawTime = 100 * time.Millisecond
	working    = "Working…"
	clearLine  = "\r\x1b[K"
)

// meter shows a command's progress on stderr. On a terminal that is one line, which a goroutine redraws, so that it
// appears even while nothing reports. All the command's streams pass through the meter, which makes way for them.
type meter struct {
	host host.Host
	env  Invocation
	// logs has a large job write a line now and then where stderr is no terminal.
	logs    bool
	nextLog time.Time
	logged  bool

	sync.Mutex
	// line is what to show, and drawn what the terminal has.
	line, drawn string
	// These each keep it from drawing: the cursor is inside a line, input is awaited, another program may be asking
	// the user something, or the results have begun to flow to a program that may be showing them.
	midLine, reading, awaiting, piping bool
}

// newMeter also returns the host that the command must use.
func newMeter(h host.Host, env Invocation) (*meter, host.Host) {
	m := &meter{host: h, env: env, line: working}
	if m.env.Watched = env.Watched && h.System.Getenv("TERM") != "dumb"; m.env.Watched {
		h.Stdin, h.Stdout, h.Stderr = meteredInput{m}, meteredOutput{m, h.Stdout, env.Terminal}, meteredOutput{m, h.Stderr, true}
	}
	return m, h
}

// start draws until stop is called.
func (m *meter) start() (stop func()) {
	if !m.env.Watched {
		return func() {}
	}
	done, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for pause := patience; ; pause = redrawTime {
			select {
			case <-done:
				return
			case <-time.After(pause):
				m.locked(m.draw)
			}
		}
	}()
	return func() {
		close(done)
		<-ended
		m.locked(m.clear)
	}
}

func (m *meter) locked(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
}

func (m *meter) hear(p api.Progress) {
	waits := p.Done == 0 && p.Total == 0
	if !m.env.Watched {
		m.log(p)
		return
	}
	line, asks := progressText(p), waits && m.env.Interactive
	m.locked(func() {
		// A line of its own leaves room for a question about a password.
		if asks && line != m.line {
			m.clear()
			m.put(line + "\n")
		}
		m.line, m.awaiting = line, asks
		if p.Done == p.Total && !waits {
			m.line = working
		}
	})
}

func progressText(p api.Progress) string {
	switch {
	case p.Total > 0:
		return fmt.Sprintf("%s: %d/%d", p.Stage, p.Done, p.Total)
	case p.Done > 0:
		return fmt.Sprintf("%s: %d", p.Stage, p.Done)
	}
	return term.Line(p.Stage) + "…"
}

// log writes the ends of a large stage, and otherwise a line every two seconds.
func (m *meter) log(p api.Progress) {
	const large, pause = 1000, 2 * time.Second
	if !m.logs || p.Total == 0 {
		return
	}
	now := m.host.System.Now()
	if m.nextLog.IsZero() {
		m.nextLog = now.Add(pause)
	}
	if now.After(m.nextLog) || p.Total >= large && (!m.logged || p.Done == p.Total) {
		m.nextLog, m.logged = now.Add(pause), true
		m.put(progressText(p) + "\n")
	}
}

func (m *meter) draw() {
	if m.line != m.drawn && !m.midLine && !m.reading && !m.awaiting && !m.piping {
		m.clear()
		m.put(m.line)
		m.drawn = m.line
	}
}

func (m *meter) clear() {
	if m.drawn != "" {
		m.put(clearLine)
		m.drawn = ""
	}
}

func (m *meter) put(text string) { _, _ = io.WriteString(m.host.Stderr, text) }

type meteredOutput struct {
	meter    *meter
	to       io.Writer
	terminal bool
}

func (o meteredOutput) Write(data []byte) (count int, err error) {
	m := o.meter
	m.locked(func() {
		m.clear()
		count, err = o.to.Write(data)
		if m.piping = m.piping || !o.terminal; o.terminal && count > 0 {
			m.midLine = data[count-1] != '\n'
		}
	})
	return count, err
}

type meteredInput struct{ meter *meter }

func (in meteredInput) Read(into []byte) (int, error) {
	m := in.meter
	m.locked(func() { m.clear(); m.reading = true })
	// An answer that was typed has ended its question's line.
	defer m.locked(func() { m.reading, m.midLine = false, m.midLine && !m.env.Interactive })
	return m.host.Stdin.Read(into)
}
