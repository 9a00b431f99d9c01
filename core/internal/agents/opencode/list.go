package opencode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// listed is a session of any project, or a subagent's.
type listed struct {
	ID, Parent, Dir string
	Created         int64
	// Stamp changes when it grows.
	Stamp string
}

// listQuery counts messages and parts too, because a session's own time need not move during a turn.
const listQuery = `select id, parent_id as parent, directory as dir, time_created as created,` +
	` time_updated || ' ' || (select count(*) || ' ' || coalesce(max(time_updated), 0) from message where session_id = session.id)` +
	` || ' ' || (select count(*) from part where session_id = session.id) as stamp from session`

// listRoute has no limit that anyone reaches.
const listRoute = "/api/session?limit=1000000"

// list takes one command. `session list` would give only one project's sessions, and no subagent's.
func (p *program) list() (sessions []listed, err error) {
	decode := func(into any) func(io.Reader) error {
		return func(output io.Reader) error {
			if err := json.NewDecoder(output).Decode(into); err != nil {
				return fmt.Errorf("OpenCode's list of sessions cannot be read: %w", err)
			}
			return nil
		}
	}
	if p.major == 1 {
		err = p.run([]string{"db", listQuery, "--format", "json"}, decode(&sessions))
		return sessions, err
	}
	var page struct{ Data []info }
	if err := p.run([]string{"api", "--standalone", "GET", listRoute}, decode(&page)); err != nil {
		return nil, err
	}
	if page.Data == nil {
		return nil, errors.New("OpenCode gave no list of sessions")
	}
	for _, s := range page.Data {
		sessions = append(sessions, listed{s.ID, s.ParentID, s.dir(), s.Time.Created, fmt.Sprint(s.Time, s.Tokens, s.Revert)})
	}
	return sessions, nil
}
