package past

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
)

// count blames the files that were written to, the busiest first.
func (m *importing) count(deadline time.Time) (*api.Answered, error) {
	answered, imported, most := &api.Answered{Root: m.Store.Repo.Root}, map[string]bool{}, 0
	paths := slices.SortedFunc(maps.Keys(m.written), func(a, b string) int { return cmp.Or(m.written[b]-m.written[a], cmp.Compare(a, b)) })
	// Any file that has come since may be one of them under a new name.
	if slices.ContainsFunc(paths, func(path string) bool { return m.history.head[path].IsZero() && m.history.has(path) }) {
		for _, path := range slices.Sorted(maps.Keys(m.history.changes)) {
			if _, listed := m.written[path]; !listed && m.history.changes[path][0].Before.IsZero() && !m.history.head[path].IsZero() {
				paths = append(paths, path)
			}
		}
	}
	for i, path := range paths {
		if answered.Partial = m.Host.System.Now().After(deadline); answered.Partial {
			break
		}
		m.Store.Progress.Tell("Counting lines", i, len(paths))
		_, lineMap, err := m.LineMap(path, api.BlameParams{Path: path})
		if api.HasCode(err, api.CodeNotFound) {
			continue
		} else if err != nil {
			m.Warn(fmt.Sprintf("the lines of %s are not counted: %v", path, err))
		}
		lines := 0
		for _, run := range lineMap {
			id := run.Owner.Chain[0].Tasklet
			if _, asked := imported[id]; !asked {
				entry, err := m.Get(id)
				if err != nil {
					return nil, err
				}
				imported[id] = entry.Imported
			}
			if imported[id] {
				lines += run.End - run.Start
			}
		}
		if answered.Lines, answered.Files = answered.Lines+lines, answered.Files+min(lines, 1); lines > most {
			answered.Try, most = gitpath.Quote(path), lines
		}
	}
	return answered, nil
}
