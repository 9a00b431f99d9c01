// Package core is the table of methods that every host calls, JSON in and out.
package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/service"
)

// Core answers calls. It keeps repositories open between them, and is not safe
// for concurrent use; any number of Cores may share a repository.
type Core struct {
	service *service.Service
	host    host.Host
}

// New returns a Core that reaches the outside through h.
func New(h host.Host) *Core {
	return &Core{service: service.New(h), host: h}
}

//go:generate go test -run TestTypeScriptIsCurrent -update

var methods = map[string]method{
	"version":  bind((*service.Service).Version),
	"status":   bind((*service.Service).Status),
	"diagnose": bind((*service.Service).Diagnose),
	"verify":   bind((*service.Service).Verify),
	"gc":       bind((*service.Service).GC),
	"record":   bind((*service.Service).Record),
	"blame":    bind((*service.Service).Blame),
	"log":      bind((*service.Service).Log),
	"show":     bind((*service.Service).Show),
	"retitle":  bind((*service.Service).Retitle),
	"file":     bind((*service.Service).File),

	"tools":           bind((*service.Service).Tools),
	"call_tool":       bind((*service.Service).CallTool),
	"summary_request": bind((*service.Service).SummaryRequest),
	"summary_reply":   bind((*service.Service).SummaryReply),

	"sync":   bind((*service.Service).Sync),
	"forget": bind((*service.Service).Forget),

	"import":        bind((*service.Service).Import),
	"import_undo":   bind((*service.Service).ImportUndo),
	"import_share":  bind((*service.Service).ImportShare),
	"past_sessions": bind((*service.Service).PastSessions),

	"review":   bind((*service.Service).Review),
	"removals": bind((*service.Service).Removals),
	"revert":   bind((*service.Service).Revert),
	"patch":    bind((*service.Service).Patch),
	"locate":   bind((*service.Service).Locate),

	"survival": bind((*service.Service).Survival),
	"markdown": bind((*service.Service).Markdown),
	"sessions": bind((*service.Service).Sessions),
	"history":  bind((*service.Service).History),
	"search":   bind((*service.Service).Search),
	"story":    bind((*service.Service).Story),
	"commits":  bind((*service.Service).Commits),
	"roots":    bind((*service.Service).Roots),

	"pack":      bind((*service.Service).Pack),
	"templates": bind((*service.Service).Templates),
	"vars":      bind((*service.Service).Vars),
	"check":     bind((*service.Service).Check),

	"auto_sync":      bind((*service.Service).AutoSync),
	"sync_cancelled": bind((*service.Service).SyncCancelled),

	"stats":  bind((*service.Service).Stats),
	"report": bind((*service.Service).Report),

	"export_git_ai":      bind((*service.Service).ExportGitAI),
	"export_agent_trace": bind((*service.Service).ExportAgentTrace),

	"predicate_read":     bind((*service.Service).PredicateRead),
	"predicate_list":     bind((*service.Service).PredicateList),
	"predicate_validate": bind((*service.Service).PredicateValidate),
	"predicate_check":    bind((*service.Service).PredicateCheck),
	"predicate_generate": bind((*service.Service).PredicateGenerate),
	"predicate_refresh":  bind((*service.Service).PredicateRefresh),
	"predicate_write":    bind((*service.Service).PredicateWrite),
}

// Call runs a method. It answers {"result": ...} or
// {"error": {"code": ..., "message": ...}}, and never panics.
func (c *Core) Call(name string, params []byte) []byte {
	var answer struct {
		Result any        `json:"result,omitempty"`
		Error  *api.Error `json:"error,omitempty"`
	}
	result, err := c.call(name, params)
	if err == nil {
		answer.Result = result
	} else {
		answer.Error = &api.Error{Code: api.CodeFailed, Message: err.Error()}
		if known, ok := errors.AsType[*api.Error](err); ok {
			answer.Error.Code = known.Code
		}
	}
	encoded, err := json.Marshal(answer)
	if err != nil {
		return fmt.Appendf(nil, `{"error":{"code":%q,"message":"the result cannot be encoded"}}`, api.CodeInternal)
	}
	return encoded
}

func (c *Core) call(name string, params []byte) (result any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			c.service.Close() // What it holds in memory may be half updated.
			err = api.Errorf(api.CodeInternal, "internal error in %s: %v", name, fault)
		}
	}()
	m, ok := methods[name]
	if !ok {
		return nil, api.Errorf(api.CodeUsage, "there is no method %q", name)
	}
	return m.run(c, params)
}

// Close releases the files that the Core holds open. It can be used again afterwards.
func (c *Core) Close() { c.service.Close() }

type method interface {
	run(c *Core, params []byte) (any, error)
}

type typedMethod[P, R any] func(*service.Service, P) (R, error)

func bind[P, R any](f func(*service.Service, P) (R, error)) method { return typedMethod[P, R](f) }

func (f typedMethod[P, R]) run(c *Core, params []byte) (any, error) {
	var p P
	if err := api.Decode(params, &p); err != nil {
		return nil, api.Errorf(api.CodeUsage, "the parameters cannot be read: %v", err)
	}
	if asked, ok := any(p).(interface{ WantsProgress() bool }); ok && asked.WantsProgress() {
		c.service.Listen(c.reporter())
		defer c.service.Listen(nil)
	}
	return f(c.service, p)
}

// reporter writes progress to stdout: each stage's first step and last, and ten of the others a second.
func (c *Core) reporter() func(api.Progress) {
	var last api.Progress
	var next time.Time
	return func(p api.Progress) {
		if now := c.host.System.Now(); p != last && (p.Stage != last.Stage || p.Done == p.Total || now.After(next)) {
			last, next = p, now.Add(100*time.Millisecond)
			_ = json.NewEncoder(c.host.Stdout).Encode(p) // The work does not depend on a listener.
		}
	}
}
