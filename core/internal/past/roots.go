package past

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// proof is what an edit shows of the folder in which it was made.
type proof int

const (
	noProof proof = iota
	// sameFile is a file that the agent made there, and that came here afterwards. Projects begin with the same boilerplate.
	sameFile
	// sameChange is a change that it made there to a file of this repository's, and that came here afterwards.
	sameChange
)

// findRoots learns from some edits where the session had a copy of the repository: in a work tree, or in a folder
// that is gone or on another machine. Such a folder must be proved, by one change or by most of the files written there.
func (s *session) findRoots(edits []agents.Edit) {
	made := map[string]map[string]bool{}
	for _, edit := range edits {
		switch root, how := s.rootOf(edit); {
		case how == sameChange:
			s.roots = append(s.roots, root)
		case how == sameFile && made[root] == nil:
			made[root] = map[string]bool{edit.Path: true}
		case how == sameFile:
			made[root][edit.Path] = true
		}
	}
	for _, root := range slices.Sorted(maps.Keys(made)) {
		written := map[string]bool{}
		for _, edit := range edits {
			if name, inside := workspace.Relative(root, edit.Path); inside && s.traceable(name) {
				written[name] = true
			}
		}
		if 2*len(made[root]) > len(written) {
			s.roots = append(s.roots, root)
		}
	}
	if s.inGit && s.Dir != "" && len(edits) > 0 && rootAmong(s.roots, s.Dir) == "" { // None of its files was ever committed.
		s.roots = append(s.roots, s.Dir)
	}
}

// rootOf finds a root that is not known yet.
func (s *session) rootOf(edit agents.Edit) (string, proof) {
	known, exists := rootAmong(s.roots, edit.Path), s.Store.Disk.Lstat(edit.Path).Exists
	if name, _ := workspace.Relative(known, edit.Path); known != "" && (s.history.has(name) || exists) {
		return "", noProof
	}
	if known == "" && exists && s.places.isHome(disk.Parent(edit.Path)) {
		return s.spelledRoot(disk.Parent(edit.Path)), sameChange
	}
	for at := range len(edit.Path) {
		root, name := cmp.Or(edit.Path[:at], "/"), edit.Path[at+1:]
		if edit.Path[at] != '/' || len(root) <= len(known) || !s.hasFile(name) {
			continue
		}
		// Where the session is known to be this repository's, a name that fits the folder it ran in is enough.
		commit, _ := objects.ParseID(edit.Commit)
		if rootAmong([]string{root}, cmp.Or(edit.Dir, s.Dir)) != "" && (s.inGit || known != "" || s.Store.Repo.Has(commit)) {
			return root, sameChange
		}
		if s.named || s.inGit || s.places.mayHold(root) {
			if how := s.proves(edit, name); how != noProof {
				return root, how
			}
		}
	}
	return "", noProof
}

// hasFile reports whether the repository has or had a file.
func (s *session) hasFile(name string) bool {
	if s.history.has(name) {
		return true
	}
	info := s.Store.Disk.Lstat(s.Store.Repo.Path(name))
	return info.Exists && info.Mode.IsRegular()
}

// spelledRoot is the root of a folder's work tree, as the folder spells it if it leads there through a symbolic link.
func (s *session) spelledRoot(folder string) string {
	for root := folder; disk.Parent(root) != root; root = disk.Parent(root) {
		if s.Store.Disk.Lstat(root + "/.git").Exists {
			return root
		}
	}
	return "" // The link leads to a folder below the root, so its edits must prove themselves.
}

// proves looks for an edit's new lines in the versions of a file that came after it.
func (s *session) proves(edit agents.Edit, name string) proof {
	before, after := excerpts(edit)
	text := diff.Parse([]byte(after))
	added, _ := store.MarksBetween(diff.Parse([]byte(before)), text)
	marksOf := func(blob objects.ID) store.Marks {
		version, _ := s.Store.Text(blob) // What cannot be read proves nothing.
		return store.AllMarks(version)
	}
	old := marksOf(s.history.before(name, edit.Time)[0])
	holds := func(here store.Marks) bool {
		weight, all := 0, true
		for i := range text.Len() {
			if mark := text.Mark(i); text.Weight(i) > 0 && !here.Has(mark) {
				all = false
			} else if added.Has(mark) && !old.Has(mark) {
				weight += text.Weight(i)
			}
		}
		return weight >= provingWeight && 2*added.Shared(here) > len(added) || all && weight >= leastWeight
	}
	content, _ := s.WorkFile(name, name)
	switch {
	case !holds(store.AllMarks(diff.Parse(content))) && !slices.ContainsFunc(s.history.after(name, edit.Time), func(blob objects.ID) bool { return holds(marksOf(blob)) }):
		return noProof
	case len(old) > 0 && !edit.Created && before != "":
		return sameChange
	}
	return sameFile
}
