package diff

import "slices"

const (
	// blockWeight is the least weight of a moved block, as in git blame -M.
	// Less than that is too easily typed twice.
	blockWeight = 20
	// moveCandidates is how many places are tried as a repeated line's source.
	moveCandidates = 32
	// holeLines is the longest change that can lie inside one moved block.
	holeLines = 40
)

// Moves finds the blocks among the wanted lines of new that came from the
// available lines of another text, whatever their layout. A block needs a weight
// of 20 and takes the weightless lines next to it along; an old line is the
// source of one block at most. The result has a Link per new line, Moved or New.
//
// available and wanted have one entry per line; nil means every line.
func Moves(old *Text, available []bool, new *Text, wanted []bool) []Link {
	old, new = alike(old, new)
	al := newAligner(old, new)
	al.noEdits = true
	for i, ok := range available {
		al.oldTaken[i] = !ok
	}
	for j, ok := range wanted {
		al.newTaken[j] = !ok
	}
	al.moveUniqueBlocks(1)
	al.moveRepeatedBlocks()
	al.completeMoves()
	return al.links
}

// leftovers indexes the free weighty lines by key. It also returns the new ones
// in order, or nothing if either side has none.
func (al *aligner) leftovers() (olds, news map[uint64][]int, order []int) {
	oldLines, newLines := al.freeLines(gap{0, al.old.Len(), 0, al.new.Len()}, true)
	if len(oldLines) == 0 || len(newLines) == 0 {
		return nil, nil, nil
	}
	olds, news = map[uint64][]int{}, map[uint64][]int{}
	for _, i := range oldLines {
		key := al.old.key(i)
		olds[key] = append(olds[key], i)
	}
	for _, j := range newLines {
		if key := al.new.key(j); olds[key] != nil {
			news[key] = append(news[key], j)
			order = append(order, j)
		}
	}
	breathe(len(oldLines) + len(newLines))
	return olds, news, order
}

// uniqueLeftovers returns the pairs of free lines whose key no other has.
func (al *aligner) uniqueLeftovers() (pairs []pair) {
	olds, news, order := al.leftovers()
	for _, j := range order {
		if key := al.new.key(j); len(olds[key]) == 1 && len(news[key]) == 1 {
			pairs = append(pairs, pair{int32(olds[key][0]), int32(j)})
		}
	}
	return pairs
}

// moveUniqueBlocks grows blocks of at least minLines weighty lines from the
// lines that are left once on each side (Heckel's method). It takes linear time,
// where a search for the longest common block first would be quadratic.
func (al *aligner) moveUniqueBlocks(minLines int) {
	var block []pair
	for _, seed := range al.uniqueLeftovers() {
		i, j := int(seed.i), int(seed.j)
		block = al.grow(al.grow(block[:0], i, j, +1), i-1, j-1, -1)
		if !al.newTaken[j] && !al.oldTaken[i] && len(block) >= minLines && al.weigh(block) >= blockWeight {
			al.move(block...)
		}
	}
}

// moveRepeatedBlocks finds the blocks that have no unique line: from the top,
// each line starts the longest block that its first few candidates offer.
func (al *aligner) moveRepeatedBlocks() {
	olds, _, order := al.leftovers()
	var best, block []pair
	for _, j := range order {
		if al.newTaken[j] {
			continue
		}
		key := al.new.key(j)
		for len(olds[key]) > 0 && al.oldTaken[olds[key][0]] {
			olds[key] = olds[key][1:]
		}
		best = best[:0]
		for _, i := range olds[key][:min(len(olds[key]), moveCandidates)] {
			if block = al.grow(block[:0], i, j, +1); len(block) > len(best) {
				best, block = block, best
			}
		}
		if al.weigh(best) >= blockWeight {
			al.move(best...)
		}
	}
}

