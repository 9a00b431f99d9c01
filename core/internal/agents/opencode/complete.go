package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// place is a folder in which a session worked. Only version 1 names root, its work tree.
type place struct {
	dir, root, project string
	// certain says that a move led here.
	certain bool
}

// abs gives nothing for a relative name in a folder that is not known.
func (p *place) abs(name string) string {
	if name = disk.Slashed(name); name == "" || !disk.IsAbs(p.dir) && !disk.IsAbs(name) {
		return ""
	}
	return disk.Abs(p.dir, name)
}

// step is one answer of the model, with its calls.
type step struct {
	*place
	time int64
	// start and end are OpenCode's snapshots of the work tree.
	start, end string
	// ranOther says that a shell command or an unknown tool ran, and ranGit that a command mentioned git.
	ranOther, ranGit bool
	// changed has the files that differ between the snapshots, whole or from the work tree's root.
	changed []string
}

// spelt makes a name absolute, in the case that git saw. Most file systems of macOS and Windows let the model use any.
func (s *step) spelt(name string) string {
	path, respelt := s.abs(name), ""
	for _, changed := range s.changed {
		if changed = disk.Slashed(changed); !disk.IsAbs(changed) {
			changed = "/" + changed
		}
		if strings.HasSuffix(path, changed) {
			return path
		}
		if at := len(path) - len(changed); at >= 0 && !s.ranOther && strings.EqualFold(path[at:], changed) {
			respelt = path[:at] + changed
		}
	}
	return cmp.Or(respelt, path)
}

// edit is a change whose names may still be relative, with what may tell the whole file.
type edit struct {
	agents.Edit
	during        *step
	ofTurn, shown version
}

// version is a file as it was at some time before an edit.
type version struct {
	text *string
	time int64
	// after is the file some time after the edit. It may hold anyone's changes.
	after *string
	// listing is the result of a read, in place of text.
	listing json.RawMessage
}

// source is the file's name before the edit.
func (e *edit) source() string {
	if e.From != "" {
		return e.From
	}
	return e.Path
}

// overwrites reports whether the edit says nothing of what it replaced. A patch that adds a file does not look for one.
func (e *edit) overwrites() bool {
	return e.After != nil && e.Before == nil && e.Replaced == nil && e.Hunks == nil
}

// complete fills in Before and After. lastEdit is when the session or a subagent last edited the file.
//
// The sources also hold what people and commands did. So After is taken only if the edit's own hunks explain
// all of it, and Before only if no other edit came between, and no git command may have.
func (e *edit) complete(from *snapshots, lastEdit int64) {
	if e.Before != nil || e.during.ranGit && e.overwrites() {
		return
	}
	known := version{time: e.during.time}
	if lastEdit < known.time {
		known.text = from.file(e.during.place, e.during.start, e.source())
	}
	inSnapshot := known.text != nil
	if !inSnapshot {
		known = e.ofTurn
	}
	if known.text == nil && e.overwrites() {
		known = version{text: listedFile(e.shown.listing, *e.After), time: e.shown.time}
	}
	if known.text == nil || lastEdit >= known.time {
		return
	}
	if e.overwrites() {
		e.Before, e.Created = known.text, false
		return
	}
	if _, fits := agents.Applied(*known.text, e.Hunks); !fits {
		return
	}
	if inSnapshot {
		known.after = from.file(e.during.place, e.during.end, e.Path)
	}
	if known.after != nil && e.explains(*known.text, *known.after) {
		e.Before, e.After = known.text, known.after
	} else if !e.during.ranOther {
		e.Before = known.text
	}
}

// explains reports whether the edit's hunks are all that differs between two texts, indentation aside.
func (e *edit) explains(before, after string) bool {
	expected, fits := agents.Applied(before, e.Hunks)
	return fits && !e.Deleted && slices.EqualFunc(expected, slices.Collect(strings.Lines(after)), agents.SameLine)
}

// listedFile takes the numbers off a read that showed a whole file. A read hides
// the line ends, so they are taken to be those of the text that replaced the file.
func listedFile(listing json.RawMessage, like string) *string {
	var output string
	agents.Decode(listing, &output)
	var lines []string
	for line := range strings.Lines(output) {
		if text, ok := strings.CutPrefix(line, strconv.Itoa(len(lines)+1)+": "); ok {
			lines = append(lines, strings.TrimRight(text, "\r\n"))
		} else if len(lines) > 0 {
			break
		}
	}
	first, _, _ := strings.Cut(output, "\n")
	whole := strings.Contains(output, fmt.Sprintf("\n\n(End of file - total %d lines)", len(lines))) ||
		strings.HasPrefix(first, "Read file ") && strings.HasSuffix(first, fmt.Sprintf(", lines 1-%d", len(lines)))
	if len(lines) == 0 || !whole || strings.Contains(output, "... (line truncated") {
		return nil
	}
	end := "\n"
	if strings.Contains(like, "\r\n") {
		end = "\r\n"
	}
	text := strings.Join(lines, end)
	if strings.HasSuffix(like, "\n") {
		text += end
	}
	return &text
}
