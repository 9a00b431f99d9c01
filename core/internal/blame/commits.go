package blame

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Brought lists the tasklets whose changes a commit brought in, and then those of its note.
func (e *Engine) Brought(commit objects.ID) ([]string, error) {
	tasklets, err := derive(e, func() []string { return e.brought(commit) })
	for _, t := range e.NotedIn([]objects.ID{commit}) {
		tasklets = append(tasklets, t.ID)
	}
	return tasklets, err
}

// AllCommits is Commits for every tasklet, those of the notes too.
func (e *Engine) AllCommits(head objects.ID) (map[string][]string, error) {
	commits := map[string][]string{}
	stored, err := e.Commits(head, 0)
	noted, notesErr := e.NotedBefore(head)
	for _, t := range noted {
		commits[t.ID] = []string{t.Commit.String()}
	}
	maps.Copy(commits, stored)
	return commits, cmp.Or(err, notesErr)
}

// Commits lists for each of the store's tasklets the commits in a history that brought
// in its changes, newest first. It is complete for the tasklets recorded from a position on.
func (e *Engine) Commits(head objects.ID, since store.Position) (map[string][]string, error) {
	return derive(e, func() map[string][]string {
		commits, visited := map[string][]string{}, map[objects.ID]bool{}
		var visit func(objects.ID)
		visit = func(id objects.ID) {
			commit, exists := e.commit(id)
			if visited[id] || id.IsZero() || !exists || e.boundOf(id) <= since {
				return
			}
			visited[id] = true
			runtime.Gosched() // As in commitMap.
			for _, parent := range commit.Parents {
				visit(parent)
			}
			e.store.Progress.Count("Tracing commits")
			for _, tasklet := range e.brought(id) {
				commits[tasklet] = append(commits[tasklet], id.String())
			}
		}
		visit(head)
		for _, ids := range commits {
			slices.Reverse(ids)
		}
		return commits
	})
}

func (e *Engine) brought(id objects.ID) []string {
	bound := e.boundOf(id)
	commit, exists := e.commit(id)
	if bound == untraceable || !exists {
		return nil
	}
	key := e.key(ofCommit, id, "", bound)
	var tasklets []string
	if _, ok := e.load("commits", key, &tasklets); ok {
		return tasklets
	}
	found := map[string]bool{}
	stamp := e.stamped(func() {
		for _, delta := range (treeFiles{e, e, commit.Tree}).changed(cmp.Or(commit.Parents...)).all {
			e.broughtTo(id, commit, delta, found)
		}
	})
	tasklets = slices.Sorted(maps.Keys(found))
	if e.err == nil && e.damage == nil && !e.locked {
		e.save("commits", key, stamp, tasklets)
	}
	return tasklets
}

// broughtTo finds the tasklets whose changes a commit brought to one file.
func (e *Engine) broughtTo(id objects.ID, commit objects.Commit, delta objects.Delta, found map[string]bool) {
	bound, team, merged := e.boundOf(id), e.teamAt(commit.Time), len(commit.Parents) > 1
	if merged && slices.ContainsFunc(commit.Parents, func(p objects.ID) bool { return e.blobAt(p, delta.Path) == delta.After.ID }) {
		return
	}
	past := e.importsAt(commit.Time)
	sides := slices.Concat(past.of(delta.Path), e.sidesAt(delta.Path, bound, maxCompared))
	if len(sides) > 0 || team.end > 0 {
		e.notePath(delta.Before.ID, delta.Path)
		e.notePath(delta.After.ID, delta.Path)
	}
	added, removed := store.MarksBetween(e.text(delta.Before.ID), e.text(delta.After.ID))
	if len(sides) > 0 || anyHas(e.sources(bound, team, past.until), added) {
		e.broughtLines(id, commit.Parents, delta, bound, found)
	}
	if !merged {
		broughtWithoutLines(e.checkedOut(delta), delta.Before.ID, removed, sides, found)
		for _, tasklet := range team.brought(id, delta, removed) {
			found[tasklet] = true
		}
	}
}

