package store

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Tidy spends about the budget on packing, if that is due, and then trims the caches.
func (s *Store) Tidy(budget time.Duration) error {
	if !s.Exists() || !s.own.Untidy() {
		return nil
	}
	// The lease only spares processes from doing the same work. Nothing depends on it.
	const term = 30 * time.Second
	release, ok := s.Disk.Lease(s.system, s.Dir+"/state/packing", term)
	if !ok {
		return nil
	}
	defer release()
	const someShelves = 64
	_, trimErr := s.trimCaches(someShelves)
	return errors.Join(s.own.Tidy(s.system.Now, budget), trimErr)
}

// What is derived for a file is cached on one of 256 shelves, which keeps the newest few for each file.
const (
	cachedPerFile = 6
	shelfFiles    = 64
	shelfBytes    = 512 << 10
)

// derivedDir holds the shelves.
func (s *Store) derivedDir() string { return s.CacheDir() + "/derived" }

// CachePath is where to cache something derived for a subject, such as a file. The key is everything that it depends on.
func (s *Store) CachePath(kind, subject string, key ...string) string {
	file := objects.Digest(subject)
	return s.derivedDir() + "/" + file[:2] + "/" + kind + file[2:18] + "-" + objects.Digest(key...)
}

// trimCaches trims some shelves, from a random one on, and tells how many files it removed.
func (s *Store) trimCaches(count int) (removed int, err error) {
	shelves, err := s.Disk.Names(s.derivedDir())
	start := rand.IntN(len(shelves) + 1)
	for i := range min(count, len(shelves)) {
		stale, listErr := s.staleOnShelf(s.derivedDir() + "/" + shelves[(start+i)%len(shelves)])
		err = errors.Join(err, listErr)
		for _, path := range stale {
			err = errors.Join(err, s.Disk.Delete(path))
		}
		removed += len(stale)
	}
	return removed, err
}

func (s *Store) staleOnShelf(shelf string) (stale []string, err error) {
	files, err := s.Disk.List(shelf)
	slices.SortStableFunc(files, func(a, b disk.File) int { return cmp.Compare(b.Modified, a.Modified) })
	versions, kept, size := map[string]int{}, 0, int64(0)
	for _, file := range files {
		owner := file.Path[:strings.LastIndexByte(file.Path, '-')+1]
		if versions[owner]++; versions[owner] > cachedPerFile || kept >= shelfFiles || size > shelfBytes {
			stale = append(stale, file.Path)
			continue
		}
		kept, size = kept+1, size+file.Size
	}
	return stale, err
}
