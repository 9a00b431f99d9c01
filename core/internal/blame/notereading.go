package blame

import (
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/interop"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

func (e *Engine) readNotes(id objects.ID, path string) Map {
	r := noteReading{Engine: e, top: fileAt{id, path}, left: maxLookedBehind}
	return compress(r.owners(id, path, nil))
}

// noteReading is the derivation of one map of the notes.
type noteReading struct {
	*Engine
	top fileAt
	// left is how many more commits it may look behind.
	left int
	// noted tells that the file's history has lines in a note, foreign that it has some in
	// another tool's, and searched that it has been searched for them.
	noted, foreign, searched bool
}

// text is a blob's lines as git numbers them.
func (r *noteReading) text(blob objects.ID) *diff.Text { return r.Engine.text(blob).Stored() }

// owners gives each line, or at least some, the owner that the note on its commit names.
func (r *noteReading) owners(id objects.ID, path string, only []int) []*Owner {
	owners := make([]*Owner, r.text(r.blobAt(id, path)).Len())
	if len(owners) == 0 {
		return nil
	}
	runs, err := r.store.Repo.Blame(id, path, nil, only)
	r.check(err)
	var origins []repo.Origin
	runsOf := map[repo.Origin][]repo.Blamed{}
	for _, run := range runs {
		if runsOf[run.Origin] = append(runsOf[run.Origin], run); len(runsOf[run.Origin]) == 1 {
			origins = append(origins, run.Origin)
		}
	}
	renamed := newBuilder(diff.Parse(nil), "")
	take := func(origin repo.Origin, from []*Owner) {
		var step api.Step
		if origin.Path != path {
			step = stepFrom(api.StepRename, origin.Path)
		}
		for _, run := range runsOf[origin] {
			for i := 0; i < run.Count && run.From+i < len(from) && run.At+i < len(owners); i++ {
				if owner := from[run.From+i]; owner != nil && owners[run.At+i] == nil {
					owners[run.At+i], r.noted = renamed.after(owner, step), true
				}
			}
		}
	}
	for _, origin := range origins {
		if note := r.Notes.On(origin.Commit); note != nil {
			r.saw(note, origin.Path)
			lines := 0
			for _, run := range runsOf[origin] {
				lines = max(lines, run.From+run.Count)
			}
			take(origin, r.claims(note, origin.Path, lines))
		}
	}
	for _, origin := range origins {
		switch note := r.Notes.On(origin.Commit); {
		case origin.Parent.IsZero() || r.left == 0:
		case note == nil && r.ever(&r.noted):
			r.left--
			take(origin, r.behind(origin, runsOf[origin]))
		case note.Exported() && r.ever(&r.foreign):
			if open := unowned(runsOf[origin], owners); len(open) > 0 {
				r.left--
				take(origin, r.onlyForeign(r.behind(origin, open)))
			}
		}
	}
	for _, passed := range r.correctors(fileAt{id, path}, origins) {
		r.correct(owners, fileAt{id, path}, passed, only)
	}
	return owners
}

// correctors lists the versions of a file, oldest first, whose notes may correct older lines. Only an exported note can.
func (r *noteReading) correctors(file fileAt, origins []repo.Origin) (versions []repo.Origin) {
	if !slices.ContainsFunc(origins, func(origin repo.Origin) bool { return r.Notes.On(origin.Commit).Exported() }) {
		return nil
	}
	rows, err := r.store.Repo.PathHistory(file.commit, nil, file.path)
	r.check(err)
	for _, row := range rows {
		versions = append(versions, repo.Origin{Commit: row[0], Path: file.path})
	}
	versions = append(versions, slices.DeleteFunc(slices.Clone(origins), func(origin repo.Origin) bool { return origin.Path == file.path })...)
	slices.Reverse(versions)
	return versions
}

// correct applies what an exported note says of the older lines that passed through its commit.
func (r *noteReading) correct(owners []*Owner, file fileAt, origin repo.Origin, only []int) {
	note := r.Notes.On(origin.Commit)
	if note == nil || !slices.ContainsFunc(note.Tasklets, func(t *interop.Tasklet) bool { return t.Corrects(origin.Path) }) {
		return
	}
	lines := r.text(r.blobAt(origin.Commit, origin.Path)).Len()
	now, lost, path := make([]*Owner, lines), make([]*Owner, lines), gitpath.Path(origin.Path)
	for _, t := range note.Tasklets {
		claim(now, t, api.OriginAgent, t.Gained[path])
		claim(now, t, api.OriginMixed, t.GainedMixed[path])
		claim(lost, t, api.OriginAgent, t.Lost[path])
	}
	runs := []repo.Blamed{{Origin: origin, Count: lines}}
	if file.commit != origin.Commit {
		var err error
		runs, err = r.store.Repo.Blame(file.commit, file.path, []objects.ID{origin.Commit}, only)
		r.check(err)
	}
	for _, run := range runs {
		for i := range min(run.Count, lines-run.From, len(owners)-run.At) {
			if at := run.From + i; run.Commit == origin.Commit && (now[at] != nil || lost[at] != nil) {
				owners[run.At+i] = now[at]
			}
		}
	}
}

// claims is the owners that a note gives to the first lines of a file.
func (e *Engine) claims(note *interop.Note, path string, lines int) []*Owner {
	if note.Problem != "" {
		e.warnings = append(e.warnings, note.Problem)
	}
	owners := make([]*Owner, lines)
	for _, t := range note.Tasklets {
		claim(owners, t, api.OriginAgent, t.Lines[gitpath.Path(path)])
		claim(owners, t, api.OriginMixed, t.Mixed[gitpath.Path(path)])
	}
	return owners
}

func claim(owners []*Owner, t *interop.Tasklet, origin api.Origin, spans []interop.Span) {
	owner := &Owner{
		Origin: origin, Chain: []store.Author{{Tasklet: t.ID, Time: t.Time.UnixMilli()}},
		Via: []api.Step{{Kind: api.StepNote, Commit: t.Commit.String()}},
	}
	for _, span := range spans {
		for i := max(span[0], 1); i <= min(span[1], len(owners)); i++ {
			owners[i-1] = owner
		}
	}
}

// saw keeps in mind what kind of note names the file.
func (r *noteReading) saw(note *interop.Note, path string) {
	if note != nil && slices.ContainsFunc(note.Tasklets, func(t *interop.Tasklet) bool { return slices.Contains(t.Files(), path) }) {
		r.noted, r.foreign = true, r.foreign || !note.Exported()
	}
}

// ever settles noted or foreign. It spares a file that no such note names from being looked into further.
func (r *noteReading) ever(seen *bool) bool {
	if !*seen && !r.searched {
		r.searched = true
		rows, err := r.store.Repo.PathHistory(r.top.commit, nil, r.top.path)
		r.check(err)
		for i := 0; i < len(rows) && !r.foreign; i++ {
			r.saw(r.Notes.On(rows[i][0]), r.top.path)
		}
	}
	return *seen
}

// unowned keeps the lines that have no owner yet.
func unowned(runs []repo.Blamed, owners []*Owner) (open []repo.Blamed) {
	for _, run := range runs {
		for i := range min(run.Count, len(owners)-run.At) {
			if owners[run.At+i] == nil {
				open = append(open, repo.Blamed{From: run.From + i, Count: 1})
			}
		}
	}
	return open
}

// onlyForeign drops the owners that come from exported notes, since a later export would have listed those itself.
func (r *noteReading) onlyForeign(owners []*Owner) []*Owner {
	exported := map[string]bool{}
	for i, owner := range owners {
		id := owner.head()
		if _, asked := exported[id]; !asked && owner != nil {
			exported[id] = slices.ContainsFunc(r.Notes.Find(id), func(t *interop.Tasklet) bool { return t.Tasklet != "" })
		}
		if exported[id] {
			owners[i] = nil
		}
	}
	return owners
}

// behind finds owners for lines on which a commit has no word: it may only have reformatted, moved or edited them.
func (r *noteReading) behind(origin repo.Origin, runs []repo.Blamed) []*Owner {
	old, s := r.text(r.blobAt(origin.Parent, origin.ParentPath)), newBuilder(r.text(r.blobAt(origin.Commit, origin.Path)).Named(origin.Path), origin.Commit.String())
	all := alignStrictly(old, s.text).Links
	links, sought := make([]diff.Link, len(all)), map[int]bool{}
	for _, run := range runs {
		for i := run.From; i < min(run.From+run.Count, len(all)); i++ {
			// A line that is the same is one that git paired otherwise, or it would not be here.
			if link := all[i]; link.Kind != diff.New && (link.Kind != diff.Same || s.text.Weight(i) > 0) {
				links[i] = link
				for j := link.From; j < link.To; j++ {
					sought[int(j)] = true
				}
			}
		}
	}
	if len(sought) > 0 {
		s.follow(blamed{old, r.owners(origin.Parent, origin.ParentPath, slices.Sorted(maps.Keys(sought)))}, links, api.Step{})
	}
	return s.owners
}

// follow takes the owners of the lines that a person kept or edited.
func (s *builder) follow(old blamed, links []diff.Link, step api.Step) {
	s.keep(old, links, step)
	for i, link := range links {
		if link.Kind == diff.Edited {
			s.settle(i, s.after(s.after(old.source(link), step), api.Step{Kind: api.StepEdit}))
		}
	}
}
