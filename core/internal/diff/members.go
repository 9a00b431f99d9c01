package diff

import "slices"

// memberReach is how many tokens may stand before a member's colon. It keeps the search linear.
const memberReach = 128

// joinMembers reads the semicolons between the members of a TypeScript type as commas, which mean
// the same there. A member is known by its name and colon. Where one follows a separator outside
// parentheses and square brackets, either both separators mean the same or one of them is an error.
func joinMembers(tokens []token) {
	type scope struct{ braces, members bool }
	member := func(at int) bool { return startsMember(tokens[at:min(len(tokens), at+memberReach)]) }
	scopes, declares := []scope{{braces: true}}, declaresType(tokens)
	for at := range tokens {
		tok, inner := &tokens[at], &scopes[len(scopes)-1]
		if tok.separator == ';' && inner.braces && (inner.members || member(at)) {
			tok.separator = ','
		}
		switch {
		case tok.is(quoted | comment):
		case tok.is(opening):
			// A type's braces, and those that begin with a member, hold nothing else, so there a member needs no colon.
			scopes = append(scopes, scope{tok.char == '{', tok.char == '{' && (declares || member(at+1))})
			declares = false
		case tok.is(closing) && len(scopes) > 1:
			scopes = scopes[:len(scopes)-1]
		}
	}
}

var typeWord, interfaceWord = hashBytes([]byte("type")), hashBytes([]byte("interface"))

// declaresType reports whether a line begins with "type" or "interface" and a name, perhaps after words such as "export".
func declaresType(tokens []token) bool {
	for at := 1; at < len(tokens) && tokens[at-1].is(word) && tokens[at].is(word); at++ {
		if before := tokens[at-1].hash; before == typeWord || before == interfaceWord {
			return true
		}
	}
	return false
}

// statementWords begin a statement that a colon may follow.
var statementWords = map[uint64]bool{
	hashBytes([]byte("let")): true, hashBytes([]byte("const")): true, hashBytes([]byte("var")): true,
	hashBytes([]byte("case")): true, hashBytes([]byte("function")): true,
}

// startsMember reports whether words, strings, brackets and comments lead up to a colon, as in "readonly [key: string]?:".
func startsMember(tokens []token) bool {
	depth, inComment := 0, false
	for at, tok := range tokens {
		var next byte
		if at+1 < len(tokens) {
			next = tokens[at+1].char
		}
		switch c := tok.char; {
		case inComment:
			inComment = c != '/' || tokens[at-1].char != '*'
		case tok.is(quoted):
		case c == '/' && next == '*':
			inComment = true
		case depth == 0 && (at > 0 && tok.separator != 0 || tok.is(closing) || c == '{' || statementWords[tok.hash] && next != ':' && next != '?'):
			return false
		case tok.is(opening) || c == '<':
			depth++
		case tok.is(closing) || c == '>' && depth > 0 && tokens[at-1].char != '=':
			depth--
		case depth > 0 || tok.is(word):
		case c == '?' && (next == ':' || next == '<' || next == '(' && isParameters(tokens[at+2:])):
		default:
			return c == ':' && at > 0
		}
	}
	return false
}

// isParameters tells what follows the "?(" of an optional method from what follows that of a conditional.
func isParameters(tokens []token) bool {
	return len(tokens) > 1 && (tokens[0].char == ')' || tokens[0].char == '.' || tokens[1].char == ':' || tokens[1].char == '?')
}

// withoutLeadingBars drops the "|" before the first type of a union, which means nothing.
func withoutLeadingBars(tokens []token) []token {
	for at := 1; at+1 < len(tokens); at++ {
		if before := tokens[at-1].char; tokens[at].char == '|' && !tokens[at].is(quoted|comment) && (before == '=' || before == ':') && tokens[at+1].char != '|' {
			tokens = slices.Delete(tokens, at, at+1)
		}
	}
	return tokens
}
