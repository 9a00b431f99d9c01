package browse

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/story"
)

// Verdicts is OwnVerdicts, redacted for others to read.
func Verdicts(c *catalog.Catalog, filter *publish.Filter) func(api.Tasklet) *api.Tests {
	verdict := OwnVerdicts(c)
	return func(t api.Tasklet) *api.Tests {
		tests := verdict(t)
		if tests != nil {
			tests.Command = filter.Text(tests.Command)
		}
		return tests
	}
}

// OwnVerdicts gives a function that tells how a tasklet's tests went. It reads each session once.
func OwnVerdicts(c *catalog.Catalog) func(api.Tasklet) *api.Tests {
	sessions := map[string][]api.Turn{}
	return func(t api.Tasklet) *api.Tests {
		if _, read := sessions[t.SessionID]; !read && t.SessionID != "" {
			sessions[t.SessionID] = nil
			if err := c.Histories(t.SessionID, func(id string, turns []api.Turn) { sessions[id] = turns }); err != nil {
				c.Warn("the turns after tasklet " + t.ID + " cannot be read: " + err.Error())
			}
		}
		return story.Tests(t.Prompts, story.After(sessions[t.SessionID], t.ID))
	}
}
