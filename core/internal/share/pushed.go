package share

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// pushed is the history that the code remote has, as far as this clone has it too.
type pushed struct {
	repo *repo.Repo
	tips []objects.ID
	// trunk is the default branch's tip, or the zero ID.
	trunk objects.ID
	// ahead is the remote's name if a fetch would bring commits from it.
	ahead string
	// deleted says that a branch which this clone tracks is gone from the remote.
	deleted bool
}

// findPushed trusts the remote's own list of branches. A tracking ref only
// stands in for a branch that is still there, and has moved on to a commit that has not been fetched.
func findPushed(r *repo.Repo, code remote, branches map[string]objects.ID) (p pushed, err error) {
	var tracking map[string]objects.ID
	var head string
	if code.name != "" {
		tracking, head, err = r.Tracking(code.name)
	}
	known := map[string]objects.ID{}
	for name, tip := range branches {
		if !r.Has(tip) {
			// A clone of a single branch never fetches the others.
			if tip = tracking[name]; !tip.IsZero() || len(tracking) == 0 {
				p.ahead = code.String()
			}
		}
		if !tip.IsZero() {
			known[name] = tip
		}
	}
	tips := slices.SortedStableFunc(maps.Values(known), func(a, b objects.ID) int { return bytes.Compare(a[:], b[:]) })
	for name := range tracking {
		p.deleted = p.deleted || branches[name].IsZero()
	}
	p.repo, p.tips = r, slices.Compact(tips)
	p.trunk = cmp.Or(known[head], known["main"], known["master"], known["trunk"], known["develop"])
	return p, err
}

// only keeps the commits that the remote has.
func (p pushed) only(commits []objects.ID) ([]objects.ID, error) {
	commits = slices.DeleteFunc(slices.Clone(commits), func(id objects.ID) bool { return !p.repo.Has(id) })
	unpushed, err := p.repo.Commits(commits, p.tips, math.MaxInt32)
	private := setOf(unpushed)
	return slices.DeleteFunc(commits, func(id objects.ID) bool { return private[id] }), err
}

func setOf[T comparable](items []T) map[T]bool {
	set := map[T]bool{}
	for _, item := range items {
		set[item] = true
	}
	return set
}

// sentCommit is a commit whose witnesses were sent.
type sentCommit struct {
	Commit objects.ID     `json:"commit"`
	Time   time.Time      `json:"time"`
	Paths  []gitpath.Path `json:"paths"`
}

// due lists the pushed commits to examine, parents first: those that are new, and those that evidence has arrived for since.
func (s *syncing) due(p pushed, next *bookmark) (commits []objects.ID, err error) {
	var again []objects.ID
	if next.Evidence, err = s.store.Evidence.Refresh(); err != nil {
		return nil, err
	}
	if next.Team, err = s.store.Team.Refresh(); err != nil {
		return nil, err
	}
	if len(s.mirror.Tips) > 0 {
		// An agent can commit and push within a tool call, before its window is recorded.
		err = s.store.Evidence.Since(s.mirror.Evidence, func(r store.Record) {
			if r.Window != nil {
				again = append(again, r.Window.Commits...)
			}
		})
	}
	if err == nil && len(s.mirror.Recent) > 0 {
		// A teammate can share a line only after this clone has built on it.
		earliest := map[gitpath.Path]time.Time{}
		err = s.store.Team.Since(s.mirror.Team, func(r store.Record) {
			if w := r.Witness; w != nil && (earliest[w.Path].IsZero() || w.Authored.Before(earliest[w.Path])) {
				earliest[w.Path] = w.Authored
			}
		})
		for _, sent := range s.mirror.Recent {
			if slices.ContainsFunc(sent.Paths, func(path gitpath.Path) bool { return !earliest[path].IsZero() && !earliest[path].After(sent.Time) }) {
				again = append(again, sent.Commit)
			}
		}
	}
	if err == nil {
		commits, err = p.only(again)
	}
	horizon, horizonErr := s.horizon()
	if err = cmp.Or(err, horizonErr); err != nil {
		return nil, err
	}
	examined := s.mirror.Tips
	if next.Imports = s.store.SharedImports(); next.Imports != s.mirror.Imports {
		examined = nil
	}
	if horizon != nil {
		examined = slices.Concat(examined, horizon.Commits)
	}
	rows, err := p.repo.Graph(p.tips, examined)
	for _, row := range rows {
		commits = append(commits, row[0])
	}
	next.Tips = p.tips
	return commits, err
}

