package interop

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// unknown is git-ai's word for a name that it lacks.
	unknown = "unknown"
	// attribute starts the name of a session's custom attribute for one tasklet. The trace's id follows.
	attribute = "tracelet_"
	// keyDigits is how many hex digits name a session or a trace.
	keyDigits = 14
)

// extra is what the format has no field for. It is a custom attribute's value, as JSON.
type extra struct {
	Tasklet string `json:"tasklet"`
	Model   string `json:"model,omitempty"`
	Unattested
}

// Nameable reports whether a note can hold a path.
func Nameable(path string) bool { return utf8.ValidString(path) && !strings.ContainsAny(path, "\r\n") }

// FormatNote writes the note for a commit. Each Work is one tasklet's, and its spans are in order.
func FormatNote(works []*Work, commit string) ([]byte, error) {
	meta := metadata{Schema: schema, Base: commit, Prompts: map[string]record{}, Sessions: map[string]record{}}
	entries, works := map[string][]string{}, slices.Clone(works)
	slices.SortStableFunc(works, func(a, b *Work) int { return cmp.Compare(a.Tasklet, b.Tasklet) })
	for _, w := range works {
		tool := cmp.Or(map[string]string{"claude-code": "claude"}[w.Tool], w.Tool, unknown)
		id := cmp.Or(w.Session, w.Tasklet)
		sum := sha256.Sum256([]byte(tool + ":" + id))
		session, trace := "s_"+hex.EncodeToString(sum[:])[:keyDigits], fmt.Sprintf("t_%.*s", keyDigits, w.Tasklet)
		r, ok := meta.Sessions[session]
		if !ok {
			r = record{Author: w.Author, Attributes: map[string]string{}}
			r.Agent.Tool, r.Agent.ID, r.Agent.Model = tool, id, cmp.Or(w.Model, unknown)
			meta.Sessions[session] = r
		}
		value, err := json.Marshal(extra{w.Tasklet, w.Model, w.Unattested})
		if err != nil {
			return nil, err
		}
		r.Attributes[attribute+trace] = string(value)
		for path, spans := range w.Lines {
			entries[string(path)] = append(entries[string(path)], "  "+session+"::"+trace+" "+formatSpans(spans)+"\n")
		}
	}
	var note bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		name := path
		if strings.ContainsFunc(path, unicode.IsSpace) || path == divider || strings.HasPrefix(path, `"`) || strings.HasPrefix(path, "\ufeff") {
			name = `"` + path + `"`
		}
		slices.Sort(entries[path])
		note.WriteString(name + "\n" + strings.Join(entries[path], ""))
	}
	note.WriteString(divider + "\n")
	encoder := json.NewEncoder(&note)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(meta)
	return note.Bytes(), err
}

func formatSpans(spans []Span) string {
	parts := make([]string, len(spans))
	for i, span := range spans {
		if parts[i] = fmt.Sprint(span[0]); span[1] > span[0] {
			parts[i] += fmt.Sprint("-", span[1])
		}
	}
	return strings.Join(parts, ",")
}

// exportedWorks lists the tasklets that FormatNote put into the attributes, still without their attested lines.
func (m metadata) exportedWorks(commit string) (works []*Work) {
	for _, session := range slices.Sorted(maps.Keys(m.Sessions)) {
		r := m.Sessions[session]
		for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
			var more extra
			trace, ours := strings.CutPrefix(name, attribute)
			if !ours || json.Unmarshal([]byte(r.Attributes[name]), &more) != nil || more.Tasklet == "" || m.workOf(session) == nil {
				continue
			}
			w := r.work(session + "::" + trace)
			// git-ai renumbers the attested lines when it takes a note through a rebase, and not these.
			if w.Tasklet, w.Model = more.Tasklet, more.Model; m.Base == commit && m.Version == "" {
				w.Unattested = more.Unattested
			}
			works = append(works, w)
		}
	}
	return works
}

// Exported lists the tasklets of a note that is just as FormatNote wrote it. For any other note it is empty.
func Exported(note []byte) (tasklets []string) {
	_, meta, _ := splitNote(note) // A bad note has no works.
	works, _ := ParseNote(note, meta.Base)
	for _, w := range works {
		tasklets = append(tasklets, w.Tasklet)
	}
	again, err := FormatNote(works, meta.Base)
	if err != nil || !bytes.Equal(again, note) {
		return nil
	}
	return tasklets
}
