package diff

import "slices"

// reflowTokens is the size of the largest gap that is searched for re-wrapped
// lines, about a megabyte of code on each side.
const reflowTokens = 1 << 19

// reflow links the lines of g that were split, joined or re-wrapped, by diffing
// the two sides as streams of tokens: no comparison of lines can see that. A new
// line is Reformatted if it is an unbroken run of old tokens with nothing dropped
// at its edges, and Edited if it was re-wrapped and also changed a little. The
// cost is that of commonSubsequence on the tokens.
func (al *aligner) reflow(g gap) { al.reflowWith(g, (*reflower).links) }

// reflowPure links only the lines that were re-wrapped with no change at
// all. It goes before pairRepeats, which would take a piece such as "return
// false" for a whole old line that reads the same.
func (al *aligner) reflowPure(g gap) {
	if g.a1-g.a0 > 1 && g.b1-g.b0 > 1 {
		al.reflowWith(g, (*reflower).pureLinks)
	}
}

func (al *aligner) reflowWith(g gap, links func(*reflower) []Link) {
	olds, news := al.freeLines(g, false)
	oldSize, newSize := countTokens(al.old, olds), countTokens(al.new, news)
	if oldSize == 0 || newSize == 0 || oldSize+newSize > reflowTokens {
		return
	}
	r := reflower{
		old: newStream(al.old, olds), new: newStream(al.new, news),
		sources: make([]source, len(olds)), pieces: make([]piece, len(news)),
	}
	pairStreams(r.old, r.new)
	r.tally()
	r.markChanges()
	for n, link := range links(&r) {
		switch from, to := int(link.From), int(link.To); {
		case link.Kind == Reformatted && to == from+1 && identical(al.old, from, al.new, news[n]):
			al.keep(from, news[n])
		case link.Kind != New:
			al.link(link.Kind, from, to, news[n])
		}
	}
}

// reflower reads a pairing of tokens back into lines. It numbers lines by their
// place in their stream.
type reflower struct {
	old, new *stream
	sources  []source // per old line
	pieces   []piece  // per new line
}

// share describes how the tokens of a line were paired.
type share struct {
	weight, paired int
	lines          span // the lines of the other side that hold its tokens
	words          span // the same for its words, which pair less by chance
}

type source struct {
	share
	rewrapped bool // a weighty line was cut from it unchanged
}

type piece struct {
	share
	changed bool
}

// span is the range [from,to) of lines.
type span struct{ from, to int }

func (s span) size() int { return s.to - s.from }

// include extends s to line n, which must not lie above it.
func (s *span) include(n int) {
	if s.size() == 0 {
		s.from = n
	}
	s.to = n + 1
}

func (r *reflower) tally() {
	add := func(s *share, tok token, partner int32, other *stream) {
		s.weight += int(tok.weight)
		if partner == none {
			return
		}
		s.paired += int(tok.weight)
		s.lines.include(int(other.lineOf[partner]))
		if tok.is(word) {
			s.words.include(int(other.lineOf[partner]))
		}
	}
	for at, tok := range r.old.tokens {
		add(&r.sources[r.old.lineOf[at]].share, tok, r.old.partner[at], r.new)
	}
	for at, tok := range r.new.tokens {
		add(&r.pieces[r.new.lineOf[at]].share, tok, r.new.partner[at], r.old)
	}
}

// markChanges charges every difference between the streams to a new line.
func (r *reflower) markChanges() {
	old, new := r.old, r.new
	for at, tok := range new.tokens {
		partner := int(new.partner[at])
		switch {
		case partner == none:
			if !tok.is(optional) {
				r.charge(at)
			}
		case !new.breaksAt(at) && !old.breaksAt(partner) && tok.separator != old.tokens[partner].separator:
			r.charge(at)
		}
	}
	for _, g := range new.partner.gaps(len(old.tokens)) {
		r.markEdges(g)
	}
}

func (r *reflower) charge(at int) { r.pieces[r.new.lineOf[at]].changed = true }

// markEdges decides whether the lines on either side of a difference share in it.
func (r *reflower) markEdges(g gap) {
	old, new := r.old, r.new
	dropped, inserted := !old.onlyLayout(g.a0, g.a1), !new.onlyLayout(g.b0, g.b1)
	if !dropped && !inserted {
		return
	}
	within := func(s *stream, from, to int) bool {
		return from > 0 && to < len(s.tokens) && s.lineOf[from-1] == s.lineOf[to]
	}
	if within(new, g.b0, g.b1) {
		r.charge(g.b1)
		return
	}
	if dropped && r.cutShort(g) {
		r.charge(g.b0 - 1)
	}
	// The line that holds the new item or words answers for them.
	if inserted && within(old, g.a0, g.a1) && r.betweenItems(g) {
		return
	}
	if !old.breaksAt(g.a0) && !old.onlyLayout(g.a0, old.starts[old.lineOf[g.a0]+1]) {
		r.charge(g.b0 - 1)
		if !inserted && within(old, g.a0, g.a1) {
			return // one line answers for one dropped item
		}
	}
	if !old.breaksAt(g.a1) && !old.onlyLayout(old.starts[old.lineOf[g.a1]], g.a1) {
		r.charge(g.b1)
	}
}

