package config

import (
	"cmp"
	"strings"

	"github.com/tracelet/tracelet/core/internal/repo"
)

// Clone is what git's own settings say of a clone.
type Clone struct {
	// Author is the name that git would put on a commit, or empty.
	Author    string
	HasRemote bool
	userName  string
}

func (c *Clone) note(entry string) {
	key, value, _ := strings.Cut(entry, "\n")
	switch key {
	case "author.name":
		c.Author = value
	case "user.name":
		c.userName = value
	}
	c.HasRemote = c.HasRemote || strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url")
}

// Clone costs no more than User.
func (c *Reader) Clone(r *repo.Repo) (Clone, error) {
	_, err := c.User(r)
	clone := c.users[r.Root].clone
	clone.Author = cmp.Or(c.host.System.Getenv("GIT_AUTHOR_NAME"), clone.Author, clone.userName)
	return clone, err
}
