package diff

import (
	"bytes"
	"path"
	"strings"
)

// dialect is what a file's language says about which differences are mere layout.
type dialect uint8

const (
	unknown    dialect = iota
	infix              // code with the usual operators and numbers
	oneQuote           // the same, and ' and " never differ in meaning
	javascript         // the same, and every operator's precedence is known
	shell              // a space ends a word, and the two quotes differ
	makefile           // shell in recipes
	dockerfile         // shell in RUN
	dialects
)

func (d dialect) isInfix() bool { return infix <= d && d <= javascript }

var suffixes = [dialects]string{
	infix:      " c h cc cpp cxx hpp cs dart go groovy java kt php pl rb rs scala swift ",
	oneQuote:   " py pyi css scss less ",
	javascript: " js jsx mjs cjs ts tsx mts cts vue svelte astro ",
	shell:      " sh bash zsh ksh dash bats bashrc bash_profile bash_aliases zshrc zshenv zprofile profile envrc ",
	makefile:   " mk mak makefile gnumakefile ",
	dockerfile: " dockerfile containerfile ",
}

func dialectOfName(name string) dialect {
	name = strings.ToLower(path.Base(name))
	suffix := " " + name[strings.LastIndexByte(name, '.')+1:] + " "
	for d, known := range suffixes {
		if strings.Contains(known, suffix) {
			return dialect(d)
		}
	}
	switch stem, _, _ := strings.Cut(name, "."); {
	case suffix == " md ":
	case stem == "makefile":
		return makefile
	case stem == "dockerfile" || stem == "containerfile":
		return dockerfile
	}
	return unknown
}

func dialectOfShebang(content []byte) dialect {
	if !bytes.HasPrefix(content, []byte("#!")) {
		return unknown
	}
	line, _, _ := bytes.Cut(content[2:min(len(content), 256)], []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "sh", "ash", "bash", "dash", "ksh", "mksh", "zsh", "bats":
			return shell
		case "node", "bun", "deno":
			return javascript
		case "python":
			return oneQuote
		}
	}
	return unknown
}

// Named returns the text as read in the language that a file's name implies.
// An alignment reads both sides in the new one's language, if that is known.
func (t *Text) Named(name string) *Text { return t.in(dialectOfName(name)) }

func (t *Text) in(d dialect) *Text {
	if d == unknown || d == t.dialect {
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

// dialectAt is the dialect of line i.
func (t *Text) dialectAt(i int) dialect {
	switch line := t.Line(i); t.dialect {
	case makefile:
		if bytes.HasPrefix(line, []byte("\t")) {
			return shell
		}
	case dockerfile:
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("RUN ")) || i > 0 && bytes.HasSuffix(t.Line(i-1), []byte(`\`)) {
			return shell
		}
	}
	return t.dialect
}
