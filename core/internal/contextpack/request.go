// Package contextpack writes context packs: Markdown that hands code, and the reasons
// behind it, to a model or a reviewer.
//
// All text from outside is redacted and then put in a fence or a code span, so
// none of it can pass for the pack's own structure. Nothing here reads a clock.
package contextpack

import (
	"cmp"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/vars"
)

// DefaultMaxFileBytes is the size above which a file is left out.
const DefaultMaxFileBytes = 50_000

// Modes lists what a pack can ask for.
var Modes = []string{"debug", "review", "explain", "refactor"}

// wording gives a mode's heading, its request and its closing instruction. They are empty for an unknown mode.
func wording(mode string) (heading, request, closing string) {
	switch mode {
	case "debug":
		return "Debug Request", "Trace the failure to its root cause, using the code, the changes and any log below.",
			"Name the root cause and the evidence for it. Then give the smallest fix, and a test that fails without it."
	case "review":
		return "Review Request", "Review the code and the changes below for wrong behaviour, security holes, needless cost and missing tests.",
			"List your findings, the most serious first. Give each a file, a line and a remedy."
	case "explain":
		return "Explain Request", "Explain what the code below does, how its parts fit together and why it is built this way.",
			"Start with an overview, then follow one typical path through the code. Say what you could not tell from this pack."
	case "refactor":
		return "Refactor Request", "Plan how to simplify the code below without changing what it does.",
			"Give the plan as small steps that each leave the tests passing, and show the first one in full."
	}
	return "", "", ""
}

func refuse(format string, args ...any) error { return api.Errorf(api.CodeUsage, format, args...) }

func checkMode(mode string) error {
	if heading, _, _ := wording(mode); mode != "" && heading == "" {
		return refuse("invalid mode %.40q: choose from %s", mode, strings.Join(Modes, ", "))
	}
	return nil
}

// Request is parameters that have been checked.
type Request struct {
	api.PackParams
	required         []string
	vars, fillers    vars.Set
	include, exclude globs
}

// newRequest checks all that needs no file.
func newRequest(params api.PackParams) (r *Request, err error) {
	r = &Request{PackParams: params}
	r.Goal, r.MaxFileBytes = strings.TrimSpace(r.Goal), cmp.Or(r.MaxFileBytes, DefaultMaxFileBytes)
	switch {
	case r.MaxFileBytes < 0 || r.MaxTokens < 0:
		return nil, refuse("a limit on bytes or tokens must be greater than 0")
	case r.Tasklet != "" && r.Range != "" || r.Tasklet+r.Range != "" && len(r.Lines) > 0:
		return nil, refuse("a pack has one scope: a tasklet, a range or lines")
	case r.Template == "" && len(r.TemplateVars) > 0:
		return nil, refuse("template variables need a template")
	}
	for _, lines := range r.Lines {
		if lines.Start < 1 || lines.End < lines.Start {
			return nil, refuse("lines %d to %d are no range", lines.Start, lines.End)
		}
	}
	return r, cmp.Or(checkMode(r.Mode), r.readVars(), r.fillers.Assign(r.TemplateVars))
}

func (r *Request) readVars() (err error) {
	if r.required, err = vars.Names(r.Require); err != nil {
		return err
	}
	for _, file := range r.VarsFiles {
		if err := r.vars.AddFile(file.Name, config.Decode(file.Content)); err != nil {
			return err
		}
	}
	if err := r.vars.Assign(r.Vars); err != nil {
		return err
	}
	if missing := vars.Missing(r.required, r.vars.Values); len(missing) > 0 {
		return refuse("required variables are missing or empty: %s", strings.Join(missing, ", "))
	}
	return nil
}

// Scoped reports whether the request names a tasklet, a range or lines.
func (r *Request) Scoped() bool { return r.Tasklet != "" || r.Range != "" || len(r.Lines) > 0 }

func (r *Request) mode() string {
	if r.Range != "" {
		return cmp.Or(r.Mode, "review")
	}
	return cmp.Or(r.Mode, "debug")
}
