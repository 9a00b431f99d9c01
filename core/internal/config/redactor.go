package config

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/redact"
	"github.com/tracelet/tracelet/core/internal/repo"
)

const patternKey = "redact.pattern"

// Redactor has the patterns of both sources and of any more, since a pattern can
// only hold text back. With hideHome it also shortens the home folder's path to "~".
func (c *Reader) Redactor(r *repo.Repo, hideHome bool, more ...Values) (*redact.Redactor, error) {
	var options redact.Options
	if hideHome {
		options.Home = c.Home()
	}
	for _, source := range []func(*repo.Repo) (Values, error){c.Repository, c.User} {
		values, err := source(r)
		if err != nil {
			return nil, err
		}
		more = append(more, values)
	}
	for _, values := range more {
		err := values.Check(patternKey, func(pattern string) error {
			// Git reads \b as a backspace, and the pattern would silently match nothing.
			pattern = strings.ReplaceAll(pattern, "\b", `\b`)
			options.Patterns = append(options.Patterns, pattern)
			return redact.CheckPattern(pattern)
		})
		if err != nil {
			return nil, err
		}
	}
	return redact.New(options)
}
