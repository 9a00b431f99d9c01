// Package gc is the store's upkeep: packing, dropping what nothing needs, and repairs.
package gc

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-git/go-billy/v5/util"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Collect packs the store and removes what nothing needs.
func Collect(c *catalog.Catalog, params api.GCParams) (api.Collected, error) {
	result := api.Collected{Dropped: []api.Tasklet{}}
	cutoff, err := time.Parse(time.RFC3339, params.DropAbandonedBefore)
	if err != nil && params.DropAbandonedBefore != "" {
		return result, api.Errorf(api.CodeUsage, "the time %.40q is not RFC 3339, such as 2026-03-01T09:30:00Z", params.DropAbandonedBefore)
	}
	if !c.Store.Exists() {
		return result, nil
	}
	size, err := c.Store.Size()
	if result.BytesBefore = size.Bytes; err != nil {
		return result, err
	}
	err = collect(c, params, cutoff, &result)
	if errors.Is(err, objects.ErrDamaged) {
		return result, fmt.Errorf("%w: run tracelet doctor", err)
	}
	if err == nil {
		size, err = c.Store.Size()
		result.BytesAfter = size.Bytes
	}
	return result, err
}

func collect(c *catalog.Catalog, params api.GCParams, cutoff time.Time, result *api.Collected) error {
	grace := store.Grace
	if params.Now {
		if grace = 0; c.Store.Busy() && !params.DryRun {
			return api.Errorf(api.CodeFailed, "an agent is at work here, so unneeded objects must wait out their hour")
		}
	}
	if params.DropAbandonedBefore != "" {
		if err := dropAbandoned(c, cutoff, params.DryRun, result); err != nil {
			return err
		}
	}
	leftovers, err := c.Store.Leftovers()
	if result.Leftovers = len(leftovers); err != nil {
		return err
	}
	if !params.DryRun { // First, since they may be what fills the disk.
		for _, path := range leftovers {
			if err := util.RemoveAll(c.Store.Disk, path); err != nil {
				return err
			}
		}
	}
	c.Store.Progress.Tell("Packing the store", 0, 1)
	census, err := c.Store.Collect(grace, params.DryRun)
	result.Objects, result.WaitingObjects, result.DroppedObjects = census.Kept, census.Waiting, census.Dropped
	return err
}

func dropAbandoned(c *catalog.Catalog, cutoff time.Time, dryRun bool, result *api.Collected) error {
	windows, unjudged, err := abandoned(c, cutoff)
	if result.Unjudged = unjudged; err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, w := range slices.Backward(windows) {
		if seen[w.Tasklet] {
			continue
		}
		seen[w.Tasklet] = true
		entry, err := c.Get(w.Tasklet)
		if err != nil {
			return err
		}
		result.Dropped = append(result.Dropped, c.Describe(entry, true))
	}
	if dryRun {
		return nil
	}
	return c.Store.Drop(windows)
}

// Verify reads the whole store, and repairs it if asked to.
func Verify(c *catalog.Catalog, params api.VerifyParams) (api.Health, error) {
	health := api.Health{Problems: []string{}, Repairs: []string{}}
	var err error
	if health.GitVersion, err = c.Store.Repo.GitVersion(); err != nil {
		return health, err
	}
	findings, err := c.Store.Inspect(params.Repair)
	if err != nil {
		return health, err
	}
	if c, err = c.At(params.Dir); err != nil { // A repair makes every process open the store anew.
		return health, err
	}
	problems, err := c.Store.Team.Scan(func(*store.Window) {})
	if err != nil {
		return health, err
	}
	c.Warnings = append(findings.Problems, problems...)
	entries, err := c.Stored()
	for _, entry := range progress.Each(c.Store.Progress, "Reading tasklets", entries) {
		c.Describe(entry, true)
	}
	health.Tasklets = len(entries)
	health.Problems, health.Repairs = append(health.Problems, c.Warnings...), append(health.Repairs, findings.Repairs...)
	return health, err
}

// Tidy spends some time packing the stores that this process has open.
func Tidy(repos *catalog.Repositories, budget time.Duration) {
	deadline := repos.Host.System.Now().Add(budget)
	for _, st := range repos.Registry.Open() {
		if left := deadline.Sub(repos.Host.System.Now()); left > 0 && st.Check() == nil {
			_ = st.Tidy(left) // The objects stay loose, and Collect reports why.
		}
	}
}
