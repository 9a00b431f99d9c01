package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/autosync"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/export"
	"github.com/tracelet/tracelet/core/internal/forget"
	"github.com/tracelet/tracelet/core/internal/report"
	"github.com/tracelet/tracelet/core/internal/share"
)

// Sync exchanges traces with a remote.
func (s *Service) Sync(params api.SyncParams) (api.Synced, error) {
	if params.DryRun && params.FetchOnly {
		return api.Synced{}, api.Errorf(api.CodeUsage, "a sync that only fetches sends nothing, so it has no dry run")
	}
	return within(s, params.Dir, params, func(c *catalog.Catalog, params api.SyncParams) (api.Synced, error) {
		return share.Sync(c.Host, c.Store, c.Engine, c.Config, params)
	})
}

// SyncCancelled lets other syncs go ahead of one that will never finish.
func (s *Service) SyncCancelled(params api.SyncCancelledParams) (struct{}, error) {
	if params.Ticket == "" {
		return struct{}{}, api.Errorf(api.CodeUsage, "the ticket is missing")
	}
	return within(s, params.Dir, params.Ticket, func(c *catalog.Catalog, ticket string) (struct{}, error) {
		share.Cancelled(c.Host.System, c.Store, ticket)
		return struct{}{}, nil
	})
}

// AutoSync syncs, without asking for credentials, if that is turned on and due.
func (s *Service) AutoSync(where api.Where) (api.AutoSynced, error) {
	return within(s, where.Dir, where, autosync.IfDue)
}

// SyncsAutomatically reports whether the user has turned that on.
func (s *Service) SyncsAutomatically(where api.Where) (bool, error) {
	return within(s, where.Dir, where, autosync.IsOn)
}

// Forget removes the text of tasklets, sessions and prompts, here at once and from a remote at the next sync.
func (s *Service) Forget(params api.ForgetParams) (api.Forgot, error) {
	return across(s, params, forget.Run)
}

// Markdown writes a tasklet for a review or a ticket, and so without its secrets.
func (s *Service) Markdown(params api.ShowParams) (api.Markdown, error) {
	return within(s, params.Dir, params, browse.Markdown)
}

// Report writes the prompts behind some commits, for others to read.
func (s *Service) Report(params api.ReportParams) (api.Report, error) {
	if params.Range == "" {
		return api.Report{}, api.Errorf(api.CodeUsage, "the range is missing")
	}
	return within(s, params.Dir, params, report.Make)
}

// ExportGitAI writes a git-ai note on each commit of a range that has traced lines.
func (s *Service) ExportGitAI(params api.ExportParams) (api.ExportedNotes, error) {
	return within(s, params.Dir, params, export.GitAI)
}

// ExportAgentTrace gives an Agent Trace record for each commit of a range that has traced lines.
func (s *Service) ExportAgentTrace(params api.ExportParams) (api.ExportedTraces, error) {
	return within(s, params.Dir, params, export.AgentTrace)
}
