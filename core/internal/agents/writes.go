package agents

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// maxEdited is the largest file in which an edit's place is looked for. No larger one is traced.
const maxEdited = 8 << 20

// Write is one change in an edit's arguments: New takes the place of Old or, without that, is whole lines.
type Write struct{ Path, Old, New string }

// PatchWrites gives the writes of a patch in the format of apply_patch, or nil if it is none.
func PatchWrites(patch string) (writes []Write) {
	names, added := ReadPatch(patch)
	for _, name := range names {
		writes = append(writes, Write{Path: name})
	}
	if len(writes) > 0 && len(added) > 0 {
		writes[0].New = strings.Join(added, "\n") + "\n"
	}
	return writes
}

// Written gives the whole lines that the payload's writes will make of the files as they are now. It is nil without writes.
func (d *Delivery) Written() (lines []string) {
	if d.Writes == nil {
		return nil
	}
	lines = []string{}
	files := map[string]string{}
	for _, write := range d.Writes {
		old, written := strings.ReplaceAll(write.Old, "\r\n", "\n"), write.New
		text, known := files[write.Path]
		if !known && old != "" {
			text = d.textOf(write.Path)
		}
		if old != "" && strings.Contains(text, old) {
			written = replacedLines(text, old, written)
			text = strings.ReplaceAll(text, old, write.New)
		}
		if old != "" {
			files[write.Path] = text
		}
		for line := range strings.Lines(written) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}

// replacedLines gives the lines of a text that hold old, with that replaced.
func replacedLines(text, old, replacement string) string {
	var lines strings.Builder
	for at := strings.Index(text, old); at >= 0; at = strings.Index(text, old) {
		start, end := strings.LastIndexByte(text[:at], '\n')+1, at+len(old)
		// The rest of the last line joins, unless both texts end a line.
		if !strings.HasSuffix(old, "\n") || replacement != "" && !strings.HasSuffix(replacement, "\n") || start < at && replacement == "" {
			rest, _, _ := strings.Cut(text[end:], "\n")
			end += len(rest)
		}
		if made := strings.ReplaceAll(text[start:end], old, replacement); made != "" {
			lines.WriteString(strings.TrimSuffix(made, "\n") + "\n")
		}
		text = text[end:]
	}
	return lines.String()
}

// textOf is empty for a file that cannot be read, which the edit then cannot read either.
func (d *Delivery) textOf(name string) string {
	path, err := d.Disk.Realpath(disk.Abs(d.Cwd, name))
	if err != nil {
		return ""
	}
	if info := d.Disk.Lstat(path); !info.Mode.IsRegular() || info.Size > maxEdited {
		return ""
	}
	data, _ := d.Disk.Read(path)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// Landing tells whether an edit has reached the disk. It holds none of the edit's words.
type Landing struct {
	// Files has each file's size and time as the edit began, and Lines the digests of some lines that it writes.
	Files map[string]string
	Lines []string
}

// Landing is that of the payload's writes, which make the lines.
func (d *Delivery) Landing(lines []string) *Landing {
	const sample = 64
	l := &Landing{Files: map[string]string{}}
	for _, write := range d.Writes {
		path := disk.Abs(d.Cwd, write.Path)
		l.Files[path] = FileAt(d.Host, path, d.Disk.Lstat(path)).Stamp
	}
	for i := len(lines) - 1; i >= 0; i -= 1 + len(lines)/sample {
		if line := strings.TrimSpace(lines[i]); line != "" {
			l.Lines = append(l.Lines, objects.Digest(line))
		}
	}
	return l
}

// Landed reports whether every file has changed, and the lines are in them.
func (d *Delivery) Landed(l *Landing) bool {
	held := map[string]bool{}
	for path, stamp := range l.Files {
		if FileAt(d.Host, path, d.Disk.Lstat(path)).Stamp == stamp {
			return false
		}
		for line := range strings.Lines(d.textOf(path)) {
			held[objects.Digest(strings.TrimSpace(line))] = true
		}
	}
	return !slices.ContainsFunc(l.Lines, func(line string) bool { return !held[line] })
}
