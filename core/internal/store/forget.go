package store

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Tombstone says that a tasklet's text is never to be sent or taken in again.
type Tombstone struct {
	Tasklet string `json:"tasklet"`
}

func (s *Store) tombstonesPath() string { return s.Dir + "/forgotten.jsonl" }

// Tombstones lists the tasklets that were forgotten here or by a teammate, oldest first.
func (s *Store) Tombstones() ([]string, error) {
	data, err := s.readOptional(s.tombstonesPath())
	var ids []string
	for _, line := range disk.Records(data) {
		var tombstone Tombstone
		if json.Unmarshal(line, &tombstone) == nil && tombstone.Tasklet != "" {
			ids = append(ids, tombstone.Tasklet)
		}
	}
	return ids, err
}

// Bury adds a tombstone.
func (s *Store) Bury(id string) error {
	err := disk.Append(s.Disk, s.tombstonesPath(), Tombstone{id})
	_ = s.Disk.Replace(s.NotedPath(), nil) // At worst an editor shows the text a little longer.
	return err
}

// Erase takes the text of the tasklet that a prompt ends out of its session's journal. Bury it first.
func (s *Store) Erase(id, last string) error {
	session, _, err := s.Session(id)
	if err != nil || !session.Has(last) {
		return err
	}
	return s.Note(id, session.Forget(last)...)
}

// forgottenIn tells which prompts of a session are forgotten. It reads no session in a store where none is.
func (s *Store) forgottenIn(id string) (func(prompt string) bool, error) {
	if !s.Disk.Lstat(s.tombstonesPath()).Exists {
		return func(string) bool { return false }, nil
	}
	session, _, err := s.Session(id)
	if err != nil {
		return nil, err
	}
	return session.IsForgotten, nil
}

// blank overwrites the forgotten text in a journal. Each line keeps its length
// and the file stays where it is, so nothing that another process appends is lost.
func (s *Store) blank(id string, forgotten func(prompt string) bool) error {
	path := s.sessionPath(id)
	data, err := s.Disk.Read(path)
	if err != nil {
		return err
	}
	for offset, line := range disk.Records(data) {
		line = line[:len(line)-1]
		// A record that its writer left unfinished cannot say whose words it holds. It becomes one with no kind.
		bare := []byte("{}")
		var entry tasklet.Entry
		if json.Unmarshal(line, &entry) == nil {
			event := tasklet.WithoutText(entry.Event)
			if !forgotten(entry.PromptID) || reflect.DeepEqual(event, entry.Event) {
				continue
			}
			entry.Event = event
			if encoded, err := disk.Line(entry); err == nil && len(encoded) <= len(line)+1 {
				bare = encoded[:len(encoded)-1]
			}
		}
		padded := append(bare, bytes.Repeat([]byte(" "), len(line))...)[:len(line)]
		if err := s.Disk.Overwrite(path, offset, padded); err != nil {
			return err
		}
	}
	return s.dropAside(path) // They cannot say whose words they hold either.
}
