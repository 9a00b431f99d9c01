package share

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Erasure is what to forget of one session.
type Erasure struct {
	Session           string
	Tasklets, Prompts []string
}

// Forget removes text from a store. The next sync with a remote that has the text removes it there.
func Forget(system host.System, s *store.Store, erasures []Erasure) error {
	tombstones, err := s.Tombstones()
	if err != nil {
		return err
	}
	forgotten := setOf(tombstones)
	var fresh []string
	for _, e := range erasures {
		ids := slices.Clone(e.Tasklets)
		for _, prompt := range e.Prompts {
			ids = append(ids, tasklet.PromptKey(e.Session, prompt))
		}
		for _, id := range ids {
			if !forgotten[id] {
				forgotten[id], fresh = true, append(fresh, id)
			}
		}
	}
	if len(fresh) > 0 {
		err = s.Bury(fresh...)
	}
	for _, e := range erasures {
		if err == nil {
			err = s.Erase(e.Session, e.Prompts)
		}
	}
	if err != nil || !s.Synced() {
		return err
	}
	l, err := acquire(system, s, 2*defaultTimeout, "")
	if err == nil {
		defer l.release()
		err = purge(s, l)
	}
	for _, e := range erasures {
		for _, id := range e.Tasklets {
			err = cmp.Or(err, s.DropTeamText(id))
		}
	}
	if err = cmp.Or(err, s.DropTeamPrompts(forgotten)); err != nil {
		return fmt.Errorf("the text is hidden, but copies of it remain in %s until the next sync: %w", s.SyncDir(), err)
	}
	return nil
}

// withoutPrompts is a text line without the turns that have a tombstone, and the tombstones that took something.
func withoutPrompts(line []byte, forgotten map[string]bool) (rest []byte, applied []string) {
	text := &store.SharedText{}
	if len(forgotten) == 0 || decode(line, &textLine{SharedText: text}) != nil {
		return line, nil
	}
	if applied = text.Without(forgotten); len(applied) == 0 {
		return line, nil
	}
	rest, _ = disk.Line(textLine{version, text}) // If it cannot be encoded, all of it goes.
	return rest, applied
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
