package past

import (
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// news is what the store lacks of a session.
type news struct {
	prompts int
	entries []tasklet.Entry
	// windows is oldest first, and byTasklet has the same.
	windows   []*store.Window
	byTasklet map[string][]*store.Window
}

func (n news) empty() bool { return len(n.entries)+len(n.windows) == 0 }

// save stores a session that has been read, and counts it.
func (s *session) save() error {
	slices.SortStableFunc(s.windows, func(a, b *store.Window) int { return a.Time.Compare(b.Time) })
	for _, w := range s.windows {
		s.told.Apply(tasklet.Entry{Event: api.Event{Event: tasklet.Changed, PromptID: w.Prompt}})
	}
	s.addCommands()
	n, err := s.news()
	if err == nil && !n.empty() && !s.dryRun {
		if err = s.prepare(); err == nil {
			err = holding(s.Catalog, func() error {
				if n, err = s.news(); err != nil { // Another import may have stored it meanwhile.
					return err
				}
				return s.store(n)
			})
		}
	}
	switch {
	case !n.empty():
		s.known.sessions[undated(s.id)] = s.id
		s.tally(n)
	case s.counted[s.id]: // Another transcript of it came first.
	case s.had.Latest() != "":
		s.result.Known++
	case s.told.Latest() != "":
		s.result.Foreign++
	}
	return err
}

// addCommands marks those that began before their turn's last edit, whether that is new or stored.
func (s *session) addCommands() {
	edited := map[string]time.Time{}
	for _, windows := range append(slices.Collect(maps.Values(s.stored)), s.windows) {
		for _, w := range windows {
			if w.Time.After(edited[w.Prompt]) {
				edited[w.Prompt] = w.Time
			}
		}
	}
	for _, e := range s.commands {
		began, _ := time.Parse(time.RFC3339, e.Timestamp) // The readers write it.
		if e.Stale, e.Timestamp = edited[e.PromptID].Truncate(time.Millisecond).After(began), ""; s.told.Has(e.PromptID) {
			s.told.Apply(tasklet.Entry{Event: e})
		}
	}
}

func (s *session) tally(n news) {
	first := func(id string) (count int) {
		if !s.counted[id] {
			s.counted[id], count = true, 1
		}
		return count
	}
	result, sessions := &s.result, first(s.id)
	result.Sessions, result.ByTool[s.Tool], result.Prompts = result.Sessions+sessions, result.ByTool[s.Tool]+sessions, result.Prompts+n.prompts
	for _, w := range n.windows {
		result.Tasklets += first(w.Tasklet)
		for _, change := range w.Changes {
			s.written[string(change.Path)] += len(change.Added)
		}
	}
	for _, root := range s.roots {
		if root != "" && !s.inGit && !s.places.isHome(root) && !slices.Contains(result.Folders, root) {
			result.Folders = append(result.Folders, root)
		}
	}
}

func (s *session) news() (n news, err error) {
	if s.had, _, err = s.Store.Session(s.id); err != nil {
		return n, err
	}
	clear(s.stored)
	taken := map[string]bool{}
	for _, prompt := range s.prompts() {
		if n.entries, taken[prompt] = append(n.entries, s.told.Lacking(prompt, s.had)...), true; !s.had.Has(prompt) {
			n.prompts++
		}
	}
	n.byTasklet = map[string][]*store.Window{}
	for _, w := range s.windows {
		if isNew, err := s.isNew(w.Prompt, w.Time); err != nil {
			return n, err
		} else if isNew && taken[w.Prompt] {
			n.windows, n.byTasklet[w.Tasklet] = append(n.windows, w), append(n.byTasklet[w.Tasklet], w)
		}
	}
	return n, nil
}

// prompts lists those to import: all, if the session ran in the repository, and otherwise those of the tasklets that changed it.
func (s *session) prompts() (prompts []string) {
	all := s.told.Prompts()
	// Another source has told the session under other ids.
	if slices.ContainsFunc(s.had.Prompts(), s.had.IsImported) && !s.Aside && !s.Began.After(s.had.LatestTime()) && !slices.ContainsFunc(all, s.had.Has) {
		return nil
	}
	buried, changing := map[string]bool{}, map[string]bool{}
	for _, prompt := range all {
		if s.known.forgotten[tasklet.ID(s.id, prompt)] || s.had.HasChanged(prompt) {
			s.told.Apply(tasklet.Entry{Event: api.Event{Event: tasklet.Changed, PromptID: prompt}})
		}
		if s.known.forgotten[tasklet.ID(s.id, prompt)] {
			for _, earlier := range s.told.Span(prompt) {
				buried[earlier] = true
			}
		}
	}
	for _, prompt := range all {
		// Its other turns may be about other projects, so only the plans that led straight to a change come along.
		changing[prompt] = s.told.HasChanged(prompt)
	}
	for i := len(all) - 2; i >= 0; i-- {
		changing[all[i]] = changing[all[i]] || changing[all[i+1]] && s.told.Prompt(all[i]).Type == "plan"
	}
	whole := s.inGit || s.alone && !s.anyEdit || rootAmong(s.roots, s.Dir) != "" && (s.places.isHome(s.Dir) || rootAmong(s.places.homes, s.Dir) == "")
	return slices.DeleteFunc(all, func(prompt string) bool { return buried[prompt] || s.barred(prompt) || !whole && !changing[prompt] })
}

// store writes the conversation before the windows, so that no line is without its prompt.
func (s *session) store(n news) error {
	for id, own := range n.byTasklet {
		if err := s.checkpoint(s.stored[id], own); err != nil {
			return err
		}
	}
	if len(n.entries) > 0 {
		if err := s.Store.Note(s.id, n.entries...); err != nil {
			return err
		}
	}
	if len(n.windows) == 0 {
		return nil
	}
	if _, err := s.Store.Evidence.Refresh(); err != nil {
		return err
	}
	if err := s.reachBack(n.windows[0]); err != nil {
		return err
	}
	return s.Store.Evidence.Import(n.windows)
}

// checkpoint gives a tasklet's new windows their commits, which hold only its own files. earlier is its stored windows.
func (m *importing) checkpoint(earlier, windows []*store.Window) error {
	before, after := map[string]objects.Entry{}, map[string]objects.Entry{}
	added := map[uint32]bool{}
	for _, w := range slices.Concat(earlier, windows) {
		moves := false
		for _, change := range w.Changes {
			moves = moves || slices.ContainsFunc(change.Removed, func(mark uint32) bool { return added[mark] })
			if path := string(change.Path); !change.Partial {
				if _, seen := before[path]; !seen {
					before[path] = change.Before
				}
				after[path] = change.After
			}
		}
		for _, change := range w.Changes {
			for _, mark := range change.Added {
				added[mark] = true
			}
		}
		if w.Position == 0 {
			w.Moves = moves
		}
	}
	user, agent, err := m.Store.CommitImported(windows[0].Tasklet, windows[0].Time, before, after)
	for _, w := range windows {
		w.Before, w.After = user, agent
	}
	return err
}

// reachBack moves the horizon behind a window.
func (m *importing) reachBack(w *store.Window) error {
	horizon, err := m.Store.Evidence.EarliestHorizon()
	if err != nil || horizon != nil && horizon.Time.Before(w.Time) {
		return err
	}
	head, err := m.Store.Repo.Head()
	if err != nil {
		return err
	}
	horizon = &store.Sighting{Time: w.Time.Truncate(time.Second).Add(-time.Second)}
	if horizon.Commits, err = m.Store.Repo.CodeUntil(head, horizon.Time); err != nil {
		return err
	}
	return m.Store.Evidence.Append(store.Record{Horizon: horizon})
}
