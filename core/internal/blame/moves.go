package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
)

func pathsOf(witnesses []witness) (paths []string) {
	for _, w := range witnesses {
		paths = append(paths, w.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// followMoves settles the blocks that left another file. Lines that no window
// ever wrote would stay untraced anyway, so the witnesses say where to look.
func followMoves(d *draft) {
	if d.done() {
		return
	}
	e, parent := d.engine, d.first.commit
	witnesses := slices.DeleteFunc(d.ofOpenLines(), func(w witness) bool { return w.removed })
	var older []witness
	for _, w := range witnesses {
		if w.base != nil && *w.base == e.blobAt(parent, w.path) {
			d.take(w, distinctLine)
		} else {
			older = append(older, w)
		}
	}
	paths := pathsOf(witnesses)
	// If one of their files has been renamed since, any file that changed may have lost the lines.
	if slices.ContainsFunc(paths, func(path string) bool { return e.blobAt(parent, path).IsZero() }) && !d.done() {
		old := d.changed(parent).old
		for _, delta := range old[:min(len(old), maxCompared)] {
			if len(paths) < maxCompared && !slices.Contains(paths, delta.Path) {
				paths = append(paths, delta.Path)
			}
		}
	}
	for _, path := range paths {
		if blob := e.blobAt(parent, path); !blob.IsZero() {
			text := func(*draft) *diff.Text { return e.text(blob) }
			d.take(witness{path: path, text: text, lineMap: func() Map { return e.parentMap(parent, path, d.bound) }}, distinctLine)
		}
	}
	// A squash can hide both ends of a move, so witnesses on other bases count too, for a larger block.
	for _, w := range older {
		d.take(w, distinctRun)
	}
}

// take settles the open blocks that an older text of another file had, and that file has lost.
func (d *draft) take(w witness, minWeight int) {
	if w.path == d.path || w.path == d.formerPath || d.done() {
		return
	}
	text := w.text(d)
	if text == nil || !slices.ContainsFunc(diff.Moves(text, nil, d.text, d.open), diff.Link.Kept) {
		return
	}
	successor := d.successor(w.path, text)
	if minWeight > distinctLine && successor.Len() == 0 && d.engine.blobAt(d.first.commit, w.path).IsZero() {
		// The file may have been renamed long ago, and a light block be anyone's boilerplate, unless it was seen to lose it.
		if last := d.lastRecorded(w.path); last != nil {
			d.takeLost(w, text, last, minWeight)
		}
		minWeight *= 2
	}
	d.takeLost(w, text, successor, minWeight)
}

// lastRecorded is a file as the last window that changed it left it or, if that deleted it, found it. It may be nil.
func (d *draft) lastRecorded(path string) *diff.Text {
	for _, s := range slices.Backward(d.engine.sidesAt(path, d.bound, 1)) {
		if text := d.recorded(s.blob()); text.Len() > 0 {
			return text
		}
	}
	return nil
}

// takeLost settles the open blocks that a witness's text has and a later version of its file lacks.
func (d *draft) takeLost(w witness, text, successor *diff.Text, minWeight int) {
	gone := alignStrictly(text, successor).Gone
	links := diff.Moves(text, gone, d.text, d.open)
	dropDoubtful(text, gone, links, minWeight)
	if !slices.ContainsFunc(links, diff.Link.Kept) {
		return
	}
	old, step := withOwners(text, w.lineMap()), stepFrom(api.StepMove, w.path)
	d.keep(old, links, step)
	for i, link := range editedBeside(text, gone, d.builder, links) {
		d.resembles(i, old, link, step, 0)
	}
}

// successor is what has become of another file, which may have been renamed or deleted.
func (d *draft) successor(path string, text *diff.Text) *diff.Text {
	if current := d.files.read(path); current != nil {
		return current
	}
	compared := 0
	for _, delta := range d.changed(d.first.commit).created {
		if compared == maxCompared {
			break
		}
		if delta.Path == d.path {
			continue
		}
		compared++
		if added := d.files.read(delta.Path); added != nil && diff.Overlap(text, added) >= renameOverlap {
			return added
		}
	}
	return diff.Parse(nil)
}

// dropDoubtful takes back the moved blocks that could as well be boilerplate:
// the light ones, and a few short lines out of something larger that went elsewhere.
func dropDoubtful(old *diff.Text, gone []bool, links []diff.Link, minWeight int) {
	for start, end, short := 0, 0, false; start < len(links); start = max(end, start+1) {
		if end, short = shortRun(old, links, start); end == start {
			continue
		}
		from, to := int(links[start].From), int(links[end-1].To)
		if weigh(old, from, to) < minWeight || short && (goneBeside(old, gone, from, -1) || goneBeside(old, gone, to-1, +1)) {
			clear(links[start:end])
		}
	}
}

// editedBeside finds the open lines next to a moved block that resemble the line which stood there before.
func editedBeside(old *diff.Text, gone []bool, s *builder, moved []diff.Link) map[int]diff.Link {
	edited := map[int]diff.Link{}
	for i, link := range moved {
		if !link.Kept() {
			continue
		}
		for _, pair := range [][2]int{{i - 1, int(link.From) - 1}, {i + 1, int(link.To)}} {
			at, j := pair[0], pair[1]
			if at >= 0 && at < len(moved) && j >= 0 && j < old.Len() && s.open[at] && gone[j] &&
				s.text.Weight(at) > 0 && diff.Resemblance(old, j, s.text, at) >= movedEdit {
				edited[at] = diff.Link{Kind: diff.Edited, From: int32(j), To: int32(j + 1)}
			}
		}
	}
	return edited
}
