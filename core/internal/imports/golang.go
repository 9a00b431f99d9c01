package imports

import (
	"path"
	"strings"
)

func (s *scanner) golang(t tokens) {
	root, module, required := s.goModule()
	for i := 0; i < len(t) && !listed("func type var const", t[i]); i++ {
		imported, ok := t.literal(i) // Before the first declaration, every string is an import's path.
		if !ok {
			continue
		}
		host, _, _ := strings.Cut(imported, "/")
		owner := ""
		for _, candidate := range append(required, module) {
			if len(candidate) > len(owner) && strings.HasPrefix(imported+"/", candidate+"/") {
				owner = candidate
			}
		}
		switch folder := path.Join(root, imported[len(owner):]); {
		case owner == "" && strings.Contains(host, "."):
			s.Packages = append(s.Packages, imported)
		case owner != "" && owner != module:
			s.Packages = append(s.Packages, owner)
		case owner != "" && folder != path.Dir(s.name) && s.tree.IsFolder(folder):
			s.Files = append(s.Files, folder)
		}
	}
	if subject, ok := s.language.Subject(s.name); ok {
		s.add(&s.Tested, path.Join(path.Dir(s.name), subject+".go"))
	}
}

// goModule reads the nearest go.mod.
func (s *scanner) goModule() (root, module string, required []string) {
	for _, root = range folders(s.name) {
		for line := range strings.Lines(s.tree.Text(path.Join(root, "go.mod"))) {
			switch words := strings.Fields(strings.TrimPrefix(line, "require ")); {
			case len(words) >= 2 && words[0] == "module":
				module = strings.Trim(words[1], `"`)
			case len(words) >= 2 && strings.HasPrefix(words[1], "v"):
				required = append(required, words[0])
			}
		}
		if module != "" {
			break
		}
	}
	return root, module, required
}
