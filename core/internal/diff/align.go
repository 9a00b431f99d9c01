// Package diff says where each line of a file's new version came from in the
// old one. Blame rests on it.
//
// An ordinary diff knows only kept, added and removed. [Align] also recognises
// lines that were reformatted, moved or edited. It goes from the surest evidence
// to the weakest, each step working in the gaps that the earlier ones left:
//
//	anchor   lines that are unique and equal, then equal but for layout
//	move     blocks that hold a unique line
//	reflow   lines that were re-wrapped or joined, found token by token
//	repeat   repeated lines that keep their order
//	reflow   lines that were re-wrapped and also changed
//	move     any other blocks, and single unique lines
//	edit     lines that resemble one in their gap
//	attach   blank lines and brackets, which follow their neighbours
//	import   statements whose names were sorted
//
// A false link is worse than a missed one. Every decision rests on hashes,
// weights and indentation (shape.go, token.go) and never on the bytes, so it
// can be made from fingerprints alone, and is the same on every platform.
package diff

import "strconv"

// Kind says how a new line relates to the old text.
type Kind uint8

// The kinds of link.
const (
	New         Kind = iota // came from no old line
	Same                    // equal but for its line end
	Reformatted             // only its layout changed
	Moved                   // came from elsewhere, perhaps with a new layout
	Edited                  // changed, but still recognisable
)

