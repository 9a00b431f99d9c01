package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// testimony is a witness, this clone's or a teammate's, as a hearing needs it.
type testimony struct {
	id any
	// Its lines are text, or else those of blob.
	text    *diff.Text
	blob    objects.ID
	lineMap func() Map
	// how is the step by which its lines reach this version.
	how func() api.Step
	// latest is set for the last recorded state on the same parent version. Nothing
	// recorded lies between it and this version, so less is needed to believe it.
	latest bool
	// partial is set for an excerpt, which has only a few lines around each hunk.
	partial bool
	// age and name decide between witnesses that fit equally well.
	age  int64
	name string
}

// hearing is a witness aligned with the version being derived.
type hearing struct {
	testimony
	draft *draft
	old   known
	links []diff.Link
	// extra is the weight of the witness's lines that this version lacks.
	extra int
}

func (d *draft) hear(t testimony) *hearing {
	if t.text == nil {
		t.text = d.engine.text(t.blob)
	}
	h := &hearing{testimony: t, draft: d, old: known{text: t.text}}
	alignment := alignFirmly(h.old.text, d.text)
	if t.partial {
		alignment.rejoin(func(i int) bool { return d.inherited[i] && d.text.Weight(i) > 0 })
	}
	h.links = alignment.Links
	for j, gone := range alignment.Gone {
		if gone {
			h.extra += h.old.text.Weight(j)
		}
	}
	return h
}

// fit is how much of what is still open the witness has.
func (h *hearing) fit() int {
	fit := 0
	for i, link := range h.links {
		if !h.draft.settled[i] && kept(link) {
			fit += h.draft.text.Weight(i)
		}
	}
	return fit
}

func (h *hearing) explainsAll() bool {
	for i, link := range h.links {
		if !h.draft.settled[i] && !kept(link) {
			return false
		}
	}
	return true
}

// hunk is a run of the witness's lines that one author added, and that the parents did not have.
type hunk struct {
	from, to int
	// lines is this version's lines that came from it, unless a parent had them.
	lines []int
	// The weight of all its lines, of those kept and of those edited, and of the longest run of kept ones.
	total, kept, edited, longest int
}

func (k *hunk) share() float64 {
	return (float64(k.kept) + editedShare*float64(k.edited)) / float64(max(k.total, 1))
}

// lend settles the lines of the hunks that are present enough, and reports whether there were any.
func (h *hearing) lend() bool {
	d := h.draft
	useful := false
	for i, link := range h.links {
		useful = useful || !d.settled[i] && link.Kind != diff.New
	}
	if !useful {
		return false
	}
	h.old = know(h.old.text, h.lineMap())
	how := h.how()
	if h.extra == 0 && h.old.text.Len() == len(h.links) && !slices.ContainsFunc(h.links, func(link diff.Link) bool { return !kept(link) }) {
		lent := d.keep(h.old, h.links, how) // An identical witness lends all that it has.
		h.prefer(how, 0, len(h.links), "")
		return lent > 0
	}
	hunks := slices.DeleteFunc(h.hunks(), h.inherited)
	believed, weight := make([]bool, len(hunks)), 0
	for n, k := range hunks {
		if believed[n] = h.believes(k); believed[n] {
			weight += k.kept
		}
	}
	lent := false
	for n, k := range hunks {
		for _, i := range k.lines {
			link := h.links[i]
			// Once much of a witness is here, it was not discarded, and what is left of its other hunks counts too.
			remnant := weight >= survivingWeight && (kept(link) && d.text.Weight(i) >= distinctLine || d.text.Weight(i) > 0 && h.placed(i, i))
			switch {
			case d.settled[i] || !believed[n] && !remnant:
			case link.Kind == diff.Edited:
				h.resembles(i, how)
			case d.text.Weight(i) > 0 || k.kept > 0 || k.share() >= presentShare || k.total == 0:
				d.settle(i, d.carried(h.old, link, how))
				lent = true
			}
		}
		if believed[n] && k.kept > 0 {
			h.prefer(how, k.lines[0], k.lines[len(k.lines)-1]+1, h.old.owners[k.from].head())
		}
	}
	return lent
}

func (h *hearing) resembles(i int, how api.Step) {
	bonus := -tieMargin // An older witness must be liker than the parent's own line.
	if h.latest {
		bonus = tieMargin
	}
	h.draft.resembles(i, h.old, h.links[i], how, bonus)
}

