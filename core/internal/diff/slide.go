package diff

// slideReach is how many lines a run may slide each way.
const slideReach = 100

// slide shifts each pure insertion and deletion to its most natural place.
//
// A run that begins with the line that follows it can equally be seen one line
// lower, and a diff picks among such places by accident. Blame must not: the
// choice decides who wrote each copy of a repeated "@Test" or "/**". As in git's
// indent heuristic, the two cuts are scored by blank lines and indentation.
func (al *aligner) slide() {
	for _, g := range al.gaps() {
		// A run that slid into this gap has changed it.
		if g.b0 > 0 && (!al.inPlace[g.b0-1] || int(al.links[g.b0-1].To) != g.a0) {
			continue
		}
		if g.a0 == g.a1 {
			al.slideInsertion(g)
		} else if g.b0 == g.b1 {
			al.slideDeletion(g)
		}
	}
}

func (al *aligner) slideInsertion(g gap) {
	up, down := al.room(g)
	shift := bestShift(al.new, al.newTaken, g.b0, g.b1, up, down)
	relink := func(from, to int) {
		link := al.links[from]
		al.unlink(from)
		al.link(link.Kind, int(link.From), int(link.To), to)
	}
	for n := range shift {
		relink(g.b1+n, g.b0+n)
	}
	for n := range -shift {
		relink(g.b0-1-n, g.b1-1-n)
	}
}

func (al *aligner) slideDeletion(g gap) {
	up, down := al.room(g)
	shift := bestShift(al.old, al.oldTaken, g.a0, g.a1, up, down)
	relink := func(j, i int) {
		kind := al.links[j].Kind
		al.unlink(j)
		al.link(kind, i, i+1, j)
	}
	for n := range shift {
		relink(g.b1+n, g.a0+n)
	}
	for n := range -shift {
		relink(g.b0-1-n, g.a1-1-n)
	}
}

// room counts the lines above and below g that are linked one to one in order.
func (al *aligner) room(g gap) (up, down int) {
	for up < slideReach && al.oneToOne(g.a0-1-up, g.b0-1-up) {
		up++
	}
	for down < slideReach && al.oneToOne(g.a1+down, g.b1+down) {
		down++
	}
	return up, down
}

func (al *aligner) oneToOne(i, j int) bool {
	if j < 0 || j >= len(al.links) || !al.inPlace[j] {
		return false
	}
	link := al.links[j]
	return int(link.From) == i && int(link.To) == i+1 &&
		(link.Kind == Same || link.Kind == Reformatted && al.sameKey(i, j))
}

// bestShift returns how far the run of lines [from,to) should slide, at most up
// lines up and down lines down. Lines that are taken stay in the run. Of equal
// places it picks the lowest.
func bestShift(t *Text, taken []bool, from, to, up, down int) int {
	canSwap := func(leaves, enters int) bool {
		return (leaves < from || leaves >= to || !taken[leaves]) && identical(t, leaves, t, enters)
	}
	highest, lowest := 0, 0
	for -highest < up && canSwap(to+highest-1, from+highest-1) {
		highest--
	}
	for lowest < down && canSwap(from+lowest, to+lowest) {
		lowest++
	}
	best, bestCost := 0, 0
	for shift := highest; shift <= lowest; shift++ {
		if cost := cutCost(t, from+shift) + cutCost(t, to+shift); shift == highest || cost <= bestCost {
			best, bestCost = shift, cost
		}
	}
	return best
}

// cutCost says how unnatural a boundary above line i is, in columns of
// indentation.
func cutCost(t *Text, i int) int {
	const afterBlank, beforeBlank, afterCloser, beforeCloser = -12, -8, -1, 6
	if i == 0 || i == t.Len() {
		return afterBlank
	}
	next := i
	for next < t.Len()-1 && next < i+8 && t.shapes[next].class == blank {
		next++
	}
	cost := int(t.shapes[next].indent)
	switch above, below := t.shapes[i-1].class, t.shapes[i].class; {
	case t.shapes[next].class == closer:
		cost += beforeCloser
	case below == blank:
		cost += beforeBlank
	case above == blank:
		cost += afterBlank
	case above == closer:
		cost += afterCloser
	}
	return cost
}
