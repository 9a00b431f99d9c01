package browse

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/predicate/charset"
)

// pickaxe finds the tasklets after which a file has a text more often or less, as git log -S finds commits.
type pickaxe struct {
	*catalog.Catalog
	text []byte
	// counts holds how often each blob has the text. One change's result is often the next one's start.
	counts map[objects.ID]int
	// commits is read for the first tasklet that was recorded elsewhere.
	commits map[string][]string
}

// unread is the count in a version that is erased or too large.
const unread = -1

func newPickaxe(c *catalog.Catalog, text string) *pickaxe {
	return &pickaxe{Catalog: c, text: plainEnds([]byte(text)), counts: map[objects.ID]int{}}
}

func plainEnds(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

func (p *pickaxe) read(blob objects.ID) ([]byte, error) {
	data, err := objects.ReadBlob(p.Engine, blob)
	return plainEnds(charset.Decode(data)), err
}

// differ reports whether two versions are known to have the text a different number of times.
func (p *pickaxe) differ(a, b objects.ID) bool {
	for _, blob := range []objects.ID{a, b} {
		if _, known := p.counts[blob]; known {
			continue
		}
		data, err := p.read(blob)
		if p.counts[blob] = bytes.Count(data, p.text); err != nil {
			p.counts[blob] = unread
		}
		if err != nil && !errors.Is(err, objects.ErrNotFound) {
			p.Warn("a version of a file was not searched: " + err.Error())
		}
	}
	return p.counts[a] != p.counts[b] && min(p.counts[a], p.counts[b]) != unread
}

func (p *pickaxe) matches(id string) (bool, error) {
	e, err := p.Get(id)
	if err != nil || len(e.Windows) == 0 {
		found, commitsErr := p.inCommits(e)
		return found, cmp.Or(err, commitsErr)
	}
	own := map[string]bool{}
	for _, w := range e.Windows {
		for _, change := range w.Changes {
			byGit := slices.ContainsFunc(change.Brought(), func(blob objects.ID) bool { return !p.differ(blob, change.After.ID) })
			if !byGit && !change.Guessed && p.differ(change.Before.ID, change.After.ID) {
				own[string(change.Path)] = true
			}
		}
	}
	if len(own) == 0 {
		return false, nil
	}
	// The halves of a rename cancel out, and so do edits that the tasklet took back.
	files, err := effect.Of(p.Catalog, e)
	return slices.ContainsFunc(files, func(f effect.File) bool {
		return (own[f.Path] || own[f.From]) && slices.ContainsFunc(f.Steps, func(s effect.Step) bool { return p.differ(s.Before.ID, s.After.ID) })
	}), err
}

// inCommits looks for a teammate's or a note's tasklet in its commits, among the lines that are its own.
func (p *pickaxe) inCommits(e *catalog.Entry) (found bool, err error) {
	if p.commits == nil {
		head, headErr := p.Store.Repo.Head()
		if p.commits, err = p.Engine.AllCommits(head); cmp.Or(headErr, err) != nil {
			return false, cmp.Or(headErr, err)
		}
	}
	for _, name := range p.commits[e.ID] {
		files, commit, err := effect.InCommits(p.Catalog, e, []string{name})
		for _, file := range files {
			if err == nil && !found && p.differ(file.Before().ID, file.After().ID) {
				found, err = p.inLines(e.ID, commit, file)
			}
		}
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (p *pickaxe) inLines(id string, commit objects.ID, file effect.File) (bool, error) {
	before, beforeErr := p.read(file.Before().ID)
	after, afterErr := p.read(file.After().ID)
	d := blame.Diff{Path: file.Path, From: file.From, Old: diff.Parse(before), New: diff.Parse(after)}
	touches, touchesErr := p.Engine.Touches(d, func(blame.Recorded) bool { return false }, func(other string) bool { return other == id })
	lineMap, err := p.Engine.Committed(commit, file.Path)
	ranges := catalog.Ranges(lineMap, 0, d.New.Len())
	return p.anyLine(before, func(i int) bool { return touches.Removed[i] == id }) || p.anyLine(after, func(i int) bool {
		r, traced := stats.RangeAt(ranges, i+1)
		return traced && r.Tasklets[0] == id && slices.ContainsFunc(touches.Changes, func(c diff.Change) bool { return c.New <= i && i < c.NewEnd })
	}), cmp.Or(beforeErr, afterErr, touchesErr, err)
}

// anyLine reports whether a test holds for a line, counted from 0, that has some of the text.
func (p *pickaxe) anyLine(data []byte, test func(line int) bool) bool {
	line, newline := 0, []byte("\n")
	for {
		skipped, rest, found := bytes.Cut(data, p.text)
		if !found {
			return false
		}
		line += bytes.Count(skipped, newline)
		for i := range 1 + bytes.Count(p.text[:len(p.text)-1], newline) {
			if test(line + i) {
				return true
			}
		}
		data, line = rest, line+bytes.Count(p.text, newline)
	}
}