// witnesses describes what some pushed commits brought of this clone's tasklets.
func (s *syncing) witnesses(p pushed, commits []objects.ID, next *bookmark) ([]*store.Witness, error) {
	const maxRecent = 200
	byCommit := map[objects.ID][]*store.Witness{}
	var all []*store.Witness
	for _, id := range progress.Each(s.store.Progress, "Tracing commits", commits) {
		if _, done := byCommit[id]; done {
			continue
		}
		witnesses, err := s.engine.Witnesses(id, objects.ID{})
		if err = cmp.Or(err, s.mirror.lock.breathe()); err != nil {
			return nil, err
		}
		if byCommit[id] = witnesses; len(witnesses) == 0 {
			continue
		}
		sent := sentCommit{Commit: id, Time: witnesses[0].Committed}
		for _, w := range witnesses {
			sent.Paths = append(sent.Paths, w.Path)
		}
		all = append(all, witnesses...)
		next.Recent = append(slices.DeleteFunc(next.Recent, func(old sentCommit) bool { return old.Commit == id }), sent)
		next.Recent = next.Recent[max(0, len(next.Recent)-maxRecent):]
	}
	if len(all) == 0 {
		return nil, nil
	}
	if err := s.widen(p, byCommit); err != nil {
		return nil, err
	}
	return all, p.hideUnpushed(s.engine, all)
}

// widen makes the last witness of each file on an unmerged branch cover the whole branch, as a squash will.
func (s *syncing) widen(p pushed, byCommit map[objects.ID][]*store.Witness) error {
	if p.trunk.IsZero() {
		return nil
	}
	rows, err := p.repo.Graph(p.tips, []objects.ID{p.trunk})
	if err != nil {
		return err
	}
	last := map[*store.Witness]bool{}
	for _, tip := range p.tips {
		reached, covered := map[objects.ID]bool{tip: true}, map[gitpath.Path]bool{}
		for _, row := range slices.Backward(rows) {
			if !reached[row[0]] {
				continue
			}
			for _, parent := range row[1:] {
				reached[parent] = true
			}
			for _, w := range byCommit[row[0]] {
				last[w], covered[w.Path] = last[w] || !covered[w.Path], true
			}
		}
	}
	for _, row := range rows {
		narrow := byCommit[row[0]]
		if !slices.ContainsFunc(narrow, func(w *store.Witness) bool { return last[w] }) {
			continue
		}
		fork, err := p.repo.MergeBase(row[0], []objects.ID{p.trunk})
		if err != nil {
			return err
		}
		wide, err := s.engine.Witnesses(row[0], fork)
		if err != nil {
			return err
		}
		for _, w := range wide {
			if i := slices.IndexFunc(narrow, func(n *store.Witness) bool { return n.Path == w.Path }); i >= 0 && last[narrow[i]] {
				*narrow[i] = *w
			}
		}
	}
	return nil
}

// hideUnpushed takes out of each line's story the commits and the paths that the remote has never had.
func (p pushed) hideUnpushed(r objects.Reader, witnesses []*store.Witness) error {
	named := map[objects.ID]bool{}
	for _, w := range witnesses {
		for _, owner := range w.Owners {
			for _, step := range owner.Via {
				if id, err := objects.ParseID(step.Commit); err == nil {
					named[id] = true
				}
			}
		}
	}
	commits, err := p.only(slices.Collect(maps.Keys(named)))
	public := setOf(commits)
	for _, w := range witnesses {
		for i := range w.Owners {
			via := slices.Clone(w.Owners[i].Via) // Line maps share it.
			for j, step := range via {
				id, _ := objects.ParseID(step.Commit)
				if !public[id] {
					id, via[j].Commit = w.Commit, ""
				}
				if step.Path != "" && !showsPath(r, id, step) && !showsPath(r, w.Commit, step) {
					via[j].Path = ""
				}
			}
			w.Owners[i].Via = via
		}
	}
	return err
}

// showsPath reports whether a commit or one of its parents has a step's path.
func showsPath(r objects.Reader, id objects.ID, step api.Step) bool {
	commit, _ := objects.ReadCommit(r, id) // What cannot be read shows nothing.
	return slices.ContainsFunc(append(commit.Parents, id), func(id objects.ID) bool {
		entry, _ := objects.LookupIn(r, id, gitpath.Unquote(step.Path))
		return entry.Exists()
	})
}

// horizon is where tracing began here, by a few pushed commits of which none is another's parent.
func (p pushed) horizon(own *store.Sighting) (*store.Sighting, error) {
	commits, err := p.only(own.Commits)
	parents := map[objects.ID]bool{}
	for _, id := range commits {
		commit, _ := objects.ReadCommit(p.repo, id) // At worst a parent is listed too.
		maps.Copy(parents, setOf(commit.Parents))
	}
	commits = slices.DeleteFunc(commits, func(id objects.ID) bool { return parents[id] })
	return &store.Sighting{Time: own.Time, Commits: commits[:min(len(commits), maxHorizon)]}, err
}
