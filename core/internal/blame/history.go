package blame

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// walk is what one call has learnt about history.
type walk struct {
	blobs  map[fileAt]objects.ID
	bounds map[objects.ID]store.Position
	// later tells for a pair of commits that the first is no ancestor of the second.
	later map[[2]objects.ID]bool
	// steps counts the commits passed that left a path alone, and skips leads past more of them.
	steps map[string]int
	skips map[fileAt]objects.ID
	// sealed tells whether git stores a path through a filter, and cut lists the sightings that were cut.
	sealed map[string]bool
	cut    []*horizon
	// imported has each path's imported changes.
	imported map[string][]side
	// until is the stamp of the derivation under way, so far.
	until int64
}

type fileAt struct {
	commit objects.ID
	path   string
}

// commitMap walks back to the commit that last changed a file, and derives the map there.
func (e *Engine) commitMap(id objects.ID, path string, bound store.Position) Map {
	// Besides letting the collector run, this unwinds WebAssembly's own stack, which a long history would overflow.
	runtime.Gosched()
	var asked *mapKey
	for {
		blob := e.blobAt(id, path)
		if bound = min(bound, e.boundOf(id)); bound == untraceable || blob.IsZero() || e.stopped() {
			return nil
		}
		key := e.key(ofCommit, id, path, bound)
		if asked == nil {
			asked = &key
		}
		m, found := e.recallCommit(key)
		if !found {
			commit, _ := e.commit(id)
			if same := slices.IndexFunc(commit.Parents, func(p objects.ID) bool { return e.blobAt(p, path) == blob }); same >= 0 {
				id = e.skip(commit.Parents[same], path)
				continue
			}
			m = e.remember(key, func() Map {
				return e.versionMap(version{
					path: path, blob: blob, commit: id, parents: e.parentsAt(commit.Parents, path, bound),
					bound: bound, team: e.teamAt(commit.Time), imports: e.importsAt(commit.Time), files: treeFiles{e, e, commit.Tree},
				})
			})
		}
		e.keep(*asked, m)
		return m.lineMap
	}
}

// skip leads from a commit to an ancestor with the same version of a file. After
// a few steps it asks git, which walks ten times faster: first for the last change,
// whose map is usually in the cache, and if the walk goes on, for the whole history.
func (e *Engine) skip(id objects.ID, path string) objects.ID {
	if _, known := e.walk.skips[fileAt{id, path}]; !known {
		e.walk.steps[path]++
		// With a deadline there is no time for a whole history.
		switch steps, hurried := e.walk.steps[path], e.late != nil; {
		case steps%walkSteps != 0:
		case (steps <= 3*walkSteps || hurried) && e.askLastChange(id, path):
		case !hurried:
			e.askHistory(id, path)
		}
	}
	if to, ok := e.walk.skips[fileAt{id, path}]; ok && e.blobAt(to, path) == e.blobAt(id, path) {
		return to
	}
	return id
}

func (e *Engine) askLastChange(id objects.ID, path string) bool {
	if e.earliest == nil {
		return false
	}
	last, err := e.store.Repo.LastChangeSince(id, e.earliest.Time, path)
	if !e.check(err) || last.IsZero() {
		return false
	}
	e.walk.skips[fileAt{id, path}] = last
	return true
}

func (e *Engine) askHistory(id objects.ID, path string) {
	horizon := cmp.Or(e.earliest, noHorizon).Commits
	rows, err := e.store.Repo.PathHistory(id, horizon, path)
	if !e.check(err) {
		return
	}
	if len(rows) == 0 { // Unchanged since tracing began.
		ends := func(old objects.ID) bool {
			return e.blobAt(old, path) == e.blobAt(id, path) && e.boundOf(old) == untraceable
		}
		if same := slices.IndexFunc(horizon, ends); same >= 0 {
			e.walk.skips[fileAt{id, path}] = horizon[same]
		}
		return
	}
	e.walk.skips[fileAt{id, path}] = rows[0][0]
	for _, row := range rows {
		if commit, ok := e.commit(row[0]); ok && len(commit.Parents) == len(row)-1 {
			for i, parent := range commit.Parents {
				e.walk.skips[fileAt{parent, path}] = row[1+i]
			}
		}
	}
}

// parentMap is commitMap for a commit that is likely not to have changed the file.
func (e *Engine) parentMap(id objects.ID, path string, bound store.Position) Map {
	if to, ok := e.walk.skips[fileAt{id, path}]; ok && e.blobAt(to, path) == e.blobAt(id, path) {
		id, bound = to, min(bound, e.boundOf(id))
	}
	return e.commitMap(id, path, bound)
}

func (e *Engine) parentsAt(commits []objects.ID, path string, bound store.Position) (parents []parent) {
	for _, id := range commits {
		parents = append(parents, parent{commit: id, blob: e.blobAt(id, path), lineMap: e.parentMap(id, path, bound)})
	}
	return parents
}

// pinnedMap is the map of a commit's file that the evidence names. If the
// commit has been pruned, the store still has the blob, and witnesses alone decide.
func (e *Engine) pinnedMap(w *store.Window, commit objects.ID, path string, blob objects.ID) Map {
	if blob.IsZero() {
		return nil
	}
	if e.blobAt(commit, path) == blob {
		return e.parentMap(commit, path, w.Position)
	}
	bound := min(w.Position, e.boundOf(commit))
	return e.remember(e.key(ofPruned, blob, path, bound), func() Map {
		return e.versionMap(version{path: path, blob: blob, bound: bound, team: e.wholeTeam(), imports: e.importsAt(w.Time), files: e.checkpointFiles(w)})
	}).lineMap
}

func (e *Engine) checkpointFiles(w *store.Window) files {
	checkpoint, err := objects.ReadCommit(e.store, w.Before)
	e.check(err)
	return treeFiles{e, e.store, checkpoint.Tree}
}

// foundMap is the map of a file as a window found it.
func (e *Engine) foundMap(w *store.Window, path string, blob, base objects.ID) Map {
	if blob.IsZero() {
		return nil
	}
	return e.remember(e.key(ofWorkTree, blob, path, w.Position), func() Map {
		if w.Imported {
			return e.importedFound(w, path, blob)
		}
		v := version{path: path, blob: blob, bound: w.Position, team: e.teamAt(w.Time), imports: e.importsAt(w.Time), files: e.checkpointFiles(w)}
		if _, exists := e.commit(w.Base); !exists {
			v.parents = []parent{{commit: w.Base, blob: base, lineMap: e.pinnedMap(w, w.Base, path, base)}}
		} else if !w.Base.IsZero() {
			v.parents = e.parentsAt(append([]objects.ID{w.Base}, w.Merging...), path, v.bound)
		}
		return e.versionMap(v)
	}).lineMap
}
