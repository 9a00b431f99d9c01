package past

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// versions is a file on both sides of an edit. nil is no file.
type versions struct {
	before, after *string
	// partial and guessed are as in store.Change.
	partial, guessed bool
}

// rebuild finds the versions of a file around an edit, which need not hold them. It reports false for one that says nothing.
func (s *session) rebuild(edit agents.Edit, name string) (v versions, ok bool) {
	v.before, v.after = edit.Before, edit.After
	changes := len(edit.Hunks)+len(edit.Replaced) > 0
	switch {
	case edit.Created:
		v.before = nil
		if v.after == nil {
			text, how := apply(edit, "")
			return versions{after: &text}, how != misfit
		}
	case v.before != nil && v.after == nil && !edit.Deleted:
		text, how := apply(edit, *v.before)
		if v.after = &text; how == misfit && changes {
			return partial(edit), true
		} else if how == misfit {
			v.after = v.before // It was only renamed.
		}
	case v.before != nil:
	case !changes || edit.Deleted: // Nothing tells which version was overwritten, removed or renamed.
		if v.before = s.likeliest(name, edit); v.before == nil && s.Store.Repo.Shallowness() != "" {
			return v, false // It may have existed behind the clone's edge.
		}
		if v.guessed = v.before != nil; v.after == nil && !edit.Deleted {
			v.after = v.before
		}
	default:
		if v = s.fitted(edit, name); v.before == nil {
			return partial(edit), true
		}
	}
	if edit.Deleted {
		v.after = nil
	}
	// An agent may have read the file with plain line ends.
	if committed := s.text(s.history.before(name, edit.Time)[0]); committed != nil && v.before != nil && v.after != nil && endedAs(*committed, *v.before) != *v.before {
		v.before, v.after = new(endedAs(*committed, *v.before)), new(endedAs(*committed, *v.after))
	}
	return v, v.before != nil || v.after != nil
}

func partial(edit agents.Edit) versions {
	edit.Before, edit.After = nil, nil
	before, after := excerpts(edit)
	return versions{before: &before, after: &after, partial: true}
}

// candidates lists the versions that a file may have had: as this session left it, as git has it, and as any session left it.
func (s *session) candidates(name string, edit agents.Edit) []objects.ID {
	blobs := s.history.before(name, edit.Time)
	if commit, err := objects.ParseID(edit.Commit); err == nil {
		if entry, err := objects.LookupIn(s.Store, commit, name); err == nil && entry.Exists() {
			blobs = slices.Insert(blobs, 0, entry.ID)
		}
	}
	if latest, ok := s.latest[name]; ok && s.edited[name] {
		return slices.Insert(blobs, 0, latest)
	} else if ok {
		return append(blobs, latest)
	}
	return blobs
}

// likeliest is nil if the file is likely not to have existed.
func (s *session) likeliest(name string, edit agents.Edit) *string {
	if earlier, later := s.history.around(name, edit.Time); len(earlier)+len(later) == 0 && s.history.head[name].IsZero() {
		return s.text(s.latest[name]) // Git never had it.
	}
	return s.text(s.candidates(name, edit)[0])
}

// fitted takes the version on which the edit applies best. With the file after it, its hunks can also be undone.
func (s *session) fitted(edit agents.Edit, name string) (v versions) {
	best := misfit
	for _, blob := range s.candidates(name, edit) {
		before := s.text(blob)
		if before == nil {
			continue
		}
		after, how := apply(edit, *before)
		if edit.After != nil && !alike(after, *edit.After) || how == shifted && blob != s.latest[name] && alreadyHas(*before, edit) {
			continue
		}
		if how > best {
			v, best = versions{before: before, after: &after}, how
		}
		if best == exact || best == shifted && (len(edit.Hunks) == 0 || edit.Hunks[0].Line == 0) {
			break
		}
	}
	if edit.After == nil {
		return v
	}
	if v.after = edit.After; best == misfit {
		undo := agents.Edit{Hunks: inverted(edit.Hunks)}
		for _, r := range slices.Backward(edit.Replaced) {
			undo.Replaced = append(undo.Replaced, agents.Replacement{Old: r.New, New: r.Old})
		}
		if before, how := apply(undo, *edit.After); how != misfit {
			v.before = &before
		}
	}
	return v
}

// alreadyHas reports whether a text has most of an edit's new lines, as a version from after the edit does.
func alreadyHas(text string, edit agents.Edit) bool {
	before, after := excerpts(edit)
	added, _ := store.MarksBetween(diff.Parse([]byte(before)), diff.Parse([]byte(after)))
	return 2*added.Shared(store.AllMarks(diff.Parse([]byte(text)))) > len(added)
}

// text is nil for the zero ID, and for a version that cannot be read.
func (m *importing) text(blob objects.ID) *string {
	text, ok := m.texts.Get(blob)
	if !ok {
		data, err := objects.ReadBlob(m.Store, blob)
		if err != nil || blob.IsZero() || len(data) > maxFile {
			return nil
		}
		text = string(data)
		m.texts.Put(blob, text, len(text))
	}
	return &text
}
