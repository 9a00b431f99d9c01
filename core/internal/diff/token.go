package diff

import (
	"bytes"
	"unicode/utf8"
)

// token is a word, a punctuation character or significant space in a string.
// Commas and semicolons in code are not tokens but a property of the token
// after them, because formatters add and drop them where lines break.
type token struct {
	hash      uint64
	weight    uint8
	separator uint8 // digest of the commas and semicolons before it
	role      role
}

type role uint8

const (
	word role = 1 << iota
	opening
	closing
	comment  // lies in a line comment
	optional // comes and goes with line breaks, as a comment's leader does
	bullet   // optional only in a line that was re-wrapped
)

func (t token) is(r role) bool { return t.role&r != 0 }

// lexedLine is what alignment knows about a line that did not match outright.
type lexedLine struct {
	key    uint64 // equal for lines that differ only in layout
	tokens []token
	bag    bag
}

// lex returns the tokens of line i. The text must have been scanned.
func (t *Text) lex(i int) *lexedLine {
	if known := t.lexed[i].Load(); known != nil {
		return known
	}
	line := bytes.Trim(t.Line(i), " \t\v\f\r")
	lexed := &lexedLine{tokens: tokenize(line), bag: bagOf(line)}
	for n, tok := range lexed.tokens {
		if n > 0 {
			lexed.key += uint64(tok.separator)
		}
		lexed.key = mix(lexed.key, tok.hash)
	}
	t.lexed[i].Store(lexed)
	return lexed
}

func (t *Text) key(i int) uint64 { return t.lex(i).key }

// tokenize splits a trimmed line by rules that hold in most languages, in
// linear time. It sees one line alone: a real lexer would need the file's
// language and every line above, and one stray quote would derail the rest.
func tokenize(line []byte) []token {
	l := lexer{line: line, tokens: make([]token, 0, len(line)/3+2)}
	for l.at < len(line) {
		l.code()
	}
	markRedundantParentheses(l.tokens)
	return l.tokens
}

var (
	openParen, closeParen = hashBytes([]byte("(")), hashBytes([]byte(")"))
	equals, greater       = hashBytes([]byte("=")), hashBytes([]byte(">"))
	question, colon       = hashBytes([]byte("?")), hashBytes([]byte(":"))
	returnWord            = hashBytes([]byte("return"))
)

// markRedundantParentheses makes optional the parentheses around a whole value,
// as in "x => (a ? b : c)". Formatters add them when the value fits on one line
// and drop them when it does not. Those that hold a list are a tuple, and stay.
func markRedundantParentheses(tokens []token) {
	var open []int // of each unclosed bracket: its index if it may be redundant, or none
	for at, tok := range tokens {
		if tok.separator != 0 && len(open) > 0 {
			open[len(open)-1] = none
		}
		switch {
		case tok.is(opening) && tok.hash == openParen && startsValue(tokens[:at]):
			open = append(open, at)
		case tok.is(opening):
			open = append(open, none)
		case tok.is(closing) && len(open) > 0:
			from := open[len(open)-1]
			open = open[:len(open)-1]
			if from != none && at > from+1 && tok.hash == closeParen && endsValue(tokens[at+1:]) {
				tokens[from].role |= optional
				tokens[at].role |= optional
			}
		}
	}
}

func startsValue(before []token) bool {
	n := len(before)
	if n < 1 {
		return false
	}
	switch before[n-1].hash {
	case returnWord, question:
		return true
	case equals: // but not "==", "<=" or "!=", which bind tighter than "||"
		return n >= 2 && before[n-2].is(word|closing)
	case greater:
		return n >= 2 && before[n-2].hash == equals
	}
	return false
}

func endsValue(after []token) bool {
	return len(after) == 0 || after[0].separator != 0 || after[0].is(closing|comment) || after[0].hash == colon
}

type lexer struct {
	line      []byte
	at        int
	tokens    []token
	separator uint8
	previous  []byte // the text of the last token
	inBlock   bool   // between "/*" and "*/"
	unclosed  []byte // quotes known not to close on this line
}

func (l *lexer) emit(text []byte, r role) {
	weight := uint8(1)
	if r&word != 0 {
		weight = wordWeight(len(text))
	}
	l.tokens = append(l.tokens, token{hashBytes(text), weight, l.separator, r})
	l.separator, l.previous = 0, text
}

var anyQuote = []byte{'"'}

// plain takes one word or character, with no regard to its surroundings.
func (l *lexer) plain() {
	from := l.at
	if l.at = wordEnd(l.line, from); l.at > from {
		l.emit(l.line[from:l.at], word)
		return
	}
	l.at++
	switch c := l.line[from]; {
	case c == '\\' && l.at < len(l.line) && isQuote(l.line[l.at]):
	case isQuote(c):
		l.emit(anyQuote, 0)
	case c == '(' || c == '[' || c == '{':
		l.emit(l.line[from:l.at], opening)
	case isClosing(c):
		l.emit(l.line[from:l.at], closing)
	default:
		l.emit(l.line[from:l.at], 0)
	}
}

// code takes the next piece of the line outside strings and comments.
func (l *lexer) code() {
	c := l.line[l.at]
	switch {
	case isSpace(c):
		l.at++
	case c == '0' && (l.followedBy(l.at, "0x") || l.followedBy(l.at, "0X")):
		from := l.at
		l.at = wordEnd(l.line, from)
		l.emit(bytes.ToLower(l.line[from:l.at]), word)
	case isLetterOrDigit(c):
		l.plain()
	case c == ',' || c == ';':
		l.separator = l.separator*3 + c
		l.at++
	case isQuote(c) || c == '`':
		l.quoted()
	case c == '(' && l.arrowParameter():
	case !l.inBlock && l.lineComment():
	default:
		l.inBlock = l.followedBy(l.at, "/*") || l.inBlock && !l.followedBy(l.at, "*/")
		if isClosing(c) && !l.inTupleOfOne(c) {
			l.separator = 0
		}
		extra := l.layoutRole(c)
		count := len(l.tokens)
		if l.plain(); len(l.tokens) > count {
			l.tokens[count].role |= extra
		}
	}
}

