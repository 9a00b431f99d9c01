package service

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/agent"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/redact"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// tools is all that an agent can call, whatever connects it.
var tools = []tool{whyTool, searchTool, packTool, readPredicateTool, writePredicateTool}

type tool struct {
	api.Tool
	run func(*toolCall) error
}

// toolCall is one call of a tool, and its answer so far.
type toolCall struct {
	api.CallToolParams
	service *Service
	schema  api.Schema
	// home is the store of the folder in which the agent works.
	home   *store.Store
	answer *agent.Answer
	result api.ToolAnswer
}

// Tools lists what an agent can call. The list is the same everywhere.
func (s *Service) Tools(struct{}) (api.Tools, error) {
	var list api.Tools
	for _, t := range tools {
		list.Tools = append(list.Tools, t.Tool)
	}
	return list, nil
}

// CallTool answers an agent. It fails only for an unknown tool: any other failure is an answer, which the agent can act on.
func (s *Service) CallTool(params api.CallToolParams) (api.ToolAnswer, error) {
	defer s.registry.Release()
	i := slices.IndexFunc(tools, func(t tool) bool { return t.Name == params.Name })
	if i < 0 {
		return api.ToolAnswer{}, api.Errorf(api.CodeUsage, "there is no tool %.60q", params.Name)
	}
	c := &toolCall{CallToolParams: params, service: s, schema: tools[i].InputSchema, answer: agent.NewAnswer(&redact.Redactor{})}
	err := c.open()
	if err == nil {
		err = tools[i].run(c)
	}
	if err != nil {
		c.answer.Add(map[string]string{"error": c.answer.Clip(err.Error(), 2000)})
		c.answer.Note("The call failed and changed nothing.")
		c.result.Failed = true
	}
	c.result.Text = c.answer.String()
	return c.result, nil
}

func (c *toolCall) open() (err error) {
	if c.home, err = c.service.registry.At(c.Dir); err != nil {
		return err
	}
	redactor, err := c.service.config.Redactor(c.home.Repo, false)
	if err == nil {
		c.answer = agent.NewAnswer(redactor)
	}
	return err
}

func (c *toolCall) decode(into any) error { return agent.Decode(c.schema, c.Arguments, into) }

// about notes the file that the call is about. It must be in the agent's work
// tree or a repository inside that, whose own patterns then redact the answer too.
func (c *toolCall) about(name string) error {
	st, path, err := c.service.registry.Holding(c.Dir, name)
	if err != nil {
		return err
	}
	file := st.Repo.Path(path)
	if _, inside := workspace.Relative(c.home.Repo.Root, file); !inside {
		return api.Errorf(api.CodeUsage, "%s is outside the work tree %s", name, c.home.Repo.Root)
	}
	c.result.File = file
	if st.Dir == c.home.Dir {
		return nil
	}
	redactor, err := c.service.config.Redactor(st.Repo, false)
	if err == nil {
		c.answer.AlsoRedact(redactor)
	}
	return err
}

func object(required []string, properties map[string]api.Schema) api.Schema {
	return api.Schema{Type: "object", Required: required, Properties: properties}
}

func argument(kind, description string) api.Schema {
	return api.Schema{Type: kind, Description: description}
}
