package blame

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

func pathsOf(witnesses []witness, shared []*store.Witness) []string {
	var paths []string
	for _, w := range witnesses {
		paths = append(paths, w.path())
	}
	for _, w := range shared {
		paths = append(paths, string(w.Path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// followMoves settles the blocks that left another file. Lines that no window
// ever wrote would stay untraced anyway, so the evidence says where to look.
func (d *draft) followMoves() {
	e := d.engine
	if d.done() {
		return
	}
	witnesses := slices.DeleteFunc(e.byContent(d.openMarks(), d.bound), func(w witness) bool { return !w.after })
	slices.SortStableFunc(witnesses, func(a, b witness) int { return cmp.Compare(b.age(), a.age()) })
	shared := d.team.byContent(d.openMarks())
	uncommitted := func(w witness) bool { return w.change.Base == e.blobAt(d.first.commit, w.path()) }
	for _, w := range witnesses {
		if uncommitted(w) {
			d.takeFromWitness(w, distinctLine)
		}
	}
	for _, path := range d.donors(pathsOf(witnesses, shared)) {
		if blob := e.blobAt(d.first.commit, path); !blob.IsZero() {
			d.take(path, e.text(blob), distinctLine, func() Map { return e.parentMap(d.first.commit, path, d.bound) })
		}
	}
	// A squash can hide both ends of a move, so older witnesses count too, for a larger block.
	for _, w := range witnesses {
		if !uncommitted(w) {
			d.takeFromWitness(w, distinctRun)
		}
	}
	d.takeFromTeam(shared)
}

// donors is the files that may have lost the lines: those in which windows wrote them or, if one has been renamed since, any that changed.
func (d *draft) donors(paths []string) []string {
	renamed := slices.ContainsFunc(paths, func(path string) bool { return d.engine.blobAt(d.first.commit, path).IsZero() })
	if renamed && !d.done() {
		for _, delta := range d.changed(d.first.commit) {
			if len(paths) < maxCompared && delta.Before.Exists() && !slices.Contains(paths, delta.Path) {
				paths = append(paths, delta.Path)
			}
		}
	}
	return paths
}

func (d *draft) takeFromWitness(w witness, minWeight int) {
	d.take(w.path(), d.engine.text(w.blob()), minWeight, func() Map { return d.engine.witnessMap(w) })
}

// take settles the open blocks that an older text of another file had, and that file has lost.
func (d *draft) take(path string, text *diff.Text, minWeight int, lineMap func() Map) {
	if path == d.path || path == d.formerPath || d.done() {
		return
	}
	if !slices.ContainsFunc(diff.Moves(text, nil, d.text, d.open()), kept) {
		return
	}
	successor := d.successor(path, text)
	if minWeight > distinctLine && successor.Len() == 0 && d.engine.blobAt(d.first.commit, path).IsZero() {
		minWeight *= 2 // The file may have been renamed long ago, and the block be anyone's boilerplate.
	}
	gone := alignFirmly(text, successor).Gone
	links := diff.Moves(text, gone, d.text, d.open())
	dropDoubtful(text, gone, links, minWeight)
	if !slices.ContainsFunc(links, kept) {
		return
	}
	old, how := know(text, lineMap()), api.Step{Kind: api.StepMove, Path: gitpath.Quote(path)}
	d.keep(old, links, how)
	for i, link := range editedBeside(text, gone, d.sheet, links) {
		d.resembles(i, old, link, how, 0)
	}
}

// successor is what has become of another file, which may have been renamed or deleted.
func (d *draft) successor(path string, text *diff.Text) *diff.Text {
	if current := d.files.read(path); current != nil {
		return current
	}
	compared := 0
	for _, delta := range d.changed(d.first.commit) {
		if delta.Before.Exists() || delta.Path == d.path || compared == maxCompared {
			continue
		}
		compared++
		if added := d.files.read(delta.Path); added != nil && diff.Overlap(text, added) >= renameOverlap {
			return added
		}
	}
	return diff.Parse(nil)
}

// changed lists the files that differ from a parent's. For the work tree that takes a scan, so it is done once.
func (d *draft) changed(commit objects.ID) []objects.Delta {
	if _, exists := d.engine.commit(commit); !exists {
		return nil
	}
	if _, ok := d.deltas[commit]; !ok {
		d.deltas[commit] = d.files.changed(commit)
	}
	return slices.Clone(d.deltas[commit])
}

// dropDoubtful takes back the moved blocks that could as well be boilerplate:
// the light ones, and a few plain lines out of something larger that went elsewhere.
func dropDoubtful(old *diff.Text, gone []bool, links []diff.Link, minWeight int) {
	for start, end := 0, 0; start < len(links); start = max(end, start+1) {
		var plain bool
		if end, plain = plainRun(old, links, start); end == start {
			continue
		}
		from, to := int(links[start].From), int(links[end-1].To)
		weight := 0
		for j := from; j < to; j++ {
			weight += old.Weight(j)
		}
		if weight < minWeight || plain && (goneBeside(old, gone, from, -1) || goneBeside(old, gone, to-1, +1)) {
			clear(links[start:end])
		}
	}
}

// editedBeside finds the open lines next to a moved block that resemble the line which stood there before.
func editedBeside(old *diff.Text, gone []bool, s *sheet, moved []diff.Link) map[int]diff.Link {
	edited := map[int]diff.Link{}
	for i, link := range moved {
		if !kept(link) {
			continue
		}
		for _, pair := range [][2]int{{i - 1, int(link.From) - 1}, {i + 1, int(link.To)}} {
			at, j := pair[0], pair[1]
			if at >= 0 && at < len(moved) && j >= 0 && j < old.Len() && !s.settled[at] && gone[j] &&
				s.text.Weight(at) > 0 && diff.Resemblance(old, j, s.text, at) >= movedEdit {
				edited[at] = diff.Link{Kind: diff.Edited, From: int32(j), To: int32(j + 1)}
			}
		}
	}
	return edited
}
