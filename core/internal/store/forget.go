package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Tombstone says that a tasklet's text is never to be sent or taken in again. A prompt's has its tasklet.PromptKey.
type Tombstone struct {
	Tasklet string `json:"tasklet"`
}

func (s *Store) tombstonesPath() string { return s.Dir + "/forgotten.jsonl" }

// Tombstones lists the tasklets and prompts that were forgotten here or by a teammate, oldest first.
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

// Bury adds tombstones.
func (s *Store) Bury(ids ...string) error {
	var tombstones []Tombstone
	for _, id := range ids {
		tombstones = append(tombstones, Tombstone{id})
	}
	err := disk.Append(s.Disk, s.tombstonesPath(), tombstones...)
	_ = s.Disk.Replace(s.NotedPath(), nil) // At worst an editor shows the text a little longer.
	return err
}

// Erase takes some prompts' turns out of a session's journal. Bury them first.
func (s *Store) Erase(id string, prompts []string) error {
	session, _, err := s.Session(id)
	if err != nil {
		return err
	}
	entries := session.Forget(prompts)
	if len(entries) == 0 {
		return nil
	}
	// What a repair took out of the journal cannot say whose words it holds.
	return errors.Join(s.Note(id, entries...), s.dropAside(s.sessionPath(id)))
}

// note appends to a journal in which turns may be forgotten, and leaves their words out.
func (s *journals) note(id string, entries []tasklet.Entry) error {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if silenced, err := s.Silences(id, entry); err != nil {
			return err
		} else if silenced {
			entries[i].Event = tasklet.WithoutText(entry.Event)
		}
	}
	if err := disk.Append(s.disk, s.sessionPath(id), entries...); err != nil {
		return err
	}
	return s.blankAfter(id, entries)
}

// blankAfter follows an append. If another process has forgotten the turn meanwhile, whichever of the two appended last blanks it.
func (s *journals) blankAfter(id string, entries []tasklet.Entry) error {
	for _, entry := range entries {
		if silenced, err := s.Silences(id, entry); err != nil {
			return err
		} else if !silenced {
			continue
		}
		session, _, err := s.Session(id)
		if err != nil {
			return err
		}
		return errors.Join(s.blank(id, session), s.dropCommands(id, session, entries))
	}
	return nil
}

// blank overwrites the forgotten text in a journal. Each line keeps its length
// and the file stays where it is, so nothing that another process appends is lost.
func (s *journals) blank(id string, session *tasklet.Session) error {
	path := s.sessionPath(id)
	data, err := s.disk.Read(path)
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
			if !session.Silences(entry.Event) || reflect.DeepEqual(event, entry.Event) {
				continue
			}
			entry.Event = event
			if encoded, err := disk.Line(entry); err == nil && len(encoded) <= len(line)+1 {
				bare = encoded[:len(encoded)-1]
			}
		}
		padded := append(bare, bytes.Repeat([]byte(" "), len(line))...)[:len(line)]
		if err := s.disk.Overwrite(path, offset, padded); err != nil {
			return err
		}
	}
	return nil
}
