package capture

import (
	"bytes"
	"errors"
	"math"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Binary versions seldom pack as differences, and people write no text as long as bulkyText.
const (
	bulkyBinary = 32 << 10
	bulkyText   = 1 << 20
)

// bulk is how a scan keeps a file. Any but a slight one has a history only where an agent changed it.
type bulk int

const (
	slight bulk = iota
	// longText starts at bulkyBinary in a store near its budget. It always gets a spare copy, since its lines may have to be traced.
	longText
	// largeBinary gets one while the budget has room.
	largeBinary
)

var errNoRoom = errors.New("it is large, and the store's budget had no room for a copy from before the call")

func bulkOf(data []byte, nearBudget bool) bulk {
	switch {
	case len(data) > bulkyBinary && bytes.IndexByte(data, 0) >= 0:
		return largeBinary
	case len(data) > bulkyText || len(data) > bulkyBinary && nearBudget:
		return longText
	}
	return slight
}

// keeper stores the files of one scan.
type keeper struct {
	*store.Store
	nearBudget bool
	// room is what is left for spare copies of binary files.
	room int64
	// closing is set at a call's end. What has changed by then may be the call's work, and is copied whatever the room.
	closing bool
}

func newKeeper(s *store.Store, closing bool) *keeper {
	full := s.Fullness()
	if full.Budget == 0 { // It has not been measured yet.
		full.Room = math.MaxInt64
	}
	return &keeper{s, full.Near, full.Room, closing}
}

func (k *keeper) fits(kind bulk, size int64) bool { return kind != largeBinary || size <= k.room }

// has reports whether a file that has not changed since the last scan need not be read again.
func (k *keeper) has(file knownFile) bool {
	return file.Bulk == slight || k.closing || !k.fits(file.Bulk, file.Info.Size) || k.HasSpare(file.ID)
}

func (k *keeper) keep(path string, info host.Info, mode filemode.FileMode) (knownFile, error) {
	kind := slight
	entry, err := keepFile(k.Store, path, info, mode, func(blob objects.Object) (objects.ID, error) {
		switch kind = bulkOf(blob.Data, k.nearBudget); {
		case kind == slight:
			return k.Write(blob)
		case k.closing || k.fits(kind, info.Size):
			return k.Spare(blob)
		}
		return blob.ID(), nil
	})
	return knownFile{info, entry.ID, entry.Mode, kind}, err
}

// list notes a file in a snapshot, and takes its copy from the room.
func (k *keeper) list(path gitpath.Path, file knownFile, in *snapshot) {
	if file.Bulk == slight {
		return
	}
	if in.Bulky = append(in.Bulky, path); k.fits(file.Bulk, file.Info.Size) {
		k.room -= file.Info.Size
	} else {
		in.Uncopied = append(in.Uncopied, path)
	}
}

// dropSpares deletes the copies of bulky files that have changed since or have no room, unless a call under way may need them.
func (r *recording) dropSpares(s *store.Store, scan scanned) {
	current := map[objects.ID]bool{}
	for _, path := range scan.Bulky {
		current[scan.read[string(path)].ID] = true
	}
	for _, path := range scan.Uncopied {
		delete(current, scan.read[string(path)].ID)
	}
	if outdated := s.Spares(current); len(outdated) > 0 {
		if open, _, err := openWindows(r.system, s); err == nil && len(open) == 0 {
			_ = s.DropSpares(outdated) // The next survey tries again.
		}
	}
}

// withoutSpares makes a tree fit for a checkpoint: a note stands for each bulky version that no tasklet needs.
func withoutSpares(s *store.Store, of snapshot, tree objects.ID) (objects.ID, error) {
	edits := map[string]objects.Entry{}
	for _, path := range of.Bulky {
		entry, err := objects.Lookup(s, tree, string(path))
		if err != nil {
			return tree, err
		}
		if entry.Exists() && !s.Owns(entry.ID) && !s.Repo.Has(entry.ID) {
			edits[string(path)] = objects.Entry{Mode: entry.Mode, ID: store.Unkept().ID()}
		}
	}
	if len(edits) == 0 {
		return tree, nil
	}
	if _, err := s.Write(store.Unkept()); err != nil {
		return tree, err
	}
	return objects.Patch(s, tree, edits)
}
