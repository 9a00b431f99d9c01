package catalog

import (
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// Repositories keeps work trees open between calls.
type Repositories struct {
	Host     host.Host
	Registry *workspace.Registry
	Config   *config.Reader
	// engines holds the few most recently used: each keeps texts and maps in memory.
	engines []engine
}

type engine struct {
	store *store.Store
	*blame.Engine
}

// New returns Repositories that reach the outside through h.
func New(h host.Host) *Repositories {
	return &Repositories{Host: h, Registry: workspace.NewRegistry(h), Config: config.NewReader(h)}
}

// At opens the work tree that holds a folder.
func (r *Repositories) At(dir string) (*Catalog, error) {
	st, err := r.Registry.At(dir)
	if err != nil {
		return nil, err
	}
	return r.Of(st), nil
}

// Holding opens the work tree that holds a file, and gives the path from its root.
func (r *Repositories) Holding(dir, name string) (*Catalog, string, error) {
	if name == "" {
		return nil, "", api.Errorf(api.CodeUsage, "the path is missing")
	}
	st, path, err := r.Registry.Holding(dir, name)
	if err != nil {
		return nil, "", err
	}
	return r.Of(st), path, nil
}

func (r *Repositories) engine(st *store.Store) *blame.Engine {
	const maxEngines = 3
	chosen := engine{store: st}
	var others []engine
	for _, e := range r.engines {
		if e.store == st {
			chosen = e
		} else if len(others) < maxEngines-1 {
			others = append(others, e)
		}
	}
	if chosen.Engine == nil {
		chosen.Engine = blame.New(st)
	}
	r.engines = append([]engine{chosen}, others...)
	return chosen.Engine
}
