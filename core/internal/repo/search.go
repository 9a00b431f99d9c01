package repo

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Search asks git the questions whose cost grows with the repository, until a deadline. It never goes to the network.
type Search struct {
	repo     *Repo
	deadline time.Time
	// Cut says that some answer was not whole, so what it lacks may yet exist.
	Cut bool
}

// SearchFor starts a search that may take some time.
func (r *Repo) SearchFor(limit time.Duration) *Search {
	return r.SearchUntil(r.system.Now().Add(limit))
}

// SearchUntil starts a search.
func (r *Repo) SearchUntil(deadline time.Time) *Search { return &Search{repo: r, deadline: deadline} }

func (s *Search) ask(command host.Command) []byte {
	if command.Timeout = s.deadline.Sub(s.repo.system.Now()); command.Timeout <= 0 {
		s.Cut = true
		return nil
	}
	command.Env = setEnv(command.Env, "GIT_LITERAL_PATHSPECS")
	out, err := s.repo.run(command)
	s.Cut = s.Cut || err != nil && !exitedWith(err, 1)
	return out
}

// Commits lists up to limit commits that include reaches and exclude does not, newest first.
func (s *Search) Commits(include, exclude []objects.ID, limit int) []objects.ID {
	if len(revisions(include, nil)) == 0 {
		return nil
	}
	return s.commits(revisions(include, exclude), limit)
}

// Outlying does the same for every ref and reflog.
func (s *Search) Outlying(exclude []objects.ID, limit int) []objects.ID {
	return s.commits(revisions(nil, exclude), limit, "--all", "--reflog")
}

func (s *Search) commits(input []byte, limit int, options ...string) []objects.ID {
	ids := parseIDs(s.ask(s.repo.offline(input, slices.Concat([]string{"rev-list", "--ignore-missing", maxCount(limit + 1)}, options, []string{"--stdin"})...)))
	s.Cut = s.Cut || len(ids) > limit
	return ids[:min(len(ids), limit)]
}

// Touch is a commit's change to a file. Before is its first parent's version.
type Touch struct {
	Commit        objects.ID
	Path          string
	Before, After objects.ID
}

// Touches lists the changes that some commits made to some paths or, with none, to any, in the commits' order. A merge counts where it differs from every parent.
func (s *Search) Touches(commits []objects.ID, paths []string) []Touch {
	options := []string{"-c", "--"}
	for _, name := range paths {
		options = append(options, ":(literal)"+name)
	}
	return s.touches(commits, options...)
}

// Introducing finds one of the given commits that put a blob somewhere, and the path. That is empty if none did.
func (s *Search) Introducing(commits []objects.ID, blob objects.ID) (commit objects.ID, path string) {
	for _, touch := range s.touches(commits, "--find-object="+blob.String()) {
		if touch.After == blob {
			return touch.Commit, touch.Path
		}
	}
	return objects.ID{}, ""
}

func (s *Search) touches(commits []objects.ID, options ...string) (touches []Touch) {
	const perCommand = 20_000 // What was found before the time ran out is kept.
	for chunk := range slices.Chunk(commits, perCommand) {
		args := append([]string{"diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--no-renames"}, options...)
		fields := split(s.ask(s.repo.offline(revisions(chunk, nil), args...)), "\x00")
		// Each commit's id is followed by pairs of ":<modes> <blobs> <status>" and a path.
		var commit objects.ID
		for i := 0; i+1 < len(fields); i++ {
			words := strings.Fields(fields[i])
			if len(words) < 5 {
				commit, _ = objects.ParseID(fields[i])
				continue
			}
			i++
			touch := Touch{Commit: commit, Path: fields[i]}
			touch.Before, _ = objects.ParseID(words[len(words)/2])
			touch.After, _ = objects.ParseID(words[len(words)-2])
			touches = append(touches, touch)
		}
	}
	return touches
}

// Changing lists the changes by which some commits added or removed a line that holds one of some texts, in the files with the suffix of like.
func (s *Search) Changing(commits []objects.ID, texts []string, like string) []Touch {
	patterns := make([]string, len(texts))
	for i, text := range texts {
		patterns[i] = regexp.QuoteMeta(text)
	}
	return s.touches(commits, "-G"+strings.Join(patterns, "|"), "--no-textconv", "--", "*"+path.Ext(like))
}

// Holding counts the lines that hold one of some texts, in each file of the work tree that has the suffix of like or is in one of some folders.
func (s *Search) Holding(texts []string, like string, folders []string) map[string]int {
	command := s.repo.offline([]byte(strings.Join(texts, "\n")+"\n"), "-c", "submodule.recurse=false",
		"grep", "--untracked", "--no-color", "-I", "-F", "-z", "--count", "-f", "-", "--", "*"+path.Ext(like))
	for _, folder := range folders {
		command.Args = append(command.Args, ":(literal)"+folder)
	}
	counts := map[string]int{}
	for rest := string(s.ask(command)); rest != ""; {
		var name, count string
		name, rest, _ = strings.Cut(rest, "\x00")
		count, rest, _ = strings.Cut(rest, "\n")
		counts[name], _ = strconv.Atoi(count)
	}
	return counts
}