// cutShort reports whether g drops the last items of a list that was joined into the new line above it,
// and so lost its parentheses. Any other list keeps its closing bracket, which puts g within the line.
func (r *reflower) cutShort(g gap) bool {
	if g.b0 == 0 {
		return false
	}
	first := r.new.starts[r.new.lineOf[g.b0-1]]
	for r.new.partner[first] == none {
		first++
	}
	open := 0
	for at := int(r.new.partner[first]); at < g.a0 || r.old.tokens[at].is(optional); at++ {
		if tok := r.old.tokens[at]; r.old.partner[at] == none && tok.is(optional) && tok.is(opening) && at < g.a0 {
			open++
		} else if r.old.partner[at] == none && tok.is(closing) && open > 0 {
			open--
		}
	}
	return open > 0
}

// betweenItems reports whether g, which lies within one old line, is a whole
// number of items in a list, or of words in prose.
func (r *reflower) betweenItems(g gap) bool {
	before, first, after := r.old.tokens[g.a0-1], r.old.tokens[g.a0], r.old.tokens[g.a1]
	if before.is(comment) || before.is(word) && first.is(word) && after.is(word) {
		s := r.sources[r.old.lineOf[g.a0]]
		return 2*s.paired > s.weight
	}
	return before.is(opening) || first.separator != 0 || first.is(closing)
}

// pureLinks returns the links of the groups of lines, each sharing tokens with
// the next, in which nothing changed but the line breaks.
func (r *reflower) pureLinks() []Link {
	links := r.links()
	for from, to := 0, 0; from < len(links); from = to {
		sources, pure := r.pieces[from].lines, true
		for to = from; to < len(links); to++ {
			lines := r.pieces[to].lines
			if to > from && (sources.size() == 0 || to >= r.sources[sources.to-1].lines.to) {
				break
			}
			sources.to = max(sources.to, lines.to)
			pure = pure && !r.pieces[to].changed
		}
		if !pure || r.wholeLine(from) {
			clear(links[from:to])
		}
	}
	return links
}

// links returns a link for each new line; New leaves it to the later steps.
func (r *reflower) links() []Link {
	links := make([]Link, len(r.pieces))
	weighty := func(n int) bool { return r.new.text.weighty(r.new.lines[n]) }
	for n, p := range r.pieces {
		if weighty(n) && r.intact(n) {
			links[n] = r.link(Reformatted, p.lines)
			for m := p.lines.from; m < p.lines.to; m++ {
				r.sources[m].rewrapped = true
			}
		}
	}
	for n, p := range r.pieces {
		if weighty(n) && links[n].Kind == New && r.rewrappedAndEdited(n) {
			links[n] = r.link(Edited, p.words)
		}
	}
	// Punctuation is only ever the continuation of the line above.
	above := Link{Kind: Same}
	for n, p := range r.pieces {
		switch {
		case p.weight == 0:
			continue
		case weighty(n):
		case r.intact(n) && !r.wholeLine(n):
			link := r.link(Reformatted, p.lines)
			if above.Kind != New && (above.To > link.From || !r.old.text.weighty(int(link.From))) ||
				r.sources[p.lines.from].rewrapped {
				links[n] = link
			}
		case p.paired == 0 && !p.changed && above.Kind == Reformatted:
			links[n] = Link{Reformatted, above.To - 1, above.To}
		}
		if weighty(n) || !r.wholeLine(n) {
			above = links[n]
		}
	}
	return links
}

// link returns a link to the old lines of s, unless one between them is taken.
func (r *reflower) link(kind Kind, s span) Link {
	from, to := r.old.lines[s.from], r.old.lines[s.to-1]+1
	if to-from != s.size() {
		return Link{}
	}
	return Link{kind, int32(from), int32(to)}
}

// wholeLine reports whether new line n and one old line pair only with each other.
func (r *reflower) wholeLine(n int) bool {
	lines := r.pieces[n].lines
	return lines.size() == 1 && r.sources[lines.from].lines.size() == 1
}

func (r *reflower) intact(n int) bool {
	p := r.pieces[n]
	if p.changed || p.paired == 0 {
		return false
	}
	if !r.wholeLine(n) {
		return true
	}
	// A line that was not re-wrapped has no reason to gain or lose a leading "*".
	hasBullet := func(s *stream, n int) bool { return s.tokens[s.starts[n]].is(bullet) }
	return hasBullet(r.new, n) == hasBullet(r.old, p.lines.from)
}

// rewrappedAndEdited reports whether new line n is mostly made of old lines that
// were split or joined, and that mostly survive. Lines that kept their breaks
// are left to pairEdits, which weighs all candidates.
func (r *reflower) rewrappedAndEdited(n int) bool {
	p := r.pieces[n]
	if p.words.size() == 0 || 10*p.paired < 7*p.weight {
		return false
	}
	sources := r.sources[p.words.from:p.words.to]
	if len(sources) == 1 && sources[0].words.size() == 1 && !sources[0].rewrapped {
		return false
	}
	weight, paired := 0, 0
	for _, s := range sources {
		weight, paired = weight+s.weight, paired+s.paired
	}
	return 10*paired >= 7*weight || !slices.ContainsFunc(sources, func(s source) bool { return !s.rewrapped })
}
