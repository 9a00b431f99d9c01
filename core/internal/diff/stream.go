package diff

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// stream is the tokens of some lines, read as if no line ended.
type stream struct {
	text    *Text
	lines   []int
	starts  []int // the first token of each of lines, then len(tokens)
	tokens  []token
	lineOf  []int32 // per token, its index in lines
	partner pairing // per token, the equal token of the other stream
}

func countTokens(t *Text, lines []int) (count int) {
	for _, i := range lines {
		count += len(t.lex(i).tokens)
	}
	return count
}

func newStream(t *Text, lines []int) *stream {
	count := countTokens(t, lines)
	s := &stream{
		text: t, lines: lines,
		starts: make([]int, 1, len(lines)+1),
		tokens: make([]token, 0, count),
		lineOf: make([]int32, 0, count),
	}
	for n, i := range lines {
		s.tokens = append(s.tokens, t.lex(i).tokens...)
		for len(s.lineOf) < len(s.tokens) {
			s.lineOf = append(s.lineOf, int32(n))
		}
		s.starts = append(s.starts, len(s.tokens))
	}
	for from, to := 0, 0; from < len(lines); from = to {
		for to = from + 1; to < len(lines) && lines[to] == lines[to-1]+1; {
			to++
		}
		s.markParentheses(from, to)
	}
	return s
}

// markParentheses finds the redundant ones in some adjacent lines of the stream.
// That takes the lines around them too, where an expression may begin or end.
func (s *stream) markParentheses(from, to int) {
	const context = 6
	t, own := s.text, s.tokens[s.starts[from]:s.starts[to]]
	if t.dialect >= lang.Shell || !slices.ContainsFunc(own, func(tok token) bool { return tok.char == '(' || tok.char == ')' }) {
		return
	}
	var tokens []token
	offset, separator := 0, uint8(0)
	for i := max(0, s.lines[from]-context); i < min(t.Len(), s.lines[to-1]+1+context); i++ {
		if i == s.lines[from] {
			offset = len(tokens)
		}
		if line := t.lex(i); len(line.tokens) > 0 {
			tokens = append(tokens, line.tokens...)
			tokens[len(tokens)-len(line.tokens)].separator |= separator
			separator = line.trailing
		}
	}
	markRedundantParentheses(tokens, t.dialect)
	for at := range own {
		own[at].role = tokens[offset+at].role
	}
}

func (s *stream) hashes() []uint64 {
	hashes := make([]uint64, len(s.tokens))
	for at, tok := range s.tokens {
		hashes[at] = tok.hash
	}
	return hashes
}

// breaksAt reports whether a line ends just before token at.
func (s *stream) breaksAt(at int) bool {
	return at == 0 || at == len(s.tokens) || s.lineOf[at-1] != s.lineOf[at]
}

// onlyLayout reports whether the tokens [from,to) are all optional.
func (s *stream) onlyLayout(from, to int) bool {
	for _, tok := range s.tokens[from:to] {
		if !tok.is(optional) {
			return false
		}
	}
	return true
}

// pairStreams sets the partners of both streams.
func pairStreams(old, new *stream) {
	new.partner = commonSubsequence(old.hashes(), new.hashes(), func(at int) bool { return old.tokens[at].is(word) })
	old.partner = newPairing(len(old.tokens))
	for at, partner := range new.partner {
		if partner != none {
			old.partner[partner] = int32(at)
		}
	}
	old.settle(new)
	new.settle(old)
}

// settle slides each run of unpaired tokens, over equal tokens, to where it is
// mere layout or else made of whole lines. Otherwise an inserted statement that
// begins like its neighbour would seem to change both.
func (s *stream) settle(other *stream) {
	const reach = 32
	for from, to := 0, 0; from < len(s.tokens); from = max(to, from+1) {
		for to = from; to < len(s.tokens) && s.partner[to] == none; {
			to++
		}
		if to == from {
			continue
		}
		canSwap := func(leaves, enters int) bool {
			return enters >= 0 && enters < len(s.tokens) && s.partner[enters] != none &&
				s.tokens[leaves].hash == s.tokens[enters].hash
		}
		best, bestFit := 0, s.fit(from, to)
		try := func(shift int) {
			if fit := s.fit(from+shift, to+shift); fit > bestFit {
				best, bestFit = shift, fit
			}
		}
		for n := 0; n < reach && canSwap(from+n, to+n); n++ {
			try(n + 1)
		}
		for n := 1; n <= reach && canSwap(to-n, from-n); n++ {
			try(-n)
		}
		swap := func(leaves, enters int) {
			s.partner[leaves], s.partner[enters] = s.partner[enters], none
			other.partner[s.partner[leaves]] = int32(leaves)
		}
		for n := range best {
			swap(from+n, to+n)
		}
		for n := range -best {
			swap(to-1-n, from-1-n)
		}
		to += max(best, 0)
	}
}

func (s *stream) fit(from, to int) (fit int) {
	if s.onlyLayout(from, to) {
		return 3
	}
	for _, at := range [...]int{from, to} {
		if s.breaksAt(at) {
			fit++
		}
	}
	return fit
}
