package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/past"
)

// Import adds past sessions to the store.
func (s *Service) Import(params api.ImportParams) (api.Imported, error) {
	return within(s, params.Dir, params, past.Import)
}

// PastSessions counts those that wait to be imported.
func (s *Service) PastSessions(where api.Where) (api.PastSessions, error) {
	return within(s, where.Dir, where, past.Count)
}

// ImportUndo takes out all that was imported.
func (s *Service) ImportUndo(params api.ImportsParams) (api.Imports, error) {
	return within(s, params.Dir, params, past.Undo)
}

// ImportShare lets sync send what has been imported so far.
func (s *Service) ImportShare(params api.ImportsParams) (api.Imports, error) {
	return within(s, params.Dir, params, past.Share)
}

// ImportSources lists the names that an import's source can have. It is no method of the module.
func ImportSources() []string { return past.Sources() }
