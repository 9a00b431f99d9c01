package store

import (
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Size is the bytes that the store's files take, in blocks of 4 KiB. It leaves the budget to the caller.
func (s *Store) Size() (size api.DiskUse, err error) {
	const block = 4 << 10
	parts := map[string]*int64{
		"objects": &size.Versions, "spare": &size.Spare, "sessions": &size.Conversations, "cache": &size.Caches,
		"team": &size.Shared, "team.jsonl": &size.Shared, "sync": &size.Shared, "evidence.jsonl": &size.Attribution, "erased": &size.Attribution,
	}
	files, err := s.Disk.Walk(s.Dir)
	for _, file := range files {
		bytes := (file.Size + block - 1) / block * block
		top, _, _ := strings.Cut(strings.TrimPrefix(file.Path, s.Dir+"/"), "/")
		part := parts[top]
		if part == nil {
			part = &size.Other
		}
		*part, size.Bytes = *part+bytes, size.Bytes+bytes
	}
	return size, err
}

// Fullness is what the last measuring found.
type Fullness struct {
	Budget int64 `json:"budget"`
	// Near is set from four fifths of the budget on, and Over from all of it.
	Near bool `json:"near,omitempty"`
	Over bool `json:"over,omitempty"`
	// Room is how many bytes of spare copies the budget allows.
	Room int64 `json:"room"`
	// Until is when to measure again.
	Until time.Time `json:"until"`
}

func (s *Store) fullnessPath() string { return s.Dir + "/state/fullness.json" }

// Fullness is the zero value until the store has been measured.
func (s *Store) Fullness() (f Fullness) {
	_ = s.Disk.ReadJSON(s.fullnessPath(), &f) // It is then measured at the next prompt.
	return f
}

// SetFullness keeps it for other processes.
func (s *Store) SetFullness(f Fullness) error { return s.Disk.ReplaceJSON(s.fullnessPath(), f) }
