package report

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/stats"
)

// The most lines of diff that a page holds, for one file and in all, so that a browser can open it.
const (
	maxFileRows = 3_000
	maxPageRows = 30_000
)

// Make writes the prompts behind some commits, for others to read.
func Make(c *catalog.Catalog, params api.ReportParams) (api.Report, error) {
	filter, err := publish.For(c.Config, c.Store.Repo)
	if err != nil {
		return api.Report{}, err
	}
	page := Report{Range: filter.Text(params.Range)}
	room := map[bool]int{false: maxPageRows, true: maxFileRows} // Generated files have their own, so they crowd out no other.
	census, err := stats.Take(c, params.Range, func(changed stats.Compared) {
		file := reportedFile(changed, filter)
		if rows := Rows(changed.Hunks); params.HTML && rows <= min(room[file.Generated], maxFileRows) {
			// Whole files are redacted: a hunk can lie inside a private key, out of sight of its header.
			file.Before = diff.Parse([]byte(filter.Text(string(changed.Old))))
			file.After = diff.Parse([]byte(filter.Text(string(changed.New))))
			file.Hunks, file.Ranges, file.Removers = changed.Hunks, changed.Ranges, changed.Removers
			room[file.Generated] -= rows
		}
		page.Files = append(page.Files, file)
	})
	if err != nil {
		return api.Report{}, err
	}
	verdict := browse.Verdicts(c, filter)
	page.Tests = map[string]*api.Tests{}
	for i := range census.Tasklets {
		t := &census.Tasklets[i].Tasklet
		if !params.Brief {
			page.Tests[t.ID] = verdict(*t)
		}
		if *t = filter.Tasklet(*t); params.Brief {
			t.Prompts = nil
		}
	}
	for i := range census.Files {
		census.Files[i].Path = filter.Text(census.Files[i].Path)
	}
	page.Commits, page.Stats, page.Tasklets = len(census.Span.Commits), census.Sum(1), census.Tasklets
	if params.HTML {
		return api.Report{Text: page.HTML(), Warnings: c.Warnings}, nil
	}
	return api.Report{Text: page.Markdown(), Warnings: c.Warnings}, nil
}

func reportedFile(changed stats.Compared, filter *publish.Filter) File {
	file := File{Tally: changed.Tally, Binary: changed.Binary, Generated: changed.Generated, Added: changed.Added, Removed: changed.Removed}
	file.Path = gitpath.Quote(filter.Text(changed.Path))
	switch {
	case changed.From != "":
		file.From = gitpath.Quote(filter.Text(changed.From))
		file.Status = "renamed from " + file.From
	case changed.Before.IsZero():
		file.Status = "added"
	case changed.After.IsZero():
		file.Status = "deleted"
	}
	return file
}
