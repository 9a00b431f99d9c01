package effect

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
)

// Obstacles tells what keeps a change from being taken out of now: the lines of now that stand where its hunks
// stood, and the lines of after, in and beside those hunks, that now lacks.
func Obstacles(path string, before, after, now []byte, owner Owner) (standing, missing []int) {
	if isBinary(before, after, now) {
		return nil, nil
	}
	c := carry(path, before, after, now, owner)
	for _, h := range c.lost() {
		// A hunk that only added lines, all of which are gone, needs no undoing.
		lacks := len(missing)
		for j := max(0, h.New-1); j < min(h.NewEnd+1, c.after.Len()); j++ {
			if c.Gone[j] && c.after.Weight(j) > 0 && (h.Old < h.OldEnd || slices.Contains(c.Gone[h.New:h.NewEnd], false)) {
				missing = append(missing, j)
			}
		}
		// What was added beyond a blank line is in the way only if nothing nearer is.
		from, to, left := c.remains(h)
		near := c.newLines(from, to)
		if !left || len(near) == 0 && len(missing) == lacks {
			near = c.newLines(c.reach(h))
		}
		standing = append(standing, near...)
	}
	return standing, missing
}

// remains is the lines of now that hold what is left of a hunk, if anything is, with the new ones that touch them.
func (c *carried) remains(h hunk) (from, to int, left bool) {
	from = c.now.Len()
	for j := h.New; j < h.NewEnd; j++ {
		if len(c.images[j]) > 0 && c.after.Weight(j) > 0 {
			from, to = min(from, slices.Min(c.images[j])), max(to, slices.Max(c.images[j])+1)
		}
	}
	for from < to && from > 0 && c.isNew(from-1) {
		from--
	}
	for from < to && to < c.now.Len() && c.isNew(to) {
		to++
	}
	return from, to, from < to
}

func (c *carried) isNew(i int) bool { return !c.now.blank(i) && !c.Links[i].Kept() }

func (c *carried) newLines(from, to int) (lines []int) {
	for i := from; i < to; i++ {
		if c.isNew(i) {
			lines = append(lines, i)
		}
	}
	return lines
}

// reach is the lines of now between the nearest that are left of those around a hunk.
func (c *carried) reach(h hunk) (from, to int) {
	inPlace := func(j int) bool {
		return !c.Gone[j] && c.after.Weight(j) > 0 && c.Links[c.images[j][0]].Kind != diff.Moved
	}
	to = c.now.Len()
	for j := h.New - 1; j >= 0; j-- {
		if inPlace(j) {
			from = slices.Max(c.images[j]) + 1
			break
		}
	}
	for j := h.NewEnd; j < c.after.Len(); j++ {
		if inPlace(j) {
			return from, slices.Min(c.images[j])
		}
	}
	return from, to
}
