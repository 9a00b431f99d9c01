package diff

import "github.com/tracelet/tracelet/core/internal/lang"

// binding is how tightly an operator holds its operands.
type binding uint8

const (
	statement binding = iota // no operator, and no bracket either
	value                    // "=", "=>" or "return" on the left, and nothing on the right
	phrase                   // words side by side, in a grammar that is not known
	item                     // a bracket or a comma
	assignment
	conditional
	disjunction
	conjunction
	bitOr
	bitXor
	bitAnd
	equality
	comparison
	shift
	sum
	product
	power
	prefix
	postfix
	atom
	never // what a list or a call's arguments have beside them
)

var operators = map[string]binding{
	"=": assignment, "=>": assignment, ":=": assignment, "+=": assignment, "-=": assignment, "*=": assignment, "/=": assignment,
	"%=": assignment, "|=": assignment, "&=": assignment, "^=": assignment, "||=": assignment, "&&=": assignment, "??=": assignment,
	"?": conditional, ":": conditional, "||": disjunction, "??": disjunction, "&&": conjunction, "|": bitOr, "^": bitXor, "&": bitAnd,
	"==": equality, "!=": equality, "===": equality, "!==": equality, "<": comparison, ">": comparison, "<=": comparison, ">=": comparison,
	"<<": shift, ">>": shift, ">>>": shift, "+": sum, "-": sum, "*": product, "/": product, "%": product, "**": power,
	".": postfix, "?.": postfix, "->": postfix, "::": postfix,
}

var (
	newWord  = hashBytes([]byte("new"))
	keywords = map[uint64]binding{
		hashBytes([]byte("return")): value, hashBytes([]byte("throw")): value,
		hashBytes([]byte("typeof")): prefix, hashBytes([]byte("await")): prefix,
		hashBytes([]byte("instanceof")): comparison,
	}
)

// group is a bracket that is still open.
type group struct {
	at int
	// left is what stands before it, and loosest the weakest operator in it so far.
	left, loosest binding
}

// grouping reads tokens as an expression, as far as they are one.
type grouping struct {
	tokens  []token
	dialect lang.Dialect
	open    []group
	// left is what a parenthesis here would have before it, unless an operand has just ended.
	left    binding
	operand bool
}

// markRedundantParentheses makes optional the parentheses that change no
// meaning, which formatters add and drop: those whose content binds tighter than
// what is on either side. In an unknown language, only those around a whole value.
func markRedundantParentheses(tokens []token, d lang.Dialect) {
	g := grouping{tokens: tokens, dialect: d}
	for at := 0; at < len(tokens); at++ {
		tok := tokens[at]
		if tok.separator != 0 {
			g.holds(statement)
			g.left, g.operand = item, false
		}
		switch left, keyword := keywords[tok.hash]; {
		case tok.is(comment):
		case tok.is(quoted):
			g.operand = true
		case tok.is(opening):
			g.enter(at)
		case tok.is(closing):
			g.leave(at)
		case keyword:
			g.holds(max(left, phrase))
			g.left, g.operand = left, false
		case tok.is(word):
			if g.operand {
				g.holds(phrase)
			}
			g.operand = true
		default:
			at += g.operator(at) - 1
		}
	}
}

// holds notes an operator in the innermost group.
func (g *grouping) holds(b binding) {
	if n := len(g.open) - 1; n >= 0 {
		g.open[n].loosest = min(g.open[n].loosest, b)
	}
}

// operatorAt finds the longest binary operator, and gives its strength as seen from inside a group and from outside.
func (g *grouping) operatorAt(at int) (size int, inside, outside binding) {
	var text [3]byte
	for n := 0; n < len(text) && at+n < len(g.tokens) && !g.tokens[at+n].is(word|quoted|comment); n++ {
		text[n] = g.tokens[at+n].char
		if b, ok := operators[string(text[:n+1])]; ok {
			size, inside = n+1, b
		}
	}
	switch {
	case size == 0:
		return 1, phrase, never
	case g.dialect == lang.JavaScript:
	case bitOr <= inside && inside <= bitAnd || inside == shift: // Languages disagree about these.
		return size, bitOr, power
	case inside == equality || inside == comparison: // Python chains them.
		return size, equality, shift
	}
	return size, inside, inside
}

// operator takes the punctuation at hand, and counts its tokens.
func (g *grouping) operator(at int) int {
	size, inside, outside := g.operatorAt(at)
	switch c := g.tokens[at].char; {
	case g.operand || inside == conditional:
		if outside == assignment || c == '?' && outside == conditional {
			outside = value
		} else if outside == conditional {
			outside = item
		}
	case c == '/': // A regular expression, whose parentheses capture.
		for size = 1; at+size < len(g.tokens) && !g.tokens[at+size].is(leading); size++ {
			if g.tokens[at+size].char == '/' && g.tokens[at+size-1].char != '\\' {
				size++
				break
			}
		}
		g.operand = true
		return size
	case c == '.' && g.dialect == lang.JavaScript: // A spread.
		inside, outside = statement, item
	default:
		size, inside, outside = 1, prefix, prefix
	}
	g.holds(inside)
	g.left, g.operand = outside, false
	return size
}

func (g *grouping) enter(at int) {
	left := g.left
	if g.operand && g.tokens[at].is(leading) {
		left = statement
	} else if g.operand || g.tokens[at].char != '(' {
		left = never
	}
	g.open = append(g.open, group{at, left, atom})
	g.left, g.operand = item, false
}

func (g *grouping) leave(at int) {
	g.operand = true
	if len(g.open) == 0 {
		return
	}
	inner := g.open[len(g.open)-1]
	g.open = g.open[:len(g.open)-1]
	if g.tokens[at].char != ')' || g.tokens[inner.at].char != '(' {
		return
	}
	right, redundant := g.rightOf(at), false
	switch {
	case at == inner.at+1:
		redundant = g.dialect == lang.JavaScript && right < postfix && g.constructs(inner.at)
	case inner.loosest == statement || inner.left == statement && right == value:
	case inner.left == value && right == value:
		redundant = true
	case g.dialect.IsInfix():
		// Equal operators group from the left, but for these.
		fromRight := right == assignment || right == conditional || right == power
		redundant = (inner.loosest > inner.left || inner.loosest == inner.left && (inner.left == conjunction || inner.left == disjunction)) &&
			(inner.loosest > right || inner.loosest == right && !fromRight) && (right != power || inner.loosest > prefix)
	}
	if redundant {
		g.tokens[inner.at].role |= optional
		g.tokens[at].role |= optional
		g.holds(inner.loosest) // Of two pairs around one sum, only one may go.
	}
}

// rightOf is what stands after a closing bracket.
func (g *grouping) rightOf(at int) binding {
	for at++; at < len(g.tokens) && g.tokens[at].is(comment); {
		at++
	}
	if at == len(g.tokens) {
		return value
	}
	switch next := g.tokens[at]; {
	case next.separator != 0 || next.is(closing) || next.char == ':':
		return value
	case next.is(leading) && next.is(word|quoted|opening):
		return value
	case next.is(opening) && next.char != '{':
		return postfix
	}
	_, _, outside := g.operatorAt(at)
	return outside
}

// constructs reports whether "new" and a name stand before a token.
func (g *grouping) constructs(at int) bool {
	for at--; at >= 2 && g.tokens[at-1].char == '.'; {
		at -= 2
	}
	return at >= 1 && g.tokens[at].is(word) && g.tokens[at-1].hash == newWord
}
