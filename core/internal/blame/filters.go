package blame

import (
	"bytes"
	"errors"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// A filter such as git-crypt's stores a file in a form that has none of its lines.
// The engine reads such a blob as git would check it out, and still knows it by git's id.

// notePath is told of each blob that the engine meets in a commit.
func (e *Engine) notePath(blob objects.ID, path string) {
	if blob.IsZero() || e.sealed[blob] != "" || !e.isSealed(path) {
		return
	}
	e.sealed[blob] = path
	e.texts.Delete(blob)
}

func (e *Engine) isSealed(path string) bool {
	sealed, known := e.walk.sealed[path]
	if !known {
		var err error
		sealed, err = e.store.Repo.IsSealed(path)
		e.check(err)
		e.walk.sealed[path] = sealed
	}
	return sealed
}

// content reads a blob as the work tree would hold it.
func (e *Engine) content(r objects.Reader, blob objects.ID) ([]byte, error) {
	data, err := objects.ReadBlob(r, blob)
	path := e.sealed[blob]
	if err != nil || path == "" || !e.store.Repo.Has(blob) {
		return data, err
	}
	plain, err := e.store.Repo.CheckedOut(blob, path)
	if err != nil || bytes.Equal(plain, data) && diff.Parse(data).Binary() { // The key may come later.
		e.locked = true
		return data, nil
	}
	return plain, nil
}

// Content is a commit's file as the work tree would hold it, and whether that took a filter.
func (e *Engine) Content(blob objects.ID, path string) (data []byte, filtered bool, err error) {
	e.begin()
	e.notePath(blob, path)
	data, err = e.content(e, blob)
	return data, e.sealed[blob] != "", errors.Join(err, e.err)
}

// checkedOut gives both sides of a delta the ids that they would have in the work tree.
func (e *Engine) checkedOut(delta objects.Delta) objects.Delta {
	for _, side := range []*objects.Entry{&delta.Before, &delta.After} {
		if e.sealed[side.ID] != "" {
			data, err := e.content(e, side.ID)
			e.check(err)
			side.ID = objects.Blob(data).ID()
		}
	}
	return delta
}
