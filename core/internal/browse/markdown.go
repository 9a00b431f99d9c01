package browse

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/markdown"
	"github.com/tracelet/tracelet/core/internal/publish"
)

// Markdown writes a tasklet for a review or a ticket.
func Markdown(c *catalog.Catalog, params api.ShowParams) (api.Markdown, error) {
	filter, err := publish.For(c.Config, c.Store.Repo)
	if err != nil {
		return api.Markdown{}, err
	}
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.Markdown{}, err
	}
	whole, err := c.Whole(entry)
	text := markdown.Tasklet(filter.Tasklet(whole), Verdicts(c, filter)(whole), 2)
	return api.Markdown{Text: text, Warnings: c.Warnings}, err
}
