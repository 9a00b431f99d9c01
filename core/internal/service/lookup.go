package service

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// These help the command make sense of what was typed. None is a method of the module.

// IsRevision reports whether text names a commit, or a range A..B.
func (s *Service) IsRevision(where api.Where, text string) bool {
	defer s.registry.Release()
	st, err := s.registry.At(where.Dir)
	if err == nil {
		_, _, err = resolveRange(st, text)
	}
	return err == nil && strings.Trim(text, ".") != ""
}

// IsIgnored reports whether git ignores a file.
func (s *Service) IsIgnored(where api.Where, name string) bool {
	defer s.registry.Release()
	st, path, err := s.registry.Holding(where.Dir, name)
	if err != nil {
		return false
	}
	ignored, _ := st.Repo.Ignored([]string{path})
	return ignored[path]
}
