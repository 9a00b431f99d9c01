package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
)

// comparison is a witness aligned with a version. It holds all that a verdict depends on, and nothing here changes it.
type comparison struct {
	// old is the witness, and links leads there from each line of text.
	old   blamed
	text  *diff.Text
	links []diff.Link
	// open marks the lines of text that are not settled, and inherited those that came from parents.
	open, inherited []bool
	parents         []blamed
	latest          bool
}

// hunk is a run of the witness's lines that one author added, and that the parents did not have.
type hunk struct {
	// from and to bound it in the witness.
	from, to int
	// lines is the version's lines that came from it, unless a parent had them. It is sorted and never empty.
	lines []int
	// The weight of all its lines, of those kept and of those edited, and of the longest run of several kept ones.
	total, kept, edited, longest int
}

func (k *hunk) share() float64 {
	return (float64(k.kept) + editedShare*float64(k.edited)) / float64(max(k.total, 1))
}

// verdict says whether the lines that match a hunk came from it.
type verdict uint8

const (
	doubted   verdict = iota // The match could be chance.
	believed                 // They came from it.
	duplicate                // The parents have every copy that its tasklet wrote, so this one is someone else's.
)

// judge believes a hunk if a good part of it is present. A stray common line proves nothing.
func judge(c *comparison, k *hunk) verdict {
	first, last := k.lines[0], k.lines[len(k.lines)-1]
	var enough bool
	switch {
	case k.total == 0:
		enough = anchored(c.old.text, c.text, c.links, first, -1) && anchored(c.old.text, c.text, c.links, last, +1) &&
			(c.latest || keptWeight(c.text, c.links, c.open) > 0)
	case !c.latest && c.inParents(k):
		return duplicate
	case k.longest >= distinctRun:
		enough = true
	case k.share() < presentShare: // A person may have deleted most of it, and written nothing in its place.
		enough = c.latest && k.kept >= distinctLine && c.fillsBlock(first, last)
	case c.latest:
		enough = k.kept >= distinctLine || c.placed(first, last) || k.kept+k.edited == k.total
	case k.kept == 0:
		enough = k.edited == k.total && c.placed(first, last) && !slices.ContainsFunc(k.lines, c.heavilyEdited)
	default:
		enough = k.kept >= distinctRun || c.placed(first, last)
	}
	if enough {
		return believed
	}
	return doubted
}

// hunks cuts the witness at the lines that a parent had, and wherever the author changes.
func (c *comparison) hunks() (hunks []*hunk) {
	text := c.old.text
	users, inherited := make([][]int, text.Len()), make([]bool, text.Len())
	for i, link := range c.links {
		if link.Kind != diff.New {
			for j := link.From; j < link.To; j++ {
				if c.inherited[i] {
					inherited[j] = inherited[j] || link.Kept()
				} else {
					users[j] = append(users[j], i)
				}
			}
		}
	}
	var current *hunk
	run, runLines := 0, 0
	for j, lines := range users {
		if inherited[j] && len(lines) == 0 {
			if current != nil && text.Weight(j) > 0 {
				current = nil
			}
			continue
		}
		weight := text.Weight(j)
		isKept := inherited[j] || slices.ContainsFunc(lines, func(i int) bool { return c.links[i].Kept() })
		if !isKept && weight > 0 && copies(text.Mark(j), c.old.owners[j].head(), 1, c.parents...) > 0 {
			continue // The parent's own line, which this version drops or edits.
		}
		if current == nil || c.old.owners[j].head() != c.old.owners[current.from].head() {
			current, run, runLines = &hunk{from: j}, 0, 0
			hunks = append(hunks, current)
		}
		current.to, current.total = j+1, current.total+weight
		current.lines = append(current.lines, lines...)
		switch {
		case weight == 0:
		case isKept:
			current.kept, run, runLines = current.kept+weight, run+weight, runLines+1
			if runLines > 1 {
				current.longest = max(current.longest, run)
			}
		case len(lines) > 0:
			current.edited += weight
		default:
			run, runLines = 0, 0
		}
	}
	hunks = slices.DeleteFunc(hunks, func(k *hunk) bool { return len(k.lines) == 0 })
	for _, k := range hunks {
		slices.Sort(k.lines)
		k.lines = slices.Compact(k.lines)
	}
	return hunks
}

// placed reports whether some lines have the neighbour, on either side, that they had in the witness.
// One side of a conflict has lost its neighbours to git's markers.
func (c *comparison) placed(first, last int) bool {
	return anchored(c.old.text, c.text, c.links, first, -1) || anchored(c.old.text, c.text, c.links, last, +1) ||
		c.text.ConflictMarker(first-1) && c.text.ConflictMarker(last+1)
}

func (c *comparison) heavilyEdited(i int) bool {
	return c.links[i].Kind == diff.Edited && diff.Resemblance(c.old.text, int(c.links[i].From), c.text, i) < closeEdit
}

// fillsBlock reports whether the witness has two thirds of the block of new lines around some lines.
func (c *comparison) fillsBlock(first, last int) bool {
	for first > 0 && !c.inherited[first-1] {
		first--
	}
	for last+1 < len(c.links) && !c.inherited[last+1] {
		last++
	}
	total, ours := 0, 0
	for i := first; i <= last; i++ {
		if !c.inherited[i] {
			if total += c.text.Weight(i); c.links[i].Kept() {
				ours += c.text.Weight(i)
			}
		}
	}
	return 3*ours >= 2*total
}

// inParents reports whether the parents have each line of a hunk, by the same tasklet, as often as the witness does.
func (c *comparison) inParents(k *hunk) bool {
	for j := k.from; j < k.to && len(c.parents) > 0; j++ {
		mark, tasklet := c.old.text.Mark(j), c.old.owners[j].head()
		if c.old.text.Weight(j) > 0 && copies(mark, tasklet, maxCopies, c.old) > copies(mark, tasklet, maxCopies, c.parents...) {
			return false
		}
	}
	return len(c.parents) > 0
}

// copies counts, up to a limit, the lines with a mark that a tasklet wrote in some versions.
func copies(mark uint32, tasklet string, limit int, versions ...blamed) (count int) {
	for _, v := range versions {
		lines := v.text.Marked(mark)
		for _, j := range lines[:min(len(lines), maxExamined)] {
			if count < limit && v.owners[j].head() == tasklet {
				count++
			}
		}
	}
	return count
}
