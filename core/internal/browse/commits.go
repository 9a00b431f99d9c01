package browse

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Commits lists the commits that brought in tasklets.
func Commits(c *catalog.Catalog, _ api.Where) (api.Commits, error) {
	head, err := c.Store.Repo.Head()
	if err != nil {
		return api.Commits{}, err
	}
	byTasklet, err := c.Engine.AllCommits(head)
	if err != nil {
		return api.Commits{}, err
	}
	brought := map[string][]string{}
	for _, taskletID := range slices.Sorted(maps.Keys(byTasklet)) {
		for _, id := range byTasklet[taskletID] {
			brought[id] = append(brought[id], taskletID)
		}
	}
	// Breadth first from HEAD, so that commits made within one second keep their order.
	commits, seen := []api.Commit{}, map[objects.ID]bool{}
	for queue := []objects.ID{head}; len(queue) > 0 && len(commits) < len(brought); queue = queue[1:] {
		id := queue[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		commit, _ := objects.ReadCommit(c.Store.Repo, id) // A shallow clone's history ends early.
		queue = append(queue, commit.Parents...)
		if tasklets := brought[id.String()]; tasklets != nil {
			subject, _, _ := strings.Cut(strings.TrimSpace(string(commit.Message)), "\n")
			commits = append(commits, api.Commit{ID: id.String(), Subject: subject, Timestamp: commit.Time.Format(time.RFC3339), Tasklets: tasklets})
		}
	}
	slices.SortStableFunc(commits, func(a, b api.Commit) int { return tasklet.LatestFirst(a.Timestamp, b.Timestamp) })
	return api.Commits{Commits: commits}, nil
}