func (k Kind) String() string {
	if k > Edited {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return [...]string{"new", "same", "reformatted", "moved", "edited"}[k]
}

// Link names the old lines [From,To) that a new line came from: one, or several
// that were joined. The pieces of a re-wrapped line all link to it.
//
// For a New line the range is what it replaced: it spans the old lines of its
// gap that nothing came from, and is empty for a pure insertion.
type Link struct {
	Kind     Kind
	From, To int32
}

// Kept reports whether a line says what its source said.
func (l Link) Kept() bool { return l.Kind != New && l.Kind != Edited }

// Alignment relates two versions of a text.
type Alignment struct {
	Links []Link // one per new line
	Gone  []bool // one per old line: no Same, Reformatted or Moved line came from it
}

// Align links each line of new to its source in old. It takes O(n log n) time,
// and tokenizes only the lines in and around changes.
func Align(old, new *Text) Alignment {
	old, new = alike(old, new)
	al := newAligner(old, new)
	for j, i := range patience(old.hashes, new.hashes, old.weighty) {
		if i != none {
			al.keep(int(i), j)
		}
	}
	al.eachGap(al.anchorByKey)
	al.slide()
	al.moveUniqueBlocks(2)
	al.detach()
	al.eachGap(al.reflowPure)
	al.eachGap(al.pairRepeats)
	al.eachGap(al.reflow)
	al.moveUniqueBlocks(1)
	al.moveRepeatedBlocks()
	al.moveUniqueLines()
	al.eachGap(al.pairEdits)
	al.eachGap(al.attach)
	al.slide()
	al.completeMoves()
	return al.result()
}

// aligner is an alignment in the making. The links that are in place keep the
// order of the old lines, and the stretches between them are the gaps.
type aligner struct {
	old, new *Text
	links    []Link
	inPlace  []bool // per new line: it is linked, and did not move
	oldTaken []bool
	newTaken []bool
	moving   bool // links made now belong to a moved block
	noEdits  bool // only Moved links are wanted
}

func newAligner(old, new *Text) *aligner {
	old.scan()
	new.scan()
	return &aligner{
		old: old, new: new,
		links:    make([]Link, new.Len()),
		inPlace:  make([]bool, new.Len()),
		oldTaken: make([]bool, old.Len()),
		newTaken: make([]bool, new.Len()),
	}
}

// link records that new line j came from the old lines [from,to).
func (al *aligner) link(kind Kind, from, to, j int) {
	if kind == Edited && al.noEdits {
		return
	}
	if kind != Edited && al.moving {
		kind = Moved
	}
	al.links[j] = Link{kind, int32(from), int32(to)}
	al.newTaken[j], al.inPlace[j] = true, !al.moving
	for i := from; i < to; i++ {
		al.oldTaken[i] = true
	}
}

// keep links two lines that differ in layout at most.
func (al *aligner) keep(i, j int) {
	kind := Reformatted
	if identical(al.old, i, al.new, j) {
		kind = Same
	}
	al.link(kind, i, i+1, j)
}

// unlink undoes the link of new line j, which must share its source with none.
func (al *aligner) unlink(j int) {
	al.oldTaken[al.links[j].From] = false
	al.links[j], al.newTaken[j], al.inPlace[j] = Link{}, false, false
}

// gaps returns the stretches between the links that are in place. They may hold
// lines that are taken because they moved.
func (al *aligner) gaps() []gap {
	var gaps []gap
	a0, b0 := 0, 0
	for j, inPlace := range al.inPlace {
		if !inPlace {
			continue
		}
		link := al.links[j]
		if from := int(link.From); from > a0 || j > b0 {
			gaps = append(gaps, gap{a0, max(a0, from), b0, j})
		}
		a0, b0 = int(link.To), j+1
	}
	if a0 < al.old.Len() || b0 < al.new.Len() {
		gaps = append(gaps, gap{a0, al.old.Len(), b0, al.new.Len()})
	}
	return gaps
}

// eachGap applies step to the gaps that have lines on both sides.
func (al *aligner) eachGap(step func(gap)) {
	for _, g := range al.gaps() {
		if g.twoSided() {
			step(g)
		}
	}
	breathe(len(al.links))
}

// anchorByKey repeats the anchoring with layout ignored.
func (al *aligner) anchorByKey(g gap) {
	olds, news := al.freeLines(g, false)
	canAnchor := func(n int) bool { return al.old.weighty(olds[n]) }
	al.keepAll(olds, news, patience(keys(al.old, olds), keys(al.new, news), canAnchor))
}

// pairRepeats pairs the weighty lines that were too common to be anchors.
func (al *aligner) pairRepeats(g gap) {
	if olds, news := al.freeLines(g, true); len(olds) > 0 && len(news) > 0 {
		al.keepAll(olds, news, commonSubsequence(keys(al.old, olds), keys(al.new, news), nil))
	}
}

func (al *aligner) keepAll(olds, news []int, p pairing) {
	for n, partner := range p {
		if partner != none {
			al.keep(olds[partner], news[n])
		}
	}
}

// freeLines returns the lines on each side of g that are not taken.
func (al *aligner) freeLines(g gap, onlyWeighty bool) (olds, news []int) {
	free := func(t *Text, taken []bool, from, to int) (lines []int) {
		for i := from; i < to; i++ {
			if !taken[i] && (!onlyWeighty || t.weighty(i)) {
				lines = append(lines, i)
			}
		}
		return lines
	}
	return free(al.old, al.oldTaken, g.a0, g.a1), free(al.new, al.newTaken, g.b0, g.b1)
}

func keys(t *Text, lines []int) []uint64 {
	keys := make([]uint64, len(lines))
	for n, i := range lines {
		keys[n] = t.key(i)
	}
	return keys
}

func (al *aligner) result() Alignment {
	for _, g := range al.gaps() {
		for g.a0 < g.a1 && al.oldTaken[g.a1-1] {
			g.a1--
		}
		for g.a0 < g.a1 && al.oldTaken[g.a0] {
			g.a0++
		}
		for j := g.b0; j < g.b1; j++ {
			if !al.newTaken[j] {
				al.links[j] = Link{New, int32(g.a0), int32(g.a1)}
			}
		}
	}
	al.sortImports()
	gone := make([]bool, al.old.Len())
	for i := range gone {
		gone[i] = true
	}
	for _, link := range al.links {
		if link.Kind != New && link.Kind != Edited {
			for i := link.From; i < link.To; i++ {
				gone[i] = false
			}
		}
	}
	return Alignment{al.links, gone}
}
