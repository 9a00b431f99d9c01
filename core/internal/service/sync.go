package service

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/share"
)

// Sync exchanges traces with a remote.
func (s *Service) Sync(params api.SyncParams) (api.Synced, error) {
	defer s.registry.Release()
	if params.DryRun && params.FetchOnly {
		return api.Synced{}, api.Errorf(api.CodeUsage, "a sync that only fetches sends nothing, so it has no dry run")
	}
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Synced{}, err
	}
	return share.Sync(s.host, st, s.engine(st), s.config, params)
}

// SyncCancelled lets other syncs go ahead of one that will never finish.
func (s *Service) SyncCancelled(params api.SyncCancelledParams) (struct{}, error) {
	defer s.registry.Release()
	if params.Ticket == "" {
		return struct{}{}, api.Errorf(api.CodeUsage, "the ticket is missing")
	}
	st, err := s.registry.At(params.Dir)
	if err == nil {
		share.Cancelled(s.host.System, st, params.Ticket)
	}
	return struct{}{}, err
}

// Forget removes a tasklet's text, here at once and from a remote at the next sync.
func (s *Service) Forget(params api.ForgetParams) (api.Forgot, error) {
	defer s.registry.Release()
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Forgot{}, err
	}
	e, _, err := s.catalogue(st).resolve(params.ID)
	if err != nil {
		return api.Forgot{}, err
	}
	if e.noted != nil {
		return api.Forgot{}, api.Errorf(api.CodeFailed,
			"tasklet %.8s is in a git-ai note, which Tracelet only reads: remove it with git notes --ref=ai remove %.8s", e.id, e.noted.Commit)
	}
	forgot := api.Forgot{ID: e.id, Synced: st.Synced()}
	if e.shared != nil {
		return forgot, share.Forget(s.host.System, st, e.id, "", "")
	}
	if err := share.Forget(s.host.System, st, e.id, e.session, e.prompt); err != nil {
		return forgot, err
	}
	session, _, err := st.Session(e.session)
	if err != nil {
		return forgot, err
	}
	copies := session.Elsewhere(e.prompt)
	if held := s.registry.Held(); held != nil && held.Holds(e.session) {
		if session, _, err = held.Session(e.session); err != nil {
			return forgot, err
		}
		copies = session.Elsewhere(e.prompt)
		if err := held.Drop(e.session); err != nil {
			return forgot, err
		}
	}
	for _, root := range copies {
		other, err := s.registry.At(root)
		if err == nil && other.Exists() {
			err = share.Forget(s.host.System, other, e.id, e.session, e.prompt)
		}
		if err != nil {
			forgot.Warnings = append(forgot.Warnings, fmt.Sprintf("the copy in %s was not removed: %v", root, err))
		}
	}
	return forgot, nil
}
