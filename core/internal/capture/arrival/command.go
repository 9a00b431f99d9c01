package arrival

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/shell"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Command is what a command line tells of where its content can come from. It holds none of its text.
type Command struct {
	// Mentioned tells whether it has "git" or "jj" in it. It is nil when the command is not known.
	Mentioned *bool `json:"mentioned,omitempty"`
	// History is as in shell.Reading.
	History bool `json:"history,omitempty"`
	// Commits and Blobs are those that it names, as they were before the call.
	Commits []objects.ID   `json:"commits,omitempty"`
	Blobs   []store.Source `json:"blobs,omitempty"`
	// Files and Folders are those of the work tree that it names.
	Files   []gitpath.Path `json:"files,omitempty"`
	Folders []gitpath.Path `json:"folders,omitempty"`
	// Typed is its own lines, which the model wrote.
	Typed store.Marks `json:"typed,omitempty"`
}

// ReadCommand looks at a command line that runs in a folder, which holds no symbolic link.
func ReadCommand(s *store.Store, line, dir, home string) (c Command) {
	if line == "" {
		return c
	}
	reading := shell.Reads(line, dir, home)
	exported := usesExport(s, reading, func() []string { return shell.Touched(line, dir, home) })
	c.Mentioned, c.History = new(exported || strings.Contains(line, "git") || strings.Contains(line, "jj")), reading.History || exported
	c.Typed, _ = store.MarksBetween(diff.Parse(nil), diff.Parse([]byte(line)))
	c.notePaths(s, reading.Paths)
	c.noteRevisions(s, reading.Revisions)
	return c
}

func (c *Command) notePaths(s *store.Store, paths []string) {
	root := s.Repo.Path("")
	for i, name := range paths {
		if wildcard := strings.IndexAny(name, "*?[$"); wildcard >= 0 && strings.HasPrefix(name, root) {
			paths[i] = path.Dir(name[:wildcard+1])
			paths = append(paths, matching(s, paths[i], name[len(paths[i])+1:])...)
		}
	}
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(name string) bool { return !strings.HasPrefix(name+"/", root) })
	for i, info := range s.Disk.LstatAll(paths) {
		switch name := gitpath.Path(paths[i][min(len(root), len(paths[i])):]); {
		case info.Mode.IsDir():
			c.Folders = append(c.Folders, name)
		case info.Exists:
			c.Files = append(c.Files, name)
		}
	}
}

// matching lists the files of a folder that a word may stand for. A variable may stand for anything.
func matching(s *store.Store, folder, pattern string) (paths []string) {
	if start, _, variable := strings.Cut(pattern, "$"); variable && start+path.Ext(pattern) == "" {
		return nil
	} else if variable {
		pattern = start + "*" + path.Ext(pattern)
	}
	names, _ := s.Disk.Names(folder) // The word may be no path at all.
	for _, name := range names {
		if matches, _ := path.Match(pattern, name); matches && len(paths) < maxMatches {
			paths = append(paths, folder+"/"+name)
		}
	}
	return paths
}

// usesExport reports whether a command names a place outside the work tree into which an earlier one may have put
// content from history, as `git show OLD:f >/tmp/f` does. If it reads history itself, its own such places are noted.
func usesExport(s *store.Store, reading shell.Reading, touched func() []string) bool {
	file := s.Dir + "/state/" + s.Repo.Name() + ".exports.json"
	var exports []string                // Digests, since any word of a command line may be taken for a path.
	_ = s.Disk.ReadJSON(file, &exports) // There is none at first.
	digest := func(name string) string { return objects.Digest(name)[:16] }
	within := func(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }
	if !reading.History {
		return len(exports) > 0 && slices.ContainsFunc(reading.Paths, func(name string) bool {
			return !within(name, s.Repo.Root) && (slices.Contains(exports, digest(name)) || slices.Contains(exports, digest(path.Dir(name))))
		})
	}
	known := len(exports)
	for _, name := range touched() {
		// A folder at the top, such as /tmp, holds everyone's files.
		if !within(name, s.Repo.Root) && !within(s.Repo.Root, name) && strings.Count(name, "/") > 1 && !within(name, "/dev") && !slices.Contains(exports, digest(name)) {
			exports = append(exports, digest(name))
		}
	}
	if len(exports) > known {
		_ = s.Disk.ReplaceJSON(file, exports[max(0, len(exports)-maxExports):]) // The call is traced all the same.
	}
	return false
}

func (c *Command) noteRevisions(s *store.Store, words []string) {
	var names []string
	for _, word := range words {
		if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
			word = value
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(word, "...", ".."), "..") {
			// ":/text" would search every commit's message.
			if name != "" && name[0] != '-' && !strings.HasPrefix(name, ":/") && !strings.ContainsAny(name, " \r\n") {
				names = append(names, name)
			}
		}
	}
	var asked []string
	for _, name := range names {
		revision, _, _ := strings.Cut(name, ":")
		asked = append(asked, revision+"^{commit}", name)
	}
	ids := s.Repo.Lookup(asked)
	for i, name := range names {
		commit, object := ids[2*i], ids[2*i+1]
		if _, file, _ := strings.Cut(name, ":"); file == "" && !commit.IsZero() {
			c.Commits = append(c.Commits, commit)
		} else if blob, err := s.Repo.Read(object); err == nil && file != "" && blob.Type == plumbing.BlobObject {
			c.Blobs = append(c.Blobs, store.Source{Commit: commit, Path: gitpath.Path(path.Clean(file)), Blob: object})
		}
	}
}
