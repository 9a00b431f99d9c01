// Package autosync decides when an automatic sync is due. Every editor and agent
// of a clone asks, and one file in the store lets only one of them go ahead.
package autosync

import (
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
)

const (
	// shortest is the least time from one start to the next.
	shortest = 10 * time.Second
	// retry follows a failure, or a start whose process lives and has not finished.
	retry = 5 * time.Minute
	// longest is how long teammates' traces can go unfetched.
	longest = 15 * time.Minute
)

// Schedule is the state file of one clone.
type Schedule struct {
	Disk   disk.Disk
	System host.System
	Path   string
}

type state struct {
	Started time.Time `json:"started"`
	// PID is the process that is syncing, if one is.
	PID int `json:"pid,omitempty"`
	// Branches is the remote-tracking branches as the last good sync found them.
	Branches string `json:"branches,omitempty"`
	Failing  bool   `json:"failing,omitempty"`
}

func (s Schedule) due(last state, branches string) bool {
	switch age := s.System.Now().Sub(last.Started); {
	case age >= longest || age < -shortest: // A clock that was set back must not stop syncing.
		return true
	case last.Failing || last.PID != 0 && s.System.Alive(last.PID):
		return age >= retry
	default:
		return age >= shortest && (last.PID != 0 || last.Branches != branches)
	}
}

// Outcome is what came of asking.
type Outcome struct {
	// Soon is as in api.AutoSynced.
	Ran, Soon bool
	// Failure is the sync's. It is Repeated if the one before failed too.
	Failure  error
	Repeated bool
}

// Run calls sync if one is due. Branches is any text that a push or a fetch changes.
func (s Schedule) Run(branches string, sync func() error) (Outcome, error) {
	stored, err := s.Disk.Read(s.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, err
	}
	var last state
	if json.Unmarshal(stored, &last) != nil {
		last = state{} // Losing it costs one sync.
	}
	if !s.due(last, branches) {
		return Outcome{Soon: !last.Failing && last.Branches != branches}, nil
	}
	next := state{Started: s.System.Now(), PID: s.System.PID(), Branches: last.Branches, Failing: last.Failing}
	if stored, err = s.swap(stored, next); err != nil {
		return Outcome{}, unlessOvertaken(err)
	}
	outcome := Outcome{Ran: true, Failure: sync()}
	if next.PID, next.Failing = 0, outcome.Failure != nil; !next.Failing {
		next.Branches = branches
	}
	outcome.Repeated = next.Failing && last.Failing
	_, err = s.swap(stored, next)
	return outcome, unlessOvertaken(err)
}

func (s Schedule) swap(old []byte, next state) ([]byte, error) {
	data, err := json.Marshal(next)
	if err != nil {
		return nil, err
	}
	return data, s.Disk.Swap(s.System, s.Path, old, data)
}

func unlessOvertaken(err error) error {
	if errors.Is(err, disk.ErrChanged) {
		return nil
	}
	return err
}
