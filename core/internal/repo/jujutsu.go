package repo

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Snapshots lists the commits in which Jujutsu has recorded the work tree since a time, oldest first.
//
// HEAD's reflog cannot tell these from the commits that jj rewrites. But jj keeps a ref for each commit that
// it makes, and a file for each operation, which holds its description and those commits' ids as plain bytes.
// A release that stores them otherwise gives none, and then what an agent writes and commits in one call is untraced.
func (r *Repo) Snapshots(since int64) (snapshots []objects.ID) {
	operations := r.Path(".jj/repo/op_store/operations")
	names := r.writtenSince(operations, since)
	if len(names) == 0 {
		return nil
	}
	var made []objects.ID
	for _, name := range r.writtenSince(r.CommonDir+"/refs/jj/keep", since) {
		made = append(made, parseIDs([]byte(name))...)
	}
	for _, name := range names {
		operation, _ := r.disk.Read(operations + "/" + name) // What cannot be read holds no snapshot.
		if !bytes.Contains(operation, []byte("snapshot working copy")) {
			continue
		}
		// A commit that it made is a field of 20 bytes with the number 1. The others are descendants, which it rebased.
		named := func(id objects.ID) bool { return bytes.Contains(operation, append([]byte{1<<3 | 2, 20}, id[:]...)) }
		for _, id := range made {
			if commit, err := objects.ReadCommit(r, id); err == nil && named(id) && !slices.ContainsFunc(commit.Parents, named) {
				snapshots = append(snapshots, id)
			}
		}
	}
	return snapshots
}

// writtenSince lists a folder's files that are no older than a time, oldest first.
func (r *Repo) writtenSince(folder string, since int64) (recent []string) {
	if r.disk.Lstat(folder).Modified < since {
		return nil
	}
	names, _ := r.disk.Names(folder) // Then nothing is known to be new.
	paths, times := make([]string, len(names)), map[string]int64{}
	for i, name := range names {
		paths[i] = folder + "/" + name
	}
	for i, info := range r.disk.LstatAll(paths) {
		if info.Modified >= since {
			recent, times[names[i]] = append(recent, names[i]), info.Modified
		}
	}
	slices.SortStableFunc(recent, func(a, b string) int { return cmp.Compare(times[a], times[b]) })
	return recent
}
