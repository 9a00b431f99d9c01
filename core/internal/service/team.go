package service

import (
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

func sharedEntry(t *store.SharedTasklet) *entry {
	e := &entry{id: t.ID, session: t.Session, prompt: t.Prompt, time: t.Time, shared: t}
	for _, path := range t.Files {
		e.files = append(e.files, string(path))
	}
	return e
}

// withTeam merges the teammates' tasklets into this clone's by time. One that was recorded here hides any other of its id.
func (c *catalogue) withTeam(own []*entry, recorded map[string]*entry) ([]*entry, error) {
	if _, err := c.store.Team.Refresh(); err != nil {
		return nil, err
	}
	team, err := c.store.Team.SharedTasklets()
	var merged []*entry
	for _, t := range team {
		for len(own) > 0 && !own[0].time.Before(t.Time) {
			merged, own = append(merged, own[0]), own[1:]
		}
		if recorded[t.ID] == nil {
			merged = append(merged, sharedEntry(t))
		}
	}
	return append(merged, own...), err
}

// fromTeam is empty if no teammate has shared the tasklet.
func (c *catalogue) fromTeam(id string) (*entry, error) {
	if _, err := c.store.Team.Refresh(); err != nil {
		return &entry{}, err
	}
	t, err := c.store.Team.SharedTasklet(id)
	if t == nil {
		return &entry{}, err
	}
	return sharedEntry(t), err
}

// teamText is nil for a tasklet that came without text, or has been forgotten.
func (c *catalogue) teamText(id string) (text *store.SharedText, forgotten bool) {
	if c.forgotten == nil {
		tombstones, err := c.store.Tombstones()
		if err != nil {
			c.warn(fmt.Sprintf("the list of forgotten tasklets cannot be read: %v", err))
		}
		c.forgotten = map[string]bool{}
		for _, id := range tombstones {
			c.forgotten[id] = true
		}
	}
	if c.forgotten[id] {
		return nil, true
	}
	text, err := c.store.TeamText(id)
	if err != nil {
		c.warn(fmt.Sprintf("the conversation of tasklet %s cannot be read: %v", id, err))
	}
	return text, false
}

// teamHistory is the prompts of a teammate's session that belong to its shared tasklets, which come newest first.
func (c *catalogue) teamHistory(id string, entries []*entry) []api.Turn {
	var session tasklet.Session
	ids, titles := map[string]bool{}, map[string]string{}
	for _, e := range slices.Backward(entries) {
		text, forgotten := c.teamText(e.id)
		e.shared.Replay(&session, text)
		if ids[e.id] = true; text == nil {
			titles[e.id] = e.shared.Describe(nil, forgotten).Title
		}
	}
	turns := session.History(id, func(id string) bool { return ids[id] })
	for i, turn := range turns {
		if title := titles[turn.Tasklet]; title != "" {
			turns[i].Title = title
		}
	}
	return turns
}
