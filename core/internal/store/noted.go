package store

import (
	"encoding/json"
	"slices"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// SyncDir holds what sync keeps for itself.
func (s *Store) SyncDir() string { return s.Dir + "/sync" }

// Synced reports whether a sync has ever been started here.
func (s *Store) Synced() bool { return s.Disk.Lstat(s.SyncDir()).Exists }

// Turn names a prompt whose part of a conversation has grown.
type Turn struct {
	Session string `json:"session"`
	Prompt  string `json:"prompt"`
}

func (s *Store) turnsPath() string { return s.SyncDir() + "/turns.jsonl" }

// noteForSync spares the next sync from reading every session for late replies.
func (s *Store) noteForSync(session string, entries []tasklet.Entry) error {
	if !s.Synced() {
		return nil
	}
	var turns []Turn
	for _, entry := range entries {
		if entry.Event.Event != tasklet.Forgotten {
			turns = append(turns, Turn{session, entry.PromptID})
		}
	}
	return disk.Append(s.Disk, s.turnsPath(), slices.Compact(turns)...)
}

// NotedSince lists the turns that have grown since a position, and the position to ask from next.
func (s *Store) NotedSince(from int64) (turns []Turn, end int64, err error) {
	size := s.Disk.Lstat(s.turnsPath()).Size
	if size <= from {
		return nil, size, nil
	}
	data, err := s.Disk.ReadRange(s.turnsPath(), from, int(size-from))
	for _, line := range disk.Records(data) {
		var turn Turn
		if json.Unmarshal(line, &turn) == nil {
			turns = append(turns, turn)
		}
	}
	return slices.Compact(turns), from + int64(len(disk.Finished(data))), err
}
