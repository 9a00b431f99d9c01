package store

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Checkpoint commits the code base before and after one of a tasklet's
// windows. When the work tree's last agent commit is the same tasklet's and
// nothing has changed since, the run goes on: its user checkpoint gets a new
// agent commit in place of that one.
func (s *Store) Checkpoint(tasklet string, before, after objects.ID) (user, agent objects.ID, err error) {
	const attempts = 20
	ref := s.Dir + "/refs/heads/" + s.Repo.Name()
	for range attempts {
		var old []byte
		if old, err = s.readOptional(ref); err != nil {
			return user, agent, err
		}
		tip, _ := objects.ParseID(strings.TrimSpace(string(old))) // A damaged ref starts a new history.
		if user, agent, err = s.commitPair(tasklet, s.system.Now(), tip, before, after); err != nil {
			return user, agent, err
		}
		if err = s.Disk.Swap(s.system, ref, old, []byte(agent.String()+"\n")); !errors.Is(err, disk.ErrChanged) {
			return user, agent, err
		}
	}
	return user, agent, nil // The evidence names both commits; the ref only lets git list them.
}

func (s *Store) commitPair(tasklet string, at time.Time, tip, before, after objects.ID) (user, agent objects.ID, err error) {
	agentCommit := commitOf(tasklet, "Agent commit", at, after, nil)
	last, err := objects.ReadCommit(s, tip)
	var history []objects.ID
	if err == nil && !tip.IsZero() {
		history = []objects.ID{tip}
	}
	if len(last.Parents) == 1 && last.Tree == before && bytes.Equal(last.Message, agentCommit.Message) {
		user = last.Parents[0]
	} else if user, err = s.Write(commitOf(tasklet, "User checkpoint", at, before, history).Object()); err != nil {
		return user, agent, err
	}
	agentCommit.Parents = []objects.ID{user}
	agent, err = s.Write(agentCommit.Object())
	return user, agent, err
}

// commitOf is a hidden commit that names its tasklet in a trailer.
func commitOf(tasklet, subject string, at time.Time, tree objects.ID, parents []objects.ID) objects.Commit {
	return objects.Commit{Tree: tree, Parents: parents, Time: at, Message: []byte(subject + "\n\nTasklet: " + tasklet + "\n")}
}
