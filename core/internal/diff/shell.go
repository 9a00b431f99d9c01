package diff

import "strings"

// shellWords takes a line of shell. A token that continues a word differs from
// one that starts a word. Spaces count for nothing only around the shell's
// operators and in arithmetic, which is where a formatter changes them.
func (l *lexer) shellWords() {
	const redirections, operators = "|&<>", "|&<>();"
	among := func(set string, c byte) bool { return strings.IndexByte(set, c) >= 0 }
	arithmetic := false
	for l.at < len(l.line) {
		c, before, count := l.line[l.at], byte(' '), len(l.tokens)
		if l.at > 0 {
			before = l.line[l.at-1]
		}
		joined := !isSpace(before) && !arithmetic
		switch {
		case c == '<' || c == '>':
			joined = joined && (isDigit(before) || among(redirections, before))
		case c == '(':
			joined = joined && among("$=<>(", before)
		case among(operators, c):
			joined = joined && c != ')' && among(redirections, before)
		case before == ')':
			joined = joined && c != '{'
		default:
			joined = joined && !among(operators, before)
		}
		arithmetic = l.followedBy(l.at, "((") || arithmetic && !l.followedBy(l.at, "))")
		switch {
		case isSpace(c):
			l.at++
		case c == ';':
			l.separator = l.separator*3 + c
			l.at++
		case c == '#' && l.lineComment():
		case c == '\\' && l.at == len(l.line)-1:
			l.emit(l.line[l.at:], optional)
			return
		case c == '\\': // What it escapes, be that a space or a quote, is part of the word.
			l.emit(l.line[l.at:l.at+2], 0)
			l.at += 2
		case isQuote(c):
			if end := l.closingQuote(); end != none {
				l.literal(end)
			} else {
				l.plain()
			}
		default:
			l.plain()
		}
		if joined && len(l.tokens) > count {
			l.tokens[count].hash = mix(l.tokens[count].hash, 1)
		}
	}
}
