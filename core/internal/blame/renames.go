package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// renamedTo lists the deleted files that a new one is compared with, the likeliest first.
func (c *changes) renamedTo(path string, blob objects.ID) []objects.Delta {
	return withMore(alike(&c.likeDeleted, c.deleted, blob, path), c.deleted)
}

func isCopy(original, text *diff.Text) bool {
	added, _ := store.MarksBetween(diff.Parse(nil), text)
	return len(added) >= minCopyLines && diff.Overlap(original, text) >= copyOverlap
}

// copies reports whether the draft is a copy of another file, as that once was or as it is beside the draft.
func (d *draft) copies(path string, once *diff.Text) bool {
	if isCopy(once, d.text) {
		return true
	}
	now := d.files.read(path)
	return path != d.path && now != nil && isCopy(now, d.text)
}

// findOriginal looks in a parent for the file that this one was renamed or copied from.
func (d *draft) findOriginal(commit objects.ID) parent {
	e := d.engine
	c, exists := e.commit(commit)
	if !exists {
		return parent{}
	}
	original := func(kind api.StepKind, path string) parent {
		return parent{commit: commit, blob: e.blobAt(commit, path), lineMap: e.parentMap(commit, path, d.bound), step: stepFrom(kind, path)}
	}
	deleted := d.changed(commit).renamedTo(d.path, d.blob)
	if d.formerPath = e.bestRename(d.blob, d.text, deleted); d.formerPath != "" {
		return original(api.StepRename, d.formerPath)
	}
	// An agent may have changed the file beyond recognition before it was renamed.
	for _, delta := range deleted[:min(len(deleted), maxAligned)] {
		if recorded := e.sidesAt(delta.Path, d.bound, 1); len(recorded) > 0 && IsRenamed(e.text(recorded[len(recorded)-1].blob()), d.text) {
			d.formerPath = delta.Path
			return original(api.StepRename, delta.Path)
		}
	}
	written := pathsOf(d.ofOpenLines())
	for _, path := range written {
		if blob := e.blobAt(commit, path); !blob.IsZero() && d.copies(path, e.text(blob)) {
			return original(api.StepCopy, path)
		}
	}
	if !slices.ContainsFunc(written, func(path string) bool { return e.blobAt(commit, path).IsZero() }) {
		return parent{}
	}
	// The lines were written in a file that has another name by now. Only the whole tree can tell which.
	tree := treeFiles{e, e, c.Tree}.changed(objects.ID{})
	for _, file := range alike(&tree.likeCreated, tree.created, d.blob, d.path) {
		if isCopy(e.text(file.After.ID), d.text) {
			return original(api.StepCopy, file.Path)
		}
	}
	return parent{}
}

// bestRename picks the deleted file that is most like a new one, or none.
func (e *Engine) bestRename(blob objects.ID, text *diff.Text, deleted []objects.Delta) string {
	best, bestOverlap := "", 0.0
	for _, delta := range deleted {
		if delta.Before.ID == blob {
			return delta.Path
		}
		if overlap := diff.Overlap(e.text(delta.Before.ID), text); overlap >= renameOverlap && overlap > bestOverlap {
			best, bestOverlap = delta.Path, overlap
		}
	}
	for _, delta := range deleted[:min(len(deleted), maxAligned)] {
		if best == "" && isReformatted(e.text(delta.Before.ID), text) {
			best = delta.Path
		}
	}
	return best
}

// IsRenamed reports whether a new file is enough like a deleted one to be that file.
func IsRenamed(old, text *diff.Text) bool {
	return diff.Overlap(old, text) >= renameOverlap || isReformatted(old, text)
}

// isReformatted recognises a file whose lines were wrapped anew or put in another markup, so that few are left to compare.
// Edited lines count only beside enough kept ones, since files of one kind resemble each other line by line.
func isReformatted(old, text *diff.Text) bool {
	before, after := weigh(old, 0, old.Len()), weigh(text, 0, text.Len())
	if min(before, after) < distinctLine || 3*min(before, after) < max(before, after) {
		return false
	}
	links := diff.Align(old, text).Links
	same, edited := keptWeight(text, links, nil), 0
	for i, link := range links {
		if link.Kind == diff.Edited && same >= survivingWeight {
			edited += text.Weight(i)
		}
	}
	return float64(same)+editedShare*float64(min(edited, 2*same)) >= renameOverlap*float64(max(before, after))
}
