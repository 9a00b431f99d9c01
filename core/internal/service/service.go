// Package service implements the core's methods.
package service

import (
	"errors"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
)

// Service keeps repositories open between calls.
type Service struct{ host host.Host }

// New returns a Service that reaches the outside through h.
func New(h host.Host) *Service { return &Service{host: h} }

// Close releases what the Service holds open. It can be used again afterwards.
func (s *Service) Close() {}

// Version tells the release and the store format.
func (s *Service) Version(struct{}) (api.About, error) {
	return api.About{Version: api.Version, Format: 1}, nil
}

// Status describes a work tree.
func (s *Service) Status(api.Where) (api.Status, error) { return api.Status{}, errors.ErrUnsupported }

// Verify reads the whole store.
func (s *Service) Verify(api.Where) (api.Health, error) { return api.Health{}, errors.ErrUnsupported }

// Record stores an event.
func (s *Service) Record(api.RecordParams) (api.Recorded, error) { return api.Recorded{}, errors.ErrUnsupported }

// Blame tells who wrote each line of a file.
func (s *Service) Blame(api.BlameParams) (api.Blame, error) { return api.Blame{}, errors.ErrUnsupported }

// Log lists tasklets.
func (s *Service) Log(api.LogParams) (api.Log, error) { return api.Log{}, errors.ErrUnsupported }

// Show gives a tasklet with its changes.
func (s *Service) Show(api.ShowParams) (api.Shown, error) { return api.Shown{}, errors.ErrUnsupported }

// File gives a file as it was before or after a tasklet.
func (s *Service) File(api.FileParams) (api.File, error) { return api.File{}, errors.ErrUnsupported }
