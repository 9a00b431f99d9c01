package store

import (
	"encoding/json"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// NotedPath is a file that is replaced whenever a conversation grows, so that a host need watch only one.
func (s *Store) NotedPath() string { return s.Dir + "/state/noted" }

// SessionIDs lists the sessions that have a journal.
func (s *Store) SessionIDs() ([]string, error) {
	var ids []string
	folders, err := s.Disk.Names(s.Dir + "/sessions")
	for _, folder := range folders {
		names, _ := s.Disk.Names(s.Dir + "/sessions/" + folder) // A stray file holds no sessions.
		for _, name := range names {
			if !strings.HasSuffix(name, ".jsonl") {
				continue
			}
			if id := s.sessionIn(s.Dir + "/sessions/" + folder + "/" + name); id != "" {
				ids = append(ids, id)
			}
		}
	}
	return ids, err
}

// sessionIn reads as much of a journal as it takes to learn whose it is, which its name does not tell.
func (s *Store) sessionIn(path string) string {
	for size := 4 << 10; ; size *= 16 {
		data, err := s.Disk.ReadRange(path, 0, size)
		for _, line := range disk.Records(data) {
			var entry tasklet.Entry
			if json.Unmarshal(line, &entry) == nil && s.sessionPath(entry.SessionID) == path {
				return entry.SessionID
			}
		}
		if err != nil || len(data) < size {
			return ""
		}
	}
}
