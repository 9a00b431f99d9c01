package service

import (
	"io/fs"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// maxBlamed keeps a huge file from exhausting the module's memory.
const maxBlamed = 64 << 20

// Blame tells who wrote each line of a file.
func (s *Service) Blame(params api.BlameParams) (api.Blame, error) {
	defer s.registry.Release()
	switch {
	case params.Path == "":
		return api.Blame{}, api.Errorf(api.CodeUsage, "the path is missing")
	case params.Rev != "" && params.Contents != nil:
		return api.Blame{}, api.Errorf(api.CodeUsage, "give a revision or contents, not both")
	case params.Start < 0 || params.End < 0 || params.End > 0 && params.End < params.Start:
		return api.Blame{}, api.Errorf(api.CodeUsage, "lines %d to %d are no range", params.Start, params.End)
	}
	st, path, err := s.registry.Holding(params.Dir, params.Path)
	if err != nil {
		return api.Blame{}, err
	}
	text, lineMap, err := s.lineMap(st, path, params)
	if err != nil {
		return api.Blame{}, err
	}
	if params.Start > max(text.Len(), 1) {
		return api.Blame{}, api.Errorf(api.CodeNotFound, "%s has only %d lines", params.Path, text.Len())
	}
	from, to := max(params.Start, 1)-1, text.Len()
	if params.End > 0 {
		to = min(to, params.End)
	}
	result := api.Blame{
		Path: gitpath.Quote(path), Root: st.Repo.Root, Lines: text.Len(), Binary: text.Binary(),
		Ranges: rangesOf(lineMap, from, to), Tasklets: map[string]api.Tasklet{},
	}
	for i := from; params.WithText && i < to; i++ {
		result.Text = append(result.Text, string(text.Line(i)))
	}
	c := s.catalogue(st)
	c.warn(c.engine.Warnings()...)
	for _, r := range result.Ranges {
		for _, id := range r.Tasklets {
			if _, described := result.Tasklets[id]; described {
				continue
			}
			entry, _, err := c.one(id)
			if err != nil {
				return api.Blame{}, err
			}
			if entry.id == "" {
				entry.id, entry.time = id, writtenAt(lineMap, id)
			}
			result.Tasklets[id] = c.describe(entry, params.Brief)
		}
	}
	result.Warnings = c.warnings
	return result, nil
}

// writtenAt is all that is known of a tasklet that only a line's chain names.
func writtenAt(lineMap blame.Map, id string) time.Time {
	for _, run := range lineMap {
		for _, author := range run.Owner.Chain {
			if author.Tasklet == id {
				return time.UnixMilli(author.Time).UTC()
			}
		}
	}
	return time.Time{}
}

func (s *Service) lineMap(st *store.Store, path string, params api.BlameParams) (*diff.Text, blame.Map, error) {
	engine := s.engine(st)
	if params.Rev == "" {
		content := params.Contents
		if content == nil {
			var err error
			if content, err = readWorkFile(st, path, params.Path); err != nil {
				return nil, nil, err
			}
		}
		text := diff.Parse(content)
		lineMap, err := engine.Uncommitted(path, content, text)
		return text, lineMap, err
	}
	commit, err := st.Repo.Resolve(params.Rev)
	if err != nil {
		return nil, nil, err
	}
	entry, err := objects.LookupIn(engine, commit, path)
	if err != nil {
		return nil, nil, err
	}
	if !entry.Exists() {
		return nil, nil, api.Errorf(api.CodeNotFound, "there is no file %s in %s", params.Path, params.Rev)
	}
	content, err := objects.ReadBlob(engine, entry.ID)
	if err != nil {
		return nil, nil, err
	}
	lineMap, err := engine.Committed(commit, path)
	return diff.Parse(content), lineMap, err
}

// readWorkFile reads a file as git would store it: a symbolic link is the name of its target.
func readWorkFile(st *store.Store, path, asGiven string) ([]byte, error) {
	file := st.Repo.Path(path)
	switch info := st.Disk.Lstat(file); {
	case !info.Exists:
		return nil, api.Errorf(api.CodeNotFound, "there is no file %s in the work tree", asGiven)
	case info.Mode.Type() == fs.ModeSymlink:
		target, err := st.Disk.Readlink(file)
		return []byte(target), err
	case !info.Mode.IsRegular():
		return nil, api.Errorf(api.CodeNotFound, "%s is not a file", asGiven)
	case info.Size > maxBlamed:
		return nil, api.Errorf(api.CodeFailed, "%s is larger than the %d MiB that can be blamed", asGiven, maxBlamed>>20)
	}
	return st.Disk.Read(file)
}

// rangesOf gives the part of a map between two lines, counted from 0.
func rangesOf(lineMap blame.Map, from, to int) []api.Range {
	ranges := []api.Range{}
	for _, run := range lineMap {
		r := api.Range{Start: max(run.Start, from) + 1, End: min(run.End, to), Origin: run.Owner.Origin, Via: run.Owner.Via}
		if r.Start > r.End {
			continue
		}
		for _, author := range run.Owner.Chain {
			r.Tasklets = append(r.Tasklets, author.Tasklet)
		}
		ranges = append(ranges, r)
	}
	return ranges
}
