package service

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/interop"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// export lists what the commits of a range introduced, in the terms of other tools.
type export struct {
	*catalogue
	// commits is oldest first.
	commits []objects.ID
	// user is the author of the tasklets that were recorded in this clone.
	user string
}

func (s *Service) newExport(params api.ExportParams) (*export, error) {
	st, err := s.registry.At(params.Dir)
	if err != nil {
		return nil, err
	}
	span, err := st.Repo.Span(params.Range)
	slices.Reverse(span.Commits)
	clone, _ := s.config.Clone(st.Repo) // Without it they have no author.
	x := &export{s.catalogue(st), span.Commits, clone.Author}
	x.warnIfShallow()
	return x, err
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
	found, windows, err := x.one(id)
	found.id = id
	t := x.describe(found, true)
	if len(windows) > 0 {
		t.Author = x.user
	}
	return &interop.Work{Tasklet: id, Tool: t.Tool, Session: t.SessionID, Model: t.Model, Author: t.Author}, err
}

// ExportGitAI writes a git-ai note on each commit of a range that has traced lines.
func (s *Service) ExportGitAI(params api.ExportParams) (api.ExportedNotes, error) {
	defer s.registry.Release()
	result := api.ExportedNotes{Written: []string{}, Unchanged: []string{}, Kept: []string{}}
	x, err := s.newExport(params)
	if err != nil {
		return result, err
	}
	write := x.store.Repo.NoteWriter()
	for _, commit := range x.commits {
		note, err := x.note(commit)
		if err != nil {
			return result, err
		} else if note == nil {
			continue
		}
		x.engine.Notes.Refresh()
		old, exists, _ := x.engine.Notes.Text(commit) // One that cannot be read is kept.
		tasklets := interop.Exported(old)
		switch {
		case bytes.Equal(old, note):
			result.Unchanged = append(result.Unchanged, commit.String())
		case exists && (len(tasklets) == 0 || slices.ContainsFunc(tasklets, func(id string) bool { return !x.engine.Knows(id) })):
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
	result.Warnings = x.warnings
	return result, nil
}

// note is nil for a commit with no traced line.
func (x *export) note(commit objects.ID) ([]byte, error) {
	files, err := x.engine.Introduced(commit, false)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if !interop.Nameable(path) {
			x.warn(fmt.Sprintf("left out %q, since a note cannot hold that name", path))
			delete(files, path)
		}
	}
	works, worksErr := x.works(files, true)
	if err = cmp.Or(err, worksErr); err != nil || len(works) == 0 {
		return nil, err
	}
	return interop.FormatNote(works, commit.String())
}

// ExportAgentTrace gives an Agent Trace record for each commit of a range that has traced lines.
func (s *Service) ExportAgentTrace(params api.ExportParams) (api.ExportedTraces, error) {
	defer s.registry.Release()
	result := api.ExportedTraces{Records: []string{}}
	x, err := s.newExport(params)
	if err != nil {
		return result, err
	}
	for _, id := range x.commits {
		missed := x.engine.Notes.Watch()
		files, filesErr := x.engine.Introduced(id, true)
		x.warn(missed()...)
		works, worksErr := x.works(files, false)
		commit, commitErr := objects.ReadCommit(x.store.Repo, id)
		record, err := interop.FormatAgentTrace(works, id.String(), commit.Time)
		if err = cmp.Or(filesErr, worksErr, commitErr, err); err != nil {
			return result, err
		}
		if len(works) > 0 {
			result.Records = append(result.Records, string(record))
		}
	}
	result.Warnings = x.warnings
	return result, nil
}
