package diff

import (
	"bytes"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// token is a word, a punctuation character or significant space in a string.
// Commas and semicolons in code are not tokens but a property of the token
// after them, because formatters add and drop them where lines break.
type token struct {
	hash      uint64
	weight    uint8
	separator uint8 // digest of the commas and semicolons before it
	role      role
	char      byte // the first of its text
}

type role uint8

const (
	word role = 1 << iota
	opening
	closing
	comment  // lies in a line comment
	optional // comes and goes with line breaks, as a comment's leader does
	bullet   // optional only in a line that was re-wrapped
	quoted   // lies in a string
	leading  // is the first of its line
)

func (t token) is(r role) bool { return t.role&r != 0 }

// lexedLine is what alignment knows about a line that did not match outright.
type lexedLine struct {
	key      uint64 // equal for lines that differ only in layout
	tokens   []token
	bag      bag
	trailing uint8 // the separator after the last token
}

// lex returns the tokens of line i. The text must have been scanned.
func (t *Text) lex(i int) *lexedLine {
	if known := t.lexed[i].Load(); known != nil {
		return known
	}
	line := bytes.Trim(t.unicodeLine(i), " \t\v\f\r")
	lexed := &lexedLine{bag: bagOf(line)}
	lexed.tokens, lexed.trailing = tokenize(line, t.dialectAt(i))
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
// linear time. It sees one line alone: a real lexer would need
// every line above, and one stray quote would derail the rest.
func tokenize(line []byte, d lang.Dialect) (tokens []token, trailing uint8) {
	l := lexer{line: line, dialect: d, tokens: make([]token, 0, len(line)/3+2), exactQuotes: d == lang.Shell}
	if d == lang.Shell {
		l.shellWords()
		l.at = len(line)
	}
	for l.at < len(line) {
		l.code()
	}
	if len(l.tokens) > 0 {
		l.tokens[0].role |= leading
	}
	if d == lang.JavaScript && bytes.IndexByte(line, '|') >= 0 {
		l.tokens = withoutLeadingBars(l.tokens)
	}
	if d == lang.JavaScript && bytes.IndexByte(bytes.TrimSuffix(line, []byte(";")), ';') >= 0 {
		joinMembers(l.tokens)
	}
	return l.tokens, l.separator
}

type lexer struct {
	line      []byte
	dialect   lang.Dialect
	at        int
	tokens    []token
	separator uint8
	previous  []byte // the text of the last token
	inBlock   bool   // between "/*" and "*/"
	unclosed  []byte // quotes known not to close on this line
	// exactQuotes is set where ' and " differ in meaning.
	exactQuotes bool
}

func (l *lexer) emit(text []byte, r role) {
	weight := uint8(1)
	if r&word != 0 {
		weight = wordWeight(len(text))
	}
	l.tokens = append(l.tokens, token{hashBytes(text), weight, l.separator, r, text[0]})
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
	case l.exactQuotes && (c == '\\' || isQuote(c)):
		l.emit(l.line[from:l.at], 0)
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
	case (isDigit(c) || c == '.') && l.number():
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

func (l *lexer) skipSpace(at int) int {
	for at < len(l.line) && isSpace(l.line[at]) {
		at++
	}
	return at
}

func (l *lexer) followedBy(at int, text string) bool {
	return bytes.HasPrefix(l.line[at:], []byte(text))
}

// wordEnd returns the end of the word at from, or from if there is none. In the
// scripts that use no spaces, each character is a word.
func wordEnd(line []byte, from int) int {
	at := from
	for at < len(line) {
		r, size := utf8.DecodeRune(line[at:])
		switch {
		case isWordByte(line[at]) || isSpacedLetter(r) || r == '$' && at+1 < len(line) && isWordByte(line[at+1]):
			at += size
		case at == from && r >= utf8.RuneSelf:
			return from + size
		default:
			return at
		}
	}
	return at
}

// isSpacedLetter covers the alphabets from Latin to Sinhala, and Hangul.
func isSpacedLetter(r rune) bool {
	return 0xC0 <= r && r < 0xE00 && r != '×' && r != '÷' || 0x1E00 <= r && r < 0x2000 || 0xAC00 <= r && r < 0xD7A4
}

func isWordByte(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) || c == '_' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' }
func isClosing(c byte) bool  { return c == ')' || c == ']' || c == '}' }
