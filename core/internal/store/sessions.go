package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// NotedPath is a file that is replaced whenever a conversation grows, so that a host need watch only one.
func (s *Store) NotedPath() string { return s.Dir + "/state/noted" }

// SessionIDs lists the sessions that have a journal.
func (s *Store) SessionIDs() ([]string, error) {
	var ids []string
	files, err := s.sessionFiles()
	for _, file := range files {
		if id := s.firstEntry(file.Path).SessionID; id != "" {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// LastHeard gives, for each tool, the time of the last prompt in the session that it wrote to last.
func (s *Store) LastHeard() (map[string]time.Time, error) {
	heard := map[string]time.Time{}
	files, err := s.sessionFiles()
	slices.SortStableFunc(files, func(a, b disk.File) int { return cmp.Compare(b.Modified, a.Modified) })
	for _, file := range files {
		first := s.firstEntry(file.Path)
		if _, known := heard[first.Tool]; known || first.Tool == "" {
			continue
		}
		session, err := s.Turn(first.SessionID, "", Talk)
		if err != nil {
			return nil, err
		}
		if !session.IsImported(session.Latest()) {
			heard[first.Tool] = session.LatestTime()
		}
	}
	return heard, err
}

func (s *Store) sessionFiles() ([]disk.File, error) {
	var files []disk.File
	folders, err := s.Disk.Names(s.Dir + "/sessions")
	for _, folder := range folders {
		listed, _ := s.Disk.List(s.Dir + "/sessions/" + folder) // A stray file holds no sessions.
		for _, file := range listed {
			if strings.HasSuffix(file.Path, ".jsonl") {
				files = append(files, file)
			}
		}
	}
	return files, err
}

// firstEntry reads as much of a journal as it takes to learn whose it is, which its name does not tell.
func (s *journals) firstEntry(path string) tasklet.Entry {
	for size := 4 << 10; ; size *= 16 {
		data, err := s.disk.ReadRange(path, 0, size)
		for _, line := range disk.Records(data) {
			var entry tasklet.Entry
			if json.Unmarshal(line, &entry) == nil && s.sessionPath(entry.SessionID) == path {
				return entry
			}
		}
		if err != nil || len(data) < size {
			return tasklet.Entry{}
		}
	}
}
