package diff

import (
	"bytes"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// quoted takes a string literal, or a lone quote if none starts here.
func (l *lexer) quoted() {
	end := l.closingQuote()
	switch {
	case end == none && l.line[l.at] == '`' && bytes.HasSuffix(l.line, []byte("${")):
		l.literal(len(l.line) - 1)
	case end == none:
		l.plain()
	case l.isObjectKey(end):
		l.emit(l.line[l.at+1:end], word)
		l.at = end + 1
	default:
		l.literal(end)
	}
}

func (l *lexer) closingQuote() int {
	quote := l.line[l.at]
	if bytes.IndexByte(l.unclosed, quote) >= 0 || quote == '\'' && l.dialect != lang.Shell && l.isApostrophe() {
		return none
	}
	for at := l.at + 1; at < len(l.line); at++ {
		switch l.line[at] {
		case '\\':
			at++
		case quote:
			return at
		}
	}
	l.unclosed = append(l.unclosed, quote)
	return none
}

// isApostrophe tells "don't" from a string with a prefix, such as f'…'.
func (l *lexer) isApostrophe() bool {
	if l.at == 0 || !isLetterOrDigit(l.line[l.at-1]) {
		return false
	}
	return len(l.previous) > 2 || len(bytes.Trim(l.previous, "bfruBFRU")) > 0
}

func (l *lexer) isObjectKey(end int) bool {
	if l.line[l.at] == '`' || end == l.at+1 || l.dialect != lang.JavaScript && interpolates(l.line[l.at:end]) || wordEnd(l.line, l.at+1) != end {
		return false
	}
	startsEntry := len(l.tokens) == 0 || l.separator != 0 || string(l.previous) == "{"
	after := l.skipSpace(end + 1)
	return startsEntry && (l.followedBy(after, ":") || l.followedBy(after, "?:"))
}

// interpolates reports whether a string holds "$name", "${", "$(" or "#{".
func interpolates(text []byte) bool {
	for at := 1; at < len(text); at++ {
		c := text[at]
		if text[at-1] == '$' && (isWordByte(c) || c == '{' || c == '(') || text[at-1] == '#' && c == '{' {
			return true
		}
	}
	return false
}

// literal takes the string that closes at end. Its spacing counts, except in
// a template's ${…}. One space between two words needs no token of its own,
// which lets quoted prose be re-wrapped.
func (l *lexer) literal(end int) {
	template, depth, exact := l.line[l.at] == '`', 0, l.exactQuotes
	l.exactQuotes = exact || !template && l.dialect != lang.OneQuote && l.dialect != lang.JavaScript && interpolates(l.line[l.at:end])
	for l.at <= end {
		c, count := l.line[l.at], len(l.tokens)
		if isSpace(c) {
			from := l.at
			l.at = l.skipSpace(from)
			implied := c == ' ' && l.at == from+1 && isWordByte(l.line[from-1]) && isWordByte(l.line[l.at])
			if depth == 0 && !implied {
				l.emit(l.line[from:l.at], quoted)
			}
			continue
		}
		if template && c == '{' && (depth > 0 || l.line[l.at-1] == '$') {
			depth++
		} else if c == '}' && depth > 0 {
			depth--
		}
		if depth > 0 && c != '{' && c != '}' && c != '`' && c != '/' && c != '#' {
			l.code()
		} else {
			l.plain()
		}
		for n := count; n < len(l.tokens); n++ {
			l.tokens[n].role |= quoted
		}
	}
	l.exactQuotes = exact
}
