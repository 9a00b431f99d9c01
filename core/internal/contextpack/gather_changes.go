package contextpack

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/stats"
)

var errHuge = errors.New("too large to read")

// blob is nil where there is no file. Its error is a reason for leaving the file out.
func (p *packing) blob(entry objects.Entry) ([]byte, error) {
	switch {
	case !entry.Exists():
		return nil, nil
	case entry.Mode == filemode.Symlink:
		return nil, errLink
	case entry.Mode == filemode.Submodule:
		return nil, errNested
	}
	data, err := objects.ReadBlob(p.catalog.Engine, entry.ID)
	switch {
	case errors.Is(err, objects.ErrTooLarge) || len(data) > MaxRead:
		return nil, errHuge
	case err != nil:
		return nil, errUnreadable
	}
	return append([]byte{}, data...), nil
}

func (p *packing) addChange(change Change, reason error) {
	if reason != nil {
		p.Omit(change.Path, "diff: "+reason.Error())
	} else {
		p.AddChange(change)
	}
}

// addDeltas adds changes between blobs. Renamed maps old paths to new ones, and credit may be nil.
func (p *packing) addDeltas(kind string, deltas []objects.Delta, renamed map[string]string, credit func(*Change)) {
	origins := map[string]objects.Delta{}
	for _, delta := range deltas {
		if to, ok := renamed[delta.Path]; ok && gitpath.Within(to, p.within) && !p.Excludes(delta.Path) {
			origins[to] = delta
		}
	}
	for i, delta := range deltas {
		p.advance("Comparing files", i+1, len(deltas))
		if origins[renamed[delta.Path]].Path == delta.Path || !gitpath.Within(delta.Path, p.within) || !p.Admit(delta.Path, false) {
			continue
		}
		change := Change{Kind: kind, Path: delta.Path}
		if origin, ok := origins[delta.Path]; ok {
			change.From, delta.Before = origin.Path, origin.Before
		}
		var beforeErr, afterErr error
		change.Before, beforeErr = p.blob(delta.Before)
		change.After, afterErr = p.blob(delta.After)
		if credit != nil {
			credit(&change)
		}
		p.addChange(change, cmp.Or(beforeErr, afterErr))
	}
}

// addUncommitted adds the staged and then the unstaged changes of the wanted files.
func (p *packing) addUncommitted(wanted func(string) bool) error {
	status, err := p.repo.Status("")
	if err != nil {
		return err
	}
	for _, name := range status.Untracked {
		p.MarkChanged(name)
	}
	var staged []objects.Delta
	for i, file := range status.Changed {
		p.MarkChanged(file.Path)
		before, err := objects.LookupIn(p.catalog.Engine, status.Head, file.Path)
		if err != nil {
			return err
		}
		if conflicted := file.OnDisk && file.Mode == filemode.Empty && !file.Staged.Exists(); conflicted {
			status.Changed[i].Staged = before // The index has no one version, so HEAD's stands in.
		} else if wanted(file.Path) && before != file.Staged {
			staged = append(staged, objects.Delta{Path: file.Path, Before: before, After: file.Staged})
		}
	}
	var renamed map[string]string
	if len(staged) > 1 && !status.Head.IsZero() {
		if renamed, err = p.repo.RenamesStaged(status.Head); err != nil {
			return err
		}
	}
	p.addDeltas("Staged", staged, renamed, nil)

	direct := map[string]bool{".": true}
	for _, file := range status.Changed {
		if !file.OnDisk || !wanted(file.Path) || !p.Admit(file.Path, false) {
			continue
		}
		change := Change{Kind: "Unstaged", Path: file.Path}
		change.Before, err = p.blob(file.Staged)
		switch info := p.disk.Lstat(p.repo.Path(file.Path)); {
		case err != nil || !info.Exists || info.Mode.IsDir() || !p.isDirect(path.Dir(file.Path), direct):
		case !info.Mode.IsRegular():
			err = errLink
		case info.Size > MaxRead:
			err = errHuge
		default:
			if change.After, err = p.disk.Read(p.repo.Path(file.Path)); err != nil {
				err = errUnreadable
			}
		}
		p.addChange(change, err)
	}
	return nil
}

