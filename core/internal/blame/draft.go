package blame

import (
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// version is a file that no window produced directly: a commit's, the work tree's, or the one that a window found.
type version struct {
	path string
	blob objects.ID
	// unsaved is the text of a blob that is in no repository.
	unsaved *diff.Text
	// commit is zero for an uncommitted version.
	commit  objects.ID
	parents []parent
	bound   store.Position
	team    team
	imports imports
	files   files
}

// parent is the version of the file that a parent commit had, perhaps under another name.
type parent struct {
	commit, blob objects.ID
	lineMap      Map
	step         api.Step
	isolated     map[int]diff.Link // set by inherit
}

// draft is a version on its way through the passes.
type draft struct {
	*builder
	version
	engine    *Engine
	sources   []source
	first     parent // the first parent, or zero
	published Map    // what a teammate sent for this very change

	// olds is every parent's version that has been aligned with this one, and aligned is those parents.
	olds    []blamed
	aligned []parent
	// inherited marks the lines that a parent settled, and unanchored those of them that have other neighbours now.
	inherited, unanchored []bool
	// similar is, for each open line, the line of another version that it most resembles.
	similar map[int]similarLine
	// formerPath is the name that the file was renamed from.
	formerPath string
	// tried marks the ids of the witnesses that have had their turn to lend.
	tried map[any]bool
	// alignments has those of the texts that it has been aligned with, since a witness is often a parent too.
	alignments map[*diff.Text]strictAlignment
	vocabulary *fingerprint.Vocabulary
	// allWords also has the settled lines and the parents', for rebuilding an erased version.
	allWords *fingerprint.Vocabulary
}

type similarLine struct {
	score float64
	owner *Owner
}

// start opens every line of a text.
func (d *draft) start(text *diff.Text) {
	d.builder, d.inherited, d.unanchored = newBuilder(text.Named(d.path), d.commit.String()), make([]bool, text.Len()), make([]bool, text.Len())
	d.similar, d.tried, d.alignments = map[int]similarLine{}, map[any]bool{}, map[*diff.Text]strictAlignment{}
}

// align gives an alignment that the caller may change.
func (d *draft) align(old *diff.Text) strictAlignment {
	a, known := d.alignments[old]
	if !known {
		a = alignStrictly(old, d.text)
		d.alignments[old] = a
	}
	a.Links, a.Gone, a.isolated = slices.Clone(a.Links), slices.Clone(a.Gone), maps.Clone(a.isolated)
	return a
}

// ofFile joins what the sources have of the file, in their order.
func (d *draft) ofFile(which search) (all []witness) {
	for _, s := range d.sources {
		all = append(all, s.ofFile(d, which)...)
	}
	return all
}

// ofOpenLines does the same for the open lines, in any file.
func (d *draft) ofOpenLines() (all []witness) {
	marks := d.openMarks()
	for _, s := range d.sources {
		all = append(all, s.ofLines(marks)...)
	}
	return all
}

// inherit settles the lines that a parent had.
func (d *draft) inherit(p parent) {
	if p.blob.IsZero() {
		return
	}
	old := withOwners(d.engine.text(p.blob), p.lineMap)
	a := d.align(old.text)
	for _, i := range a.unanchored {
		d.unanchored[i] = d.unanchored[i] || d.open[i]
	}
	p.isolated = a.isolated
	d.olds, d.aligned = append(d.olds, old), append(d.aligned, p)
	for i, link := range a.Links {
		switch {
		case !d.open[i]:
		case link.Kept():
			d.settle(i, d.carried(old, link, p.step))
			d.inherited[i] = true
		case link.Kind == diff.Edited:
			d.resembles(i, old, link, p.step, 0)
		}
	}
}

// resembles notes that an open line may be an edit of another. The most similar wins, and a bonus decides near ties.
func (d *draft) resembles(i int, old blamed, link diff.Link, step api.Step, bonus float64) {
	score := 0.0
	for j := link.From; j < link.To; j++ {
		score = max(score, diff.Resemblance(old.text, int(j), d.text, i))
	}
	if best, ok := d.similar[i]; !ok || score+bonus > best.score {
		d.similar[i] = similarLine{score + bonus, d.after(old.source(link), step)}
	}
}

// changed tells how the files differ from a parent's.
func (d *draft) changed(commit objects.ID) *changes {
	if _, exists := d.engine.commit(commit); !exists {
		return changesOf(nil)
	}
	return d.files.changed(commit)
}
