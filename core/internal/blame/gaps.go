package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Gaps tells why some lines between two, counted from 0, are untraced although an agent was at work on them.
// Only a thorough answer looks at the recorded changes too, which takes a search for each line.
func (e *Engine) Gaps(path string, text *diff.Text, m Map, from, to int, thorough bool) ([]api.Gap, error) {
	e.begin()
	end, err := e.store.Evidence.Refresh()
	if err != nil {
		return nil, err
	}
	noted, err := e.store.Evidence.Gaps(path)
	if err != nil || len(noted) == 0 && !thorough {
		return nil, err
	}
	var gaps []api.Gap
	owners, last := m.expand(text.Len()), -1
	for i := from; i < to; i++ {
		if owners[i] == nil && text.Weight(i) == 0 {
			continue
		}
		var reason api.GapReason
		for _, gap := range noted {
			if owners[i] == nil && gap.Added.Has(text.Mark(i)) {
				reason = gap.Reason
			}
		}
		if owners[i] == nil && reason == "" && thorough {
			reason = e.whyUnclaimed(path, text.Mark(i), end)
		}
		if n := len(gaps) - 1; reason != "" && n >= 0 && gaps[n].Reason == reason && gaps[n].End == last+1 {
			gaps[n].End = i + 1
		} else if reason != "" {
			gaps = append(gaps, api.Gap{Start: i + 1, End: i + 1, Reason: reason})
		}
		last = i
	}
	return gaps, e.err
}

// whyUnclaimed looks for a window that added a line to the file, and did not claim it.
func (e *Engine) whyUnclaimed(path string, mark uint32, end store.Position) api.GapReason {
	for _, s := range slices.Backward(only(path, e.sides(e.positions(e.store.Evidence.WithMark(mark, end)), recentWindows, withPath(path)))) {
		if !s.after || !s.change.Added.Has(mark) {
			continue
		}
		if _, unread := e.removalsOf(s.window, s.change); mayHave(unread, mark) {
			return api.GapSearch
		}
		if slices.ContainsFunc(s.change.Sources, func(from store.Source) bool { return len(e.text(from.Blob).Marked(mark)) > 0 }) {
			return api.GapCopied
		}
	}
	return ""
}