// inTupleOfOne recognises "(x,)", where a trailing comma has a meaning.
func (l *lexer) inTupleOfOne(c byte) bool {
	n := len(l.tokens)
	return c == ')' && n >= 2 && l.tokens[n-2].is(opening)
}

// layoutRole says whether the punctuation at hand may be there only because
// the line breaks where it does.
func (l *lexer) layoutRole(c byte) role {
	first, last := l.at == 0, l.at == len(l.line)-1
	switch {
	case c == '(' && last && !l.afterCallee(), c == ')' && first, c == '\\' && last:
		return optional
	case c == '|' && first && !last && l.line[1] == ' ': // the first member of a union type
		return optional
	case c == '*' && first && (last || l.line[1] == ' '):
		return optional | bullet
	}
	return 0
}

func (l *lexer) afterCallee() bool {
	if len(l.tokens) == 0 || isSpace(l.line[l.at-1]) {
		return false
	}
	return l.tokens[len(l.tokens)-1].is(word | closing)
}

// arrowParameter takes "(x)" before "=>" as a bare "x".
func (l *lexer) arrowParameter() bool {
	end := wordEnd(l.line, l.at+1)
	if end == l.at+1 || !l.followedBy(end, ")") || !l.followedBy(l.skipSpace(end+1), "=>") {
		return false
	}
	l.emit(l.line[l.at+1:end], word)
	l.at = end + 1
	return true
}

// lineComment takes a comment that runs to the end of the line. Its leader is
// optional, so that comments can be re-wrapped, and is mixed into every token
// after it, so that code never equals the same code commented out.
func (l *lexer) lineComment() bool {
	c, end := l.line[l.at], l.at
	if c != '/' && c != '#' && c != '-' || l.at > 0 && l.line[l.at-1] == c {
		return false
	}
	for end < len(l.line) && l.line[end] == c {
		end++
	}
	spaced := end == len(l.line) || isSpace(l.line[end])
	switch {
	case c == '/' && end-l.at >= 2 && (l.at == 0 || l.line[l.at-1] != ':' && l.line[l.at-1] != '\\'): // no URL or regexp
	case c == '#' && spaced && (l.at == 0 || isSpace(l.line[l.at-1])):
	case c == '-' && spaced && l.at == 0 && end == 2:
	default:
		return false
	}
	l.separator = 0
	l.emit(l.line[l.at:end], optional|comment)
	leader := len(l.tokens) - 1
	for l.at = l.skipSpace(end); l.at < len(l.line); l.at = l.skipSpace(l.at) {
		l.plain()
	}
	for n := leader + 1; n < len(l.tokens); n++ {
		l.tokens[n].hash = mix(l.tokens[leader].hash, l.tokens[n].hash)
		l.tokens[n].role |= comment
	}
	return true
}

// quoted takes a string literal, or a lone quote if none starts here.
func (l *lexer) quoted() {
	end := l.closingQuote()
	switch {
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
	if bytes.IndexByte(l.unclosed, quote) >= 0 || quote == '\'' && l.isApostrophe() {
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
	if l.line[l.at] == '`' || end == l.at+1 || wordEnd(l.line, l.at+1) != end {
		return false
	}
	startsEntry := len(l.tokens) == 0 || l.separator != 0 || string(l.previous) == "{"
	after := l.skipSpace(end + 1)
	return startsEntry && (l.followedBy(after, ":") || l.followedBy(after, "?:"))
}

// literal takes the string that closes at end. Its spacing counts, except in
// a template's ${…}. One space between two words needs no token of its own,
// which lets quoted prose be re-wrapped.
func (l *lexer) literal(end int) {
	template, depth := l.line[l.at] == '`', 0
	for l.at <= end {
		c := l.line[l.at]
		if isSpace(c) {
			from := l.at
			l.at = l.skipSpace(from)
			implied := c == ' ' && l.at == from+1 && isWordByte(l.line[from-1]) && isWordByte(l.line[l.at])
			if depth == 0 && !implied {
				l.emit(l.line[from:l.at], 0)
			}
			continue
		}
		if template && c == '{' && (depth > 0 || l.line[l.at-1] == '$') {
			depth++
		} else if c == '}' && depth > 0 {
			depth--
		}
		l.plain()
	}
}

func (l *lexer) skipSpace(at int) int {
	for at < len(l.line) && isSpace(l.line[at]) {
		at++
	}
	return at
}

func (l *lexer) followedBy(at int, text string) bool {
	return bytes.HasPrefix(l.line[at:], []byte(text))
}

// wordEnd returns the end of the word at from, or from if there is none.
// Outside ASCII each character is a word, since many scripts use no spaces.
func wordEnd(line []byte, from int) int {
	if from < len(line) && line[from] >= utf8.RuneSelf {
		_, size := utf8.DecodeRune(line[from:])
		return from + size
	}
	for from < len(line) && isWordByte(line[from]) {
		from++
	}
	return from
}

func isWordByte(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) || c == '_' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' }
func isClosing(c byte) bool  { return c == ')' || c == ']' || c == '}' }
