package share

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/store"
)

// lease is how long the lock holds without a sign of life, besides the time limit of a running git.
const lease = 2 * time.Minute

// lock lets one sync at a time work in a clone. Recording and reading never
// take it. It ends with its process, or with its lease if only the module died.
type lock struct {
	disk    disk.Disk
	system  host.System
	path    string
	ticket  string
	held    []byte
	renewed time.Time
}

type holder struct {
	PID   int       `json:"pid"`
	Token uint32    `json:"token"`
	Until time.Time `json:"until"`
	// Ticket is how the host that started the sync knows it.
	Ticket string `json:"ticket,omitempty"`
}

func acquire(system host.System, s *store.Store, patience time.Duration, ticket string) (*lock, error) {
	const pause = 100 * time.Millisecond
	l := &lock{disk: s.Disk, system: system, path: holderPath(s), ticket: ticket}
	for waited := time.Duration(0); ; waited += pause {
		var other holder
		l.held, _ = l.disk.Read(l.path) // If it cannot be read, replacing it says why.
		if json.Unmarshal(l.held, &other) != nil || !system.Alive(other.PID) || system.Now().After(other.Until) {
			if err := l.extend(0); !errors.Is(err, disk.ErrChanged) {
				return l, err
			}
		} else if waited >= patience {
			return nil, fmt.Errorf("another sync is still running in this clone, in process %d", other.PID)
		}
		system.Sleep(pause)
	}
}

func holderPath(s *store.Store) string { return s.SyncDir() + "/holder" }

// Cancelled frees the lock of a sync whose instance was ended, which the process outlives.
func Cancelled(system host.System, s *store.Store, ticket string) {
	l := &lock{disk: s.Disk, system: system, path: holderPath(s)}
	l.held, _ = l.disk.Read(l.path) // It may not have got that far.
	var other holder
	if json.Unmarshal(l.held, &other) == nil && other.Ticket == ticket && other.PID == system.PID() {
		l.release()
	}
}

// extend holds the lock for some time more.
func (l *lock) extend(more time.Duration) error {
	l.renewed = l.system.Now()
	mine, err := json.Marshal(holder{l.system.PID(), rand.Uint32(), l.renewed.Add(lease + more), l.ticket})
	if err == nil {
		err = l.disk.Swap(l.system, l.path, l.held, mine)
	}
	if err != nil {
		return fmt.Errorf("cannot lock the store for syncing: %w", err)
	}
	l.held = mine
	return nil
}

// breathe belongs in long loops. It keeps the lock, and lets the module's collector run.
func (l *lock) breathe() error {
	runtime.Gosched()
	if l.system.Now().Sub(l.renewed) < lease/4 {
		return nil
	}
	return l.extend(0)
}

func (l *lock) release() { _ = l.disk.Swap(l.system, l.path, l.held, nil) } // At worst the lease runs out.
