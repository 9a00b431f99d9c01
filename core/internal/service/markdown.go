package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/markdown"
)

// Markdown writes a tasklet for a review or a ticket, and so without its secrets.
func (s *Service) Markdown(params api.ShowParams) (api.Markdown, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Markdown{}, err
	}
	redactor, err := s.config.Redactor(st.Repo, true)
	if err != nil {
		return api.Markdown{}, err
	}
	c := s.catalogue(st)
	entry, _, err := c.resolve(params.ID)
	if err != nil {
		return api.Markdown{}, err
	}
	tasklets := []api.Tasklet{c.describe(entry, false)}
	err = s.addCommits(st, tasklets, entry.position)
	return api.Markdown{Text: markdown.Tasklet(publishable(tasklets[0], redactor), 2), Warnings: c.warnings}, err
}
