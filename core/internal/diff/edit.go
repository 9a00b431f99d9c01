package diff

import "slices"

const (
	// Chains add up resemblance in integers, which every platform rounds alike.
	scoreUnit       = 1024
	convincingScore = scoreUnit * 7 / 10

	// editComparisons is how many pairs of lines a gap may compare, unless that
	// leaves a line fewer candidates than editReach on either side.
	editComparisons = 1 << 16
	editReach       = 12
)

// pairEdits links the weighty lines of g that resemble each other, choosing the
// pairs that keep their order and have the greatest total resemblance. Taking
// the best pair first would let one chance likeness cut off all the others.
//
// In a large gap a line is compared only with those at about the same relative
// position, which keeps the cost linear.
func (al *aligner) pairEdits(g gap) {
	olds, news := al.freeLines(g, true)
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	reach := max(editReach, editComparisons/len(news))
	chains := newChains(len(olds))
	for n, j := range news {
		line, middle := al.new.lex(j), int(int64(n)*int64(len(olds))/int64(len(news)))
		// Going backwards keeps a chain from using this line twice.
		for m := min(middle+reach, len(olds)-1); m >= max(middle-reach, 0); m-- {
			if score := resemblance(al.old.lex(olds[m]), line); score >= resembling {
				chains.add(m, n, int(score*scoreUnit))
			}
		}
		if n%1024 == 1023 {
			breathe(n * reach)
		}
	}
	var pairs []*chain
	for c := chains.bestBelow(len(olds)); c != nil; c = c.before {
		pairs = append(pairs, c)
	}
	slices.Reverse(pairs)
	for _, c := range credible(pairs, len(olds), len(news)) {
		al.keepOrEdit(olds[c.old], news[c.new])
	}
}

// credible drops the pairs that are likely chance. In a long rewritten block
// some "return err" always resembles some "return nil". So unless half of the
// shorter side is paired, a pair must lie in a run of close neighbours that has
// three pairs, a convincing one, or an end of the gap.
func credible(pairs []*chain, oldLen, newLen int) (kept []*chain) {
	if 2*len(pairs) >= min(oldLen, newLen) {
		return pairs
	}
	near := func(above, below *chain) bool { return below.old-above.old <= 2 && below.new-above.new <= 2 }
	top, bottom := &chain{old: -1, new: -1}, &chain{old: oldLen, new: newLen}
	for len(pairs) > 0 {
		n := 1
		for n < len(pairs) && near(pairs[n-1], pairs[n]) {
			n++
		}
		run := pairs[:n]
		if n >= 3 || near(top, run[0]) || near(run[n-1], bottom) || slices.ContainsFunc(run, (*chain).convincing) {
			kept = append(kept, run...)
		}
		pairs = pairs[n:]
	}
	return kept
}

func (al *aligner) keepOrEdit(i, j int) {
	if al.old.key(i) == al.new.key(j) {
		al.keep(i, j)
	} else {
		al.link(Edited, i, i+1, j)
	}
}

// chain is a sequence of pairs that rise on both sides, held by its last pair.
type chain struct {
	old, new, score int
	before          *chain
}

// convincing reports whether the last pair can stand on its own score.
func (c *chain) convincing() bool {
	score := c.score
	if c.before != nil {
		score -= c.before.score
	}
	return score >= convincingScore
}

// chains is a Fenwick tree of the best chain that ends below each old index.
type chains []*chain

func newChains(size int) chains { return make(chains, size+1) }

func (cs chains) bestBelow(old int) (best *chain) {
	for at := old; at > 0; at &= at - 1 {
		if c := cs[at]; c != nil && (best == nil || c.score >= best.score) {
			best = c
		}
	}
	return best
}

func (cs chains) add(old, new, score int) {
	c := &chain{old, new, score, cs.bestBelow(old)}
	if c.before != nil {
		c.score += c.before.score
	}
	for at := old + 1; at < len(cs); at += at & -at {
		if held := cs[at]; held == nil || c.score > held.score || c.score == held.score && new == held.new {
			cs[at] = c
		}
	}
}
