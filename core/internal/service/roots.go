package service

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Roots lists a work tree and its submodules, each of which has a store of its own.
func (s *Service) Roots(where api.Where) (api.Roots, error) {
	defer s.registry.Release()
	var roots []string
	for queue := []string{where.Dir}; len(queue) > 0; queue = queue[1:] {
		st, err := s.registry.At(queue[0])
		if err != nil && roots == nil {
			return api.Roots{}, err
		}
		if err != nil || slices.Contains(roots, st.Repo.Root) { // A broken submodule hides no other.
			continue
		}
		roots = append(roots, st.Repo.Root)
		paths, err := st.Repo.Submodules()
		if err != nil {
			return api.Roots{}, err
		}
		for _, path := range paths {
			queue = append(queue, st.Repo.Path(path))
		}
	}
	return api.Roots{Roots: roots}, nil
}
