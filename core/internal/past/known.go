package past

import (
	"errors"
	"regexp"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// stored is what the store has already, and what it must never have again.
type stored struct {
	// sessions has the id of each by its undated id, and shared marks those that teammates have sent.
	sessions  map[string]string
	shared    map[string]bool
	forgotten map[string]bool
	// stamps has the transcripts that were read, by their digests. Without it they are read again, to no effect.
	stamps map[objects.ID]bool
}

var datePrefix = regexp.MustCompile(`^\d{4}-\d\d-\d\d-`)

// undated is the agent's id for a session. Entire's first releases put the day in front of it.
func undated(session string) string { return datePrefix.ReplaceAllString(session, "") }

func stampsPath(s *store.Store) string { return s.CacheDir() + "/imported.json" }

func readKnown(s *store.Store) (*stored, error) {
	k := &stored{sessions: map[string]string{}, shared: map[string]bool{}, forgotten: map[string]bool{}, stamps: map[objects.ID]bool{}}
	_ = s.Disk.ReadJSON(stampsPath(s), &k.stamps) // It is a cache.
	_, ownErr := s.Evidence.Refresh()
	_, teamErr := s.Team.Refresh()
	ids, idsErr := s.SessionIDs()
	for _, id := range ids {
		k.sessions[undated(id)] = id
	}
	tasklets, sharedErr := s.Team.SharedTasklets()
	for _, t := range tasklets {
		k.shared[undated(t.Session)] = true
	}
	buried, err := s.Tombstones()
	for _, id := range buried {
		k.forgotten[id] = true
	}
	return k, errors.Join(ownErr, teamErr, idsErr, sharedErr, err)
}

func (k *stored) has(session string) bool {
	return k.sessions[undated(session)] != "" || k.shared[undated(session)]
}

func stampOf(t transcript) objects.ID {
	return objects.Blob([]byte(t.Name + "\x00" + t.Session + "\x00" + t.Stamp)).ID()
}

// unchanged is never true of what the user names: they may have fetched the commits that prove it this repository's.
func (k *stored) unchanged(t transcript) bool { return !t.named && k.stamps[stampOf(t)] }

func holderPath(s *store.Store) string { return s.Dir + "/state/importing.json" }

// hold keeps two processes from storing the same session at once.
func hold(c *catalog.Catalog) error {
	system := c.Host.System
	var pid int
	if c.Store.Disk.ReadJSON(holderPath(c.Store), &pid) == nil && pid != system.PID() && system.Alive(pid) {
		return api.Errorf(api.CodeFailed, "another import is running here, in process %d; if it is not, delete %s", pid, holderPath(c.Store))
	}
	return c.Store.Disk.ReplaceJSON(holderPath(c.Store), system.PID())
}

// prepare comes before the run's first write. Tracing begins here, unless it has begun.
func (m *importing) prepare() (err error) {
	if m.writing || m.dryRun {
		return nil
	}
	if err := capture.Begin(m.Host.System, m.Store); err != nil {
		return err
	}
	if err := hold(m.Catalog); err != nil {
		return err
	}
	m.writing = true
	if _, err = m.Store.Evidence.Refresh(); err == nil {
		m.horizon, err = m.Store.Evidence.EarliestHorizon()
	}
	return err
}

func (m *importing) finish() error {
	if m.dryRun || !m.Store.Exists() {
		return nil
	}
	_ = m.Store.Disk.ReplaceJSON(stampsPath(m.Store), m.known.stamps) // It is a cache.
	if !m.writing {
		return nil
	}
	return m.Store.Disk.Delete(holderPath(m.Store))
}
