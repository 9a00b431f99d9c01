package service

import (
	"github.com/tracelet/tracelet/core/internal/agent"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// summariesByModel sends conversations to a model and spends money, so only the user's own settings are asked.
const summariesByModel = "summaries.byModel"

// SummaryRequest tells whether a model should summarise the tasklet that a prompt ends, and what to ask it.
func (s *Service) SummaryRequest(params api.SummaryParams) (api.SummaryRequest, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.SummaryRequest{}, err
	}
	session, _, err := st.Session(params.SessionID)
	if err != nil || !session.HasChanged(params.PromptID) {
		return api.SummaryRequest{}, err
	}
	settings, err := s.config.User(st.Repo)
	if err != nil {
		return api.SummaryRequest{}, err
	}
	if on, err := settings.Bool(summariesByModel, false); err != nil || !on {
		return api.SummaryRequest{}, err
	}
	redactor, err := s.config.Redactor(st.Repo, false)
	if err != nil {
		return api.SummaryRequest{}, err
	}
	t := api.Tasklet{ID: tasklet.ID(params.SessionID, params.PromptID)}
	session.Describe(params.PromptID, &t)
	answer := agent.NewAnswer(redactor)
	answer.AddTasklet(answer.Redacted(t), agent.MaxRecords)
	answer.Note("Reply with the JSON object that summarises this record.")
	return api.SummaryRequest{Wanted: true, System: agent.SummaryInstructions, Text: answer.String(), Model: t.Model}, nil
}

// SummaryReply stores the summary in a model's reply to a "summary_request".
func (s *Service) SummaryReply(params api.SummaryReplyParams) (api.Recorded, error) {
	summary, ok := agent.ParseSummary(params.Text)
	if !ok {
		return api.Recorded{}, api.Errorf(api.CodeUsage, "the model's reply holds no summary")
	}
	return s.Record(api.RecordParams{Where: params.Where, Event: api.Event{
		Event: api.EventSummary, SessionID: params.SessionID, PromptID: params.PromptID,
		Model: params.Model, Text: summary.Intent, Decisions: summary.Decisions, Reasons: summary.Reasons,
	}})
}
