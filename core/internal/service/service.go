// Package service is the core's methods. Each hands over to the package of its feature.
package service

import (
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diagnosis"
	"github.com/tracelet/tracelet/core/internal/gc"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Service keeps repositories open between calls.
type Service struct{ repos *catalog.Repositories }

// New returns a Service that reaches the outside through h.
func New(h host.Host) *Service { return &Service{catalog.New(h)} }

// Close releases what the Service holds. It can be used again afterwards.
func (s *Service) Close() {
	s.repos.Registry.Release()
	*s = *New(s.repos.Host)
}

// across runs a feature that opens work trees by itself.
func across[P, R any](s *Service, params P, feature func(*catalog.Repositories, P) (R, error)) (R, error) {
	defer s.repos.Registry.Release()
	return feature(s.repos, params)
}

// within runs a feature in the work tree that holds a folder.
func within[P, R any](s *Service, dir string, params P, feature func(*catalog.Catalog, P) (R, error)) (none R, err error) {
	defer s.repos.Registry.Release()
	c, err := s.repos.At(dir)
	if err != nil {
		return none, err
	}
	return feature(c, params)
}

// Listen has a function hear the progress of the calls that follow. It may be nil.
func (s *Service) Listen(listener func(api.Progress)) { s.repos.Registry.Progress.Listen(listener) }

// Version tells the release and the store format.
func (s *Service) Version(struct{}) (api.About, error) {
	return api.About{Version: api.Version, Format: store.Format}, nil
}

// Status describes a work tree.
func (s *Service) Status(where api.Where) (api.Status, error) {
	return within(s, where.Dir, where, browse.Status)
}

// Roots lists a work tree and its submodules, each of which has a store of its own.
func (s *Service) Roots(where api.Where) (api.Roots, error) { return across(s, where, browse.Roots) }

// Diagnose tells whether agents' work is being recorded in a repository, given what a host knows of their set-up.
func (s *Service) Diagnose(params api.DiagnoseParams) (api.Diagnosis, error) {
	defer s.repos.Registry.Release()
	return diagnosis.Of(s.repos.Host, s.repos.Registry, s.repos.Config, params), nil
}

// GC packs the store and removes what nothing needs.
func (s *Service) GC(params api.GCParams) (api.Collected, error) {
	return within(s, params.Dir, params, gc.Collect)
}

// Verify reads the whole store, and repairs it if asked to.
func (s *Service) Verify(params api.VerifyParams) (api.Health, error) {
	return within(s, params.Dir, params, gc.Verify)
}
