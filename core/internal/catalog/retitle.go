package catalog

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Retitle gives a tasklet a person's title, or with an empty one takes that back.
func (c *Catalog) Retitle(params api.RetitleParams) (none api.Tasklet, err error) {
	e, err := c.Resolve(params.ID)
	if err != nil {
		return none, err
	}
	entry, err := tasklet.Retitle(e.Session, e.prompt, params.Title)
	if err != nil {
		return none, err
	}
	if err := c.Retellable(e, "retitled"); err != nil {
		return none, err
	}
	if err := c.Store.Note(e.Session, entry); err != nil {
		return none, err
	}
	return c.Whole(e)
}

// Retellable tells why a tasklet cannot be given a title or a summary here, if it cannot. Done is the word for that.
func (c *Catalog) Retellable(e *Entry, done string) error {
	refuse := func(why string) error {
		return api.Errorf(api.CodeFailed, "tasklet %.8s cannot be %s here: %s", e.ID, done, why)
	}
	switch e.source.(type) {
	case *team:
		return refuse("it was recorded by " + e.record.(*store.SharedTasklet).Author + ", and only that clone can change it")
	case notes:
		return refuse("it is in a git-ai note, which Tracelet only reads")
	}
	session, _, err := c.Store.Tasklet(e.Session, e.prompt, store.Talk)
	switch {
	case err != nil:
		return err
	case !session.HasChanged(e.prompt):
		return refuse("its conversation is missing")
	case session.Silences(api.Event{Event: tasklet.Titled, PromptID: e.prompt}):
		return refuse("a prompt of it was forgotten, so it takes no new text")
	}
	return nil
}

// IsOwn reports whether it was recorded in this clone, or imported into it.
func (e *Entry) IsOwn() bool {
	_, own := e.source.(recorded)
	return own
}
