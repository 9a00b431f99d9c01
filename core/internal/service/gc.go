package service

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-git/go-billy/v5/util"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// GC packs the store and removes what nothing needs.
func (s *Service) GC(params api.GCParams) (api.Collected, error) {
	defer s.registry.Release()
	result := api.Collected{Dropped: []api.Tasklet{}}
	cutoff, err := time.Parse(time.RFC3339, params.DropAbandonedBefore)
	if err != nil && params.DropAbandonedBefore != "" {
		return result, api.Errorf(api.CodeUsage, "the time %.40q is not RFC 3339, such as 2026-03-01T09:30:00Z", params.DropAbandonedBefore)
	}
	st, err := s.registry.At(params.Dir)
	if err != nil || !st.Exists() {
		return result, err
	}
	if result.BytesBefore, err = st.Size(); err != nil {
		return result, err
	}
	err = s.collect(st, params, cutoff, &result)
	if errors.Is(err, objects.ErrDamaged) {
		return result, fmt.Errorf("%w: run tracelet doctor", err)
	}
	if err == nil {
		result.BytesAfter, err = st.Size()
	}
	return result, err
}

func (s *Service) collect(st *store.Store, params api.GCParams, cutoff time.Time, result *api.Collected) error {
	grace := store.Grace
	if params.Now {
		if grace = 0; st.Busy() && !params.DryRun {
			return api.Errorf(api.CodeFailed, "an agent is at work here, so unneeded objects must wait out their hour")
		}
	}
	if params.DropAbandonedBefore != "" {
		if err := s.dropAbandoned(st, cutoff, params.DryRun, result); err != nil {
			return err
		}
	}
	leftovers, err := st.Leftovers()
	if result.Leftovers = len(leftovers); err != nil {
		return err
	}
	if !params.DryRun { // First, since they may be what fills the disk.
		for _, path := range leftovers {
			if err := util.RemoveAll(st.Disk, path); err != nil {
				return err
			}
		}
	}
	census, err := st.Collect(grace, params.DryRun)
	result.Objects, result.WaitingObjects, result.DroppedObjects = census.Kept, census.Waiting, census.Dropped
	return err
}

func (s *Service) dropAbandoned(st *store.Store, cutoff time.Time, dryRun bool, result *api.Collected) error {
	windows, err := s.abandoned(st, cutoff)
	if err != nil {
		return err
	}
	c, seen := s.catalogue(st), map[string]bool{}
	for _, w := range slices.Backward(windows) {
		if seen[w.Tasklet] {
			continue
		}
		seen[w.Tasklet] = true
		entry, _, err := c.one(w.Tasklet)
		if err != nil {
			return err
		}
		result.Dropped = append(result.Dropped, c.describe(entry, true))
	}
	if dryRun {
		return nil
	}
	return st.Drop(windows)
}

// Verify reads the whole store, and repairs it if asked to.
func (s *Service) Verify(params api.VerifyParams) (api.Health, error) {
	defer s.registry.Release()
	health := api.Health{Problems: []string{}, Repairs: []string{}}
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return health, err
	}
	if health.GitVersion, err = st.Repo.GitVersion(); err != nil {
		return health, err
	}
	findings, err := st.Inspect(params.Repair)
	if err != nil {
		return health, err
	}
	if st, err = s.registry.At(params.Dir); err != nil { // A repair makes every process open the store anew.
		return health, err
	}
	problems, err := st.Team.Scan(func(*store.Window) {})
	if err != nil {
		return health, err
	}
	c := s.catalogue(st)
	c.warnings = append(findings.Problems, problems...)
	entries, err := c.stored()
	for _, entry := range entries {
		c.describe(entry, true)
	}
	health.Tasklets = len(entries)
	health.Problems, health.Repairs = append(health.Problems, c.warnings...), append(health.Repairs, findings.Repairs...)
	return health, err
}