// ofRange adds the changes of some commits, and gives the files that they leave changed.
func (p *packing) ofRange() (files []File, err error) {
	if p.span, err = p.repo.Span(p.Range); err != nil {
		return nil, err
	}
	base, baseErr := objects.ReadCommit(p.catalog.Engine, p.span.Base)
	tip, tipErr := objects.ReadCommit(p.catalog.Engine, p.span.Tip)
	deltas, err := objects.DiffTrees(p.catalog.Engine, base.Tree, tip.Tree)
	if err = cmp.Or(baseErr, tipErr, err); err != nil {
		return nil, err
	}
	var renamed map[string]string
	if !p.span.Base.IsZero() {
		if renamed, err = p.repo.RenamesBetween(p.span.Base, p.span.Tip); err != nil {
			return nil, err
		}
	}
	brought := map[string]bool{}
	for i, commit := range p.span.Commits {
		ids, err := p.catalog.Engine.Brought(commit)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			brought[id] = true
		}
		p.advance("Tracing commits", i+1, len(p.span.Commits))
	}
	p.addDeltas("Committed", deltas, renamed, func(change *Change) { p.credit(change, brought) })
	for _, delta := range deltas {
		if delta.After.Exists() && gitpath.Within(delta.Path, p.within) {
			files = append(files, File{Path: delta.Path, Focus: true})
		}
	}
	return files, nil
}

// credit lets a change of the range name the tasklets that wrote its lines, and those of the range that removed some.
func (p *packing) credit(change *Change, brought map[string]bool) {
	ranges := sync.OnceValue(func() []api.Range { return p.blame(change.Path) })
	removers := sync.OnceValue(func() []string {
		d := blame.Diff{Path: change.Path, From: change.From, Old: diff.Parse(change.Before), New: diff.Parse(change.After)}
		removers, err := p.catalog.Engine.Removers(d, func(id string) bool { return brought[id] })
		if err != nil {
			p.catalog.Warn(change.Path + " cannot be traced: " + err.Error())
		}
		return removers
	})
	change.Behind = func(lines []int) []api.Tasklet {
		return p.subjectsOf(lines, func(line int) string {
			r, _ := stats.RangeAt(ranges(), line)
			return cmp.Or(r.Tasklets...)
		})
	}
	change.Removers = func(lines []int) []api.Tasklet {
		return p.subjectsOf(lines, func(line int) string {
			if line < 1 || line > len(removers()) {
				return ""
			}
			return removers()[line-1]
		})
	}
}

// subjectsOf lists the tasklets of some lines, which become the pack's subjects.
func (p *packing) subjectsOf(lines []int, taskletOf func(line int) string) (tasklets []api.Tasklet) {
	seen := map[string]bool{"": true}
	for _, line := range lines {
		id := taskletOf(line)
		if seen[id] {
			continue
		}
		if seen[id], tasklets = true, append(tasklets, p.tasklet(id)); !slices.Contains(p.subjects, id) {
			p.subjects = append(p.subjects, id)
		}
	}
	return tasklets
}

// blame gives the traced lines of a file as the pack shows it. A failure costs the pack only that file's reasons.
func (p *packing) blame(name string) []api.Range {
	var lineMap blame.Map
	var err error
	if p.span.Tip.IsZero() {
		_, lineMap, err = p.catalog.LineMap(name, api.BlameParams{Path: name})
	} else {
		lineMap, err = p.catalog.Engine.Committed(p.span.Tip, name)
	}
	if err != nil {
		p.catalog.Warn(name + " cannot be traced: " + err.Error())
	}
	return catalog.Ranges(lineMap, 0, math.MaxInt)
}
