package blame

import "github.com/tracelet/tracelet/core/internal/diff"

// strictAlignment doubts the short runs of lines that two versions share under other neighbours.
// Such a run may have been left alone, or be the boilerplate of a block that took another's place.
type strictAlignment struct {
	diff.Alignment
	// unanchored lists their lines.
	unanchored []int
	// isolated holds the links of those whose old neighbours are both gone. Alignment has them as new.
	isolated map[int]diff.Link
}

func alignStrictly(old, text *diff.Text) strictAlignment {
	a := strictAlignment{Alignment: diff.Align(old, text), isolated: map[int]diff.Link{}}
	for start, end, short := 0, 0, false; start < len(a.Links); start = max(end, start+1) {
		if end, short = shortRun(old, a.Links, start); !short || anchored(old, text, a.Links, start, -1) || anchored(old, text, a.Links, end-1, +1) {
			continue
		}
		isolated := goneBeside(old, a.Gone, int(a.Links[start].From), -1) && goneBeside(old, a.Gone, int(a.Links[end-1].To)-1, +1)
		for i := start; i < end; i++ {
			if a.unanchored = append(a.unanchored, i); isolated {
				a.isolated[i] = a.Links[i]
			}
		}
	}
	for i, link := range a.isolated {
		a.Links[i] = diff.Link{}
		for j := link.From; j < link.To; j++ {
			a.Gone[j] = true
		}
	}
	return a
}

// relink restores each isolated run that has a certain line. An excerpt of short lines looks
// isolated only because its neighbours were left out, and its context shows where it stands.
func (a strictAlignment) relink(certain func(line int) bool) {
	for start, end := 0, 0; start < len(a.Links); start = end + 1 {
		held := false
		for end = start; a.isolated[end].Kept(); end++ {
			held = held || certain(end)
		}
		for i := start; held && i < end; i++ {
			a.Links[i] = a.isolated[i]
			clear(a.Gone[a.Links[i].From:a.Links[i].To])
		}
	}
}

// shortRun finds where a run of kept lines ends, and whether it is too light to tell who wrote it.
func shortRun(old *diff.Text, links []diff.Link, start int) (end int, short bool) {
	weight, heaviest := 0, 0
	for end = start; end < len(links) && links[end].Kept(); end++ {
		if end > start && (links[end].From < links[end-1].From || links[end].From > links[end-1].To) {
			break
		}
		if weight < distinctRun {
			line := old.Weight(int(links[end].From))
			weight, heaviest = weight+line, max(heaviest, line)
		}
	}
	return end, weight > 0 && weight < distinctRun && heaviest < distinctLine
}

// anchored reports whether the nearest line with a letter or digit, above or
// below a line, comes from the one that stood there in the old text. So does the edge of the file.
func anchored(old, text *diff.Text, links []diff.Link, i, direction int) bool {
	from := int(links[i].From)
	if direction > 0 {
		from = int(links[i].To) - 1
	}
	ours, theirs := nextWeighty(text, i, direction), nextWeighty(old, from, direction)
	if ours < 0 || theirs < 0 {
		return ours == theirs
	}
	link := links[ours]
	return link.Kind != diff.New && int(link.From) <= theirs && theirs < int(link.To)
}

// nextWeighty is the nearest line with a letter or digit, above or below another, or -1.
func nextWeighty(text *diff.Text, at, direction int) int {
	for at += direction; at >= 0 && at < text.Len(); at += direction {
		if text.Weight(at) > 0 {
			return at
		}
	}
	return -1
}

// goneBeside reports whether the nearest line with a letter or digit, above or below another, is gone.
func goneBeside(text *diff.Text, gone []bool, j, direction int) bool {
	j = nextWeighty(text, j, direction)
	return j >= 0 && gone[j]
}

// weigh is the weight of some lines.
func weigh(text *diff.Text, from, to int) (weight int) {
	for i := from; i < to; i++ {
		weight += text.Weight(i)
	}
	return weight
}

// keptWeight is the weight of the kept lines among some, or among all if those are nil.
func keptWeight(text *diff.Text, links []diff.Link, among []bool) (weight int) {
	for i, link := range links {
		if (among == nil || among[i]) && link.Kept() {
			weight += text.Weight(i)
		}
	}
	return weight
}
