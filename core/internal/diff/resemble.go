package diff

import (
	"slices"
	"unicode/utf8"
)

const (
	// resembling is the least Resemblance at which a line counts as edited.
	resembling = 0.55
	// smallChange is the least Resemblance of lines that are one step apart.
	smallChange = 0.6
)

// Resemblance says how alike line i of a and line j of b are, from 0 to 1.
//
// It is the Dice coefficient of their subwords and punctuation, weighted by
// length, and takes linear time. Edit distance would be quadratic, and finds
// likeness in the letters that any two lines share. Dice underrates a change to
// a short line, so one changed token among three or more, or an addition at the
// end, scores at least 0.6. Align calls a line edited from 0.55.
func Resemblance(a *Text, i int, b *Text, j int) float64 {
	a, b = alike(a, b)
	a.scan()
	b.scan()
	return resemblance(a.lex(i), b.lex(j))
}

func resemblance(a, b *lexedLine) float64 {
	if a.key == b.key {
		return 1
	}
	score := a.bag.dice(b.bag)
	if score < smallChange && oneStepApart(a.tokens, b.tokens) {
		return smallChange
	}
	return score
}

func oneStepApart(short, long []token) bool {
	if len(short) > len(long) {
		short, long = long, short
	}
	head, tail := 0, 0
	for head < len(short) && short[head].hash == long[head].hash {
		head++
	}
	if head == len(short) && head >= 3 && slices.ContainsFunc(short, func(t token) bool { return t.is(word) }) {
		return true
	}
	for head+tail < len(short) && short[len(short)-1-tail].hash == long[len(long)-1-tail].hash {
		tail++
	}
	return len(long) >= 3 && head+tail >= len(long)-1
}

// bag is the subwords and punctuation of a line, in no order of the line's.
type bag struct {
	terms  []uint32 // sorted; 28 bits of hash, then 4 of weight
	weight int
}

const termWeightMask = 0xf

// wordWeight makes any word count for more than punctuation, and keeps one
// long word from deciding a comparison.
func wordWeight(length int) uint8 { return uint8(2 + min(length, 6)) }

func bagOf(line []byte) bag {
	b := bag{terms: make([]uint32, 0, len(line)/3+2)}
	for from, to := 0, 0; from < len(line); from = to {
		c, weight := line[from], uint8(1)
		to = from + 1
		switch {
		case isSpace(c) || isQuote(c) || c == ',' || c == ';' || c == '_':
			continue
		case c >= utf8.RuneSelf:
			to, weight = wordEnd(line, from), wordWeight(1)
		case isLetterOrDigit(c):
			to = subwordEnd(line, from)
			weight = wordWeight(to - from)
		}
		var hash uint64
		for _, c := range line[from:to] {
			if isUpper(c) {
				c += 'a' - 'A'
			}
			hash = hash*131 + uint64(c)
		}
		b.terms = append(b.terms, uint32(mix(0, hash))&^termWeightMask|uint32(weight))
		b.weight += int(weight)
	}
	slices.Sort(b.terms)
	return b
}

// subwordEnd cuts "parseHTTPHeader2" into "parse", "HTTP", "Header" and "2".
func subwordEnd(line []byte, from int) int {
	run := func(at int, in func(byte) bool) int {
		for at < len(line) && in(line[at]) {
			at++
		}
		return at
	}
	if isDigit(line[from]) {
		return run(from, isDigit)
	}
	capitals := run(from, isUpper)
	end := run(capitals, isLower)
	if capitals > from+1 && end > capitals {
		return capitals - 1
	}
	return end
}

func (b bag) dice(other bag) float64 {
	common := 0
	for x, y := b.terms, other.terms; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0] < y[0]:
			x = x[1:]
		case x[0] > y[0]:
			y = y[1:]
		default:
			common += int(x[0] & termWeightMask)
			x, y = x[1:], y[1:]
		}
	}
	return float64(2*common) / float64(max(b.weight+other.weight, 1))
}

// Overlap returns the weight of the lines that a and b have in common, in any
// order and by their marks, over the weight of the heavier text. It takes
// linear time, so it can screen many pairs of files for renames. Two weightless
// texts give 0.
func Overlap(a, b *Text) float64 {
	unmatched := make(map[uint32]int, a.Len())
	weightA, weightB, common := 0, 0, 0
	for i := range a.Len() {
		weight := a.Weight(i)
		weightA += weight
		unmatched[a.Mark(i)] += weight
	}
	for j := range b.Len() {
		weight, mark := b.Weight(j), b.Mark(j)
		weightB += weight
		if shared := min(weight, unmatched[mark]); shared > 0 {
			unmatched[mark] -= shared
			common += shared
		}
	}
	return float64(common) / float64(max(weightA, weightB, 1))
}
