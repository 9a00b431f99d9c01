package store

import (
	"encoding/json"
	"fmt"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/lru"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// sessionFile is a session's journal as far as it has been read.
type sessionFile struct {
	path     string
	info     host.Info
	read     int64
	session  tasklet.Session
	problems []string
}

// journals reads sessions' journals, and remembers how far it has got.
type journals struct {
	disk                      disk.Disk
	sessionPath, contentsPath func(id string) string
	runningDir                string
	sessions                  *lru.Cache[string, *sessionFile]
	contents                  *lru.Cache[string, *contents]
	excerpts                  *lru.Cache[excerptKey, *excerpt]
}

// newJournals is given a session's files by the digest of its id.
func newJournals(d disk.Disk, runningDir string, journal, cached func(digest string) string) journals {
	const kept = 16 << 20
	return journals{
		disk: d, runningDir: runningDir,
		sessionPath:  func(id string) string { return journal(objects.Digest(id)) },
		contentsPath: func(id string) string { return cached(objects.Digest(id)) },
		sessions:     lru.New[string, *sessionFile](kept), contents: lru.New[string, *contents](kept), excerpts: lru.New[excerptKey, *excerpt](kept),
	}
}

// rest is for the end of a call.
func (s *journals) rest() {
	s.sessions.Rest()
	s.contents.Rest()
	s.excerpts.Rest()
}

// outdate follows a change that takes turns out of a journal.
func (s *journals) outdate(id string) error {
	s.sessions.Delete(id)
	s.contents.Delete(id)
	return s.disk.Delete(s.contentsPath(id))
}

// Note appends to a session's journal. The words of a forgotten turn are left out.
func (s *Store) Note(session string, entries ...tasklet.Entry) error {
	// No session is read in a store where nothing is forgotten.
	var err error
	if s.Disk.Lstat(s.tombstonesPath()).Exists {
		err = s.note(session, entries)
	} else if err = disk.Append(s.Disk, s.sessionPath(session), entries...); err == nil && s.Disk.Lstat(s.tombstonesPath()).Exists {
		err = s.blankAfter(session, entries)
	}
	if err != nil {
		return err
	}
	// An editor is not woken for each command. It shows them with the turn's next words.
	if len(entries) != 1 || entries[0].Event.Event != api.EventCommand && entries[0].Event.Event != tasklet.Edited {
		_ = s.Disk.Replace(s.NotedPath(), nil) // At worst an editor shows the entries later.
	}
	return s.noteForSync(session, entries)
}

// Session reads a session's conversation, which is empty if none was recorded.
// Problems names the records that had to be left out. The result is good
// until the next call for the same session.
func (s *journals) Session(id string) (session *tasklet.Session, problems []string, err error) {
	file, ok := s.sessions.Get(id)
	path := s.sessionPath(id)
	info := s.disk.Lstat(path)
	if !ok || rewritten(file.info, info) {
		file = &sessionFile{path: path}
	}
	if info.Size > file.read {
		data, err := s.disk.ReadRange(path, file.read, int(info.Size-file.read))
		if err != nil {
			return nil, nil, err
		}
		file.apply(file.read, data, func([]byte) bool { return false })
		file.read += int64(len(disk.Finished(data)))
		file.info = info
		s.sessions.Put(id, file, int(info.Size))
	}
	return &file.session, file.problems, nil
}

// apply decodes the lines that lie at an offset.
func (f *sessionFile) apply(at int64, data []byte, skip func(line []byte) bool) {
	for offset, line := range disk.Records(data) {
		if skip(line) {
			continue
		}
		var entry tasklet.Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			f.problems = append(f.problems, unreadable(f.path, at+offset, err))
			continue
		}
		f.session.Apply(entry)
	}
}

func unreadable(path string, offset int64, cause error) string {
	return fmt.Sprintf("skipped an unreadable record at byte %d of %s: %v", offset, path, cause)
}
