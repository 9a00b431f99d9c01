package capture

import (
	"errors"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// snapshot is the whole code base at one moment.
type snapshot struct {
	Base objects.ID `json:"base,omitzero"`
	Tree objects.ID `json:"tree"`
	// Skipped lists files, and folders of untracked files, that the tree does not show as they were.
	Skipped []gitpath.Path `json:"skipped,omitempty"`
	// Flooded is those of the folders whose tracked files it does not show either.
	Flooded []gitpath.Path `json:"flooded,omitempty"`
	// Bulky lists the files of which the store may have only a spare copy.
	Bulky []gitpath.Path `json:"bulky,omitempty"`
	// Uncopied is those of them for which the budget has no room.
	Uncopied []gitpath.Path `json:"uncopied,omitempty"`
}

// scanned is a snapshot, and what else the scan found.
type scanned struct {
	snapshot
	repo.Status
	// read is the files that were taken from the disk and not from git.
	read map[string]objects.Entry
}

// knownFile spares a scan from reading a file that has not changed since the last.
type knownFile struct {
	Info host.Info
	ID   objects.ID
	Mode filemode.FileMode
	Bulk bulk `json:",omitempty"`
}

func snapshotPath(s *store.Store) string { return s.Dir + "/state/" + s.Repo.Name() + ".json" }

// lastSnapshot is the work tree's latest, or the zero snapshot.
func lastSnapshot(s *store.Store) snapshot {
	var last snapshot
	if s.Disk.ReadJSON(snapshotPath(s), &last) != nil {
		return snapshot{}
	}
	return last
}

// scan takes a snapshot: git says which files differ from HEAD, and only those are read.
func (r *recording) scan(s *store.Store, closing bool) (scanned, error) {
	cache := s.CacheDir() + "/scan/" + s.Repo.Name()
	status, err := s.Repo.Status(cache)
	if err != nil {
		return scanned{}, err
	}
	result := scanned{Status: status, snapshot: snapshot{Base: status.Head}}
	edits, modes := map[string]objects.Entry{}, map[string]filemode.FileMode{}
	var paths []string
	for _, changed := range status.Changed {
		if changed.OnDisk {
			paths, modes[changed.Path] = append(paths, changed.Path), changed.Mode
		} else if changed.Staged.Mode != filemode.Submodule {
			edits[changed.Path] = changed.Staged
		}
	}
	lstat := func(paths []string) []host.Info { return lstatAll(s, paths) }
	untracked, crowded := limitUntracked(status.Untracked, lstat)
	paths, flooded := limitUntracked(paths, lstat)
	faults, err := r.readChanged(newKeeper(s, closing), &result, cache+"/files-2.json", append(paths, untracked...), modes)
	if err != nil {
		return result, err
	}
	for _, folder := range crowded {
		faults[folder] = errCrowded
	}
	for _, folder := range flooded {
		faults[folder], result.Flooded = errFlooded, append(result.Flooded, gitpath.Path(folder))
	}
	maps.Copy(edits, result.read)
	head, err := objects.ReadCommit(s, status.Head)
	if err != nil {
		return result, err
	}
	if result.Tree, err = objects.Patch(s, head.Tree, edits); err != nil {
		return result, err
	}

	last := lastSnapshot(s)
	for _, path := range slices.Sorted(maps.Keys(faults)) {
		result.Skipped = append(result.Skipped, gitpath.Path(path))
		if !slices.Contains(last.Skipped, gitpath.Path(path)) {
			r.warn("%s is not traced: %v", "./"+path, faults[path])
		}
	}
	if len(result.Uncopied) > 0 && len(last.Uncopied) == 0 {
		r.warn("to stay within its budget, the store keeps no copy of large binary files such as ./%s, so a shell call that changes one is not traced there: "+
			"ignore or commit them, or raise tracelet.store.budget", result.Uncopied[0])
	}
	if reflect.DeepEqual(last, result.snapshot) {
		return result, nil
	}
	return result, s.Disk.ReplaceJSON(snapshotPath(s), result.snapshot)
}

// readChanged stores the files that may have changed since the last scan, and remembers them for the next.
func (r *recording) readChanged(k *keeper, into *scanned, memo string, paths []string, modes map[string]filemode.FileMode) (faults map[string]error, err error) {
	s, known, next := k.Store, gitpath.Map[knownFile]{}, gitpath.Map[knownFile]{}
	if s.Disk.ReadJSON(memo, &known) != nil {
		clear(known)
	}
	into.read, faults = map[string]objects.Entry{}, map[string]error{}
	now := r.system.Now()
	for i, info := range lstatAll(s, paths) {
		path := paths[i]
		file, ok := known[gitpath.Path(path)]
		if !ok || file.Info != info || !k.has(file) {
			file, err = k.keep(path, info, modes[path])
			if fault, ok := errors.AsType[unreadable](err); ok {
				faults[path] = fault
				continue
			}
			if err != nil {
				return nil, err
			}
			runtime.Gosched()
		}
		into.read[path] = objects.Entry{Mode: file.Mode, ID: file.ID}
		k.list(gitpath.Path(path), file, &into.snapshot)
		if info.Exists && settled(info, now) {
			next[gitpath.Path(path)] = file
		}
	}
	if !maps.Equal(known, next) {
		_ = s.Disk.ReplaceJSON(memo, next) // Without it the next scan is only slower.
	}
	return faults, nil
}

// settled reports whether a file is old enough that another write would show in its times.
func settled(info host.Info, now time.Time) bool {
	tick := 50 * time.Millisecond
	if info.Modified%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(0, max(info.Modified, info.Changed))) > tick
}

// hides reports whether a snapshot cannot vouch for its side of a delta.
func (s snapshot) hides(delta objects.Delta) bool {
	return slices.ContainsFunc(s.Skipped, func(skipped gitpath.Path) bool {
		unseen := !delta.Before.Exists() || !delta.After.Exists() || slices.Contains(s.Flooded, skipped)
		return delta.Path == string(skipped) || unseen && gitpath.Within(delta.Path, string(skipped))
	})
}