// moveUniqueLines links light lines, such as sorted imports, that occur once in
// each whole text.
func (al *aligner) moveUniqueLines() {
	pairs := al.uniqueLeftovers()
	if len(pairs) == 0 {
		return
	}
	count := func(t *Text) map[uint64]int {
		counts := make(map[uint64]int, t.Len())
		for _, hash := range t.hashes {
			counts[hash]++
		}
		return counts
	}
	inOld, inNew := count(al.old), count(al.new)
	for _, p := range pairs {
		if inOld[al.old.hashes[p.i]] == 1 && inNew[al.new.hashes[p.j]] == 1 {
			al.move(p)
		}
	}
}

// grow appends to block the free weighty lines that are equal from (i, j) on,
// going in the direction of step and passing over weightless lines.
func (al *aligner) grow(block []pair, i, j, step int) []pair {
	for {
		i, j = nextWeighty(al.old, i, step), nextWeighty(al.new, j, step)
		if i == none || j == none || al.oldTaken[i] || al.newTaken[j] || !al.sameKey(i, j) {
			return block
		}
		block = append(block, pair{int32(i), int32(j)})
		i, j = i+step, j+step
	}
}

func nextWeighty(t *Text, i, step int) int {
	for n := 0; n < holeLines && i >= 0 && i < t.Len(); n, i = n+1, i+step {
		if t.weighty(i) {
			return i
		}
	}
	return none
}

// weigh returns the weight of a block, or as much of it as makes it one.
func (al *aligner) weigh(block []pair) (weight int) {
	for n := 0; n < len(block) && weight < blockWeight; n++ {
		weight += al.new.Weight(int(block[n].j))
	}
	return weight
}

func (al *aligner) move(block ...pair) {
	al.moving = true
	for _, p := range block {
		al.keep(int(p.i), int(p.j))
	}
	al.moving = false
}

// completeMoves gives moved blocks the lines that equality alone does not find:
// what changed in the holes between their lines, edited lines at their edges,
// and their blank lines and brackets.
func (al *aligner) completeMoves() {
	al.moving = true
	for _, step := range []func(gap){al.pairRepeats, al.reflow, al.pairEdits} {
		for _, hole := range al.holes() {
			step(hole)
		}
	}
	for _, j := range al.movedLines() {
		al.growByResemblance(int(al.links[j].To), j+1, +1)
		al.growByResemblance(int(al.links[j].From)-1, j-1, -1)
	}
	for _, hole := range al.holes() {
		al.attach(hole)
	}
	moved := al.movedLines()
	for _, j := range moved {
		al.attachDownwards(gap{int(al.links[j].To), al.old.Len(), j + 1, al.new.Len()})
	}
	for _, j := range moved {
		al.attachUpwards(gap{0, int(al.links[j].From), 0, j})
	}
	al.moving = false
}

func (al *aligner) movedLines() (lines []int) {
	for j, link := range al.links {
		if link.Kind != New && !al.inPlace[j] {
			lines = append(lines, j)
		}
	}
	return lines
}

// holes returns the short stretches of free lines that lie between the same two
// moved lines in both texts.
func (al *aligner) holes() (holes []gap) {
	moved := al.movedLines()
	for n := 1; n < len(moved); n++ {
		above, below := moved[n-1], moved[n]
		g := gap{int(al.links[above].To), int(al.links[below].From), above + 1, below}
		if g.twoSided() && max(g.a1-g.a0, g.b1-g.b0) <= holeLines &&
			!slices.Contains(al.oldTaken[g.a0:g.a1], true) && !slices.Contains(al.newTaken[g.b0:g.b1], true) {
			holes = append(holes, g)
		}
	}
	return holes
}

// growByResemblance extends a moved block from (i, j) while the lines resemble
// each other. A weightless line ends it, since what follows is another block.
func (al *aligner) growByResemblance(i, j, step int) {
	free := func(t *Text, taken []bool, i int) bool {
		return i >= 0 && i < t.Len() && !taken[i] && t.weighty(i)
	}
	for ; free(al.old, al.oldTaken, i) && free(al.new, al.newTaken, j); i, j = i+step, j+step {
		if resemblance(al.old.lex(i), al.new.lex(j)) < resembling {
			return
		}
		al.keepOrEdit(i, j)
	}
}