// broughtLines finds the tasklets behind a file's new lines, the ones that were overwritten before the commit included.
func (e *Engine) broughtLines(id objects.ID, parents []objects.ID, delta objects.Delta, bound store.Position, found map[string]bool) {
	m, text := e.commitMap(id, delta.Path, bound), e.text(delta.After.ID).Named(delta.Path)
	if len(m) == 0 {
		return
	}
	old := make([]bool, text.Len())
	for _, parent := range parents {
		for i, link := range diff.Align(e.text(e.blobAt(parent, delta.Path)), text).Links {
			old[i] = old[i] || link.Kept()
		}
	}
	had := func(path, tasklet string) bool {
		return slices.ContainsFunc(parents, func(p objects.ID) bool { return e.parentMap(p, path, bound).mentions(tasklet) })
	}
	for _, run := range m {
		weighty := false
		for i := run.Start; i < min(run.End, len(old)); i++ {
			weighty = weighty || !old[i] && text.Weight(i) > 0
		}
		if !weighty {
			continue
		}
		for n, author := range run.Owner.Chain {
			if found[author.Tasklet] {
				continue
			}
			moved := slices.ContainsFunc(run.Owner.Via, func(step api.Step) bool {
				return step.Path != "" && had(gitpath.Unquote(step.Path), author.Tasklet)
			})
			// A tasklet's own lines can come in two commits.
			if wrote := n == 0 && run.Owner.Origin == api.OriginAgent; !moved && (wrote || !had(delta.Path, author.Tasklet)) {
				found[author.Tasklet] = true
			}
		}
	}
}

// broughtWithoutLines finds the tasklets that left no line to show for it: they deleted, renamed or reformatted, or the file is binary.
// The delta is in the work tree's form, and base is git's form of its first side.
func broughtWithoutLines(delta objects.Delta, base objects.ID, removed store.Marks, sides []side, found map[string]bool) {
	state := delta.After // Each change that leads to it is followed back to the one before.
	for _, w := range slices.Backward(sides) {
		c := w.change
		if !w.after {
			continue
		}
		if c.After == state && state != delta.Before && (c.Base == base || c.Before.ID == delta.Before.ID) {
			if state == delta.After || len(c.Added) == 0 && c.Removed.Shared(removed) == len(c.Removed) {
				found[w.window.Tasklet] = true
			}
			state = c.Before
		} else if len(c.Added) == 0 && len(c.Removed) > 0 && 2*c.Removed.Shared(removed) > len(c.Removed) {
			found[w.window.Tasklet] = true
		}
	}
}

// brought finds the teammates' tasklets that left no line to show for a change.
func (t team) brought(id objects.ID, delta objects.Delta, removed store.Marks) (tasklets []string) {
	if t.end == 0 {
		return nil
	}
	e := t.engine
	for _, w := range t.exactly(delta.Path, delta.Before.ID, delta.After.ID) {
		if e.mayLend(w, id) {
			tasklets = append(tasklets, w.Tasklets...)
		}
	}
	find := func(mark uint32) ([]store.Position, error) { return e.store.Team.WithRemoval(delta.Path, mark, t.end) }
	for _, w := range t.read(e.vote(removed, maxShared, find), nil) {
		if string(w.Path) == delta.Path && 2*w.Removed.Shared(removed) > len(w.Removed) && e.mayLend(w, id) {
			tasklets = append(tasklets, lineless(w)...)
		}
	}
	return tasklets
}

// lineless lists a witness's tasklets that wrote none of its commit's lines.
func lineless(w *store.Witness) []string {
	wrote := map[string]bool{}
	for _, span := range w.Spans {
		if owner := span[2]; owner >= 0 {
			for _, author := range w.Owners[owner].Chain {
				wrote[author.Tasklet] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(w.Tasklets), func(tasklet string) bool { return wrote[tasklet] })
}

// Traceable picks the files of a commit that are worth blaming. Of those that
// differ from where tracing began, it takes the ones that the evidence names,
// that are new and so may be renamed, or that gained a line which the evidence has.
func (e *Engine) Traceable(id objects.ID) (map[string]bool, error) {
	return derive(e, func() map[string]bool {
		var began objects.ID
		if e.earliest != nil {
			var err error
			began, err = e.store.Repo.MergeBase(id, e.earliest.Commits)
			e.check(err)
		}
		commit, _ := e.commit(id)
		paths := map[string]bool{}
		for _, delta := range (treeFiles{e, e, commit.Tree}).changed(began).all {
			runtime.Gosched()
			if delta.After.Exists() && (!began.IsZero() && !delta.Before.Exists() || e.inEvidence(delta)) {
				paths[delta.Path] = true
			}
		}
		return paths
	})
}

func (e *Engine) inEvidence(delta objects.Delta) bool {
	if len(e.sidesAt(delta.Path, e.end, 1))+len(e.importedSides(delta.Path)) > 0 || len(e.positions(e.store.Team.WithPath(delta.Path, e.teamEnd))) > 0 {
		return true
	}
	added, _ := store.MarksBetween(e.text(delta.Before.ID), e.text(delta.After.ID))
	return anyHas(e.sources(e.end, e.wholeTeam(), e.allImports().until), added)
}
