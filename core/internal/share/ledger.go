package share

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// ledger is a set of digests that only grows. It remembers which records have
// been made or taken in here, and what each remote has been sent.
type ledger struct {
	journal *store.Evidence
	// added is what has been added and not yet written.
	added []objects.ID
	fresh map[objects.ID]bool
	err   error
}

func openLedger(s *store.Store) *ledger {
	l := &ledger{journal: s.Ledger, fresh: map[objects.ID]bool{}}
	_, l.err = l.journal.Refresh()
	return l
}

func digest(parts ...string) objects.ID {
	id, _ := objects.ParseID(objects.Digest(parts...)) // A digest is an id.
	return id
}

// has keeps its first failure for write to report.
func (l *ledger) has(id objects.ID) bool {
	if l.fresh[id] || l.err != nil {
		return l.fresh[id]
	}
	var held bool
	held, l.err = l.journal.Holds(id)
	return held
}

// add reports whether the digest is new.
func (l *ledger) add(id objects.ID) bool {
	if l.has(id) {
		return false
	}
	l.fresh[id], l.added = true, append(l.added, id)
	return true
}

func (l *ledger) write() error {
	if l.err != nil || len(l.added) == 0 {
		return l.err
	}
	var records []store.Record
	for chunk := range slices.Chunk(l.added, 40) {
		records = append(records, store.Record{Digests: chunk})
	}
	l.added = nil
	return l.journal.Append(records...)
}

// seenKey stands for an evidence line that was made or taken in here.
func seenKey(line []byte) objects.ID { return objects.Blob(line).ID() }

// withheldKey stands for a tasklet's evidence line that left without its text, for whichever remote.
func withheldKey(line []byte) objects.ID { return digest("withheld line", string(line)) }
