package capture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// maxMentioned is how many of a command line's paths are looked at.
const maxMentioned = 32

// reached lists the other work trees that a shell call is known to work in: that
// of its folder, and those that its command names if they lie inside the home
// work tree or are linked to it. Scanning any more would be slow, and would
// claim what people do there meanwhile.
func (r *recording) reached() (stores []*store.Store) {
	dir := disk.Abs(r.dir, cmp.Or(r.event.Dir, "."))
	roots := []string{r.home.Repo.Root}
	for i, path := range append([]string{dir}, mentionedPaths(dir, r.event.Command)...) {
		if i == 0 && r.event.Dir == "" {
			continue
		}
		root := r.registry.RootOf(path)
		if root == "" || slices.Contains(roots, root) {
			continue
		}
		roots = append(roots, root)
		s, err := r.registry.At(root)
		if err != nil {
			continue // The command may only read there.
		}
		if _, inside := workspace.Relative(r.home.Repo.Root, root); i == 0 || inside || s.Repo.CommonDir == r.home.Repo.CommonDir {
			stores = append(stores, s)
		}
	}
	return stores
}

// mentionedPaths guesses the absolute paths in a command line, following its cd. It expands nothing.
func mentionedPaths(dir, command string) (paths []string) {
	previous, start, windows := "", dir, disk.Volume(dir) != ""
	for _, word := range shellWords(command) {
		enters := previous == "cd" || previous == "pushd"
		if enters && word == "-" || word == "popd" {
			dir = start
		} else if enters || previous == "-C" || strings.Contains(word, "/") || windows && strings.Contains(word, `\`) {
			if windows && len(word) > 2 && word[0] == '/' && word[2] == '/' {
				word = word[1:2] + ":" + word[2:] // Git Bash spells C:/work as /c/work.
			}
			path := disk.Abs(dir, word)
			if enters {
				dir = path
			}
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		if previous = word; len(paths) == maxMentioned {
			break
		}
	}
	return paths
}

func shellWords(command string) (words []string) {
	var word []byte
	var quote byte
	for i := 0; i <= len(command); i++ {
		switch {
		case i == len(command) || quote == 0 && strings.IndexByte(" \t\r\n;&|()<>=", command[i]) >= 0:
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
		case quote != 0 && command[i] == quote:
			quote = 0
		case quote == 0 && (command[i] == '"' || command[i] == '\''):
			quote = command[i]
		case quote == 0 && strings.HasPrefix(command[i:], `\ `):
			word, i = append(word, ' '), i+1
		default:
			word = append(word, command[i])
		}
	}
	return words
}
