// Package tools is what a model is offered and shown of the store, and reads what a model sends back.
package tools

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/publish"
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
	schema api.Schema
	// home is the work tree of the folder in which the agent works.
	home   *catalog.Catalog
	answer *Answer
	result api.ToolAnswer
}

// List gives the tools' names and schemas.
func List() (list api.Tools) {
	for _, t := range tools {
		list.Tools = append(list.Tools, t.Tool)
	}
	return list
}

// Call answers an agent. It fails only for an unknown tool.
func Call(repos *catalog.Repositories, params api.CallToolParams) (api.ToolAnswer, error) {
	i := slices.IndexFunc(tools, func(t tool) bool { return t.Name == params.Name })
	if i < 0 {
		return api.ToolAnswer{}, api.Errorf(api.CodeUsage, "there is no tool %.60q", params.Name)
	}
	c := &toolCall{CallToolParams: params, schema: tools[i].InputSchema, answer: &Answer{filter: publish.Plain(repos.Config.Home())}}
	var err error
	if c.home, err = repos.At(c.Dir); err == nil {
		err = c.answer.filter.Add(repos.Config, c.home.Store.Repo)
	}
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

func (c *toolCall) decode(into any) error { return Decode(c.schema, c.Arguments, into) }

// about notes the file that the call is about. It must be in the agent's work
// tree or a repository inside that, whose own patterns then redact the answer too.
func (c *toolCall) about(name string) error {
	st, path, err := c.home.Registry.Holding(c.Dir, name)
	if err != nil {
		return err
	}
	file := st.Repo.Path(path)
	if _, inside := workspace.Relative(c.home.Store.Repo.Root, file); !inside {
		return api.Errorf(api.CodeUsage, "%s is outside the work tree %s", name, c.home.Store.Repo.Root)
	}
	c.result.File = file
	if st.Dir == c.home.Store.Dir {
		return nil
	}
	return c.answer.filter.Add(c.home.Config, st.Repo)
}

func object(required []string, properties map[string]api.Schema) api.Schema {
	return api.Schema{Type: "object", Required: required, Properties: properties}
}

func argument(kind, description string) api.Schema {
	return api.Schema{Type: kind, Description: description}
}
