package share

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// receive takes in the files that have arrived. It can be repeated, so the
// mirror keeps them only afterwards. Text goes first, and a reader who sees a tasklet finds its words.
func (s *syncing) receive(u *union, tombstones []string) error {
	known := map[string]bool{}
	for _, id := range tombstones {
		known[id] = true
	}
	for _, file := range u.arrived {
		if id := buried(file.Path); id != "" {
			if err := s.drop(id, known[id]); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(u.arrived, func(file objects.Delta) bool { return buried(file.Path) != "" }) {
		if err := s.store.DropTeamPrompts(u.forgotten); err != nil {
			return err
		}
	}
	for _, file := range progress.Each(s.store.Progress, "Taking in conversations", u.arrived) {
		if isText(file.Path) {
			if err := s.eachLine(u, file, func(line []byte) error { return s.receiveText(u, line) }); err != nil {
				return err
			}
		}
	}
	for _, file := range progress.Each(s.store.Progress, "Taking in attribution", u.arrived) {
		if isEvidence(file.Path) {
			if err := s.receiveEvidence(u, file); err != nil {
				return err
			}
		} else if !isText(file.Path) && buried(file.Path) == "" {
			s.skip(file.Path, errNewer)
		}
	}
	_, err := s.store.Team.RefreshArrivals() // So that the next blame finds both indexes built.
	return err
}

// drop obeys a tombstone. The words of a tasklet that was recorded here are its author's to erase.
func (s *syncing) drop(id string, known bool) error {
	s.mirror.Soiled = true
	if err := s.store.DropTeamText(id); err != nil || known {
		return err
	}
	s.result.Dropped++
	if s.isOwn(id) {
		s.warn("a teammate forgot your tasklet %s, so it is no longer shared; 'tracelet forget %[1]s' erases your own copy", id)
	}
	return s.store.Bury(id)
}

func (s *syncing) isOwn(id string) bool {
	windows, _ := s.store.Evidence.OfTasklet(id) // Readers prefer own evidence in any case.
	return s.store.MayShare(windows)
}

func (s *syncing) eachLine(u *union, file objects.Delta, take func(line []byte) error) error {
	if u.oversized[file.After.ID] {
		s.skip(file.Path, fmt.Errorf("it is larger than %d MiB", maxFile>>20))
		return nil
	}
	data, err := u.read(file.After.ID)
	s.reading = file.Path
	for line := range bytes.Lines(data) {
		if len(bytes.TrimSpace(line)) > 0 && err == nil {
			err = take(line)
		}
	}
	return err
}

func (s *syncing) receiveText(u *union, line []byte) error {
	text, err := readText(line)
	switch {
	case err != nil:
		s.skip(s.reading, err)
	case u.forgotten[text.Tasklet]:
	case s.isOwn(text.Tasklet):
		s.warnOfForgotten(text)
	default:
		text.Without(u.forgotten)
		return s.store.KeepTeamText(text)
	}
	return nil
}

// warnOfForgotten names the prompts that a teammate took out of a tasklet that was recorded here.
func (s *syncing) warnOfForgotten(text *store.SharedText) {
	for _, e := range text.Events {
		if e.Event != tasklet.Forgotten {
			continue
		}
		if session, err := s.store.Turn(e.SessionID, e.PromptID, store.Talk); err == nil && session.Has(e.PromptID) && !session.IsForgotten(e.PromptID) {
			s.warn("a teammate forgot a prompt of your tasklet %s, so it is no longer shared; 'tracelet forget %s/%s' erases your own copy",
				text.Tasklet, e.SessionID, e.PromptID)
		}
	}
}

func (s *syncing) receiveEvidence(u *union, file objects.Delta) error {
	var records []store.Record
	err := s.eachLine(u, file, func(line []byte) error {
		record, err := readEvidence(line)
		switch {
		case err != nil:
			s.skip(file.Path, err)
		case record.Tasklet != nil && s.isOwn(record.Tasklet.ID):
			s.keepHold(record.Tasklet.ID, line)
		case s.ledger.add(seenKey(line)):
			if records = append(records, record); record.Tasklet != nil {
				s.received[record.Tasklet.ID] = true
			}
		}
		return s.ledger.err
	})
	if err == nil && len(records) > 0 {
		err = s.store.Team.Append(records...)
	}
	if err != nil {
		return err
	}
	return s.ledger.write()
}

// keepHold knows a remote under a new address by a line that left here without its text, and goes on withholding that.
func (s *syncing) keepHold(id string, line []byte) {
	if s.ledger.has(withheldKey(line)) {
		s.ledger.add(s.holdKey(id))
	}
}

// rehearseHolds finds for a dry run the holds that receiving would keep. They are not written.
func (s *syncing) rehearseHolds(u *union) error {
	for _, file := range u.arrived {
		if !isEvidence(file.Path) {
			continue
		}
		err := s.eachLine(u, file, func(line []byte) error {
			if record, err := readEvidence(line); err == nil && record.Tasklet != nil {
				s.keepHold(record.Tasklet.ID, line)
			}
			return s.ledger.err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// skip warns of the first few records that are left out, and counts the rest.
func (s *syncing) skip(name string, cause error) {
	if s.skipped++; s.skipped <= maxSkipWarnings {
		s.warn("skipped a record in %.100q of %s: %v", name, s.remote, cause)
	}
}

const maxSkipWarnings = 10
