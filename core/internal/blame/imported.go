package blame

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// imports is the source of imported witnesses: the changes that transcripts say were made before a version.
// Their maps rest on earlier imports alone, so an untraced line in one proves nothing.
type imports struct {
	*Engine
	// until is zero for a version to which none may lend.
	until time.Time
}

// importsAt is those of a version that was made at some time. A commit's time is cut to the second.
func (e *Engine) importsAt(made time.Time) imports { return imports{e, made.Add(time.Second)} }

func (e *Engine) allImports() imports { return imports{e, time.Unix(1<<40, 0)} }

// importedSides lists the results of the imported changes to a path, oldest first.
func (e *Engine) importedSides(path string) []side {
	sides, known := e.walk.imported[path]
	if !known && e.lastImport > 0 {
		positions := e.positions(e.store.Evidence.ImportsWithPath(path))
		sides = slices.DeleteFunc(only(path, e.anySides(positions, withPath(path))), func(s side) bool { return !s.after || !s.window.Imported })
		slices.SortStableFunc(sides, func(a, b side) int { return a.window.Time.Compare(b.window.Time) })
		e.walk.imported[path] = sides
	}
	return sides
}

// of is importedSides for those that were made early enough.
func (m imports) of(path string) []side {
	sides := m.importedSides(path)
	end, _ := slices.BinarySearchFunc(sides, m.until, func(s side, until time.Time) int { return s.window.Time.Compare(until) })
	return sides[:end]
}

// importedFound is the map of a file as an imported window found it. The last whole version before it stands for its parent.
func (e *Engine) importedFound(w *store.Window, path string, blob objects.ID) Map {
	for _, s := range slices.Backward(e.importedSides(path)) {
		if s.window.Precedes(w) && !s.change.Partial {
			last := parent{blob: s.blob(), lineMap: e.sideMap(s)}
			if !s.change.After.Exists() {
				return nil
			}
			return e.versionMap(version{path: path, blob: blob, parents: []parent{last}, bound: teamOnly, team: team{engine: e}, files: e.checkpointFiles(w)})
		}
	}
	return nil
}

func (m imports) witness(s side, latest bool) witness {
	return witness{
		id: s, path: s.path(), name: s.path(), latest: latest, imported: true, excerpt: s.change.Partial, order: s.window.Time.UnixMilli(),
		text: func(d *draft) *diff.Text { return d.recorded(s.blob()) }, lineMap: func() Map { return m.sideMap(s) },
		step: func(d *draft) api.Step {
			if s.path() != d.path {
				return s.step(d)
			}
			return api.Step{}
		},
	}
}

// byContent finds the changes that added several of the lines, or all that they could. A line that very many added tells nothing.
func (m imports) byContent(marks store.Marks) []side {
	if m.until.IsZero() || m.lastImport == 0 {
		return nil
	}
	ranked := m.vote(marks, contentWindows, func(mark uint32) ([]store.Position, error) {
		positions, err := m.store.Evidence.ImportsWithMark(mark)
		if err != nil || len(positions) > maxVotes {
			return nil, err
		}
		windows, err := m.store.Evidence.Windows(positions)
		positions = nil
		for _, w := range windows {
			if w.Imported && w.Time.Before(m.until) {
				positions = append(positions, w.Position)
			}
		}
		return positions, err
	})
	return slices.DeleteFunc(m.anySides(ranked, withMarks(marks)), func(s side) bool {
		return !s.after || s.change.Added.Shared(marks) < min(minCopyLines, len(marks), max(1, len(s.change.Added)))
	})
}

func (m imports) ofFile(d *draft, which search) (offered []witness) {
	if which != imported || m.until.IsZero() || m.lastImport == 0 {
		return nil
	}
	offer := func(s side, latest bool) {
		if len(offered) < maxCandidates && s.change.After.Exists() && !d.tried[s] && !slices.ContainsFunc(offered, func(w witness) bool { return w.id == s }) {
			offered = append(offered, m.witness(s, latest))
		}
	}
	marks := d.openMarks()
	base, _ := m.commit(d.first.commit)
	for _, path := range slices.Compact([]string{d.path, cmp.Or(d.formerPath, d.path)}) {
		for age, s := range reversed(m.of(path)) {
			// What was done since the parent, or on its version, is likely to be in this version, even with every line edited.
			fresh := s.window.Time.After(base.Authored) || age == 0 && m.blobAt(s.window.Base, d.path) == d.first.blob
			if fresh && age < recentWindows || s.change.Added.Shared(marks) > 0 {
				offer(s, fresh && age == 0)
			}
		}
	}
	if !d.first.blob.IsZero() { // Only a new file can have had another name since its parent.
		return offered
	}
	for _, s := range m.byContent(marks) {
		if s.path() != d.path && s.sameFile(d) {
			offer(s, false)
		}
	}
	return offered
}

func reversed(sides []side) []side {
	sides = slices.Clone(sides)
	slices.Reverse(sides)
	return sides
}

func (m imports) ofLines(marks store.Marks) (offered []witness) {
	for _, s := range m.byContent(marks) {
		offered = append(offered, m.witness(s, false))
	}
	slices.SortStableFunc(offered, func(a, b witness) int { return cmp.Compare(b.order, a.order) })
	return offered
}

func (m imports) count(mark uint32, _ int) int {
	if m.until.IsZero() || m.lastImport == 0 {
		return 0
	}
	return len(m.positions(m.store.Evidence.ImportsWithMark(mark)))
}
