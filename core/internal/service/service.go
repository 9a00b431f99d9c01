// Package service implements the core's methods.
package service

import (
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/capture"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// Service keeps repositories open between calls.
type Service struct {
	host     host.Host
	registry *workspace.Registry
	config   *config.Reader
	// engines holds the few most recently used: each keeps texts and maps in memory.
	engines []engine
}

type engine struct {
	store *store.Store
	*blame.Engine
}

// New returns a Service that reaches the outside through h.
func New(h host.Host) *Service {
	return &Service{host: h, registry: workspace.NewRegistry(h), config: config.NewReader(h)}
}

// Close releases what the Service holds. It can be used again afterwards.
func (s *Service) Close() {
	s.registry.Release()
	*s = *New(s.host)
}

func (s *Service) engine(st *store.Store) *blame.Engine {
	const maxEngines = 3
	chosen := engine{store: st}
	var others []engine
	for _, e := range s.engines {
		if e.store == st {
			chosen = e
		} else if len(others) < maxEngines-1 {
			others = append(others, e)
		}
	}
	if chosen.Engine == nil {
		chosen.Engine = blame.New(st)
	}
	s.engines = append([]engine{chosen}, others...)
	return chosen.Engine
}

// Version tells the release and the store format.
func (s *Service) Version(struct{}) (api.About, error) {
	return api.About{Version: api.Version, Format: store.Format}, nil
}

// Record stores an event.
func (s *Service) Record(params api.RecordParams) (api.Recorded, error) {
	defer s.registry.Release()
	recorded, err := capture.Record(s.host.System, s.registry, params)
	if err == nil && params.Event.Event == api.EventIdle {
		s.offerRefresh(params.Dir, &recorded)
	}
	if err == nil && params.Event.Event == api.EventPrompt {
		s.warm(params.Dir)
	}
	if budget, ok := tidyTime[params.Event.Event]; ok && err == nil {
		s.tidy(budget)
	}
	return recorded, err
}

// warm spends a moment, while the model is thinking, on the commits that have appeared since the last prompt.
func (s *Service) warm(dir string) {
	const budget = 100 * time.Millisecond
	if st, err := s.registry.At(dir); err == nil {
		s.engine(st).Warm(s.host.System.Now, budget)
	}
}
