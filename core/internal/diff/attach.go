package diff

// detach frees the weightless lines around each gap. They were paired only for
// lying next to an anchor, and attach can do better once the weighty lines are
// settled.
func (al *aligner) detach() {
	for _, g := range al.gaps() {
		for j := g.b0 - 1; j >= 0 && al.inPlace[j] && !al.new.weighty(j); j-- {
			al.unlink(j)
		}
		for j := g.b1; j < al.new.Len() && al.inPlace[j] && !al.new.weighty(j); j++ {
			al.unlink(j)
		}
	}
}

// attach links the weightless lines of g in linear time. A closing bracket
// follows the line that opened its block; any other line needs a linked
// neighbour. An ordinary diff pairs them wherever it can, and so credits the
// blank lines and braces of a rewritten block to the old author.
func (al *aligner) attach(g gap) {
	type block struct {
		opener int32
		key    uint64
	}
	closers := map[block][]int{}
	for i := g.a0; i < g.a1; i++ {
		if opener := al.old.shapes[i].opener; opener != none && !al.oldTaken[i] {
			b := block{opener, al.old.key(i)}
			closers[b] = append(closers[b], i)
		}
	}
	for j := g.b0; j < g.b1 && len(closers) > 0; j++ {
		opener := al.new.shapes[j].opener
		if opener == none || al.newTaken[j] || al.links[opener].Kind == New || al.inPlace[opener] == al.moving {
			continue
		}
		b := block{al.links[opener].From, al.new.key(j)}
		for len(closers[b]) > 0 {
			i := closers[b][0]
			if closers[b] = closers[b][1:]; i >= g.a0 {
				al.attachAtEnds(gap{g.a0, i, g.b0, j})
				al.keep(i, j)
				g.a0, g.b0 = i+1, j+1
				break
			}
		}
	}
	al.attachAtEnds(g)
}

// attachAtEnds grows the links above and below g over its weightless lines.
func (al *aligner) attachAtEnds(g gap) {
	g = al.attachUpwards(al.attachDownwards(g))
	if !g.twoSided() {
		return
	}
	for i := g.a0; i < g.a1; i++ {
		if al.oldTaken[i] || al.old.weighty(i) {
			return
		}
	}
	for j := g.b0; j < g.b1; j++ {
		if al.newTaken[j] || al.new.weighty(j) {
			return
		}
	}
	// No block was written here: punctuation changed between lines that stayed.
	olds, news := al.freeLines(g, false)
	p := commonSubsequence(keys(al.old, olds), keys(al.new, news), nil)
	al.keepAll(olds, news, p)
	for _, rest := range p.gaps(len(olds)) {
		i, j := g.a0+rest.a0, g.b0+rest.b0
		if rest.a1-rest.a0 == 1 && rest.b1-rest.b0 == 1 && resemblance(al.old.lex(i), al.new.lex(j)) >= 0.5 {
			al.link(Edited, i, i+1, j)
		}
	}
}

// attachDownwards links the equal weightless lines at the top of g, passing
// over blank lines that only one side has, and returns the rest of g.
func (al *aligner) attachDownwards(g gap) gap {
	for i, j := g.a0, g.b0; i < g.a1 && j < g.b1 && al.attachable(i, j); {
		switch {
		case al.sameKey(i, j):
			al.keep(i, j)
			i, j = i+1, j+1
			g.a0, g.b0 = i, j
		case al.old.shapes[i].class == blank && al.new.shapes[j].class == closer:
			i++
		case al.new.shapes[j].class == blank && al.old.shapes[i].class == closer:
			j++
		default:
			return g
		}
	}
	return g
}

// attachUpwards links the equal weightless lines at the bottom of g, and stops
// at one that closes a block begun within g.
func (al *aligner) attachUpwards(g gap) gap {
	for g.twoSided() {
		i, j := g.a1-1, g.b1-1
		if !al.attachable(i, j) || !al.sameKey(i, j) ||
			int(al.old.shapes[i].opener) >= g.a0 && int(al.new.shapes[j].opener) >= g.b0 {
			break
		}
		al.keep(i, j)
		g.a1, g.b1 = i, j
	}
	return g
}

func (al *aligner) attachable(i, j int) bool {
	return !al.oldTaken[i] && !al.newTaken[j] && !al.old.weighty(i) && !al.new.weighty(j)
}

func (al *aligner) sameKey(i, j int) bool {
	return al.old.hashes[i] == al.new.hashes[j] || al.old.key(i) == al.new.key(j)
}
