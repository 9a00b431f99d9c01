package past

import (
	"errors"
	"regexp"
	"time"

	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/disk"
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

// stampsPath gets a new number when an import learns to read more, so that all is read again.
func stampsPath(s *store.Store) string { return s.CacheDir() + "/imported-2.json" }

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

// holding runs some writes while no other import or undo makes its own. The hold of a process that was killed runs out.
func holding(c *catalog.Catalog, write func() error) error {
	const lease, pause = 10 * time.Second, 20 * time.Millisecond
	system, file := c.Host.System, c.Store.Dir+"/state/importing"
	for {
		held, _ := c.Store.Disk.Read(file) // There is none at first.
		since, _ := time.Parse(time.RFC3339Nano, string(held))
		if now := system.Now(); now.Sub(since).Abs() > lease {
			if err := c.Store.Disk.Swap(system, file, held, now.AppendFormat(nil, time.RFC3339Nano)); err == nil {
				return errors.Join(write(), c.Store.Disk.Delete(file))
			} else if !errors.Is(err, disk.ErrChanged) {
				return err
			}
		}
		system.Sleep(pause)
	}
}

// prepare comes before any write. Tracing begins here, unless it has begun.
func (m *importing) prepare() (err error) {
	if !m.begun {
		err = capture.Begin(m.Host.System, m.Store)
		m.begun = err == nil
	}
	return err
}

func (m *importing) saveStamps() {
	if !m.dryRun && m.Store.Exists() && m.Store.Repo.Shallowness() == "" { // More history can place more edits.
		_ = m.Store.Disk.ReplaceJSON(stampsPath(m.Store), m.known.stamps) // It is a cache.
	}
}
