package publish

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/publish/internal/redact"
	"github.com/tracelet/tracelet/core/internal/repo"
)

const patternKey = "redact.pattern"

// Add applies another repository's patterns from now on. Patterns can only hold text back, so those of all sources count.
func (f *Filter) Add(settings *config.Reader, r *repo.Repo, more ...config.Values) error {
	for _, source := range []func(*repo.Repo) (config.Values, error){settings.Repository, settings.User} {
		values, err := source(r)
		if err != nil {
			return err
		}
		more = append(more, values)
	}
	for _, values := range more {
		err := values.Check(patternKey, func(pattern string) error {
			// Git reads \b as a backspace, and the pattern would silently match nothing.
			pattern = strings.ReplaceAll(pattern, "\b", `\b`)
			err := cmp.Or(checkTyping(pattern), redact.CheckPattern(pattern))
			if err == nil && !slices.Contains(f.patterns, pattern) {
				f.patterns = append(f.patterns, pattern)
			}
			return err
		})
		if err = cmp.Or(values.Strays("redact", patternKey), err); err != nil {
			return err
		}
	}
	return f.compile()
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
