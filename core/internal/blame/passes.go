package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// passes lists the steps that derive a version, from the surest evidence to the weakest. A pass settles
// only open lines, but for overrule, lendInterrupted and applyPublished. What is open at the end is untraced.
func passes() []func(*draft) {
	return []func(*draft){
		inheritParents,
		lendOwnName,
		inheritOriginal,
		lendAnyName,
		lendImported,
		followMoves,
		lendInterrupted,
		inheritIsolated,
		markEdited,
		applyPublished,
	}
}

// versionMap takes a map that exists for this very content on this very parent, or else runs the passes.
func (e *Engine) versionMap(v version) Map {
	if v.bound == untraceable {
		return nil
	}
	if same := slices.IndexFunc(v.parents, func(p parent) bool { return p.blob == v.blob }); same >= 0 {
		return v.parents[same].lineMap
	}
	var first parent
	if len(v.parents) > 0 {
		first = v.parents[0]
	}
	if len(v.parents) <= 1 {
		if m, ok := e.recordedMap(v, first); ok {
			return m
		}
	}
	published, isPublished := e.sharedMap(v, first)
	if isPublished && len(e.sidesAt(v.path, v.bound, 1))+len(e.importedSides(v.path)) == 0 {
		return published
	}
	text := v.unsaved
	if text == nil {
		text = e.text(v.blob)
	}
	if text.Len() == 0 {
		return nil
	}
	e.store.Progress.Count("Tracing versions")
	d := &draft{version: v, engine: e, sources: e.sources(v.bound, v.team, v.imports.until), first: first, published: published}
	d.start(text)
	for _, pass := range passes() {
		pass(d)
	}
	return compress(d.owners)
}

// inheritParents settles each line from the first parent that had it.
func inheritParents(d *draft) {
	for _, p := range d.parents {
		d.inherit(p)
	}
}

// lendOwnName comes before the search for a rename, which it often makes needless.
func lendOwnName(d *draft) { d.consult(ownName) }

// inheritOriginal serves a file that a parent lacks: it inherits from the one that it was renamed or copied from.
func inheritOriginal(d *draft) {
	for _, p := range d.parents {
		if p.blob.IsZero() && !d.done() {
			d.inherit(d.findOriginal(p.commit))
		}
	}
}

func lendAnyName(d *draft) { d.consult(anyName) }

// lendImported comes after all that was recorded as it happened.
func lendImported(d *draft) { d.consult(imported) }

// lendInterrupted reopens the new lines that were settled as untraced, for each interrupted change.
// The window that interrupted it was recorded first, and so took its lines for a person's.
func lendInterrupted(d *draft) {
	for _, w := range d.ofFile(interrupted) {
		for i, owner := range d.owners {
			d.open[i] = d.open[i] || owner == nil && !d.inherited[i]
		}
		d.lend(d.compare(w))
	}
}

// inheritIsolated settles a parent's isolated lines. It leaves out boilerplate, which a person
// may have typed again: lines that the parent repeats, or that more than one record has.
func inheritIsolated(d *draft) {
	for n, old := range d.olds {
		for i, link := range d.aligned[n].isolated {
			if mark := old.text.Mark(int(link.From)); d.open[i] && len(old.text.Marked(mark)) == 1 && !d.isCommon(mark) {
				d.settle(i, d.carried(old, link, d.aligned[n].step))
			}
		}
	}
}

func (d *draft) isCommon(mark uint32) bool {
	records := 0
	for _, s := range d.sources {
		records += s.count(mark, 2-records)
	}
	return records > 1
}

// markEdited makes an open line mixed if the line that it most resembles is an agent's.
func markEdited(d *draft) {
	for i, line := range d.similar {
		if d.open[i] {
			d.owners[i] = d.after(line.owner, api.Step{Kind: api.StepEdit})
		}
	}
}

// applyPublished takes a teammate's owners, unless they deny what was recorded here.
// What the teammate left untraced keeps its owner, since they may not have received this clone's work.
func applyPublished(d *draft) {
	for i, claimed := range d.published.expand(d.text.Len()) {
		if claimed != nil && !d.engine.contests(d.owners[i], claimed) {
			d.owners[i] = claimed
		}
	}
}
