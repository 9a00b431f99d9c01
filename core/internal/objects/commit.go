package objects

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Commit is what Tracelet needs of a commit.
type Commit struct {
	Tree    ID
	Parents []ID
	// Time is the committer's, and Authored the author's.
	Time, Authored time.Time
	Message        []byte
}

// ReadCommit decodes a commit. The zero ID, HEAD before the first commit, has an empty tree.
// Go-git's decoder takes five times as long.
func ReadCommit(r Reader, id ID) (Commit, error) {
	var commit Commit
	if id.IsZero() {
		return commit, nil
	}
	data, err := readAs(r, id, plumbing.CommitObject)
	if err != nil {
		return commit, err
	}
	headers, message, _ := bytes.Cut(data, []byte("\n\n"))
	commit.Message = message
	for line := range bytes.SplitSeq(headers, []byte("\n")) {
		name, value, _ := bytes.Cut(line, []byte(" "))
		switch string(name) {
		case "tree":
			err = commit.Tree.UnmarshalText(value)
		case "parent":
			var parent ID
			err = parent.UnmarshalText(value)
			commit.Parents = append(commit.Parents, parent)
		case "author":
			commit.Authored = timeOf(value)
		case "committer":
			commit.Time = timeOf(value)
		}
		if err != nil {
			return commit, fmt.Errorf("commit %s is damaged: %w", id, err)
		}
	}
	return commit, nil
}

func timeOf(signature []byte) time.Time {
	date, _, _ := bytes.Cut(bytes.TrimSpace(signature[bytes.LastIndexByte(signature, '>')+1:]), []byte(" "))
	seconds, _ := strconv.ParseInt(string(date), 10, 64) // Git, too, reads a bad date as 0.
	return time.Unix(seconds, 0)
}

// Object encodes the commit, with Tracelet as its author. Go-git's encoder takes twice as long,
// and its package brings OpenPGP, which adds nearly a fifth to the start of every command.
func (c Commit) Object() Object {
	data := fmt.Appendf(nil, "tree %s\n", c.Tree)
	for _, parent := range c.Parents {
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	for _, role := range []string{"author", "committer"} {
		data = fmt.Appendf(data, "%s Tracelet <tracelet@localhost> %d +0000\n", role, c.Time.Unix())
	}
	return Object{plumbing.CommitObject, append(append(data, '\n'), c.Message...)}
}
