package contextpack

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
)

func FuzzGlob(f *testing.F) {
	for _, seed := range []string{"src/**/*.py", "app/[id]/a?", "[!a-c]]", "é[", `a\b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, glob string) {
		compiled, err := newGlobs([]string{"x" + glob + "x"}, nowhere)
		if err != nil && utf8.ValidString(glob) && !strings.Contains(glob, "[") {
			t.Errorf("%q has no brackets, and is refused: %v", glob, err)
		}
		if err == nil && !compiled.match("x"+glob+"x") {
			t.Errorf("%q does not match a file of that very name", glob)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("---\nmode: review\ndescription: 'a: b'\n---\nFix {{ Ticket }} by {{when|today}} {{{x}}}")
	f.Fuzz(func(t *testing.T, text string) {
		var template api.Template
		if parseTemplate(&template, text) != nil {
			return
		}
		params := api.PackParams{Template: "any"}
		for _, name := range template.Needs {
			params.TemplateVars = append(params.TemplateVars, name+"=value")
		}
		request, err := newRequest(params)
		if err == nil {
			err = request.Apply(template)
		}
		if err != nil {
			t.Errorf("it has all that it needs, %q, and fails: %v", template.Needs, err)
		}
	})
}
