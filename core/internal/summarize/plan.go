// Package summarize has a model write titles and summaries for past tasklets, through an agent that the user has.
//
// Making a plan sends nothing, so that the user can be shown all of it first.
package summarize

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/tools"
)

// Params say which tasklets to summarise, and through what.
type Params struct {
	// LogParams choose among the tasklets that have no model's summary, unless IDs names some.
	api.LogParams
	IDs []string
	// Agent and Writer, which is a model, may be empty.
	Agent, Writer string
}

// Plan is all that would be sent, and where.
type Plan struct {
	Requests []Request
	// Left counts the tasklets that are over the limit.
	Left int
	// Agent is nil if there is nothing to send. Model is empty for the agent's default.
	Agent    *agents.Agent
	Model    string
	Warnings []string
}

// Request is what is asked about one tasklet. Its words are redacted.
type Request struct {
	api.SummaryRequest
	api.SummaryParams
	ID, Title string
}

// Prepare makes a plan.
func Prepare(c *catalog.Catalog, params Params) (plan Plan, err error) {
	agent, err := named(params.Agent)
	if err != nil {
		return plan, err
	}
	entries, err := chosen(c, params)
	if plan.Warnings = c.Warnings; err != nil || len(entries) == 0 {
		return plan, err
	}
	if params.Limit > 0 && len(entries) > params.Limit {
		entries, plan.Left = entries[:params.Limit], len(entries)-params.Limit
	}
	filter, err := publish.For(c.Config, c.Store.Repo)
	if err != nil {
		return plan, err
	}
	for _, e := range entries {
		t := c.Describe(e, false)
		plan.Requests = append(plan.Requests, Request{
			SummaryRequest: tools.RequestFor(filter, t), ID: e.ID, Title: filter.Tasklet(t).Title,
			SummaryParams: api.SummaryParams{Where: params.Where, SessionID: e.Session, PromptID: e.Prompt()},
		})
	}
	plan.Agent, plan.Model, err = chooseWriter(c, agent, params.Writer)
	return plan, err
}

// chosen is the tasklets that were named, or else those that pass the filters and lack a summary, newest first.
func chosen(c *catalog.Catalog, params Params) (entries []*catalog.Entry, err error) {
	for _, id := range params.IDs {
		e, err := c.Resolve(id)
		if err == nil {
			err = c.Retellable(e, "summarised")
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(entries, func(other *catalog.Entry) bool { return other.ID == e.ID }) {
			entries = append(entries, e)
		}
	}
	if len(entries) > 0 {
		return entries, nil
	}
	params.Limit, params.Brief = 0, true
	log, err := browse.Log(c, params.LogParams)
	for _, t := range log.Tasklets {
		if t.Summary.Model != "" {
			continue
		}
		e, err := c.Get(t.ID)
		if err != nil {
			return nil, err
		}
		if c.Retellable(e, "summarised") == nil {
			entries = append(entries, e)
		}
	}
	return entries, err
}
