package codex

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tracelet/tracelet/core/internal/agents"
)

// A patch can add a file over one that exists, and Codex does not keep what was there. But the model can
// retype a person's uncommitted lines only if it has read them, so the last listing of the file stands for it.

// maxShown is how many bytes of listings a thread holds.
const maxShown = 8 << 20

// listing is what a command printed of one file. Few are ever wanted, so it is decoded late.
type listing struct {
	path     string
	output   json.RawMessage
	numbered bool
	// limit is the most lines that it may have, or 0.
	limit int
	// since is the hunks of each patch that has changed the file.
	since [][]agents.Hunk
}

var (
	// listCommand matches a command that does nothing but print a file, or some of its lines.
	listCommand = sync.OnceValue(func() *regexp.Regexp {
		const file, lines = `("[^"$\x60\\]+"|'[^']+'|[\w./:@+-]+)`, `sed -n ['"]?(\d+),(\d+)p['"]?`
		return regexp.MustCompile(`^(?:(cat|cat -n|nl -ba)|` + lines + `) ` + file + `(?: *\| *` + lines + `)?$`)
	})
	cutMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+ \w+ (truncated|omitted)|omitted \d+ of`) })
)

// ran notes a command that has succeeded, if it listed a file.
func (t *thread) ran(command json.RawMessage, cwd string, output json.RawMessage) {
	var words []string
	if agents.Skim(command, &words); len(words) != 3 || len(output) > maxShown {
		return
	}
	// Whatever else names a file may have changed it, or shown the model that it has changed.
	t.shown = slices.DeleteFunc(t.shown, func(l listing) bool { return strings.Contains(words[2], path.Base(l.path)) })
	match := listCommand().FindStringSubmatch(words[2])
	folder, err := url.Parse(cwd)
	if match == nil || err != nil || match[2] != "" && match[5] != "" {
		return
	}
	if folder.Scheme == "file" {
		if cwd = folder.Path; strings.Index(cwd, ":") == len("/C") {
			cwd = cwd[1:]
		}
	}
	l := listing{path: within(within(t.dir, cwd), strings.Trim(match[4], `"'`)), numbered: match[1] != "" && match[1] != "cat"}
	if first := match[2] + match[5]; first != "" && first != "1" {
		return
	}
	l.limit, _ = strconv.Atoi(match[3] + match[6])
	l.output = bytes.Clone(output)
	t.shown = append(t.shown, l)
	for at, size := len(t.shown)-1, 0; at >= 0; at-- {
		if size += len(t.shown[at].output) + 4096; size > maxShown {
			t.shown = slices.Delete(t.shown, 0, at+1)
			break
		}
	}
}

// recall gives an edit that overwrites a file what was there, and keeps the listings up with any other.
func (t *thread) recall(edit *agents.Edit) {
	if at := slices.IndexFunc(t.shown, func(l listing) bool { return l.path == edit.Path }); at >= 0 && edit.From == "" {
		if edit.Hunks != nil {
			t.shown[at].since = append(t.shown[at].since, edit.Hunks)
			return
		}
		if edit.After != nil {
			edit.Before = t.shown[at].file()
		}
	}
	t.shown = slices.DeleteFunc(t.shown, func(l listing) bool { return l.path == edit.Path || l.path == edit.From })
}

// file is nil unless the listing was whole, and each patch since fits it.
func (l listing) file() *string {
	var text string
	agents.Skim(l.output, &text)
	lines := slices.Collect(strings.Lines(text))
	if text == "" || l.limit > 0 && len(lines) >= l.limit || cutMark().MatchString(text) {
		return nil
	}
	for i := 0; l.numbered && i < len(lines); i++ {
		var ok bool
		if lines[i], ok = strings.CutPrefix(strings.TrimLeft(lines[i], " "), strconv.Itoa(i+1)+"\t"); !ok {
			return nil
		}
	}
	text = strings.Join(lines, "")
	for _, hunks := range l.since {
		patched, fits := agents.Applied(text, hunks)
		if !fits {
			return nil
		}
		for i, line := range patched {
			patched[i] = strings.TrimSuffix(line, "\n") + "\n"
		}
		text = strings.Join(patched, "")
	}
	return &text
}
