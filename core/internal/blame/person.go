package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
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
	parents []objects.ID
	// lost stands in for a parent that has been pruned.
	lost  *parent
	bound store.Position
	team  team
	files files
}

// parent is the version of the file that a parent commit had, perhaps under another name.
type parent struct {
	commit, blob objects.ID
	lineMap      Map
	how          api.Step
}

// draft is the derivation of a version.
type draft struct {
	*sheet
	version
	engine *Engine
	// first is the first parent's version, and zero if it has none.
	first parent
	// olds is every parent's version that has been aligned with this one.
	olds []known
	// last holds what the parents settle only if nothing else does.
	last []func()
	// inherited marks the lines that a parent settled, and loose those for which that is doubtful.
	inherited, loose []bool
	// likeness is, for each open line, the line of another version that it most resembles.
	likeness map[int]likeness
	// formerPath is the name that the file was renamed from.
	formerPath string
	deltas     map[objects.ID][]objects.Delta
	search
}

type likeness struct {
	score float64
	owner *Owner
}

// personMap derives a version from its parents, then from witnesses, then from
// what moved. What is left is mixed if it resembles an agent's line, and else untraced.
func (e *Engine) personMap(v version) Map {
	if v.bound == untraceable {
		return nil
	}
	var parents []parent
	if v.lost != nil {
		parents = append(parents, *v.lost)
	}
	for _, id := range v.parents {
		p := parent{commit: id, blob: e.blobAt(id, v.path)}
		p.lineMap = e.parentMap(id, v.path, v.bound)
		parents = append(parents, p)
	}
	if same := slices.IndexFunc(parents, func(p parent) bool { return p.blob == v.blob }); same >= 0 {
		return parents[same].lineMap
	}
	var first parent
	if len(parents) > 0 {
		first = parents[0]
	}
	if len(parents) <= 1 {
		if m, ok := e.recordedMap(v, first); ok {
			return m
		}
	}
	published, isPublished := e.sharedMap(v, first)
	if isPublished && len(e.witnessesAt(v.path, v.bound, 1)) == 0 {
		return published
	}

	text := v.unsaved
	if text == nil {
		text = e.text(v.blob)
	}
	if text.Len() == 0 {
		return nil
	}
	d := &draft{
		sheet: newSheet(text.Named(v.path), v.commit.String()), version: v, engine: e, first: first,
		inherited: make([]bool, text.Len()), loose: make([]bool, text.Len()), likeness: map[int]likeness{}, search: search{heard: map[any]bool{}},
		deltas: map[objects.ID][]objects.Delta{},
	}
	for _, p := range parents {
		d.inherit(p)
	}
	d.consult(func() []testimony { return d.testimonies(d.samePath) })
	for _, p := range parents {
		if p.blob.IsZero() && !d.done() {
			d.inherit(d.findOriginal(p.commit))
		}
	}
	d.consult(func() []testimony { return append(d.testimonies(d.sameFile), d.teamTestimonies()...) })
	d.followMoves()
	d.mendInterrupted()
	for _, settle := range d.last {
		settle()
	}
	for i, like := range d.likeness {
		if !d.settled[i] {
			d.owners[i] = d.after(like.owner, api.Step{Kind: api.StepEdit})
		}
	}
	// What the teammate left untraced may be this clone's, which they had not received.
	for i, claimed := range published.expand(text.Len()) {
		if claimed != nil && !e.contests(d.owners[i], claimed) {
			d.owners[i] = claimed
		}
	}
	return compress(d.owners)
}

// recordedMap is the short way: the very same content was recorded on top of the very same parent.
func (e *Engine) recordedMap(v version, first parent) (Map, bool) {
	for _, w := range slices.Backward(e.witnessesOf(e.positions(e.store.Evidence.WithBlob(v.blob, v.bound)), baseWindows, v.path)) {
		if w.blob() != v.blob || w.change.Base != first.blob {
			continue
		}
		if len(e.interruptedAfter(w.window.Position, v)) > 0 {
			break
		}
		if w.window.Base == first.commit || e.pinnedMap(w.window, w.window.Base, v.path, w.change.Base).equal(first.lineMap) {
			return e.witnessMap(w), true
		}
	}
	return nil, false
}

// inherit settles the lines that a parent had.
func (d *draft) inherit(p parent) {
	if p.blob.IsZero() {
		return
	}
	old := know(d.engine.text(p.blob), p.lineMap)
	alignment := alignFirmly(old.text, d.text)
	for _, i := range alignment.loose {
		d.loose[i] = d.loose[i] || !d.settled[i]
	}
	d.olds = append(d.olds, old)
	d.last = append(d.last, func() { d.inheritIslands(old, alignment.islands, p.how) })
	for i, link := range alignment.Links {
		switch {
		case d.settled[i]:
		case kept(link):
			d.settle(i, d.carried(old, link, p.how))
			d.inherited[i] = true
		case link.Kind == diff.Edited:
			d.resembles(i, old, link, p.how, 0)
		}
	}
}

// resembles notes that an open line may be an edit of another. The likest wins, and a bonus decides near ties.
func (d *draft) resembles(i int, old known, link diff.Link, how api.Step, bonus float64) {
	score := 0.0
	for j := link.From; j < link.To; j++ {
		score = max(score, diff.Resemblance(old.text, int(j), d.text, i))
	}
	if best, ok := d.likeness[i]; !ok || score+bonus > best.score {
		d.likeness[i] = likeness{score + bonus, d.after(old.source(link), how)}
	}
}

// foundMap is the map of a file as a window found it.
func (e *Engine) foundMap(w *store.Window, path string, blob, base objects.ID) Map {
	if blob.IsZero() {
		return nil
	}
	return e.remember(e.key(ofWorkTree, blob, path, w.Position), func() Map {
		v := version{path: path, blob: blob, bound: w.Position, team: e.teamAt(w.Time), files: e.checkpointFiles(w)}
		if _, exists := e.commit(w.Base); !exists {
			v.lost = &parent{commit: w.Base, blob: base, lineMap: e.pinnedMap(w, w.Base, path, base)}
		} else if !w.Base.IsZero() {
			v.parents = append([]objects.ID{w.Base}, w.Merging...)
		}
		return e.personMap(v)
	}).lineMap
}
