package store

import (
	"bytes"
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
	disk        disk.Disk
	sessionPath func(id string) string
	runningDir  string
	sessions    *lru.Cache[string, *sessionFile]
}

func newJournals(d disk.Disk, runningDir string, path func(digest string) string) journals {
	return journals{d, func(id string) string { return path(objects.Digest(id)) }, runningDir, lru.New[string, *sessionFile](16 << 20)}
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
	return s.readSession(id, id, func([]byte) bool { return false })
}

// Talk is Session for a reader that lists no commands, and is spared from decoding most of them.
func (s *journals) Talk(id string) (session *tasklet.Session, problems []string, err error) {
	if _, whole := s.sessions.Get(id); whole {
		return s.Session(id)
	}
	return s.readSession(id, "\x00"+id, isPlainCommand)
}

// isPlainCommand is false for a command that may have made a commit, since a title can come from that, and for any entry that bears on one.
func isPlainCommand(line []byte) bool {
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	return bytes.HasPrefix(line, []byte(`{"event":"command",`)) && has(`,"text":"`) && !has("commit") && !has(`,"edits":true`)
}

func (s *journals) readSession(id, key string, skip func(line []byte) bool) (*tasklet.Session, []string, error) {
	file, ok := s.sessions.Get(key)
	if !ok {
		file = &sessionFile{path: s.sessionPath(id)}
	}
	path := file.path
	info := s.disk.Lstat(path)
	if info.Inode != file.info.Inode || info.Size < file.read || info != file.info && info.Size == file.info.Size {
		file = &sessionFile{path: path}
	}
	if info.Size > file.read {
		data, err := s.disk.ReadRange(path, file.read, int(info.Size-file.read))
		if err != nil {
			return nil, nil, err
		}
		for offset, line := range disk.Records(data) {
			if skip(line) {
				continue
			}
			var entry tasklet.Entry
			if err := json.Unmarshal(line, &entry); err != nil {
				file.problems = append(file.problems, unreadable(path, file.read+offset, err))
				continue
			}
			file.session.Apply(entry)
		}
		file.read += int64(len(disk.Finished(data)))
		file.info = info
		s.sessions.Put(key, file, int(info.Size))
	}
	return &file.session, file.problems, nil
}

func unreadable(path string, offset int64, cause error) string {
	return fmt.Sprintf("skipped an unreadable record at byte %d of %s: %v", offset, path, cause)
}
