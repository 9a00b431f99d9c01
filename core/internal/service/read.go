package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/core/internal/survival"
)

// Blame tells who wrote each line of a file.
func (s *Service) Blame(params api.BlameParams) (api.Blame, error) {
	return across(s, params, browse.Blame)
}

// Log lists tasklets.
func (s *Service) Log(params api.LogParams) (api.Log, error) {
	return within(s, params.Dir, params, browse.Log)
}

// Show gives a tasklet with its changes.
func (s *Service) Show(params api.ShowParams) (api.Shown, error) {
	return within(s, params.Dir, params, browse.Show)
}

// File gives a file as it was before or after a tasklet.
func (s *Service) File(params api.FileParams) (api.File, error) {
	return across(s, params, browse.File)
}

// Patch gives a tasklet's changes for git apply.
func (s *Service) Patch(params api.ShowParams) (api.Patch, error) {
	return within(s, params.Dir, params, effect.Patch)
}

// Locate tells where a tasklet's files and lines are now, and what they were called.
func (s *Service) Locate(params api.LocateParams) (api.Located, error) {
	return within(s, params.Dir, params, survival.Locate)
}

// Commits lists the commits that brought in tasklets.
func (s *Service) Commits(where api.Where) (api.Commits, error) {
	return within(s, where.Dir, where, browse.Commits)
}

// Sessions lists the conversations.
func (s *Service) Sessions(where api.Where) (api.Sessions, error) {
	return within(s, where.Dir, where, browse.Sessions)
}

// History gives every prompt of a session, those that changed nothing too.
func (s *Service) History(params api.HistoryParams) (api.History, error) {
	if params.Session == "" {
		return api.History{}, api.Errorf(api.CodeUsage, "the session's id is missing")
	}
	return within(s, params.Dir, params, browse.History)
}

// Story gives a tasklet as it is told to a reader.
func (s *Service) Story(params api.StoryParams) (api.Story, error) {
	return within(s, params.Dir, params, browse.Story)
}

// Search finds prompts by their words.
func (s *Service) Search(params api.SearchParams) (api.Hits, error) {
	if params.Limit < 0 {
		return api.Hits{}, api.Errorf(api.CodeUsage, "the limit %d is negative", params.Limit)
	}
	return across(s, params, browse.Search)
}

// Survival tells how much of some tasklets is left, and where.
func (s *Service) Survival(params api.SurvivalParams) (api.Survivals, error) {
	return within(s, params.Dir, params, survival.Of)
}

// Stats counts the lines of HEAD, or those that some commits added, by who wrote them.
func (s *Service) Stats(params api.StatsParams) (api.Stats, error) {
	if params.Depth < 0 {
		return api.Stats{}, api.Errorf(api.CodeUsage, "the depth %d is negative", params.Depth)
	}
	return within(s, params.Dir, params, stats.Of)
}

// These two help the command make sense of what was typed. Neither is a method of the module.

// IsRevision reports whether text names a commit, or a range A..B.
func (s *Service) IsRevision(where api.Where, text string) bool {
	is, _ := within(s, where.Dir, text, browse.IsRevision)
	return is
}

// IsIgnored reports whether git ignores a file.
func (s *Service) IsIgnored(where api.Where, name string) bool {
	defer s.repos.Registry.Release()
	st, path, err := s.repos.Registry.Holding(where.Dir, name)
	if err != nil {
		return false
	}
	ignored, _ := st.Repo.Ignored([]string{path})
	return ignored[path]
}
