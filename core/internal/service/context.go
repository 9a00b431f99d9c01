package service

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/contextpack"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/tools"
	"github.com/tracelet/tracelet/core/internal/vars"
)

// Pack makes a context pack.
func (s *Service) Pack(params api.PackParams) (api.Pack, error) {
	return across(s, params, contextpack.Make)
}

// Templates lists the goals that a pack can start from.
func (s *Service) Templates(where api.Where) (api.Templates, error) {
	library, err := across(s, where.Dir, contextpack.LibraryAt)
	return library.List(), err
}

// Template finds one of them.
func (s *Service) Template(where api.Where, name string) (api.Template, error) {
	library, err := across(s, where.Dir, contextpack.LibraryAt)
	if err != nil {
		return api.Template{}, err
	}
	return library.Find(name)
}

// Vars reads or changes the variables of a work tree or a tasklet.
func (s *Service) Vars(params api.VarsParams) (api.Vars, error) {
	return within(s, params.Dir, params, vars.Edit)
}

// Check finds the tasklets of some commits that lack a required variable.
func (s *Service) Check(params api.CheckParams) (api.Checked, error) {
	return within(s, params.Dir, params, vars.Check)
}

// Tools lists what an agent can call. The list is the same everywhere.
func (s *Service) Tools(struct{}) (api.Tools, error) { return tools.List(), nil }

// CallTool answers an agent. It fails only for an unknown tool: any other failure is an answer, which the agent can act on.
func (s *Service) CallTool(params api.CallToolParams) (api.ToolAnswer, error) {
	return across(s, params, tools.Call)
}

// PredicateRead gives a source's predicate.
func (s *Service) PredicateRead(params api.PredicateReadParams) (api.PredicateRead, error) {
	return across(s, params, decisions.Read)
}

// PredicateWrite sets fields of a source's predicate.
func (s *Service) PredicateWrite(params api.PredicateWriteParams) (api.PredicateRead, error) {
	defer s.repos.Registry.Release()
	if err := decisions.Write(s.repos, params, nil); err != nil {
		return api.PredicateRead{}, err
	}
	return decisions.Read(s.repos, api.PredicateReadParams{Where: params.Where, Path: params.Path})
}

// PredicateList lists a work tree's predicates.
func (s *Service) PredicateList(params api.PredicateListParams) (api.PredicateList, error) {
	return within(s, params.Dir, params, decisions.List)
}

// PredicateCheck holds predicates against the work tree and its history.
func (s *Service) PredicateCheck(params api.PredicateCheckParams) (api.PredicateReport, error) {
	return within(s, params.Dir, params, decisions.Check)
}

// PredicateValidate holds predicates against the schema.
func (s *Service) PredicateValidate(params api.PredicateValidateParams) (api.PredicateReport, error) {
	if params.Text != nil && len(params.Paths) != 1 {
		return api.PredicateReport{}, api.Errorf(api.CodeUsage, "text stands in for one file, so give exactly one path")
	}
	return across(s, params, decisions.Validate)
}

// PredicateGenerate drafts or refreshes predicates from the tasklets whose lines survive.
func (s *Service) PredicateGenerate(params api.PredicateGenerateParams) (api.PredicatesGenerated, error) {
	return within(s, params.Dir, params, decisions.Generate)
}

// PredicateRefresh generates for the files of a session's tasklets, if the repository has opted in.
// It takes all of them, because the idle event of an earlier one may never have come.
func (s *Service) PredicateRefresh(params api.PredicateRefreshParams) (api.PredicatesGenerated, error) {
	return within(s, params.Dir, params, decisions.Refresh)
}
