package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/summarize"
)

// PlanSummaries tells what `tracelet summarize` would send, and where. It sends nothing.
func (s *Service) PlanSummaries(params summarize.Params) (summarize.Plan, error) {
	return within(s, params.Dir, params, summarize.Prepare)
}

// Summarize sends one request of a plan, stores the summary, and gives the tasklet in brief.
// It is no method of the module, so that nothing but the command can start an agent.
func (s *Service) Summarize(plan summarize.Plan, request summarize.Request) (none api.Tasklet, err error) {
	reply, err := within(s, request.Dir, request, func(c *catalog.Catalog, request summarize.Request) (api.SummaryReplyParams, error) {
		return summarize.Ask(c, plan, request)
	})
	if err != nil {
		return none, err
	}
	if _, err := s.SummaryReply(reply); err != nil {
		return none, err
	}
	return within(s, request.Dir, request.ID, func(c *catalog.Catalog, id string) (api.Tasklet, error) {
		e, err := c.Get(id)
		return c.Describe(e, true), err
	})
}
