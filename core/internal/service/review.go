package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/revert"
	"github.com/tracelet/tracelet/core/internal/review"
)

// Review sorts the uncommitted changes, or the branch's, by the tasklets that made them.
func (s *Service) Review(params api.ReviewParams) (api.Review, error) {
	return within(s, params.Dir, params, review.Of)
}

// Removals tells who took out the lines of an earlier version that the work tree lacks.
func (s *Service) Removals(params api.RemovalsParams) (api.Removals, error) {
	return across(s, params, review.Removals)
}

// Revert takes one tasklet's changes out of the work tree, or puts them back.
func (s *Service) Revert(params api.RevertParams) (api.Reverted, error) {
	return within(s, params.Dir, params, revert.Revert)
}
