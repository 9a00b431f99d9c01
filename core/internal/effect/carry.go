package effect

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/tracelet/tracelet/core/internal/diff"
)

// carried is a change's hunks, each looked for in a later version whatever has become of its layout and its place.
// In this file j counts the lines of after, and i those of now.
type carried struct {
	before, after, now version
	diff.Alignment
	// images lists the lines of now that came from each line of after, edited ones too.
	images [][]int
	hunks  []hunk
}

// version is a text, and its lines with their ends.
type version struct {
	*diff.Text
	lines [][]byte
	bom   bool
}

const byteOrderMark = "\ufeff"

func versionOf(path string, data []byte) version {
	rest, bom := bytes.CutPrefix(data, []byte(byteOrderMark))
	return version{diff.Parse(data).Named(path), slices.Collect(bytes.Lines(rest)), bom}
}

func (v version) blank(i int) bool { return len(bytes.TrimSpace(v.Line(i))) == 0 }

func (v version) indent(i int) []byte {
	line := v.Line(i)
	return line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
}

// next is the nearest line from i on, in a direction, that is not blank. It is -1 or Len where there is none.
func (v version) next(i, step int) int {
	for 0 <= i && i < v.Len() && v.blank(i) {
		i += step
	}
	return i
}

// allAre reports whether a flag is set for each of the lines [from,to) that has a letter or a digit, or if none has, that is not blank.
func (v version) allAre(flags []bool, from, to int) bool {
	weighty, plain, someWeighty := true, true, false
	for i := from; i < to; i++ {
		if v.Weight(i) > 0 {
			weighty, someWeighty = weighty && flags[i], true
		} else if !v.blank(i) {
			plain = plain && flags[i]
		}
	}
	return weighty && (someWeighty || plain)
}

func (v version) endsInComma(i int) bool {
	return bytes.HasSuffix(bytes.TrimSpace(v.Line(i)), []byte(","))
}

type hunk struct {
	diff.Change
	// found says that it is whole in now. Its lines there are drop, and those that it replaced belong before line at.
	found, moved bool
	drop         []int
	at           int
	// undone says that now already has the lines that it replaced, and none of its own.
	undone bool
	// comma says that its last line has since gained or lost the comma that separates a list's items.
	comma bool
}

func (h hunk) holds(link diff.Link) bool { return h.New <= int(link.From) && int(link.To) <= h.NewEnd }

// Owner tells for each line of a text whether blame gives it to the author of the change.
type Owner func(text []byte) []bool

// carry believes that a line has moved only if it is part of a block and its owner says so, since someone else may have written one like it.
func carry(path string, before, after, now []byte, owner Owner) *carried {
	c := &carried{before: versionOf(path, before), after: versionOf(path, after), now: versionOf(path, now)}
	c.Alignment, c.images = diff.Align(c.after.Text, c.now.Text), make([][]int, c.after.Len())
	changes := diff.Changes(c.before.Text, c.after.Text)
	c.doubtMoves(changes, sync.OnceValue(func() []bool { return owner(now) }))
	for i, link := range c.Links {
		for j := link.From; link.Kind != diff.New && j < link.To; j++ {
			c.images[j] = append(c.images[j], i)
		}
	}
	back := make([]bool, c.before.Len())
	for i, link := range diff.Align(c.before.Text, c.now.Text).Links {
		for k := link.From; link.Kept() && !c.Links[i].Kept() && k < link.To; k++ {
			back[k] = true
		}
	}
	for _, change := range changes {
		h := hunk{Change: change}
		switch {
		case c.before.next(h.Old, +1) < h.OldEnd && c.before.allAre(back, h.Old, h.OldEnd) && c.after.allAre(c.Gone, h.New, h.NewEnd):
			h.found, h.undone = true, true
		case c.after.next(h.New, +1) < h.NewEnd:
			h.found = c.findLines(&h)
		default:
			h.found = c.findGap(&h)
		}
		c.hunks = append(c.hunks, h)
	}
	return c
}

func (c *carried) doubtMoves(changes []diff.Change, owned func() []bool) {
	size := make([]int, c.after.Len()) // Of each line's hunk.
	for _, change := range changes {
		for j := change.New; j < change.NewEnd; j++ {
			size[j] = change.NewEnd - change.New
		}
	}
	for i, link := range c.Links {
		if link.Kind == diff.Moved && size[link.From] > 0 && c.now.Weight(i) > 0 && (size[link.From] == 1 || i >= len(owned()) || !owned()[i]) {
			c.Links[i], c.Gone[link.From] = diff.Link{}, true
		}
	}
}

func (c *carried) lost() []hunk {
	return slices.DeleteFunc(slices.Clone(c.hunks), func(h hunk) bool { return h.found })
}

