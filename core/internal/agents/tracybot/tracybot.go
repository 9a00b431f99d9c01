// Package tracybot reads what Tracybot recorded in a repository: chains of hidden commits, each a snapshot of the work tree.
// One that follows an agent's turn has the agent for its author, and the conversation in its message. The others are people's.
package tracybot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// Fetch brings the refs that are only on the remote. A plain clone has none.
const Fetch = "git fetch origin '+refs/tracy/*:refs/tracy/*'"

// chains are the refs of committed work, of work that is not committed yet, and those that the oldest releases fetched.
var chains = []string{"refs/tracy/", "refs/tracy-local/", "refs/remotes/*/tracy/*"}

// authors are the addresses of the agents' commits. They are also Tracelet's names for those agents.
var authors = []string{"opencode", "claude-code", "codex"}

// List finds the sessions, oldest first. unread describes each commit of an agent that cannot be read.
func List(_ host.Host, r *repo.Repo) (transcripts []agents.Transcript, unread []string, err error) {
	tips, err := r.RefsUnder(chains...)
	if err != nil || len(tips) == 0 {
		return nil, nil, err
	}
	commits, err := r.CommitsBy(tips, authors...)
	if err != nil {
		return nil, nil, err
	}
	// Tracybot copies a commit whenever the user commits, amends or rebases.
	turns := map[string]*turn{}
	for _, id := range commits {
		t, err := readTurn(r, id)
		if err != nil {
			unread = append(unread, fmt.Sprintf("Tracybot's commit %.12s: %v", id.String(), err))
		} else if known := turns[t.ID]; known != nil {
			known.copies = append(known.copies, t.copies...)
		} else {
			turns[t.ID] = t
		}
	}
	var order []string
	sessions := map[string][]*turn{}
	for _, t := range slices.SortedFunc(maps.Values(turns), func(a, b *turn) int { return cmp.Or(a.ended.Compare(b.ended), cmp.Compare(a.ID, b.ID)) }) {
		slices.SortFunc(t.copies, olderFirst)
		if sessions[t.SessionID] == nil {
			order = append(order, t.SessionID)
		}
		sessions[t.SessionID] = append(sessions[t.SessionID], t)
	}
	for _, id := range order {
		transcripts = append(transcripts, transcriptOf(r, sessions[id]))
	}
	return transcripts, unread, nil
}

func transcriptOf(r *repo.Repo, turns []*turn) agents.Transcript {
	var commits []string
	for _, t := range turns {
		for _, each := range t.copies {
			commits = append(commits, each.id.String())
		}
	}
	first := turns[0]
	return agents.Transcript{
		Name: "Tracybot's session " + first.SessionID, Tool: first.Source, Session: first.SessionID,
		Dir: "/", Began: first.began(0), Stamp: objects.Digest(commits...),
		Read: func(to agents.Listener) error {
			told := map[string]bool{}
			for _, t := range turns {
				for _, event := range t.events(told) {
					if err := to.Event(event); err != nil {
						return err
					}
				}
			}
			return tellEdits(r, turns, to)
		},
	}
}
