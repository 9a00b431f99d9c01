// Package imports tells what a Go, JavaScript, TypeScript or Python file
// imports and tests. It reports only what the text says and the tree confirms.
package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// Tree is the work tree. Its paths start at the root.
type Tree interface {
	IsFile(name string) bool
	IsFolder(name string) bool
	// Text is empty for a file that cannot be read.
	Text(name string) string
}

// Found is what a file refers to. Each list is sorted.
type Found struct {
	// Packages are from outside the tree, and not of the language's own library.
	Packages []string
	// Files are the tree's files that it imports; in Go, folders.
	Files []string
	// Tested are the files that it tests.
	Tested []string
}

type scanner struct {
	Found
	tree      Tree
	workspace Workspace
	name      string
	language  lang.Language
	suffixes  []string
}

var readers = map[lang.Reader]func(*scanner, tokens){
	lang.GoImports: (*scanner).golang, lang.ScriptImports: (*scanner).script, lang.PythonImports: (*scanner).python,
}

// Scan reads a file's text. In another language it finds nothing.
func Scan(tree Tree, name, text string) Found { return Workspace{}.Scan(tree, name, text) }

// Scan also follows an import of one of the workspace's packages to its file.
func (w Workspace) Scan(tree Tree, name, text string) Found {
	l := lang.OfSuffix(strings.TrimPrefix(path.Ext(name), "."))
	s := &scanner{tree: tree, workspace: w, name: name, language: l, suffixes: strings.Fields(l.Suffixes)}
	if read := readers[l.Imports]; read != nil {
		read(s, lex(text, l))
	}
	for _, list := range []*[]string{&s.Packages, &s.Files, &s.Tested} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	s.Files = slices.DeleteFunc(s.Files, func(file string) bool { return file == name })
	return s.Found
}

// add takes the first of the candidates that is a file.
func (s *scanner) add(list *[]string, candidates ...string) bool {
	i := slices.IndexFunc(candidates, s.tree.IsFile)
	if i >= 0 {
		*list = append(*list, candidates[i])
	}
	return i >= 0
}

// tests finds what the file is about if it is named as a test: the imported file of that name, or else one beside it.
func (s *scanner) tests(suffixes ...string) {
	subject, ok := s.language.Subject(s.name)
	if !ok {
		return
	}
	for _, file := range s.Files {
		if stem(file) == subject || path.Base(path.Dir(file)) == subject && (stem(file) == "index" || stem(file) == "__init__") {
			s.Tested = append(s.Tested, file)
		}
	}
	for _, suffix := range suffixes {
		if len(s.Tested) == 0 {
			s.add(&s.Tested, path.Join(path.Dir(s.name), subject+"."+suffix))
		}
	}
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// folders lists the one that holds a file and those above it, up to the root, which is ".".
func folders(name string) []string {
	var all []string
	for name != "." {
		name = path.Dir(name)
		all = append(all, name)
	}
	return all
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
