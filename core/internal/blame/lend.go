package blame

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
)

// candidate is a witness that has been aligned with a draft.
type candidate struct {
	comparison
	witness witness
	// extra is the weight of the witness's lines that the draft lacks.
	extra int
}

// consult lets the witnesses of the whole file lend, the best fit first, until a round settles nothing.
func (d *draft) consult(which search) {
	for round, progress := 0, true; progress && round < maxRounds && !d.done(); round++ {
		progress = false
		var candidates []*candidate
		for _, w := range d.ofFile(which) {
			c := d.compare(w)
			if candidates = append(candidates, c); c.latest && !d.anyOpen(c.links, notKept) {
				break
			}
		}
		for len(candidates) > 0 && !d.done() {
			best := slices.MaxFunc(candidates, compareFit)
			candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c == best })
			d.tried[best.witness.id] = true
			progress = d.lend(best) || progress
		}
	}
}

// compareFit is the one total order of witnesses, from the worst.
func compareFit(a, b *candidate) int {
	return cmp.Or(cmp.Compare(keptWeight(a.text, a.links, a.open), keptWeight(b.text, b.links, b.open)), oneIf(a.latest)-oneIf(b.latest),
		cmp.Compare(b.extra, a.extra), cmp.Compare(a.witness.order, b.witness.order), cmp.Compare(a.witness.name, b.witness.name))
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// compare aligns a witness with the draft. Its owners, which can take a walk through history, wait until it lends.
func (d *draft) compare(w witness) *candidate {
	old := w.text(d)
	a := d.align(old)
	if w.excerpt {
		a.relink(func(i int) bool { return d.inherited[i] && d.text.Weight(i) > 0 })
	}
	c := &candidate{comparison{blamed{text: old}, d.text, a.Links, d.open, d.inherited, d.olds, w.latest}, w, 0}
	for j, gone := range a.Gone {
		if gone {
			c.extra += old.Weight(j)
		}
	}
	return c
}

// lend applies the verdict on each of a candidate's hunks, and reports whether that settled a line.
// All are judged before any is applied, so no verdict depends on another.
func (d *draft) lend(c *candidate) (lent bool) {
	if !d.anyOpen(c.links, func(link diff.Link) bool { return link.Kind != diff.New }) {
		return false
	}
	c.old = withOwners(c.old.text, c.witness.lineMap())
	step := c.witness.step(d)
	if c.witness.imported {
		defer func(open []bool) { lent = d.reopenUntraced(open) }(slices.Clone(d.open))
	}
	if c.extra == 0 && c.old.text.Len() == len(c.links) && !slices.ContainsFunc(c.links, notKept) {
		d.keep(c.old, c.links, step) // An identical witness lends all that it has, which includes an open line.
		d.overrule(c, step, 0, len(c.links), "")
		return true
	}
	hunks, sibling := c.hunks(), step.Kind == api.StepCopy && d.beganAsCopy(c.witness.path)
	verdicts, weight, bonus := make([]verdict, len(hunks)), 0, -tieMargin
	if c.latest {
		bonus = tieMargin
	}
	for n, k := range hunks {
		if verdicts[n] = judge(&c.comparison, k); verdicts[n] == believed {
			weight += k.kept
		}
	}
	for n, k := range hunks {
		for _, i := range k.lines {
			link := c.links[i]
			// Once much of a witness is here, what is left of its doubted hunks counts too.
			survives := verdicts[n] == doubted && weight >= survivingWeight &&
				(link.Kept() && d.text.Weight(i) >= distinctLine || d.text.Weight(i) > 0 && c.placed(i, i))
			switch {
			case !d.open[i] || verdicts[n] != believed && !survives:
			case link.Kind == diff.Edited && sibling: // The line may be the one that the agent changed in its own copy.
			case link.Kind == diff.Edited:
				d.resembles(i, c.old, link, step, bonus)
			case d.text.Weight(i) > 0 || k.kept > 0 || k.share() >= presentShare || k.total == 0:
				d.settle(i, d.carried(c.old, link, step))
				lent = true
			}
		}
		if verdicts[n] == believed && k.kept > 0 {
			d.overrule(c, step, k.lines[0], k.lines[len(k.lines)-1]+1, c.old.owners[k.from].head())
		}
	}
	return lent
}

// reopenUntraced opens the lines again that were open before, and have got no owner. It reports whether any has got one.
func (d *draft) reopenUntraced(before []bool) (lent bool) {
	for i, was := range before {
		if was {
			d.open[i] = d.owners[i] == nil
			lent = lent || !d.open[i]
		}
	}
	return lent
}

// overrule gives inherited lines the witness's owner where aligning with a parent cannot tell which of two
// equal lines is the new one. The latest witness may do so for any line, and others only for unanchored or
// weightless ones. It covers a range of lines, and those next to it that the witness gives to the same tasklet.
func (d *draft) overrule(c *candidate, step api.Step, from, to int, tasklet string) {
	owner := func(i int) *Owner { return c.old.owners[c.links[i].From] }
	same := func(i int) bool { return i >= 0 && i < len(c.links) && c.links[i].Kind == diff.Same }
	for tasklet != "" && same(from-1) && owner(from-1).head() == tasklet {
		from--
	}
	for tasklet != "" && same(to) && owner(to).head() == tasklet {
		to++
	}
	for i := from; i < to; i++ {
		if !same(i) || !d.inherited[i] || owner(i).head() == d.owners[i].head() {
			continue
		}
		follows := i > 0 && owner(i) != nil && owner(i).head() == d.owners[i-1].head()
		if c.witness.imported && (owner(i) == nil || d.text.Weight(i) >= distinctLine) {
			continue
		}
		if c.latest && !c.witness.imported || d.unanchored[i] || d.text.Weight(i) == 0 && (tasklet != "" || follows) {
			d.owners[i] = d.after(owner(i), step)
		}
	}
}
