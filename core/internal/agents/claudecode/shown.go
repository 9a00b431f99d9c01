package claudecode

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// A subagent's lines do not say what a Write replaced. But Claude Code lets it overwrite
// only a file that it has read and that has not changed since, so its last Read tells.

const (
	readTool = "Read"
	// maxShown is how many bytes of listings are held, and a Read cuts off at readLimit lines or characters of a line.
	maxShown  = 8 << 20
	readLimit = 2000
)

// shown has the files that were read whole, by subagent and path.
type shown struct {
	files map[[2]string]listing
	size  int
}

// listing is a Read's result, with the replacements made since. Few are ever wanted, so it is decoded late.
type listing struct {
	content json.RawMessage
	since   []replacement
}

func (s *shown) note(subagent string, c call, content json.RawMessage) {
	var in struct {
		File   string `json:"file_path"`
		Offset int    `json:"offset"`
		Limit  int    `json:"limit"`
	}
	agents.Skim(c.input, &in)
	key := [2]string{subagent, disk.Abs(c.dir, disk.Slashed(in.File))}
	switch {
	case in.Offset > 1 || in.Limit > 0 || len(content) > maxShown:
		delete(s.files, key)
	case bytes.HasPrefix(content, []byte(`"File unchanged`)):
	default:
		if s.size += len(content); s.files == nil || s.size > maxShown {
			s.files, s.size = map[[2]string]listing{}, len(content)
		}
		s.files[key] = listing{content: bytes.Clone(content)}
	}
}

// recall gives an edit that overwrites a file what was there, and keeps the listing up with any other.
func (s *shown) recall(subagent string, edit *agents.Edit) {
	key := [2]string{subagent, edit.Path}
	l, known := s.files[key]
	switch delete(s.files, key); {
	case !known:
	case edit.Replaced != nil:
		for _, r := range edit.Replaced {
			l.since = append(l.since, replacement(r))
		}
		s.files[key] = l
	case edit.Before == nil && edit.Hunks == nil && !edit.Created:
		edit.Before = l.file()
	}
}

// file is nil unless the listing was whole, and each replacement since fits it.
func (l listing) file() *string {
	listed, _ := readContent(l.content)
	listed, notice, _ := strings.Cut(listed, "\n\n<system-reminder>")
	lines := strings.Split(listed, "\n")
	if notice = strings.ToLower(notice); len(lines) >= readLimit || strings.Contains(notice, "truncated") || strings.Contains(notice, "partial") {
		return nil
	}
	for i, line := range lines {
		rest, numbered := strings.CutPrefix(strings.TrimLeft(line, " "), strconv.Itoa(i+1))
		text, parted := strings.CutPrefix(rest, "\t")
		if !parted {
			text, parted = strings.CutPrefix(rest, "→")
		}
		if lines[i] = text; !numbered || !parted || len(text) >= readLimit {
			return nil
		}
	}
	whole := agents.Edit{Before: new(strings.Join(lines, "\n"))}
	if len(l.since) == 0 {
		return whole.Before
	}
	replace(&whole, l.since)
	return whole.After
}
