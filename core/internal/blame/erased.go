package blame

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Two things stand in for a version that was erased. The maps that were derived from its
// text are kept for good, and any other version aligns with its fingerprints, as with a teammate's.

// keeping collects the maps whose own derivation reads a version that is about to go.
type keeping struct {
	doomed  map[objects.ID]bool
	touched bool
	maps    map[mapKey]cached
}

type keptMap struct {
	stamp
	savedMap
	Bound store.Position `json:"bound"`
	// Unfolded is unset in the maps of older releases, which number a notebook's stored lines.
	Unfolded bool `json:"unfolded,omitempty"`
}

// KeepMaps saves the maps that rest on some versions, before those are erased.
func KeepMaps(s *store.Store, doomed map[objects.ID]bool) error {
	e := New(s)
	e.keeping = &keeping{doomed: doomed, maps: map[mapKey]cached{}}
	if _, err := derive(e, func() struct{} { e.deriveAffected(); return struct{}{} }); err != nil {
		return err
	}
	if e.damage != nil {
		return fmt.Errorf("%w: run tracelet doctor", e.damage)
	}
	for key, m := range e.keeping.maps {
		data, err := json.Marshal(keptMap{m.stamp, flatten(m.lineMap), key.bound, true})
		if err == nil {
			err = s.Disk.ReplaceDurably(e.keptPath(key), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deriveAffected derives each change of the tasklets that name a doomed version, each later change to their files, and those files in HEAD.
func (e *Engine) deriveAffected() {
	var windows []*store.Window
	tasklets, paths := map[string]bool{}, map[gitpath.Path]bool{}
	_, err := e.store.Evidence.Scan(func(w *store.Window) {
		windows = append(windows, w)
		for _, change := range w.Changes {
			if slices.ContainsFunc(change.Blobs(), func(blob objects.ID) bool { return e.keeping.doomed[blob] }) {
				tasklets[w.Tasklet] = true
			}
		}
	})
	e.check(err)
	for _, w := range windows {
		for i := range w.Changes {
			if change := &w.Changes[i]; tasklets[w.Tasklet] || paths[change.Path] {
				paths[change.Path] = true
				e.sideMap(side{w, change, false})
				e.sideMap(side{w, change, true})
			}
		}
	}
	if head, err := e.store.Repo.Head(); e.check(err) && !head.IsZero() {
		for path := range paths {
			e.commitMap(head, string(path), e.end)
		}
	}
}

// watched runs a derivation, and notes its map if that must be kept.
func (e *Engine) watched(key mapKey, derive func() Map) (c cached) {
	if k := e.keeping; k != nil {
		outer := k.touched
		k.touched = k.doomed[key.id]
		defer func() {
			if k.touched {
				k.maps[key] = c
			}
			k.touched = outer
		}()
	}
	c.stamp = e.stamped(func() { c.lineMap = derive() })
	return c
}

// keptPath leaves out a commit's bound, which grows with the journal until the commit is sighted.
func (e *Engine) keptPath(key mapKey) string {
	if key.kind == ofCommit {
		key.bound = 0
	}
	return e.store.KeptMapPath(fmt.Sprint(key.kind, key.bound), key.id.String(), key.path)
}

// recallKept finds a map that was kept. A commit's yields to a teammate's late witness, since its text is still in git.
func (e *Engine) recallKept(key mapKey) (cached, bool) {
	var kept keptMap
	if !e.erasures || e.store.Disk.ReadJSON(e.keptPath(key), &kept) != nil || !kept.valid() || key.bound < kept.Bound {
		return cached{}, false
	}
	m, blob := kept.lineMap(), key.id
	if key.kind == ofCommit {
		blob = e.blobAt(key.id, key.path)
	}
	if !kept.Unfolded {
		m = m.unfolded(e.text(blob))
	}
	if key.kind != ofCommit {
		return cached{m, e.stamped(func() {})}, true
	}
	return cached{m, kept.stamp}, e.holds(kept.stamp)
}

func (m keptMap) valid() bool {
	return !slices.ContainsFunc(m.Runs, func(run [3]int) bool { return run[0] < 0 || run[2] < 0 || run[2] >= len(m.Owners) }) &&
		!slices.ContainsFunc(m.Owners, func(o *Owner) bool { return o == nil || len(o.Chain) == 0 || len(o.Via) == 0 })
}

func (e *Engine) erased(blob objects.ID) bool { return e.erasures && e.store.Erased(blob) }

// recorded is the text of a version that a window names. An erased one has the words that the draft or its parents have.
func (d *draft) recorded(blob objects.ID) *diff.Text {
	e := d.engine
	if text := e.text(blob); text.Len() > 0 || !e.erased(blob) {
		return text
	}
	if d.allWords == nil {
		var joined []byte
		for _, known := range append(slices.Clone(d.olds), blamed{text: d.text}) {
			for i := range known.text.Len() {
				joined = append(append(joined, known.text.Line(i)...), '\n')
			}
		}
		all := diff.Parse(joined)
		d.allWords = fingerprint.NewVocabulary(all, slices.Repeat([]bool{true}, all.Len()))
	}
	lines, err := e.store.Remnant(blob)
	e.check(err)
	return lines.Text(d.allWords).Named(d.path)
}
