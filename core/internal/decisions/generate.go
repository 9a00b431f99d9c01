package decisions

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/predicate"
)

// The outcomes of Generate.
const (
	Created   = "created"
	Updated   = "updated"
	Unchanged = "unchanged"
	Skipped   = "skipped"
)

// describable reports whether a file gets a predicate without being named.
func describable(name string) bool {
	base := path.Base(name)
	lock := strings.HasSuffix(base, ".lock") || strings.Contains(base, "-lock.") || base == "go.sum"
	return !lock && !strings.HasSuffix(base, ".predicate") && !strings.HasPrefix(base, ".env") && !gitpath.Within(name, ".tracelet")
}

// Stamped reports whether Tracelet has generated a part of a source's predicate.
func (t Tree) Stamped(source string) bool {
	data, _ := t.load(source) // One that cannot be read has no stamp.
	p, _ := predicate.Parse(data)
	return p != nil && len(readStamp(p).generated) > 0
}

// Generate drafts or refreshes a source's predicate. Known tells whether this
// clone has the tasklet whose id starts so. A new predicate needs a decision
// or, if the source was named, anything that says what it is for. Cited counts the tasklets that it credits.
func (t Tree) Generate(source string, named bool, authors []Author, known func(id string) bool, filter *publish.Filter) (status string, cited int, err error) {
	text, err := t.source(source)
	if err != nil {
		return "", 0, err
	}
	d := t.draft(source, string(text), authors, filter)
	if worth := d.decided || named && (d.stated || len(d.sections) > 0); !worth && !t.info(predicate.PathOf(source)).Exists {
		return Skipped, 0, nil
	}
	status, err = t.edit(source, text, func(p *predicate.Predicate, s *stamp) {
		m := &merger{before: s.generated}
		// What came from a teammate's tasklets cannot be drafted again here, so it stays.
		absent := slices.DeleteFunc(s.tasklets, known)
		m.merge(p, d, absent)
		s.generated, s.tasklets = m.after, append(absent, d.tasklets...)
		cited = len(slices.DeleteFunc(sections(p.Long), func(section string) bool { return creditOf(section) == "" }))
	})
	return status, cited, err
}

// edit changes a source's predicate, and stamps it as current for that text of the source.
func (t Tree) edit(source string, text []byte, change func(p *predicate.Predicate, s *stamp)) (string, error) {
	old, err := t.load(source)
	if err != nil {
		return "", err
	}
	p, status := &predicate.Predicate{Format: "markdown"}, Created
	if len(old) > 0 {
		var problems []predicate.Problem
		if p, problems = predicate.Parse(old); p == nil {
			fault := problems[slices.IndexFunc(problems, func(p predicate.Problem) bool { return !p.Warning })]
			return "", fmt.Errorf("%s:%d: %w", predicate.PathOf(source), fault.Line, fault)
		}
		status = Updated
	}
	s := readStamp(p)
	p.SourceFile = gitpath.Quote(source)
	change(p, &s)
	s.source, s.text = contentDigest(text), textDigest(p)
	p.Stamp = s.String()
	if same, err := predicate.Update(old, p); err == nil && bytes.Equal(same, old) {
		return Unchanged, nil
	}
	p.LastModified = t.System.Now().Truncate(time.Second)
	data, err := predicate.Update(old, p)
	if err != nil {
		return "", invalidError{predicate.PathOf(source), err}
	}
	if t.Preview != nil {
		t.Preview(old, data)
		return status, nil
	}
	return status, t.save(source, old, data)
}

// invalidError says why a predicate was left as it was.
type invalidError struct {
	name  string
	cause error
}

func (e invalidError) Error() string {
	return fmt.Sprintf("%s was not written, because it would not be valid:\n%v", e.name, e.cause)
}

// merger decides value by value. One that the generator offered last time is
// the generator's to replace; any other is a person's, and stays. One that was
// offered and is gone was deleted by a person, and does not come back.
type merger struct{ before, after []string }

func (m *merger) generated(field, value string) bool {
	return slices.Contains(m.before, mark(field, value))
}

func (m *merger) merge(p *predicate.Predicate, d draft, absent []string) {
	complete := len(absent) == 0
	m.text("oneLiner", &p.OneLiner, d.OneLiner, complete)
	m.text("short", &p.Short, d.Short, complete)
	if p.LastModified.IsZero() {
		p.Author = cmp.Or(p.Author, "Tracelet")
	}
	itself := func(value string) string { return value }
	p.Dependencies = mergeList(m, "dependency", p.Dependencies, d.Dependencies, itself, itself, nil)
	p.Alternatives = mergeList(m, "alternative", p.Alternatives, d.Alternatives, itself, itself, func(string) bool { return !complete })
	p.Relationships = mergeList(m, "relationship", p.Relationships, d.Relationships, relationshipText,
		func(r predicate.Relationship) string { return r.Type + " " + r.Target }, nil)

	if p.Format != "markdown" && p.Long != "" {
		return
	}
	current := slices.DeleteFunc(sections(p.Long), func(section string) bool { return section == noDecisions || p.Long == "" })
	merged := mergeList(m, "long", current, d.sections, itself,
		func(section string) string { return cmp.Or(creditOf(section), section) },
		func(section string) bool { return slices.Contains(absent, creditOf(section)) })
	p.Long, p.Format = cmp.Or(strings.Join(merged, "\n\n"), noDecisions), "markdown"
}

func relationshipText(r predicate.Relationship) string {
	return r.Type + " " + r.Target + " " + r.Description
}

func (m *merger) text(field string, current *string, offered string, replaceable bool) {
	switch {
	case *current == "" || *current == noDecisions || replaceable && m.generated(field, *current):
		*current = offered
	case !m.generated(field, *current):
		return
	}
	m.after = append(m.after, mark(field, *current))
}

// mergeList keeps the order of what stays. Two values with one key are about
// the same thing, and a generated value for which keep is true stays though it is not offered.
func mergeList[T any](m *merger, field string, current, offered []T, text, key func(T) string, keep func(T) bool) []T {
	find := func(values []T, like T) int {
		return slices.IndexFunc(values, func(value T) bool { return key(value) == key(like) })
	}
	var merged []T
	for _, value := range current {
		switch i := find(offered, value); {
		case !m.generated(field, text(value)):
			merged = append(merged, value)
		case i >= 0:
			merged, m.after = append(merged, offered[i]), append(m.after, mark(field, text(offered[i])))
		case keep != nil && keep(value):
			merged, m.after = append(merged, value), append(m.after, mark(field, text(value)))
		}
	}
	for _, value := range offered {
		if find(merged, value) >= 0 {
			continue
		}
		if !m.generated(field, text(value)) {
			merged = append(merged, value)
		}
		m.after = append(m.after, mark(field, text(value)))
	}
	return merged
}

// allGenerated reports whether a predicate holds no value that a person or an agent wrote.
func allGenerated(p *predicate.Predicate) bool {
	m := merger{before: readStamp(p).generated}
	fields := map[string][]string{
		"oneLiner": {p.OneLiner}, "short": {p.Short}, "long": sections(p.Long), "dependency": p.Dependencies,
		"alternative": p.Alternatives, "other": slices.Concat(p.Frameworks, p.Patterns, p.Tradeoffs, p.Tags),
	}
	for _, r := range p.Relationships {
		fields["relationship"] = append(fields["relationship"], relationshipText(r))
	}
	for field, values := range fields {
		if slices.ContainsFunc(values, func(value string) bool { return value != noDecisions && !m.generated(field, value) }) {
			return false
		}
	}
	return p.Description == ""
}
