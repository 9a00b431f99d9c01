// Package publish is the only way that text leaves the store: for sync, reports, packs, predicates, exports,
// copies, summaries and the agent's tools. The rules for secrets lie below it, where no other package can import them.
//
// Text is redacted before it is cut, since half a secret would not be recognised.
package publish

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/publish/internal/redact"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Filter takes secrets out of text.
type Filter struct {
	// Home is the folder that prose calls "~".
	Home        string
	patterns    []string
	prose, code *redact.Redactor
}

// Plain has the built-in rules alone, for text that belongs to no repository.
func Plain(home string) *Filter {
	f := &Filter{Home: home}
	_ = f.compile() // Only a pattern can be wrong.
	return f
}

// For adds the patterns of a repository, of its user and of any more settings.
func For(settings *config.Reader, r *repo.Repo, more ...config.Values) (*Filter, error) {
	f := &Filter{Home: settings.Home()}
	return f, f.Add(settings, r, more...)
}

func (f *Filter) compile() (err error) {
	if f.code, err = redact.New(redact.Options{Patterns: f.patterns}); err == nil {
		f.prose, err = redact.New(redact.Options{Patterns: f.patterns, Home: f.Home})
	}
	return err
}

// Text is for what someone said, and for names. It also hides where the home folder is.
func (f *Filter) Text(text string) string { return f.prose.Text(text) }

// Code is for what a model may edit or run, which must otherwise stay exact. Every line keeps its number.
func (f *Filter) Code(text string) string { return f.code.Text(text) }

func (f *Filter) all(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = f.Text(text)
	}
	return texts
}

// SecretName reports whether a name is one that secrets go by. It is the rule by which text is redacted, too.
func SecretName(name string) bool { return redact.SecretName(name) }

// variable redacts a variable's value, with the help of its name.
func (f *Filter) variable(name, value string) string {
	redacted, intact := strings.CutPrefix(f.Text(name+"="+value), name+"=")
	if !intact || SecretName(name) {
		return redact.Marker
	}
	return f.Text(redacted)
}

// Vars redacts variables' names and values.
func (f *Filter) Vars(values map[string]string) map[string]string {
	safe := map[string]string{}
	for name, value := range values {
		safe[f.Text(name)] = f.variable(name, value)
	}
	return safe
}

// Tasklet redacts all of a tasklet but its ids.
func (f *Filter) Tasklet(t api.Tasklet) api.Tasklet {
	said := tasklet.Texts(t.Prompts)
	t.Prompts = slices.Clone(t.Prompts)
	for i := range t.Prompts {
		p := &t.Prompts[i]
		p.Text, p.Reply, p.Tool, p.Agent, p.Model = f.Text(p.Text), f.Text(p.Reply), f.Text(p.Tool), f.Text(p.Agent), f.Text(p.Model)
		p.Questions = slices.Clone(p.Questions)
		for j, q := range p.Questions {
			p.Questions[j] = api.Question{Text: f.Text(q.Text), Options: f.all(q.Options), Answers: f.all(redact.Answers(q.Text, q.Options, q.Answers))}
		}
		p.Commands = slices.Clone(p.Commands)
		for j := range p.Commands {
			p.Commands[j].Text = f.Text(p.Commands[j].Text)
		}
	}
	// What was cut from the original words may end inside a secret, so it is cut anew.
	if intent := f.Text(t.Summary.Intent); !slices.Equal(said, tasklet.Texts(t.Prompts)) || t.Summary.Model != "" && intent != t.Summary.Intent {
		t.Summary.Intent = intent
		if !tasklet.HasGivenTitle(t) {
			t.Title = tasklet.TitleOf(t)
		}
		if t.Summary.Model == "" {
			t.Summary = tasklet.Summarise(t.Prompts, t.Files...)
		}
	}
	t.Title, t.Author, t.Tool, t.Model = f.Text(t.Title), f.Text(t.Author), f.Text(t.Tool), f.Text(t.Model)
	t.Files, t.NoBefore, t.Vars = f.all(t.Files), f.all(t.NoBefore), f.Vars(t.Vars)
	s := &t.Summary
	s.Title = f.Text(s.Title)
	s.Intent, s.Decisions, s.Reasons, s.Model = f.Text(s.Intent), f.all(s.Decisions), f.all(s.Reasons), f.Text(s.Model)
	return t
}
