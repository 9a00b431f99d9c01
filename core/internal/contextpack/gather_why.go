package contextpack

import (
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/predicate"
)

func (p *packing) tree() decisions.Tree {
	return decisions.Tree{Repo: p.repo, Disk: p.disk, System: p.repos.Host.System}
}

// addPredicates adds the files that are one relationship away, in either direction, and then the predicates of all.
func (p *packing) addPredicates() error {
	var predicates []api.Predicate
	var related []File
	offered := map[string]bool{}
	for _, name := range p.listed {
		source, ok := predicate.SourceOf(name)
		if !ok || p.Excludes(name) {
			continue
		}
		read := p.tree().Read(source)
		if read == nil {
			continue
		}
		predicates = append(predicates, *read)
		for _, r := range read.Relationships {
			f := File{Path: source, Relation: r.Type, Source: source, Target: gitpath.Unquote(r.Path)}
			if p.Has(source) {
				f.Path = f.Target
			}
			if p.Has(f.Source) != p.Has(f.Target) && p.isListed(f.Path) && !offered[f.Path] {
				related, offered[f.Path] = append(related, f), true
			}
		}
	}
	if err := p.addFiles("Reading related files", related); err != nil {
		return err
	}
	predicates = slices.DeleteFunc(predicates, func(read api.Predicate) bool { return !p.Has(gitpath.Unquote(read.Source)) })
	for i, read := range predicates {
		stale, _ := p.tree().Stale(gitpath.Unquote(read.Source)) // History that cannot be read must not hide the predicate.
		p.AddPredicate(read, stale != "")
		p.advance("Reading predicates", i+1, len(predicates))
	}
	return nil
}

func (p *packing) tasklet(id string) api.Tasklet {
	t, known := p.tasklets[id]
	if !known {
		found, err := p.catalog.Get(id)
		if err != nil {
			p.catalog.Warn("tasklet " + id + " cannot be read: " + err.Error())
		}
		t = p.Filter.Tasklet(p.catalog.Describe(found, false))
		p.tasklets[id] = t
	}
	return t
}

// addTasklets adds the scope's subjects, and then the tasklets that last wrote a line in the pack.
func (p *packing) addTasklets() error {
	if p.catalog == nil {
		return nil
	}
	files, err := p.traceable()
	if err != nil {
		return err
	}
	order, written := slices.Clone(p.subjects), map[string]map[string][]api.Range{}
	for i, f := range files {
		runtime.Gosched()
		for _, r := range clipRanges(p.blame(f.Path), f.Lines) {
			id := r.Tasklets[0]
			if written[id] == nil {
				if written[id] = map[string][]api.Range{}; !slices.Contains(p.subjects, id) {
					order = append(order, id)
				}
			}
			written[id][f.Path] = append(written[id][f.Path], r)
			if len(f.Lines) > 0 && !slices.Contains(p.subjects, id) {
				p.subjects = append(p.subjects, id)
			}
		}
		p.advance("Tracing lines", i+1, len(files))
	}
	verdict := browse.Verdicts(p.catalog, p.Filter)
	for _, id := range order {
		var tests *api.Tests
		subject := slices.Contains(p.subjects, id)
		if found, err := p.catalog.Get(id); subject && err == nil { // p.tasklet warns of the error.
			tests = verdict(p.catalog.Describe(found, false))
		}
		p.AddTasklet(p.tasklet(id), tests, written[id], subject)
	}
	return nil
}

// traceable lists the files worth blaming. Of many, those are the ones that a tasklet changed, under any name.
func (p *packing) traceable() ([]File, error) {
	const few = 500
	if traced, err := p.catalog.Traced(); err != nil || !traced {
		return nil, err
	}
	if len(p.added) <= few || !slices.ContainsFunc(p.added, func(f File) bool { return !f.Focus }) {
		return p.added, nil
	}
	entries, err := p.catalog.All()
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, e := range entries {
		changed = append(changed, e.Files...)
	}
	slices.Sort(changed)
	changed, err = p.tree().Present(slices.Compact(changed))
	slices.Sort(changed)
	return slices.DeleteFunc(slices.Clone(p.added), func(f File) bool {
		_, found := slices.BinarySearch(changed, f.Path)
		return !found && !f.Focus
	}), err
}

// clipRanges keeps what lies within some excerpts, or everything if there are none.
func clipRanges(ranges []api.Range, excerpts []api.Excerpt) (clipped []api.Range) {
	if len(excerpts) == 0 {
		return ranges
	}
	for _, excerpt := range excerpts {
		for _, r := range ranges {
			if r.Start, r.End = max(r.Start, excerpt.Start), min(r.End, excerpt.End); r.Start <= r.End {
				clipped = append(clipped, r)
			}
		}
	}
	return clipped
}
