package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/outline"
)

// An outline reads a tasklet's largest changes, in files that are no larger than people write.
const (
	outlinedFiles = 6
	outlinedBytes = 512 << 10
)

// Outliner outlines tasklets for the length of one call.
type Outliner struct {
	*Store
	// seals is whether git has a filter that may encrypt, once it has been asked.
	seals *bool
}

// Outline is that of a tasklet's windows. It leaves out the versions that cannot be read, and names nothing from a file that git may encrypt.
func (o *Outliner) Outline(windows []*Window) outline.Outline {
	if len(windows) == 0 {
		return nil
	}
	files := o.cachedOutline(windows)
	if o.seals == nil {
		o.seals = new(o.Repo.MaySeal())
	}
	if !*o.seals {
		return files
	}
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	sealed, err := o.Repo.Sealed(paths)
	for i, f := range files {
		if err != nil || sealed[f.Path] != "" {
			files[i].Names = outline.Names{}
		}
	}
	return files
}

func (s *Store) cachedOutline(windows []*Window) (files outline.Outline) {
	path := s.CachePath("outline", windows[0].Tasklet, "1", windows[len(windows)-1].After.String())
	if json.Unmarshal(ReadCached(s.Disk, path), &files) != nil {
		files = s.compare(windows)
		if data, err := json.Marshal(files); err == nil {
			s.Cache(path, data)
		}
	}
	return files
}

func (s *Store) compare(windows []*Window) outline.Outline {
	// A person's edit between two of the agent's counts with them here, which does little harm to a title.
	type span struct {
		first, last Change
		lines       int
	}
	var spans []*span
	byPath := map[gitpath.Path]*span{}
	for _, w := range windows {
		for _, change := range w.Changes {
			if byPath[change.Path] == nil || change.Partial {
				byPath[change.Path] = &span{first: change}
				spans = append(spans, byPath[change.Path])
			}
			byPath[change.Path].last = change
			byPath[change.Path].lines += len(change.Added) + len(change.Removed)
		}
	}
	slices.SortStableFunc(spans, func(a, b *span) int {
		return cmp.Compare(outline.Weight(string(b.first.Path), b.lines), outline.Weight(string(a.first.Path), a.lines))
	})
	var files []outline.File
	for _, sp := range spans[:min(len(spans), outlinedFiles)] {
		before, readBefore := s.outlined(sp.first.Before)
		after, readAfter := s.outlined(sp.last.After)
		if !readBefore || !readAfter {
			continue
		}
		f := outline.Compare(string(sp.first.Path), before, after)
		f.Created, f.Deleted = !sp.first.Before.Exists() && !sp.first.Guessed && !sp.first.Partial, !sp.last.After.Exists()
		if f.Lines > 0 {
			files = append(files, f)
		}
	}
	return outline.Of(files...)
}

func (s *Store) outlined(version objects.Entry) (text string, ok bool) {
	if !version.Exists() {
		return "", true
	}
	data, err := objects.ReadBlob(s, version.ID)
	if err != nil || len(data) > outlinedBytes || bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	return string(data), true
}

// OutlineLatest caches the outline of the tasklet that changed files last, so that a first blame need not read the diff of each that it names.
func (s *Store) OutlineLatest() {
	// After a failure the outline is made when it is first needed.
	if windows, _, err := s.Evidence.newest(1); err == nil && len(windows) > 0 {
		if windows, err = s.Evidence.OfTasklet(windows[0].Tasklet); err == nil {
			s.cachedOutline(windows)
		}
	}
}
