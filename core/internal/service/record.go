package service

import (
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/gc"
	"github.com/tracelet/tracelet/core/internal/quota"
	"github.com/tracelet/tracelet/core/internal/tools"
)

// How long the events that no tool waits behind may spend on upkeep. An idle
// may never come, so a prompt gets a share while the model is thinking.
const (
	warmAtPrompt = 100 * time.Millisecond
	tidyAtPrompt = 50 * time.Millisecond
	tidyAtIdle   = 200 * time.Millisecond
)

// Record stores an event.
func (s *Service) Record(params api.RecordParams) (api.Recorded, error) {
	defer s.repos.Registry.Release()
	system := s.repos.Host.System
	recorded, err := capture.Record(system, s.repos.Registry, params)
	if err != nil {
		return recorded, err
	}
	switch params.Event.Event {
	case api.EventPrompt:
		if c, err := s.repos.At(params.Dir); err == nil {
			c.Engine.Warm(system.Now, warmAtPrompt)
			c.Store.OutlineLatest()
			if news := quota.Watch(system, c.Config, c.Store); news != "" {
				recorded.Warnings = append(recorded.Warnings, api.Warning{Text: news})
			}
		}
		gc.Tidy(s.repos, tidyAtPrompt)
	case api.EventIdle:
		// The sender is told to refresh predicates. Doing that here would hold up the next tool.
		c, err := s.repos.At(params.Dir)
		if err == nil {
			c.Store.OutlineLatest()
			recorded.RefreshPredicates, err = decisions.Refreshes(c)
		}
		if err != nil && !api.HasCode(err, api.CodeNoRepository) {
			recorded.Warnings = append(recorded.Warnings, api.Warning{Text: "predicates are not refreshed: " + err.Error()})
		}
		gc.Tidy(s.repos, tidyAtIdle)
	}
	return recorded, nil
}

// SummaryRequest tells whether a model should summarise the tasklet that a prompt ends, and what to ask it.
func (s *Service) SummaryRequest(params api.SummaryParams) (api.SummaryRequest, error) {
	return within(s, params.Dir, params, tools.SummaryRequest)
}

// SummaryReply stores the summary in a model's reply to a "summary_request".
func (s *Service) SummaryReply(params api.SummaryReplyParams) (api.Recorded, error) {
	summary, ok := tools.ParseSummary(params.Text)
	if !ok {
		return api.Recorded{}, api.Errorf(api.CodeUsage, "the model's reply holds no summary")
	}
	return s.Record(api.RecordParams{Where: params.Where, Event: api.Event{
		Event: api.EventSummary, SessionID: params.SessionID, PromptID: params.PromptID,
		Model: params.Model, Title: summary.Title, Text: summary.Intent, Decisions: summary.Decisions, Reasons: summary.Reasons,
	}})
}
