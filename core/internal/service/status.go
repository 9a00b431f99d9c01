package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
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
