package config

import (
	"cmp"
	"errors"
	"fmt"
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
			return cmp.Or(checkTyping(pattern), redact.CheckPattern(pattern))
		})
		if err = cmp.Or(values.Strays("redact", patternKey), err); err != nil {
			return nil, err
		}
	}
	return redact.New(options)
}

// checkTyping refuses a pattern that is valid, but unlikely to match what its author had in mind.
func checkTyping(pattern string) error {
	if pattern == "" {
		return errors.New("the pattern is empty: put double quotes around one that holds # or ;")
	}
	if strings.Trim(pattern, "\u00a0\u200b\u3000\ufeff") != pattern {
		return errors.New("the pattern has an invisible character at one end: remove it")
	}
	for _, marks := range [][2]string{{"'", "'"}, {"`", "`"}, {"/", "/"}, {"“", "”"}, {"‘", "’"}} {
		if strings.HasPrefix(pattern, marks[0]) && strings.HasSuffix(pattern, marks[1]) {
			return fmt.Errorf("the %s and %s around the pattern would be part of it: remove them, or begin with [%[1]s] if they are meant", marks[0], marks[1])
		}
	}
	return nil
}
