package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
)

// Retitle gives a tasklet a title of the user's, or with an empty one brings back the derived one.
func (s *Service) Retitle(params api.RetitleParams) (api.Tasklet, error) {
	return within(s, params.Dir, params, (*catalog.Catalog).Retitle)
}
