package diff

import (
	"bytes"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// fold ties an unfolded text to the lines that its file stores.
type fold struct {
	stored *Text
	rows   []span  // per stored line, the unfolded lines that it shows
	homes  []int32 // per unfolded line, a stored line that it came from
}

// Unfolded returns the lines that people wrote. For most files that is the text itself.
//
// For a Jupyter notebook it is each cell's lines of source and a line that ends the cell, then
// the cells' ids and what is outside the cells. So the cells read the same whether their source
// is stored as a string or as a list, and whatever running them has left.
//
// Shared and kept maps number these lines, so this definition is fixed for good.
func (t *Text) Unfolded() *Text {
	if t.fold != nil {
		return t
	}
	t.unfoldOnce.Do(func() {
		if isNotebook(t.content) {
			t.unfolded = unfoldNotebook(t)
		}
	})
	if t.unfolded == nil {
		return t
	}
	return t.unfolded
}

// UnfoldedExcerpt is Unfolded for some lines out of a notebook. It only splits the sources that are one string.
func (t *Text) UnfoldedExcerpt() *Text {
	u := newUnfolder(t)
	for row := range t.Len() {
		if value, ok := bytes.CutPrefix(bytes.TrimSpace(t.Line(row)), []byte(`"source": `)); ok && value[0] == '"' {
			u.source(value[:jsonTokenEnd(value, 0)], row)
			u.endSource()
		} else {
			u.add(t.Line(row), row, row)
		}
	}
	return u.text()
}

// IsUnfolded reports whether the text's lines are others than its file stores.
func (t *Text) IsUnfolded() bool { return t.fold != nil }

// Stored undoes Unfolded.
func (t *Text) Stored() *Text {
	if t.fold == nil {
		return t
	}
	return t.fold.stored
}

// Forms lists the text as it is stored and then, if that differs, unfolded.
func (t *Text) Forms() []*Text {
	if unfolded := t.Unfolded(); unfolded.fold != nil {
		return []*Text{unfolded.Stored(), unfolded}
	}
	return []*Text{t}
}

// Shown returns the lines [from,to) of an unfolded text that a stored line shows. There may be none.
func (t *Text) Shown(row int) (from, to int) { return t.fold.rows[row].from, t.fold.rows[row].to }

// Home returns a stored line that line i of an unfolded text came from.
func (t *Text) Home(i int) int { return int(t.fold.homes[i]) }

// unfolder is an unfolded text in the making.
type unfolder struct {
	fold
	content []byte
	starts  []int
	// pending is a line of source that has not ended, and first and last are the stored lines that hold it.
	pending     []byte
	first, last int
}

func newUnfolder(stored *Text) unfolder {
	return unfolder{fold: fold{stored: stored, rows: make([]span, stored.Len())}, starts: []int{0}}
}

// add appends a line that the stored lines from first to last show, and returns its number.
func (u *unfolder) add(line []byte, first, last int) int {
	n := len(u.homes)
	u.content = append(append(u.content, line...), '\n')
	u.starts, u.homes = append(u.starts, len(u.content)), append(u.homes, int32(first))
	for row := first; row <= last; row++ {
		u.rows[row].include(n)
	}
	return n
}

// source takes a JSON string that is a cell's source or a piece of it, and reports whether it holds any.
func (u *unfolder) source(token []byte, row int) bool {
	text := unquote(token)
	for piece := range bytes.Lines(text) {
		if len(u.pending) == 0 {
			u.first = row
		}
		if u.pending, u.last = append(u.pending, piece...), row; piece[len(piece)-1] == '\n' {
			u.endSource()
		}
	}
	return len(text) > 0
}

func (u *unfolder) endSource() {
	if len(u.pending) > 0 {
		u.add(asListed(bytes.TrimRight(u.pending, "\r\n")), u.first, u.last)
		u.pending = u.pending[:0]
	}
}

func (u *unfolder) text() *Text {
	f := u.fold
	return &Text{content: u.content, starts: u.starts, dialect: lang.Notebook, fold: &f}
}
