// Package past imports the sessions that ran before Tracelet was recording.
//
// Transcripts are listed (sources.go) and read one at a time (session.go). Each edit is placed in this repository
// (places.go, roots.go), its versions are rebuilt (rebuild.go) with the help of git's (history.go), and it joins a window (windows.go).
// A session is stored once it has been read to its end, and only as far as the store lacks it (save.go), so a kill loses nothing.
package past

import (
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/lru"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// importing is one run.
type importing struct {
	*catalog.Catalog
	dryRun bool
	result api.Imported
	// beat is called now and then while a session is read.
	beat func()

	known   *stored
	places  *places
	history *history
	// latest is each file's version after the last edit that was read, and texts holds such versions.
	latest map[string]objects.ID
	texts  *lru.Cache[objects.ID, string]
	// begun is set once the store is ready for this run's records.
	begun bool
	// counted marks the sessions and tasklets that the result has.
	counted map[string]bool
	// written counts the lines added to each file.
	written map[string]int
}

// Import adds the past sessions that the store lacks.
func Import(c *catalog.Catalog, params api.ImportParams) (api.Imported, error) {
	began := c.Host.System.Now()
	m := &importing{
		Catalog: c, dryRun: params.DryRun, result: api.Imported{ByTool: map[string]int{}, Skipped: []api.Skip{}, Folders: []string{}},
		latest: map[string]objects.ID{}, texts: lru.New[objects.ID, string](maxTexts), written: map[string]int{}, counted: map[string]bool{},
	}
	var err error
	if m.places, err = newPlaces(c); err != nil {
		return m.result, err
	}
	if m.known, err = readKnown(c.Store); err != nil {
		return m.result, err
	}
	found, err := m.find(params.Dir, params.Sources)
	if err != nil {
		return m.result, err
	}
	found = slices.DeleteFunc(found, func(t transcript) bool {
		unchanged := m.known.unchanged(t)
		if unchanged && m.known.has(t.Session) {
			m.result.Known++
		}
		return unchanged
	})
	if err := m.readAll(found); err != nil {
		return m.result, err
	}
	if m.result.Files = len(m.written); !params.DryRun && m.result.Tasklets > 0 {
		// Counting takes a first blame of each file, so it gets half as long as the import took.
		now := c.Host.System.Now()
		m.result.Answered, err = m.count(now.Add(max(minCounting, now.Sub(began)/2)))
	}
	m.result.Warnings = c.Warnings
	return m.result, err
}

func (m *importing) readAll(found []transcript) (err error) {
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b transcript) int { return a.Began.Compare(b.Began) })
	since := m.Host.System.Now()
	for _, t := range found {
		if !t.Began.IsZero() && t.Began.Before(since) {
			since = t.Began
		}
	}
	m.WarnIfShallow()
	if m.history, err = readHistory(m.Store, since); err != nil {
		return err
	}
	defer m.saveStamps()
	for i, t := range found {
		m.beat = func() { m.Store.Progress.Tell("Reading sessions", i, len(found)) }
		m.beat()
		if err := m.read(t); err != nil {
			return fmt.Errorf("importing %s: %w", t.Name, err)
		}
	}
	return nil
}

// skip counts something that could not be read.
func (m *importing) skip(name, what string) {
	const maxKinds = 8 // Of one transcript. A file of noise has a new kind in every line.
	skipped := m.result.Skipped
	for i := len(skipped) - 1; i >= 0 && skipped[i].Transcript == name; i-- {
		if skipped[i].What == what {
			skipped[i].Count++
			return
		}
		if len(skipped)-i == maxKinds && what != "other records" {
			m.skip(name, "other records")
			return
		}
	}
	m.result.Skipped = append(skipped, api.Skip{Transcript: name, What: what, Count: 1})
}
