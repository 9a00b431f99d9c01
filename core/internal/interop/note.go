// Package interop reads and writes other tools' formats: git-ai's authorship
// notes, and Agent Trace records. docs/git-ai.md says how they map to tasklets.
package interop

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	schema  = "authorship/3.0.0"
	divider = "---"
	// maxMetadata is the most JSON that is read. The lines of a larger note still count, with no agent's name.
	maxMetadata = 16 << 20
	// A note with more entries or sessions than these is skipped: it could take minutes, and all the memory.
	maxAttestations, maxWorks = 4 << 20, 10_000
)

var errCrowded = fmt.Errorf("it names more than %d sessions", maxWorks)

// metadata is a note's JSON.
type metadata struct {
	Schema   string            `json:"schema_version"`
	Version  string            `json:"git_ai_version,omitempty"`
	Base     string            `json:"base_commit_sha"`
	Prompts  map[string]record `json:"prompts"`
	Sessions map[string]record `json:"sessions,omitempty"`
	Humans   map[string]record `json:"humans,omitempty"`
}

type record struct {
	Agent struct {
		Tool  string `json:"tool"`
		ID    string `json:"id"`
		Model string `json:"model"`
	} `json:"agent_id"`
	Author     string            `json:"human_author,omitempty"`
	Messages   json.RawMessage   `json:"messages,omitempty"`
	Attributes map[string]string `json:"custom_attributes,omitempty"`
}

// ParseNote reads the note on a commit. An entry that cannot be read is passed over.
func ParseNote(note []byte, commit string) ([]*Work, error) {
	attestations, meta, err := splitNote(note)
	if err != nil {
		return nil, err
	}
	works, byKey := meta.exportedWorks(commit), map[string]*Work{}
	for _, w := range works {
		byKey[w.Key] = w
	}
	if len(works) > maxWorks {
		return nil, errCrowded
	}
	var path string
	claims := map[string][]claim{}
	for line := range strings.Lines(string(attestations)) {
		line = strings.TrimRight(line, "\r\n")
		entry, indented := strings.CutPrefix(line, "  ")
		if !indented {
			if path = line; len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
				path = line[1 : len(line)-1]
			}
			continue
		}
		key, ranges, _ := strings.Cut(strings.TrimSpace(entry), " ")
		spans := parseSpans(ranges)
		if path == "" || len(spans) == 0 {
			continue
		}
		session, _, _ := strings.Cut(key, "::")
		w := cmp.Or(byKey[key], byKey[session])
		if w == nil {
			if w = meta.workOf(session); w != nil {
				works, byKey[session] = append(works, w), w
			}
		}
		if len(works) > maxWorks {
			return nil, errCrowded
		}
		for _, span := range spans {
			claims[path] = append(claims[path], claim{span, w})
		}
	}
	for path, claims := range claims {
		for _, c := range disjoint(claims) {
			if c.work != nil {
				c.work.Add(Attested, path, c.Span)
			}
		}
	}
	return slices.DeleteFunc(works, func(w *Work) bool { return len(w.Files())+len(w.Lost) == 0 }), nil
}

func splitNote(note []byte) (attestations []byte, meta metadata, err error) {
	note = bytes.TrimPrefix(note, []byte("\ufeff"))
	size := 0
	for line := range bytes.Lines(note) {
		if string(bytes.TrimRight(line, "\r\n")) != divider {
			if size += len(line); size > maxAttestations {
				return nil, meta, fmt.Errorf("it has more than %d MiB of entries", maxAttestations>>20)
			}
			continue
		}
		text := note[size+len(line):]
		if len(text) > maxMetadata {
			return note[:size], meta, nil
		}
		// A field of another type is left empty, and the rest is still decoded.
		if err := json.Unmarshal(text, &meta); err != nil && meta.Schema == "" {
			return nil, meta, errors.New("its JSON cannot be read")
		}
		if !strings.HasPrefix(meta.Schema, "authorship/3.") {
			return nil, meta, fmt.Errorf("its schema is %.40q, not %s", meta.Schema, schema)
		}
		return note[:size], meta, nil
	}
	return nil, meta, errors.New("it has no divider")
}

// workOf is nil for a person's key, and for one of no known form that has no record.
func (m metadata) workOf(key string) *Work {
	found, recorded := m.Sessions[key]
	if !recorded {
		found, recorded = m.Prompts[key]
	}
	_, person := m.Humans[key]
	person = person || key == "human" || strings.HasPrefix(key, "h_") || found.Agent.Tool == "human"
	digest := (len(key) == 16 || len(key) == 7) && strings.Trim(key, "0123456789abcdef") == ""
	if agents := recorded || digest || strings.HasPrefix(key, "s_") || key == "ai_agent"; person || !agents {
		return nil
	}
	return found.work(key)
}

func (r record) work(key string) *Work {
	known := func(name string) string {
		if name == unknown {
			return ""
		}
		return name
	}
	return &Work{
		Key: key, Tool: known(r.Agent.Tool), Session: r.Agent.ID, Model: known(r.Agent.Model), Author: r.Author,
		messages: r.Messages,
	}
}

func parseSpans(text string) (spans []Span) {
	for part := range strings.SplitSeq(text, ",") {
		from, to, ranged := strings.Cut(strings.TrimSpace(part), "-")
		if !ranged {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 32)
		last, lastErr := strconv.ParseInt(to, 10, 32)
		if firstErr == nil && lastErr == nil && first >= 1 && last >= first {
			spans = append(spans, Span{int(first), int(last)})
		}
	}
	return spans
}
