// Package blame derives line maps, which say who wrote each line of one version
// of a file, from the evidence and git's history. docs/attribution.md has the rules.
//
// The version that a window left is derived in agent.go. Any other goes through passes.go, where
// sources offer witnesses (witness.go), each hunk is judged (judge.go) and the verdicts applied (lend.go).
//
// Every version is derived under a bound: only windows before that position in
// the journal may lend to it. A window's bound is its own position, and a
// commit's is where it was first sighted. So derivations never depend on each
// other in a circle, and new evidence leaves the maps of older versions alone.
package blame

import (
	"errors"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/interop"
	"github.com/tracelet/tracelet/core/internal/lru"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Engine derives the maps of one work tree, and remembers them between calls.
//
// Its inner methods return no errors. The first failure is kept, the derivation
// runs on with empty values, and nothing that it produces from then on is remembered.
type Engine struct {
	// Notes is the repository's git-ai notes.
	Notes *interop.Notes

	store *store.Store
	err   error
	// damage is why the call had to do without an object that is damaged. Its maps then have gaps, and last only as long as it does.
	damage error
	// locked says that a filter could not give it a file's text. Its maps then last no longer either.
	locked bool
	// sealed has the path of each blob that git stores through a filter.
	sealed map[objects.ID]string
	// warnings names the notes that the call had to do without.
	warnings []string
	// late, if set, tells when to give up.
	late func() bool
	// end and teamEnd are where the journals ended when the call began.
	end, teamEnd store.Position
	// lastImport is the position of the last imported window, or zero.
	lastImport        store.Position
	horizon, earliest *horizon
	shallow           string

	texts   *lru.Cache[objects.ID, *diff.Text]
	commits *lru.Cache[objects.ID, objects.Commit]
	noted   *lru.Cache[mapKey, notedMap]
	crowds  *lru.Cache[crowdKey, *crowd]
	cache   cache
	// changes is between two trees, and workChanges between a commit and the work tree as of LookAgain.
	changes     *lru.Cache[[2]objects.ID, *changes]
	workChanges map[objects.ID]*changes
	// erasures says that the store has erased versions, and keeping is set while more are about to go.
	erasures bool
	keeping  *keeping
	walk     walk
}

// New returns an Engine for a store.
func New(s *store.Store) *Engine {
	return &Engine{
		Notes: interop.NewNotes(s), store: s, sealed: map[objects.ID]string{}, cache: cache{maps: map[mapKey]cached{}},
		texts: lru.New[objects.ID, *diff.Text](textBytes), noted: lru.New[mapKey, notedMap](smallBytes),
		crowds:  lru.New[crowdKey, *crowd](4 * textBytes),
		changes: lru.New[[2]objects.ID, *changes](textBytes), workChanges: map[objects.ID]*changes{},
	}
}

// LookAgain is for when the work tree may have changed. Until then, one scan serves every file that is blamed.
func (e *Engine) LookAgain() {
	clear(e.workChanges)
	e.changes.Rest()
	e.crowds.Rest()
}

// derive runs one call.
func derive[T any](e *Engine, call func() T) (result T, err error) {
	e.begin()
	e.damage, e.locked, e.warnings = nil, false, nil
	if traced, err := e.store.Traced(); err != nil || !traced {
		return result, err
	}
	if e.end, err = e.store.Evidence.Refresh(); err != nil {
		return result, err
	}
	e.end = max(e.end, teamOnly)
	if e.teamEnd, err = e.store.Team.RefreshArrivals(); err != nil {
		return result, err
	}
	imported, err := e.store.Evidence.Imports()
	if e.lastImport = 0; err != nil {
		return result, err
	} else if len(imported) > 0 {
		e.lastImport = imported[len(imported)-1]
	}
	if err = e.findHorizons(); err != nil {
		return result, err
	}
	e.shallow, e.erasures = e.store.Repo.Shallowness(), e.store.HasErased()
	result = call()
	if e.damage != nil || e.locked {
		e.cache = cache{maps: map[mapKey]cached{}}
	}
	e.finish()
	e.texts.Rest()
	return result, e.err
}

// begin forgets the commits that earlier calls read, since git may have pruned them.
func (e *Engine) begin() {
	e.err, e.commits = nil, lru.New[objects.ID, objects.Commit](smallBytes)
	e.walk = walk{
		blobs: map[fileAt]objects.ID{}, bounds: map[objects.ID]store.Position{}, later: map[[2]objects.ID]bool{},
		steps: map[string]int{}, skips: map[fileAt]objects.ID{}, sealed: map[string]bool{}, imported: map[string][]side{},
	}
}

// Damage tells of a damaged object that the last call had to do without, or is nil.
func (e *Engine) Damage() error { return e.damage }

// Warnings tells what the last call had to do without.
func (e *Engine) Warnings() []string {
	if e.damage != nil {
		return append(e.warnings, "some lines may be untraced, so run tracelet doctor: "+e.damage.Error())
	}
	return e.warnings
}

// Committed is the map of a file in a commit, by the lines of its blob. One that a filter has made has none.
func (e *Engine) Committed(commit objects.ID, path string) (Map, error) {
	own, err := e.Recorded(commit, path)
	if err != nil || e.isSealed(path) {
		return nil, err
	}
	return e.withNotes(own, func() Map { return e.notedAt(commit, path) }), nil
}

// Recorded is the map of a file's Content, without the notes.
func (e *Engine) Recorded(commit objects.ID, path string) (Map, error) {
	return derive(e, func() Map {
		m := e.commitMap(commit, path, e.end)
		if len(m) == 0 {
			return nil
		}
		return m.folded(e.text(e.blobAt(commit, path)))
	})
}

// OfChange is the map of a file as a recorded change found it, or as it left it.
func (e *Engine) OfChange(r Recorded, after bool) (Map, error) {
	s := side{r.Window, r.Change, after}
	return derive(e, func() Map { return e.sideMap(s).folded(e.text(s.blob())) })
}

// Uncommitted is the map of some content in the work tree's place of a file.
// It is what the map would be if the work tree were committed now.
func (e *Engine) Uncommitted(path string, content []byte, text *diff.Text) (Map, error) {
	own, err := derive(e, func() Map {
		head, err := e.store.Repo.Head()
		e.check(err)
		v := version{path: path, blob: objects.Blob(content).ID(), unsaved: text.Unfolded(), bound: e.end, team: e.wholeTeam(), imports: e.allImports(), files: workFiles{e}}
		if !head.IsZero() {
			v.parents = e.parentsAt(append([]objects.ID{head}, e.store.Repo.Merging()...), path, v.bound)
		}
		return e.versionMap(v).folded(v.unsaved)
	})
	if err != nil {
		return nil, err
	}
	return e.withNotes(own, func() Map { return e.notedSince(path, content, text) }), nil
}

// check keeps the call's first failure, and reports whether err is nil. An
// object that is gone is no failure: history is pruned, and clones are shallow.
func (e *Engine) check(err error) bool {
	if errors.Is(err, objects.ErrDamaged) {
		e.damage = err
	} else if err != nil && e.err == nil && !errors.Is(err, objects.ErrNotFound) && !errors.Is(err, objects.ErrTooLarge) {
		e.err = err
	}
	return err == nil
}

// stopped reports whether the call has failed, or run out of time.
func (e *Engine) stopped() bool {
	if e.late != nil && e.late() {
		e.check(errors.New("out of time"))
	}
	return e.err != nil
}

// Read implements objects.Reader, for trees and blobs that a commit on this machine names.
func (e *Engine) Read(id objects.ID) (objects.Object, error) {
	object, err := e.store.Read(id)
	if errors.Is(err, objects.ErrNotFound) && !e.erased(id) {
		return e.store.Repo.Fetch(id)
	}
	return object, err
}

// text is a blob's unfolded lines. The zero ID, and a blob that is gone, have none.
func (e *Engine) text(blob objects.ID) *diff.Text { return e.textFrom(e, blob) }

// readable tells a blob that is empty, or the zero ID, from one that is gone or damaged.
func (e *Engine) readable(blob objects.ID) bool {
	if blob.IsZero() || e.text(blob).Len() > 0 {
		return true
	}
	_, read := e.texts.Get(blob)
	return read
}

func (e *Engine) textFrom(r objects.Reader, blob objects.ID) *diff.Text {
	if e.keeping != nil && e.keeping.doomed[blob] {
		e.keeping.touched = true
	}
	text, ok := e.texts.Get(blob)
	if !ok {
		data, err := e.content(r, blob)
		if text = diff.Parse(data).Unfolded(); e.check(err) && (!e.locked || e.sealed[blob] == "") {
			const perLine = 96
			e.texts.Put(blob, text, len(data)+perLine*text.Len())
		}
	}
	return text
}

// commit reads a commit, unless it was pruned or lies beyond a shallow clone's edge.
func (e *Engine) commit(id objects.ID) (objects.Commit, bool) {
	commit, ok := e.commits.Get(id)
	if !ok {
		var err error
		if commit, err = objects.ReadCommit(e.store.Repo, id); !e.check(err) {
			return commit, false
		}
		commit.Message = nil
		e.commits.Put(id, commit, 100)
	}
	return commit, true
}

// blobAt is a file's blob in a commit, or the zero ID.
func (e *Engine) blobAt(id objects.ID, path string) objects.ID {
	key := fileAt{id, path}
	blob, ok := e.walk.blobs[key]
	if !ok {
		commit, _ := e.commit(id)
		entry, err := objects.Lookup(e, commit.Tree, path)
		e.check(err)
		blob, e.walk.blobs[key] = entry.ID, entry.ID
		e.notePath(blob, path)
	}
	return blob
}

func (e *Engine) positions(found []store.Position, err error) []store.Position {
	e.check(err)
	return found
}
