package decisions

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Author is a tasklet whose lines survive in a file.
type Author struct {
	api.Tasklet
	Lines  int
	Ranges []api.Range
	// Added is the lines that it added to the file, trimmed. Like the rest, it is empty for a teammate's tasklet.
	Added []string
	// Created is set if the file did not exist before it.
	Created bool
	// Elsewhere has the symbols that it added to other files, and others the terms that it added to each.
	Elsewhere map[string]bool
	others    []map[string]int
}

func (a Author) shortID() string { return a.ID[:min(len(a.ID), idLength)] }

// rival is the most of some terms that the tasklet added to any other file of code.
func (a Author) rival(terms map[string]int) (most int) {
	for _, other := range a.others {
		most = max(most, shared(terms, other))
	}
	return most
}

// authors lists the tasklets that last wrote a line of a file, in the order of their first lines.
func (g *generation) authors(source string) ([]Author, error) {
	text, lineMap, err := g.LineMap(source, api.BlameParams{Path: source})
	if err != nil {
		return nil, err
	}
	var authors []Author
	for _, r := range catalog.Ranges(lineMap, 0, text.Len()) {
		id := r.Tasklets[0]
		i := slices.IndexFunc(authors, func(a Author) bool { return a.ID == id })
		if i < 0 {
			found, err := g.Get(id)
			if err != nil {
				return nil, err
			}
			i = len(authors)
			authors = append(authors, g.author(found, source))
		}
		authors[i].Lines += r.End - r.Start + 1
		authors[i].Ranges = append(authors[i].Ranges, r)
	}
	return authors, nil
}

func (g *generation) author(e *catalog.Entry, source string) Author {
	const mostFiles = 40
	a := Author{Tasklet: g.Describe(e, false), Elsewhere: map[string]bool{}}
	for i, delta := range e.Deltas() {
		_, test := lang.Tested(delta.Path)
		switch {
		case delta.Path == source || len(e.Files) == 1: // A lone file may have been renamed since.
			a.Added = append(a.Added, g.added(delta)...)
			a.Created = a.Created || !delta.Before.Exists()
		case i < mostFiles && !test && !lang.IsProse(delta.Path):
			text := strings.Join(g.added(delta), "\n")
			a.others = append(a.others, termsOf(text))
			for _, symbol := range lang.Symbols(delta.Path, text) {
				a.Elsewhere[symbol.Name] = a.Elsewhere[symbol.Name] || !symbol.Value
			}
		}
	}
	return a
}

// added lists the lines that only the later version has. A version that cannot be read counts as empty.
func (g *generation) added(delta objects.Delta) (lines []string) {
	read := func(entry objects.Entry) string {
		if !entry.Exists() {
			return ""
		}
		data, _ := objects.ReadBlob(g.Engine, entry.ID)
		return string(data)
	}
	before := map[string]bool{"": true}
	for line := range strings.Lines(read(delta.Before)) {
		before[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(read(delta.After)) {
		if line = strings.TrimSpace(line); !before[line] {
			lines = append(lines, line)
		}
	}
	return lines
}
