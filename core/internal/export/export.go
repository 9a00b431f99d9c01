// Package export writes blame in other tools' formats.
package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/interop"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/publish"
)

// export lists what the commits of a range introduced, in the terms of other tools.
type export struct {
	*catalog.Catalog
	// commits is oldest first.
	commits []objects.ID
	// user is the author of the tasklets that were recorded in this clone.
	user   string
	filter *publish.Filter
}

func newExport(c *catalog.Catalog, params api.ExportParams) (*export, error) {
	span, err := c.Store.Repo.Span(params.Range)
	slices.Reverse(span.Commits)
	filter, filterErr := publish.For(c.Config, c.Store.Repo)
	c.WarnIfShallow()
	return &export{c, span.Commits, c.User(), filter}, cmp.Or(err, filterErr)
}

// works groups lines by the tasklet that wrote them last. Only a note takes corrections.
func (x *export) works(files map[string]blame.Introduction, corrections bool) (works []*interop.Work, err error) {
	byID := map[string]*interop.Work{}
	add := func(path string, m blame.Map, agent, mixed interop.Part) {
		for _, run := range m {
			id := run.Owner.Chain[0].Tasklet
			if byID[id] == nil {
				w, workErr := x.work(id)
				byID[id], works, err = w, append(works, w), cmp.Or(err, workErr)
			}
			part := agent
			if run.Owner.Origin == api.OriginMixed {
				part = mixed
			}
			byID[id].Add(part, path, interop.Span{run.Start + 1, run.End})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		add(path, files[path].Added, interop.Attested, interop.Mixed)
		if corrections {
			add(path, files[path].Gained, interop.Gained, interop.GainedMixed)
			add(path, files[path].Lost, interop.Lost, interop.Lost)
		}
	}
	return works, err
}

func (x *export) work(id string) (*interop.Work, error) {
	found, err := x.Get(id)
	t := x.filter.Tasklet(x.Credit(found, true, x.user))
	return &interop.Work{Tasklet: id, Tool: t.Tool, Session: t.SessionID, Model: t.Model, Author: t.Author}, err
}

// GitAI writes a git-ai note on each commit of a range that has traced lines.
func GitAI(c *catalog.Catalog, params api.ExportParams) (api.ExportedNotes, error) {
	result := api.ExportedNotes{Written: []string{}, Unchanged: []string{}, Kept: []string{}}
	x, err := newExport(c, params)
	if err != nil {
		return result, err
	}
	write := x.Store.Repo.NoteWriter()
	for _, commit := range progress.Each(c.Store.Progress, "Exporting commits", x.commits) {
		note, err := x.note(commit)
		if err != nil {
			return result, err
		} else if note == nil {
			continue
		}
		x.Engine.Notes.Refresh()
		old, exists, _ := x.Engine.Notes.Text(commit) // One that cannot be read is kept.
		tasklets := interop.Exported(old)
		switch {
		case bytes.Equal(old, note):
			result.Unchanged = append(result.Unchanged, commit.String())
		case exists && (len(tasklets) == 0 || slices.ContainsFunc(tasklets, func(id string) bool { return !x.Engine.Knows(id) })):
			result.Kept = append(result.Kept, commit.String())
		default:
			if !params.DryRun {
				if err := write(commit, note, exists); err != nil {
					return result, fmt.Errorf("cannot write the note on commit %.8s: %w", commit, err)
				}
			}
			result.Written = append(result.Written, commit.String())
		}
	}
	result.Warnings = x.Warnings
	return result, nil
}

// note is nil for a commit with no traced line.
func (x *export) note(commit objects.ID) ([]byte, error) {
	files, err := x.Engine.Introduced(commit, false)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if !interop.Nameable(path) {
			x.Warn(fmt.Sprintf("left out %q, since a note cannot hold that name", path))
			delete(files, path)
		}
	}
	works, worksErr := x.works(files, true)
	if err = cmp.Or(err, worksErr); err != nil || len(works) == 0 {
		return nil, err
	}
	return interop.FormatNote(works, commit.String())
}

// AgentTrace gives an Agent Trace record for each commit of a range that has traced lines.
func AgentTrace(c *catalog.Catalog, params api.ExportParams) (api.ExportedTraces, error) {
	result := api.ExportedTraces{Records: []string{}}
	x, err := newExport(c, params)
	if err != nil {
		return result, err
	}
	for _, id := range progress.Each(c.Store.Progress, "Exporting commits", x.commits) {
		missed := x.Engine.Notes.Watch()
		files, filesErr := x.Engine.Introduced(id, true)
		x.Warn(missed()...)
		works, worksErr := x.works(files, false)
		commit, commitErr := objects.ReadCommit(x.Store.Repo, id)
		record, err := interop.FormatAgentTrace(works, id.String(), commit.Time)
		if err = cmp.Or(filesErr, worksErr, commitErr, err); err != nil {
			return result, err
		}
		if len(works) > 0 {
			result.Records = append(result.Records, string(record))
		}
	}
	result.Warnings = x.Warnings
	return result, nil
}
