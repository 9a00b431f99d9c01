package service

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/agent"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/redact"
	"github.com/tracelet/tracelet/core/internal/report"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// The most lines of diff that a page holds, for one file and in all, so that a browser can open it.
const (
	maxFileRows = 3_000
	maxPageRows = 30_000
)

// Report writes the prompts behind some commits, for others to read.
func (s *Service) Report(params api.ReportParams) (api.Report, error) {
	defer s.registry.Release()
	if params.Range == "" {
		return api.Report{}, api.Errorf(api.CodeUsage, "the range is missing")
	}
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Report{}, err
	}
	redactor, err := s.config.Redactor(st.Repo, true)
	if err != nil {
		return api.Report{}, err
	}
	c, page, room := s.newCensus(st), report.Report{Range: redactor.Text(params.Range)}, maxPageRows
	c.inspect = func(changed compared) {
		file := reportedFile(changed, redactor)
		if rows := report.Rows(changed.hunks); params.HTML && rows <= min(room, maxFileRows) {
			// Whole files are redacted: a hunk can lie inside a private key, out of sight of its header.
			file.Before = diff.Parse([]byte(redactor.Text(string(changed.before))))
			file.After = diff.Parse([]byte(redactor.Text(string(changed.after))))
			file.Hunks, file.Ranges, room = changed.hunks, changed.ranges, room-rows
		}
		page.Files = append(page.Files, file)
	}
	if err := c.take(params.Range); err != nil {
		return api.Report{}, err
	}
	for i := range c.tasklets {
		t := &c.tasklets[i].Tasklet
		if *t = publishable(*t, redactor); params.Brief {
			t.Prompts = nil
		}
	}
	for i := range c.files {
		c.files[i].Path = redactor.Text(c.files[i].Path)
	}
	page.Commits, page.Stats, page.Tasklets = len(c.span.Commits), c.sum(1), c.tasklets
	if params.HTML {
		return api.Report{Text: page.HTML(), Warnings: c.warnings}, nil
	}
	return api.Report{Text: page.Markdown(), Warnings: c.warnings}, nil
}

func reportedFile(changed compared, redactor *redact.Redactor) report.File {
	file := report.File{Tally: changed.Tally, Binary: changed.Binary, Added: changed.Added, Removed: changed.Removed}
	file.Path = gitpath.Quote(redactor.Text(changed.Path))
	switch {
	case changed.From != "":
		file.Status = "renamed from " + gitpath.Quote(redactor.Text(changed.From))
	case changed.Before.IsZero():
		file.Status = "added"
	case changed.After.IsZero():
		file.Status = "deleted"
	}
	return file
}

// publishable redacts all of a tasklet's text. Its title is cut anew, since the old one may end inside a secret.
func publishable(t api.Tasklet, redactor *redact.Redactor) api.Tasklet {
	all := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = redactor.Text(text)
		}
		return texts
	}
	if redacted := agent.Redacted(t, redactor.Text); !slices.Equal(agent.Texts(redacted), agent.Texts(t)) {
		t = redacted
		t.Title = tasklet.Title(t.Prompts)
	}
	t.Title, t.Author, t.Model, t.Files = redactor.Text(t.Title), redactor.Text(t.Author), redactor.Text(t.Model), all(t.Files)
	t.Summary.Intent, t.Summary.Decisions, t.Summary.Reasons = redactor.Text(t.Summary.Intent), all(t.Summary.Decisions), all(t.Summary.Reasons)
	values := map[string]string{}
	for name, value := range t.Vars {
		values[name] = redactor.Text(value)
	}
	t.Vars = values
	return t
}
