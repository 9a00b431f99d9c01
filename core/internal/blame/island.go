package blame

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
)

// firmAlignment tells apart the loose lines: a few plain ones that two versions
// share, under other neighbours. They may have been left alone, or be the
// boilerplate of one block that took another's place.
type firmAlignment struct {
	diff.Alignment
	loose []int
	// islands is the loose lines whose old neighbours are gone altogether. Alignment has them as new.
	islands map[int]diff.Link
}

func alignFirmly(old, text *diff.Text) firmAlignment {
	a := firmAlignment{Alignment: diff.Align(old, text), islands: map[int]diff.Link{}}
	for start, end := 0, 0; start < len(a.Links); start = max(end, start+1) {
		var plain bool
		if end, plain = plainRun(old, a.Links, start); !plain ||
			anchored(old, text, a.Links, start, -1) || anchored(old, text, a.Links, end-1, +1) {
			continue
		}
		island := goneBeside(old, a.Gone, int(a.Links[start].From), -1) && goneBeside(old, a.Gone, int(a.Links[end-1].To)-1, +1)
		for i := start; i < end; i++ {
			if a.loose = append(a.loose, i); island {
				a.islands[i] = a.Links[i]
			}
		}
	}
	for i, link := range a.islands {
		a.Links[i] = diff.Link{}
		for j := link.From; j < link.To; j++ {
			a.Gone[j] = true
		}
	}
	return a
}

// rejoin keeps each island that has a firm line. An excerpt of short lines looks
// like an island only because its neighbours were left out, and its context shows where it stands.
func (a firmAlignment) rejoin(firm func(line int) bool) {
	for start, end := 0, 0; start < len(a.Links); start = end + 1 {
		held := false
		for end = start; kept(a.islands[end]); end++ {
			held = held || firm(end)
		}
		for i := start; held && i < end; i++ {
			a.Links[i] = a.islands[i]
			for j := a.Links[i].From; j < a.Links[i].To; j++ {
				a.Gone[j] = false
			}
		}
	}
}

// plainRun finds where a run of kept lines ends, and whether anyone might have written it.
func plainRun(old *diff.Text, links []diff.Link, start int) (end int, plain bool) {
	weight, heaviest := 0, 0
	for end = start; end < len(links) && kept(links[end]); end++ {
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

// inheritIslands settles a parent's islands that nothing better has claimed.
// It leaves out boilerplate, which a person may have typed again: lines that the
// parent repeats, or that more than one window has written or removed.
func (d *draft) inheritIslands(old known, islands map[int]diff.Link, how api.Step) {
	for i, link := range islands {
		mark := old.text.Mark(int(link.From))
		if !d.settled[i] && len(old.text.Marked(mark)) == 1 && !d.isCommon(mark) {
			d.settle(i, d.carried(old, link, how))
		}
	}
}

// isCommon reports whether more than one record has a line.
func (d *draft) isCommon(mark uint32) bool {
	e := d.engine
	seen := len(e.positions(e.store.Evidence.WithMark(mark, d.bound)))
	for shared := e.positions(e.store.Team.WithMark(mark, d.team.end)); seen <= 1 && len(shared) > 0; shared = shared[1:] {
		seen += len(d.team.read(shared[:1], nil))
	}
	return seen > 1
}

// goneBeside reports whether the nearest line with a letter or digit, above or below another, is gone.
func goneBeside(text *diff.Text, gone []bool, j, direction int) bool {
	j = nextWeighty(text, j, direction)
	return j >= 0 && gone[j]
}
