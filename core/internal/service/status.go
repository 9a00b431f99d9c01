package service

import (
	"fmt"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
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
		Watch: append(st.Repo.HeadFiles(), st.Evidence.Path, st.Team.Path, st.NotedPath()),
	}
	head, err := st.Repo.Head()
	if err != nil {
		return status, err
	}
	status.Head = head.String()
	if status.Traced, err = st.Traced(); err != nil {
		return status, err
	}
	status.OpenWindows, err = capture.CountOpen(s.host.System, st)
	return status, err
}

// Verify reads the whole store.
func (s *Service) Verify(where api.Where) (api.Health, error) {
	defer s.registry.Release()
	st, err := s.registry.At(where.Dir)
	if err != nil {
		return api.Health{}, err
	}
	health := api.Health{Problems: []string{}}
	if health.GitVersion, err = st.Repo.GitVersion(); err != nil {
		return health, err
	}
	c := &catalogue{store: st}
	entries, err := c.all()
	if err != nil {
		return health, err
	}
	problems, err := st.Team.Scan(func(*store.Window) {})
	if c.warn(problems...); err != nil {
		return health, err
	}
	checked := map[objects.ID]bool{{}: true}
	for _, entry := range entries {
		c.describe(entry, true)
		windows, err := st.Evidence.OfTasklet(entry.id)
		if err != nil {
			return health, err
		}
		for _, w := range windows {
			for _, change := range w.Changes {
				for _, id := range []objects.ID{change.Before.ID, change.After.ID, w.Before, w.After} {
					if checked[id] {
						continue
					}
					checked[id] = true
					if object, err := st.Read(id); err != nil || object.ID() != id {
						c.warn(fmt.Sprintf("object %s of tasklet %s is missing or damaged", id, entry.id))
					}
				}
			}
		}
	}
	health.Tasklets, health.Problems = len(entries), append(health.Problems, c.warnings...)
	return health, nil
}