// prefer settles a doubt that aligning with the parent alone cannot: which of
// two equal lines is the new one. The latest witness saw it happen, and any witness
// knows more of a loose line. It decides for some lines, and for those next to
// them that it gives to the same tasklet.
func (h *hearing) prefer(how api.Step, from, to int, tasklet string) {
	d := h.draft
	says := func(i int) *Owner { return h.old.owners[h.links[i].From] }
	same := func(i int) bool { return i >= 0 && i < len(h.links) && h.links[i].Kind == diff.Same }
	for tasklet != "" && same(from-1) && says(from-1).head() == tasklet {
		from--
	}
	for tasklet != "" && same(to) && says(to).head() == tasklet {
		to++
	}
	for i := from; i < to; i++ {
		if !same(i) || !d.inherited[i] || says(i).head() == d.owners[i].head() {
			continue
		}
		follows := i > 0 && says(i) != nil && says(i).head() == d.owners[i-1].head()
		if h.latest || d.loose[i] || d.text.Weight(i) == 0 && (tasklet != "" || follows) {
			d.owners[i] = d.after(says(i), how)
		}
	}
}

// hunks cuts the witness at the lines that a parent had, and wherever the author changes.
func (h *hearing) hunks() []*hunk {
	d, text := h.draft, h.old.text
	users, inherited := make([][]int, text.Len()), make([]bool, text.Len())
	for i, link := range h.links {
		if link.Kind != diff.New {
			for j := link.From; j < link.To; j++ {
				if d.inherited[i] {
					inherited[j] = inherited[j] || kept(link)
				} else {
					users[j] = append(users[j], i)
				}
			}
		}
	}
	var hunks []*hunk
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
		isKept := inherited[j] || slices.ContainsFunc(lines, func(i int) bool { return kept(h.links[i]) })
		if !isKept && weight > 0 && copies(text.Mark(j), h.old.owners[j].head(), 1, d.olds...) > 0 {
			continue // The parent's own line, which this version drops or edits.
		}
		if current == nil || h.old.owners[j].head() != h.old.owners[current.from].head() {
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

// believes reports whether a good part of a hunk is present. A stray common line proves nothing.
func (h *hearing) believes(k *hunk) bool {
	first, last := k.lines[0], k.lines[len(k.lines)-1]
	switch {
	case k.total == 0:
		return h.beside(first, -1) && h.beside(last, +1) && (h.latest || h.fit() > 0)
	case k.longest >= distinctRun:
		return true
	case k.share() < presentShare:
		// A person may have deleted most of it, and written nothing in its place.
		return h.latest && k.kept >= distinctLine && h.alone(first, last)
	case h.latest:
		return k.kept >= distinctLine || h.placed(first, last) || k.kept+k.edited == k.total
	case k.kept == 0:
		return k.edited == k.total && h.placed(first, last) && h.closely(k.lines)
	default:
		return k.kept >= distinctRun || h.placed(first, last)
	}
}

// placed reports whether some lines have the neighbour, on either side, that they had in the witness.
// One side of a conflict has lost its neighbours to git's markers.
func (h *hearing) placed(first, last int) bool {
	text := h.draft.text
	return h.beside(first, -1) || h.beside(last, +1) || text.ConflictMarker(first-1) && text.ConflictMarker(last+1)
}

func (h *hearing) beside(i, direction int) bool {
	return anchored(h.old.text, h.draft.text, h.links, i, direction)
}

// alone reports whether the block of new lines around some lines is mostly the witness's.
func (h *hearing) alone(first, last int) bool {
	d := h.draft
	for first > 0 && !d.inherited[first-1] {
		first--
	}
	for last+1 < len(h.links) && !d.inherited[last+1] {
		last++
	}
	total, ours := 0, 0
	for i := first; i <= last; i++ {
		if !d.inherited[i] {
			if total += d.text.Weight(i); kept(h.links[i]) {
				ours += d.text.Weight(i)
			}
		}
	}
	return 3*ours >= 2*total
}

func (h *hearing) closely(lines []int) bool {
	return !slices.ContainsFunc(lines, func(i int) bool {
		link := h.links[i]
		return link.Kind == diff.Edited && diff.Resemblance(h.old.text, int(link.From), h.draft.text, i) < closeEdit
	})
}

// inherited reports whether the parents already have every copy of a hunk that
// its tasklet wrote. The lines that match it are then one more copy, by someone else.
func (h *hearing) inherited(k *hunk) bool {
	if h.latest || k.total == 0 || len(h.draft.olds) == 0 {
		return false
	}
	for j := k.from; j < k.to; j++ {
		if h.old.text.Weight(j) == 0 {
			continue
		}
		mark, tasklet := h.old.text.Mark(j), h.old.owners[j].head()
		if copies(mark, tasklet, maxCopies, h.old) > copies(mark, tasklet, maxCopies, h.draft.olds...) {
			return false
		}
	}
	return true
}

// copies counts, up to a limit, the lines with a mark that a tasklet wrote in some versions.
func copies(mark uint32, tasklet string, limit int, versions ...known) int {
	count := 0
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
