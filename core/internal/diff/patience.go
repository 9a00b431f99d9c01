package diff

import (
	"math/bits"
	"runtime"
	"slices"
)

// gap is a stretch [a0,a1) of the old sequence facing [b0,b1) of the new one.
type gap struct{ a0, a1, b0, b1 int }

func (g gap) twoSided() bool { return g.a0 < g.a1 && g.b0 < g.b1 }

// pairing holds, for each element of the new sequence, its partner in the old
// one or none. Partners rise strictly.
type pairing []int32

func newPairing(size int) pairing {
	p := make(pairing, size)
	for j := range p {
		p[j] = none
	}
	return p
}

// gaps returns what is unpaired, given the length of the old sequence.
func (p pairing) gaps(oldLen int) []gap {
	var gaps []gap
	a0, b0 := 0, 0
	for j, i := range p {
		if i == none {
			continue
		}
		if int(i) > a0 || j > b0 {
			gaps = append(gaps, gap{a0, int(i), b0, j})
		}
		a0, b0 = int(i)+1, j+1
	}
	if a0 < oldLen || b0 < len(p) {
		gaps = append(gaps, gap{a0, oldLen, b0, len(p)})
	}
	return gaps
}

// commonSubsequence pairs equal elements: by patience as far as that goes, then
// by Myers.
func commonSubsequence(a, b []uint64, canAnchor func(i int) bool) pairing {
	p := patience(a, b, canAnchor)
	for _, g := range p.gaps(len(a)) {
		if g.twoSided() {
			myers(a, b, g, p)
		}
	}
	return p
}

// patienceRounds bounds how often a gap is searched again for elements that
// have become unique in it. Real files need two or three rounds.
const patienceRounds = 12

// patience pairs the elements that occur once on each side and keep their
// order, grows each pair over equal neighbours, and repeats in what is left.
// Only the old elements that canAnchor accepts start a pair; nil accepts all.
//
// It takes O(n log n) whatever the input. Myers alone is quadratic on shuffled
// lines, and in its search for the shortest script it will pair the boilerplate
// of unrelated functions.
func patience(a, b []uint64, canAnchor func(i int) bool) pairing {
	p := newPairing(len(b))
	var counts census
	pending := []gap{p.trim(a, b, gap{0, len(a), 0, len(b)})}
	for round := 0; round < patienceRounds && len(pending) > 0; round++ {
		var next []gap
		keep := func(g gap) {
			if g = p.trim(a, b, g); g.twoSided() {
				next = append(next, g)
			}
		}
		for _, g := range pending {
			if !g.twoSided() {
				continue
			}
			anchors := longestRising(counts.uniquePairs(a, b, g, canAnchor))
			for _, anchor := range anchors {
				i, j := int(anchor.i), int(anchor.j)
				if i > g.a0 || j > g.b0 {
					keep(gap{g.a0, i, g.b0, j})
				}
				p[j], g.a0, g.b0 = anchor.i, i+1, j+1
			}
			if len(anchors) > 0 {
				keep(g)
			}
		}
		pending = next
		breathe(len(a) + len(b))
	}
	return p
}

// trim pairs the equal elements at both ends of g and returns the rest.
func (p pairing) trim(a, b []uint64, g gap) gap {
	for g.twoSided() && a[g.a0] == b[g.b0] {
		p[g.b0] = int32(g.a0)
		g.a0, g.b0 = g.a0+1, g.b0+1
	}
	for g.twoSided() && a[g.a1-1] == b[g.b1-1] {
		g.a1, g.b1 = g.a1-1, g.b1-1
		p[g.b1] = int32(g.a1)
	}
	return g
}

// pair is an old index and a new one.
type pair struct{ i, j int32 }

// census is an open-addressing table of the elements in a gap. It is on the
// hot path, where a Go map would hash the hashes again and allocate per gap.
type census struct{ slots []censusSlot }

type censusSlot struct {
	at       int32 // 1 + the old index of the element; 0 in a free slot
	old, new uint8 // occurrences, counted up to 2
}

// uniquePairs returns the elements that occur once on each side of g, in their
// new order.
func (c *census) uniquePairs(a, b []uint64, g gap, canAnchor func(i int) bool) []pair {
	size := 1 << bits.Len(uint(g.a1-g.a0)*3/2)
	c.slots = slices.Grow(c.slots[:0], size)[:size]
	clear(c.slots)
	find := func(hash uint64) *censusSlot {
		for at := int(hash & uint64(size-1)); ; at = (at + 1) & (size - 1) {
			if slot := &c.slots[at]; slot.at == 0 || a[slot.at-1] == hash {
				return slot
			}
		}
	}
	for i := g.a0; i < g.a1; i++ {
		if canAnchor == nil || canAnchor(i) {
			slot := find(a[i])
			slot.at, slot.old = int32(i+1), min(slot.old+1, 2)
		}
	}
	pairs := make([]pair, 0, min(g.a1-g.a0, g.b1-g.b0))
	repeated := false
	for j := g.b0; j < g.b1; j++ {
		if slot := find(b[j]); slot.old == 1 {
			if slot.new == 0 {
				pairs = append(pairs, pair{slot.at - 1, int32(j)})
			}
			slot.new = min(slot.new+1, 2)
			repeated = repeated || slot.new > 1
		}
	}
	if repeated {
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return find(a[p.i]).new > 1 })
	}
	return pairs
}

// longestRising returns a longest subsequence of pairs whose old indexes rise.
func longestRising(pairs []pair) []pair {
	if slices.IsSortedFunc(pairs, func(x, y pair) int { return int(x.i - y.i) }) {
		return pairs
	}
	var ends []int32 // ends[n] is the pair that ends the lowest subsequence of length n+1
	before := make([]int32, len(pairs))
	for at, p := range pairs {
		n, _ := slices.BinarySearchFunc(ends, p.i, func(end, i int32) int { return int(pairs[end].i - i) })
		if n > 0 {
			before[at] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = int32(at)
	}
	rising := make([]pair, len(ends))
	for n, at := len(ends)-1, ends[len(ends)-1]; n >= 0; n, at = n-1, before[at] {
		rising[n] = pairs[at]
	}
	return rising
}

// breathe yields after a long stretch of work. WebAssembly has no preemption,
// so the garbage collector runs only when the program lets it.
func breathe(work int) {
	if work > 1<<14 {
		runtime.Gosched()
	}
}
