package contextpack

import (
	"cmp"
	"slices"
	"strings"
)

// bytesPerToken makes the estimate. A real tokenizer would add megabytes to the module, and be right for one model.
const bytesPerToken = 4

func tokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

// rank is how relevant a part is. The lowest comes first.
type rank int

const (
	rankFocus rank = iota
	rankMentioned
	rankChanged
	rankRelated
	// rankExplained is a file with a predicate or traced lines.
	rankExplained
	rankOther
	rankLock
)

func (r rank) weight() int { return 10 * int(r) }

// A part is what a budget can shorten or drop.
type part struct {
	section section
	// name is a path from the pack's root, or a phrase. Only a file's is spelled too.
	name, spelled string
	rank          rank
	// relevance orders the parts of one rank. The highest comes first.
	relevance float64
	// garbled is set if its text is not UTF-8.
	garbled bool
	// forms is in order of length. The part shows forms[shown-1], or nothing.
	forms []form
	shown int
	// needs, if set, is a part without which this one is dropped.
	needs *part
}

type form struct {
	text string
	// weight adds to that of the part's rank.
	weight int
	// shortfall says how the form differs from the longest.
	shortfall string
}

// cost is the bytes that showing forms[i] adds to showing the form before it.
func (p *part) cost(i int) int {
	if i == 0 {
		return len(p.forms[0].text) + len(gap) + len(p.spelled) + 1
	}
	return len(p.forms[i].text) - len(p.forms[i-1].text)
}

// A step shows one more form of a part.
type step struct {
	*part
	form int
}

// steps is the most relevant first, and among equals the nearest to the root, then the smallest.
func (b *Builder) steps() []step {
	var steps []step
	for _, p := range b.parts {
		for i := range p.forms {
			steps = append(steps, step{p, i})
		}
	}
	weight := func(s step) int { return s.rank.weight() + s.forms[s.form].weight }
	slices.SortStableFunc(steps, func(x, y step) int {
		return cmp.Or(weight(x)-weight(y), cmp.Compare(y.relevance, x.relevance),
			strings.Count(x.name, "/")-strings.Count(y.name, "/"), x.cost(x.form)-y.cost(y.form))
	})
	return steps
}

// Fit ends the gathering, and brings the pack within its budget. It starts
// from nothing and takes each step that still fits, so that one huge file
// costs only its own place.
func (b *Builder) Fit() error {
	const fullList, tokensPerListLine = 1000, 100
	for _, p := range b.parts {
		p.shown = len(p.forms)
	}
	if b.listLimit = fullList; b.MaxTokens == 0 || tokens(b.size()) <= b.MaxTokens {
		return nil
	}
	slack := func() int { return b.MaxTokens*bytesPerToken - b.size() }
	for _, p := range b.parts {
		p.shown = 0
	}
	// The names of what is missing must not crowd out what they name.
	b.listLimit = 1
	free := slack()
	longList := min(fullList, 10+b.MaxTokens/tokensPerListLine)
	if b.listLimit = longList; 4*slack() < 3*free || free < 0 {
		b.listLimit = 1
	}
	if slack() < 0 {
		return refuse("%d tokens are too few: this pack needs %d before its first file", b.MaxTokens, tokens(b.size()))
	}

	// Costs overlook headings and the list of omissions, so only measuring tells the real slack.
	var taken []step
	for steps, count := b.steps(), -1; count < len(taken); {
		count = len(taken)
		room := slack()
		for _, s := range steps {
			if s.shown == s.form && s.cost(s.form) <= room && (s.needs == nil || s.needs.shown > 0) {
				s.shown++
				room, taken = room-s.cost(s.form), append(taken, s)
			}
		}
	}
	for room := slack(); room < 0; room = slack() {
		for ; room < 0 && len(taken) > 0; taken = taken[:len(taken)-1] {
			last := taken[len(taken)-1]
			last.shown--
			room += last.cost(last.form)
		}
	}
	limit := b.listLimit
	if b.listLimit = longList; slack() < 0 {
		b.listLimit = limit
	}
	return nil
}