// findLines finds a hunk by the lines that it added. All must be left, with nothing new among them.
func (c *carried) findLines(h *hunk) bool {
	first, last := c.now.Len(), -1
	for j := h.New; j < h.NewEnd; j++ {
		if c.after.blank(j) {
			continue
		}
		if c.Gone[j] {
			return false
		}
		for _, i := range c.images[j] {
			first, last, h.moved = min(first, i), max(last, i), h.moved || c.Links[i].Kind == diff.Moved
		}
	}
	for i := first; i <= last; i++ {
		switch link := c.Links[i]; {
		case link.Kept() && h.holds(link), link.Kind == diff.New && c.now.blank(i):
			h.drop = append(h.drop, i)
		case !link.Kept() || int(link.From) < h.NewEnd && h.New < int(link.To): // It is new, or joins the hunk's lines with others.
			return false
		}
	}
	if len(h.drop) == 0 || !c.standsAlone(*h, first, last) {
		return false
	}
	if j := c.after.next(h.NewEnd-1, -1); c.after.endsInComma(j) != c.now.endsInComma(last) {
		// With nothing to put back, a lost comma is one that the item above would have to lose.
		if h.comma = true; h.Old == h.OldEnd && c.after.endsInComma(j) {
			return false
		}
	}
	// Blank lines are all alike, so it takes along as many as it came with, whichever they are now.
	h.at = first
	for j := h.New; c.after.blank(j) && h.at > 0 && c.now.blank(h.at-1); j++ {
		h.at--
		h.drop = append(h.drop, h.at)
	}
	for j, i := h.NewEnd-1, last+1; c.after.blank(j) && i < c.now.Len() && c.now.blank(i); j, i = j-1, i+1 {
		h.drop = append(h.drop, i)
	}
	return true
}

// standsAlone reports whether the lines that have since been added next to a hunk can do without it. One that is
// indented under it, or under which it is indented, cannot. One at its depth can if a blank line parts them, or if
// they are items of one list, such as imports; else it may be the decorator of a function, or the else of an if.
func (c *carried) standsAlone(h hunk, first, last int) bool {
	shallowest := len(c.now.indent(first))
	for i := first; i <= last; i++ {
		if !c.now.blank(i) {
			shallowest = min(shallowest, len(c.now.indent(i)))
		}
	}
	free := func(edge, step, depth int) bool {
		i := c.now.next(edge+step, step)
		if i < 0 || i == c.now.Len() || c.Links[i].Kind != diff.New {
			return true
		}
		if k := c.before.next(h.Old, +1); k < h.OldEnd && !bytes.Equal(c.before.indent(k), c.after.indent(c.after.next(h.New, +1))) {
			return false // What comes back would stand at another depth.
		}
		deeper := len(c.now.indent(i)) - depth
		return deeper*step < 0 || deeper == 0 && (i != edge+step || c.now.isList(min(i, first), max(i, last)))
	}
	return free(first, -1, len(c.now.indent(first))) && free(last, +1, shallowest)
}

// opening matches a line's indentation, its first word or string, and the character that follows.
var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s*)(?:(\w+)|("[^"]*"|'[^']*'))?\s*(?:(\w)|([^\w,])?)`)
})

// isList reports whether the lines from first to last all open in the same way.
func (v version) isList(first, last int) bool {
	shapes := map[string]bool{}
	for i := first; i <= last; i++ {
		if parts := opening().FindSubmatch(v.Line(i)); !v.blank(i) {
			shapes[fmt.Sprintf("%q %t %t %t %q", parts[1], parts[2] != nil, parts[3] != nil, parts[4] != nil, parts[5])] = true
		}
	}
	return len(shapes) == 1
}

// findGap finds a hunk that added only blank lines, or none, by its neighbours. They must still be side by side.
func (c *carried) findGap(h *hunk) bool {
	above, below := c.after.next(h.New-1, -1), c.after.next(h.NewEnd, +1)
	from, to := 0, c.now.Len()
	if above >= 0 && len(c.images[above]) == 0 || below < c.after.Len() && len(c.images[below]) == 0 {
		return false
	}
	if above >= 0 {
		from = slices.Max(c.images[above]) + 1
	}
	if below < c.after.Len() {
		to = slices.Min(c.images[below])
	}
	if from > to || c.now.next(from, +1) < to {
		return false
	}
	// A bracket, or a line that has been edited, can be mistaken for one of the new lines beside it.
	unsure := func(j, i, step int) bool {
		return i >= 0 && i < c.now.Len() && (c.after.Weight(j) == 0 || !c.Links[i].Kept()) && 0 <= i+step && i+step < c.now.Len() && c.isNew(i+step)
	}
	if h.Old < h.OldEnd && (unsure(above, from-1, -1) || unsure(below, to, +1)) {
		return false
	}
	h.at, h.moved = min(from+h.New-above-1, to), above >= 0 && c.Links[from-1].Kind == diff.Moved
	for i := h.at; i < min(to, h.at+h.NewEnd-h.New); i++ {
		h.drop = append(h.drop, i)
	}
	return true
}
