package capture

import (
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/budget"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// How many commits a sighting lists. The first stands for all of older history,
// and needs only enough of it to outlive a rebase. So does any other that is cut.
const (
	horizonDepth = max(1, 256/budget.Divisor)
	maxSighted   = max(1, 10_000/budget.Divisor)
)

// surveyed is the work tree and the history before an agent acts.
type surveyed struct {
	scanned
	tips    []objects.ID
	stashed bool
}

// survey scans, and sights the commits that have appeared since the last survey.
func (r *recording) survey(s *store.Store) (surveyed, error) {
	tips, stashed, err := s.Repo.Tips()
	if err != nil {
		return surveyed{}, err
	}
	scan, err := r.scan(s, false)
	if err != nil {
		return surveyed{}, err
	}
	r.dropSpares(s, scan)
	tips = withHead(tips, scan.Base)
	return surveyed{scan, tips, stashed}, r.sight(s, tips)
}

// Begin makes the store and sets its horizon, unless tracing has begun.
func Begin(system host.System, s *store.Store) error {
	if err := s.Create(); err != nil || !s.Evidence.Unbegun() {
		return err
	}
	tips, _, tipsErr := s.Repo.Tips()
	head, err := s.Repo.Head()
	if err = errors.Join(tipsErr, err); err != nil {
		return err
	}
	return (&recording{system: system}).sight(s, withHead(tips, head))
}

func withHead(tips []objects.ID, head objects.ID) []objects.ID {
	if head.IsZero() || slices.Contains(tips, head) {
		return tips
	}
	return append(tips, head)
}

func tipsPath(s *store.Store) string { return s.Dir + "/state/tips.json" }

// sightedTips is where the branches were at the last survey.
func sightedTips(s *store.Store) []objects.ID {
	var tips []objects.ID
	if s.Disk.ReadJSON(tipsPath(s), &tips) != nil {
		return nil // Commits are then sighted again, and their first sighting still counts.
	}
	return tips
}

func (r *recording) sight(s *store.Store, tips []objects.ID) error {
	first, known := s.Evidence.Unbegun(), sightedTips(s)
	if !first && slices.Equal(tips, known) {
		return nil
	}
	horizon, err := s.Evidence.Horizon()
	if err != nil {
		return err
	}
	limit := maxSighted
	if first {
		known, limit = nil, horizonDepth
	} else if horizon != nil {
		known = append(known, horizon.Commits...)
	}
	commits, err := s.Repo.Commits(tips, known, limit)
	cut := !first && len(commits) == limit
	if first || cut {
		commits = append(commits, slices.DeleteFunc(slices.Clone(tips), func(tip objects.ID) bool { return slices.Contains(commits, tip) })...)
	}
	if err == nil && (first || len(commits) > 0) {
		err = s.Evidence.Append(store.Record{Sighting: &store.Sighting{Time: r.system.Now().UTC(), Commits: commits, Cut: cut}})
	}
	if err != nil {
		return err
	}
	return s.Disk.ReplaceJSON(tipsPath(s), tips)
}
