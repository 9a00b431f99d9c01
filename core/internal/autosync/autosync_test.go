package autosync

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/disk"
)

type machine struct {
	host.System
	now  time.Time
	dead bool
}

func (m *machine) Now() time.Time { return m.now }
func (m *machine) Alive(int) bool { return !m.dead }

func newSchedule(t *testing.T) (Schedule, *machine) {
	h := oshost.New()
	m := &machine{System: h.System, now: time.Now()}
	return Schedule{disk.Disk{Files: h.Files}, m, filepath.ToSlash(t.TempDir()) + "/auto-sync.json"}, m
}

func TestWhenASyncIsDue(t *testing.T) {
	s, m := newSchedule(t)
	offline := errors.New("offline")
	for _, step := range []struct {
		name     string
		wait     time.Duration
		branches string
		want     Outcome
	}{
		{"at first", 0, "a", Outcome{Ran: true}},
		{"straight after a push", time.Second, "b", Outcome{Soon: true}},
		{"soon after it", shortest, "b", Outcome{Ran: true}},
		{"with nothing new", 14 * time.Minute, "b", Outcome{}},
		{"now and then", time.Minute, "b", Outcome{Ran: true, Failure: offline}},
		{"soon after a failure", time.Minute, "c", Outcome{}},
		{"failing again", retry, "c", Outcome{Ran: true, Failure: offline, Repeated: true}},
		{"mended", retry, "c", Outcome{Ran: true}},
		{"after the clock was set back", -time.Hour, "c", Outcome{Ran: true, Failure: offline}},
	} {
		m.now = m.now.Add(step.wait)
		if got, err := s.Run(step.branches, func() error { return step.want.Failure }); err != nil || got != step.want {
			t.Fatalf("%s: got %+v, %v; want %+v", step.name, got, err, step.want)
		}
	}
}

func TestASyncUnderWayIsLeftAloneUntilItsProcessDies(t *testing.T) {
	s, m := newSchedule(t)
	_, err := s.Run("a", func() error {
		m.now = m.now.Add(time.Minute)
		for _, m.dead = range []bool{false, true} {
			if got, err := s.Run("a", func() error { return nil }); err != nil || got.Ran != m.dead {
				t.Errorf("dead %v: got %+v, %v", m.dead, got, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOneOfManyGoesAheadDespiteADamagedFile(t *testing.T) {
	s, _ := newSchedule(t)
	if err := os.WriteFile(s.Path, []byte(`{"started":`), 0o644); err != nil {
		t.Fatal(err)
	}
	var runs atomic.Int32
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() {
			if _, err := s.Run("a", func() error { runs.Add(1); return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); runs.Load() != 1 {
		t.Errorf("%d syncs ran", runs.Load())
	}
}
