package imports

import (
	"path"
	"slices"
	"strings"
)

const nodeLibrary = `assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
	events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
	string_decoder timers tls tty url util v8 vm wasi worker_threads zlib`

func (s *scanner) script(t tokens) {
	for i := range t {
		specifier, ok := t.literal(i)
		if !ok {
			continue
		}
		keyword := i - 1
		called := t.at(keyword) == "(" && (t.at(i+1) == ")" || t.at(i+1) == ",")
		if called {
			keyword--
		}
		word := t.at(keyword)
		if (word == "import" || word == "require" && called || word == "from" && !called) && t.at(keyword-1) != "." {
			s.specifier(specifier)
		}
	}
	s.tests(s.suffixes...)
}

func (s *scanner) specifier(specifier string) {
	parts := strings.Split(specifier, "/")
	switch first := parts[0]; {
	case first == "." || first == "..":
		s.scriptFile(path.Join(path.Dir(s.name), specifier))
	case first == "" || first == "@" || strings.ContainsAny(specifier, ":#~${ \n") || listed(nodeLibrary, first):
		// A scheme, an alias that only the build knows, a template, or Node's own.
	case first[0] == '@' && len(parts) > 1:
		s.scriptPackage(first+"/"+parts[1], parts[2:])
	default:
		s.scriptPackage(first, parts[1:])
	}
}

// scriptFile adds the file that a path in an import means, and reports whether there is one.
func (s *scanner) scriptFile(file string) bool {
	candidates := []string{file}
	// TypeScript imports a file by the name that it will have once compiled.
	for _, base := range []string{file, strings.TrimSuffix(file, path.Ext(file)), path.Join(file, "index")} {
		for _, suffix := range s.suffixes {
			candidates = append(candidates, base+"."+suffix)
		}
	}
	return s.add(&s.Files, candidates...)
}

func (s *scanner) scriptPackage(name string, subpath []string) {
	if m, own := s.workspace[name]; !own || !slices.ContainsFunc(m.entries(path.Join(subpath...)), s.scriptFile) {
		s.Packages = append(s.Packages, name)
	}
}
