package share

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Forget removes a tasklet's text from a store. Session and prompt are empty
// for a teammate's. The next sync with a remote that has the text removes it there.
func Forget(system host.System, s *store.Store, id, session, prompt string) error {
	tombstones, err := s.Tombstones()
	if err == nil && !slices.Contains(tombstones, id) {
		err = s.Bury(id)
	}
	if err == nil && session != "" {
		err = s.Erase(session, prompt)
	}
	if err != nil || !s.Synced() {
		return err
	}
	l, err := acquire(system, s, 2*defaultTimeout, "")
	if err == nil {
		defer l.release()
		err = purge(s, l)
	}
	if err = cmp.Or(err, s.DropTeamText(id)); err != nil {
		return fmt.Errorf("the text is hidden, but copies of it remain in %s until the next sync: %w", s.SyncDir(), err)
	}
	return nil
}

// purge applies new tombstones to the mirrors, without the network.
func purge(s *store.Store, l *lock) error {
	tombstones, err := s.Tombstones()
	if err != nil || len(tombstones) == 0 {
		return err
	}
	names, err := s.Disk.Names(mirrorsDir(s))
	for _, name := range names {
		m, openErr := openMirror(s, l, name)
		if openErr == nil {
			openErr = m.purge(tombstones)
		}
		m.Release()
		err = cmp.Or(err, openErr)
	}
	return err
}

func (m *mirror) purge(tombstones []string) error {
	if m.Tombstones < len(tombstones) {
		for _, id := range tombstones[m.Tombstones:] {
			if err := m.store.DropTeamText(id); err != nil {
				return err
			}
		}
		u, err := unite(m, m.ref(keptRef), tombstones)
		if err != nil {
			return err
		}
		// Even if the kept files never had the text: a dry run may have fetched it, and a refused push leaves its objects.
		m.Soiled = true
		if err := u.keep(len(tombstones)); err != nil {
			return err
		}
	}
	if !m.Soiled {
		return nil
	}
	return m.tidy()
}
