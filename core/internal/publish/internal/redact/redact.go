// Package redact takes secrets out of text that is about to leave the store.
//
// The built-in rules are one hand-written pass over the bytes, because Go's
// regular expressions manage only a few megabytes a second in WebAssembly.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// Options adds to the built-in rules.
type Options struct {
	// Patterns are Go regular expressions, sought within each line. Where one
	// has a group named "secret", only that group is replaced.
	Patterns []string
	// Home, unless empty, is a folder whose path becomes "~".
	Home string
}

// Redactor applies the rules. The zero value has the built-in ones.
type Redactor struct {
	patterns []*pattern
	homes    []string
}

// Finding is one secret that was replaced.
type Finding struct {
	// Kind is a phrase such as "GitHub token".
	Kind string
	// Line counts from 1.
	Line int
}

// span is a secret's place in a text.
type span struct {
	start, end int
	kind       string
}

// New returns a Redactor. It fails only for a pattern that CheckPattern refuses.
func New(options Options) (*Redactor, error) {
	r := &Redactor{homes: spellings(options.Home)}
	for _, source := range options.Patterns {
		p, err := parsePattern(source)
		if err != nil {
			return nil, err
		}
		r.patterns = append(r.patterns, p)
	}
	return r, nil
}

// Text is Redact without the findings.
func (r *Redactor) Text(text string) string {
	text, _ = r.Redact(text)
	return text
}

// Redact replaces each secret with Marker. Every line keeps its number, and
// redacting the result again changes nothing. The home folder is no finding.
func (r *Redactor) Redact(text string) (string, []Finding) {
	var findings []Finding
	// A replacement can uncover a match, so the rules run until none is left.
	// Each round leaves fewer bytes outside markers, which ends the loop.
	for {
		spans := builtIn(text)
		for _, p := range r.patterns {
			spans = p.find(text, spans)
		}
		redacted, found := replace(text, spans)
		findings = append(findings, found...)
		for _, home := range r.homes {
			redacted = shorten(redacted, home)
		}
		if redacted == text {
			slices.SortStableFunc(findings, func(a, b Finding) int { return a.Line - b.Line })
			return text, findings
		}
		text = redacted
	}
}

func replace(text string, spans []span) (string, []Finding) {
	if len(spans) == 0 {
		return text, nil
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	out.Grow(len(text))
	var findings []Finding
	copied, line := 0, 1
	for i := 0; i < len(spans); i++ {
		s := spans[i]
		for ; i+1 < len(spans) && spans[i+1].start < s.end; i++ {
			s.end = max(s.end, spans[i+1].end)
		}
		start, end := max(pastMarker(text, s.start), copied), beforeMarker(text, s.end)
		if start >= end || strings.TrimSpace(strings.ReplaceAll(text[start:end], Marker, "")) == "" {
			continue
		}
		line += strings.Count(text[copied:start], "\n")
		findings = append(findings, Finding{Kind: s.kind, Line: line})
		out.WriteString(text[copied:start])
		out.WriteString(Marker)
		for hidden := range strings.Lines(text[start:end]) {
			if body, ended := strings.CutSuffix(hidden, "\n"); ended {
				out.WriteString(hidden[len(strings.TrimSuffix(body, "\r")):])
				line++
			}
		}
		copied = end
	}
	out.WriteString(text[copied:])
	return out.String(), findings
}

// beforeMarker moves a position that is inside a marker to the marker's start.
func beforeMarker(text string, at int) int {
	from := max(0, at-len(Marker)+1)
	if i := strings.Index(text[from:min(len(text), at+len(Marker)-1)], Marker); i >= 0 {
		return from + i
	}
	return at
}

// pastMarker moves a position that is inside a marker to the marker's end.
func pastMarker(text string, at int) int {
	if start := beforeMarker(text, at); start < at {
		return start + len(Marker)
	}
	return at
}

// spellings lists the ways in which a folder's path is written. A root has none.
func spellings(home string) []string {
	home = strings.TrimRight(strings.ReplaceAll(home, `\`, "/"), "/")
	switch {
	case !strings.Contains(home, "/"):
		return nil
	case home[1] == ':':
		return []string{home, strings.ReplaceAll(home, "/", `\`), strings.ReplaceAll(home, "/", `\\`)}
	}
	return []string{home}
}

// shorten leaves alone a longer name, and a path that only ends like the folder's.
func shorten(text, home string) string {
	var out strings.Builder
	copied := 0
	for from := 0; ; {
		i := strings.Index(text[from:], home)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(home)
		dotted := at(text, from) == '.' && is(text, from+1, word)
		if !is(text, start-1, word) && at(text, start-1) != '.' && at(text, start-1) != '~' && !is(text, from, word) && !dotted {
			out.WriteString(text[copied:start])
			out.WriteByte('~')
			copied = from
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
