package copilot

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// edits gives the changes of a call that succeeded. detail is its diff, which older releases lack.
func (s *session) edits(in edit, detail string) []agents.Edit {
	name := disk.Slashed(in.Path)
	switch {
	case in.Path == "":
		return readDiffs(detail)
	case in.Command == "view" || !disk.IsAbs(name) && !disk.IsAbs(s.Cwd):
		return nil
	}
	made := agents.Edit{Path: disk.Abs(s.Cwd, name)}
	if diffs := readDiffs(detail); len(diffs) == 1 {
		made.Hunks = diffs[0].Hunks
	}
	if in.Old != "" {
		made.Replaced = []agents.Replacement{{Old: in.Old, New: in.New}}
	} else if in.New == "" {
		made.Created, made.After, made.Hunks = true, &in.Text, nil
	}
	return []agents.Edit{made}
}

// readDiffs reads git's format, with absolute paths.
func readDiffs(text string) (edits []agents.Edit) {
	for _, section := range strings.Split("\n"+text, "\ndiff --git ")[1:] {
		head, body, _ := strings.Cut(strings.TrimRight(section, "\n"), "\n@@")
		from, to := pathAfter(head, "\n--- a/"), pathAfter(head, "\n+++ b/")
		made := agents.Edit{Path: cmp.Or(to, from), Created: from == "", Deleted: to == "", Hunks: agents.ReadHunks("@@" + body)}
		switch last := &made.Hunks[len(made.Hunks)-1]; {
		case made.Path == "":
			continue
		case made.Created:
			made.After, made.Hunks = new(strings.Join(agents.AddedBy(made.Hunks), "\n")), nil
		case made.Deleted || len(last.Lines) == 0:
			made.Hunks = nil
		default:
			if end := last.Lines[len(last.Lines)-1]; end == " " || end[0] != ' ' { // Any other is not at the end of the file.
				last.Lines = withoutEnd(withoutEnd(last.Lines, "+"), "-")
			}
		}
		if from != "" && to != "" && from != to {
			made.From = from
		}
		edits = append(edits, made)
	}
	return edits
}

// withoutEnd takes the last line, if it is empty, out of the side of a hunk that lacks the lines with a sign.
// Copilot counts the end of a file as such a line, and may pair it with a real one of the other side.
func withoutEnd(lines []string, sign string) []string {
	for i, line := range slices.Backward(lines) {
		switch {
		case line[:1] == sign:
			continue
		case line == " ":
			lines[i] = sign
		case len(line) == 1:
			return slices.Delete(lines, i, i+1)
		}
		break
	}
	return lines
}

// pathAfter is empty for the side of a diff that has no file.
func pathAfter(head, mark string) string {
	_, rest, _ := strings.Cut(head, mark)
	name, _, _ := strings.Cut(rest, "\n")
	if name = disk.Slashed(name); name == "" || name == "dev/null" {
		return ""
	}
	return disk.Abs("/", name)
}

// backups are the copies that Copilot keeps beside a transcript, to rewind: one of each file before each prompt changed it.
type backups struct {
	disk   disk.Disk
	folder string
	// files has each copy's name, by its prompt's id and its path.
	files map[string]map[string]string
}

func backupsOf(h host.Host, transcript string) backups {
	b := backups{disk: disk.Disk{Files: h.Files}, folder: disk.Parent(transcript) + "/rewind-file-snapshots", files: map[string]map[string]string{}}
	var index struct {
		Snapshots []struct {
			EventID string
			Files   map[string]struct {
				Path     string
				Preimage struct{ BackupFile string }
			}
		}
	}
	if transcript != "" && b.small(b.folder+"/index.json") {
		_ = b.disk.ReadJSON(b.folder+"/index.json", &index) // The import can do without them.
	}
	for _, snapshot := range index.Snapshots {
		b.files[snapshot.EventID] = map[string]string{}
		for _, file := range snapshot.Files {
			b.files[snapshot.EventID][disk.Slashed(file.Path)] = file.Preimage.BackupFile
		}
	}
	return b
}

func (b backups) small(name string) bool {
	info := b.disk.Lstat(name)
	return info.Mode.IsRegular() && info.Size <= agents.MaxRecord
}

// recall gives a prompt's first edit of a file the text that it changed, if the hunks fit that.
func (s *session) recall(edit *agents.Edit) {
	name := cmp.Or(edit.From, edit.Path)
	backup := s.backups.folder + "/backups/" + path.Base(s.copies[name])
	if delete(s.copies, name); !s.backups.small(backup) {
		return
	}
	data, _ := s.backups.disk.Read(backup) // Then nothing fits.
	if _, fits := agents.Applied(string(data), edit.Hunks); fits {
		edit.Before = new(string(data))
	}
}
