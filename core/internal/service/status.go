package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/diagnosis"
	"github.com/tracelet/tracelet/core/internal/problems"
)

// Status describes a work tree.
func (s *Service) Status(where api.Where) (api.Status, error) {
	defer s.registry.Release()
	st, err := s.registry.At(where.Dir)
	if err != nil {
		return api.Status{}, err
	}
	status := api.Status{
		Root: st.Repo.Root, Store: st.Dir, WindowsDir: capture.WindowsDir(st),
		Watch: append(st.Repo.HeadFiles(), st.Repo.NotesFiles()[0], st.Evidence.Path, st.Team.Path, st.NotedPath()),
	}
	head, err := st.Repo.Head()
	if err != nil {
		return status, err
	}
	status.Head = head.String()
	if status.Traced, err = s.catalogue(st).traced(); err != nil {
		return status, err
	}
	if !status.Traced || !st.Synced() {
		clone, err := s.config.Clone(st.Repo)
		status.Unsynced = err == nil && clone.HasRemote // It is only a hint.
	}
	status.OpenWindows, err = capture.CountOpen(s.host.System, st)
	return status, err
}

// Diagnose tells whether agents' work is being recorded in a repository, given what a host knows of their set-up.
func (s *Service) Diagnose(params api.DiagnoseParams) (api.Diagnosis, error) {
	defer s.registry.Release()
	log := problems.Open(s.host)
	facts := diagnosis.Facts{Agents: params.Agents, Problems: log.Recent(), LogPath: log.Path, Zone: s.host.System.Now().Location()}
	st, err := s.registry.At(params.Dir)
	if err == nil {
		facts.Root = st.Repo.Root
		facts.Heard, err = st.LastHeard()
	}
	if !api.HasCode(err, api.CodeNoRepository) {
		facts.Unreadable = err
	}
	return diagnosis.Make(facts), nil
}
