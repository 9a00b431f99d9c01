package claudecode

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

type backup struct {
	Name string    `json:"backupFileName"`
	Time time.Time `json:"backupTime"`
}

// backups are the copies in file-history/SESSION, from which Claude Code rewinds files.
type backups struct {
	disk disk.Disk
	// folder is empty unless the transcript is where Claude Code put it.
	folder string
	// latest is by the file's path, which is relative if it is in the project.
	latest map[string]backup
}

func backupsOf(h host.Host, transcript, session string) backups {
	projects := path.Dir(path.Dir(transcript))
	if path.Base(projects) != "projects" || !isName(session) {
		return backups{}
	}
	return backups{disk.Disk{Files: h.Files}, path.Dir(projects) + "/file-history/" + session, map[string]backup{}}
}

// isName keeps a transcript from naming a file in another folder.
func isName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, `/\:`)
}

func (b backups) note(line *entry) {
	switch {
	case b.folder == "":
	case line.Tracked != "":
		b.latest[line.Tracked] = line.Backup
	case line.Updated:
		agents.Decode(line.Snapshot.Backups, &b.latest)
	}
}

// before finds the copy that the call itself made. One from the start of the turn will not do: a command may have changed the file since.
func (b backups) before(edit *agents.Edit, ended time.Time) *string {
	const maxSize = 8 << 20
	for name, made := range b.latest {
		if made.Time.Before(edit.Time) || made.Time.After(ended) || !isName(made.Name) || disk.Abs(edit.Dir, disk.Slashed(name)) != edit.Path {
			continue
		}
		file := b.folder + "/" + made.Name
		if info := b.disk.Lstat(file); !info.Mode.IsRegular() || info.Size > maxSize || !b.disk.Lstat(b.folder).Mode.IsDir() {
			return nil
		}
		data, err := b.disk.Read(file)
		// The edit tools see the file with plain line ends, and so tell of it.
		if text := strings.ReplaceAll(string(data), "\r\n", "\n"); err == nil && fits(text, edit.Hunks) {
			return &text
		}
	}
	return nil
}

// fits reports whether there are hunks, and the text has their old lines in their places, white space aside.
func fits(text string, hunks []agents.Hunk) bool {
	lines := strings.Split(text, "\n")
	for _, hunk := range hunks {
		at := hunk.Line - 1
		for _, line := range hunk.Lines {
			if line[0] == '+' {
				continue
			}
			if at < 0 || at >= len(lines) || !slices.Equal(strings.Fields(lines[at]), strings.Fields(line[1:])) {
				return false
			}
			at++
		}
	}
	return len(hunks) > 0
}
