package diff

import (
	"bytes"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// Named returns the text as read in the language that a file's name implies.
// An alignment reads both sides in the new one's language, if that is known.
func (t *Text) Named(name string) *Text { return t.in(lang.DialectOfName(name)) }

func (t *Text) in(d lang.Dialect) *Text {
	if d == lang.Unknown || d == t.dialect || t.fold != nil {
		return t
	}
	if t.readings[d].Load() == nil {
		t.readings[d].CompareAndSwap(nil, &Text{content: t.content, starts: t.starts, binary: t.binary, dialect: d})
	}
	return t.readings[d].Load()
}

// alike reads two texts in one dialect.
func alike(old, new *Text) (*Text, *Text) {
	old = old.in(new.dialect)
	return old, new.in(old.dialect)
}

// code is line i as its language reads it: in a notebook, without the JSON around it.
func (t *Text) code(i int) []byte {
	if t.dialect == lang.Notebook {
		return listedSource(t.Line(i))
	}
	return t.Line(i)
}

// dialectAt is the dialect of line i.
func (t *Text) dialectAt(i int) lang.Dialect {
	switch line := t.Line(i); t.dialect {
	case lang.Notebook:
		return lang.OneQuote
	case lang.Makefile:
		if bytes.HasPrefix(line, []byte("\t")) {
			return lang.Shell
		}
	case lang.Dockerfile:
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("RUN ")) || i > 0 && bytes.HasSuffix(t.Line(i-1), []byte(`\`)) {
			return lang.Shell
		}
	}
	return t.dialect
}
