package lang

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Symbol is a name that a file declares.
type Symbol struct {
	Name string
	// Start and End are the lines, from 0, of its declaration and of the next one.
	Start, End int
	// Member is a method or a nested declaration, and Value a constant or a variable.
	Member, Value bool
	// Shape is a TypeScript type or interface, which only describes other code.
	Shape bool
	// Private is known from a keyword or from the language's habit of naming.
	Private bool
}

var (
	modifiers = strings.Fields(`export default pub public private protected internal static final abstract async sealed open data
		partial override virtual inline extern unsafe declare suspend typedef local readonly`)
	definers = strings.Fields(`func def defp defmodule function fn fun sub class struct enum interface trait type module object
		record protocol`)
	binders    = strings.Fields(`const let var val`)
	statements = strings.Fields(`if else for foreach while switch return catch new throw await case do go defer with using try yield
		assert elif import from`)
)

// Symbols finds declarations by the look of their first lines, which is much the same in the common languages.
func Symbols(file, text string) []Symbol {
	l := Of(file)
	if strings.HasPrefix(l.Suffixes, "css") || !l.Dialect.IsInfix() && l.Dialect != Shell && !slices.Contains([]string{".lua", ".ex", ".exs", ".zig", ".jl"}, path.Ext(file)) {
		return nil
	}
	var symbols []Symbol
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		s, ok := declared(line)
		if !ok {
			continue
		}
		if path.Ext(file) == ".go" {
			if line[0] == '\t' {
				continue
			}
			s.Private = s.Private || !isCapital(s.Name)
		} else if l.Imports == ScriptImports && !s.Member {
			s.Private = !strings.HasPrefix(line, "export")
			s.Shape = strings.Contains(" "+line, " type "+s.Name) || strings.Contains(" "+line, " interface "+s.Name)
		}
		if len(symbols) > 0 {
			symbols[len(symbols)-1].End = i
		}
		s.Start, s.End = i, len(lines)
		symbols = append(symbols, s)
	}
	return symbols
}

func declared(line string) (s Symbol, ok bool) {
	rest := strings.TrimSpace(line)
	s.Member = rest != "" && line[0] != rest[0]
	word, rest := cutName(rest)
	for slices.Contains(modifiers, word) {
		s.Private = s.Private || word == "private"
		word, rest = cutName(strings.TrimPrefix(rest, "(crate)"))
	}
	switch {
	case word == "" || slices.Contains(statements, word):
	case slices.Contains(definers, word):
		if word == "func" && strings.HasPrefix(rest, "(") {
			var receiver string
			receiver, rest, _ = strings.Cut(rest, ")")
			s.Member, s.Private = true, !slices.ContainsFunc(Identifiers(receiver), isCapital)
		}
		if s.Name, rest = cutName(strings.TrimPrefix(strings.TrimPrefix(rest, "self."), "*")); rest == "," {
			s.Name = "" // An item of a list of imports.
		}
	case slices.Contains(binders, word):
		if !s.Member {
			s.Name, _ = cutName(rest)
			// A function's parameters may run over several lines.
			_, value, _ := strings.Cut(rest, "= ")
			value = strings.TrimPrefix(value, "async ")
			s.Value = !strings.Contains(rest, "=>") && value != "(" && value != "({" && !strings.HasPrefix(value, "function")
		}
	case !s.Member && strings.HasPrefix(rest, "= "):
		s.Name, s.Value = word, true
	case strings.HasSuffix(rest, "{") || !s.Member && rest != "" && rest[0] != '(' && strings.HasSuffix(rest, ")"):
		// A function with no keyword, as in C, Java or a shell.
		if head, tail, call := strings.Cut(word+" "+rest, "("); call && !strings.ContainsAny(head, `=."`) && !strings.ContainsAny(tail, `("'`) &&
			strings.Contains(tail, ")") && !strings.Contains(tail, "=>") {
			names := Identifiers(head)
			s.Name = names[len(names)-1]
		}
	}
	s.Private = s.Private || strings.HasPrefix(s.Name, "_")
	return s, s.Name != ""
}

func isCapital(name string) bool { return unicode.IsUpper([]rune(name)[0]) }

func cutName(text string) (name, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeftFunc(text, inName)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// Of finds a file's language by its suffix.
func Of(file string) Language {
	return OfSuffix(strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")))
}

// IsProse reports whether a file's name says that it is written for people.
func IsProse(file string) bool {
	name := path.Base(file)
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc"}, strings.ToLower(path.Ext(name))) && name != "CMakeLists.txt" ||
		path.Ext(name) == "" && name == strings.ToUpper(name)
}

// Tested is the name, without folder or suffix, of what a file of code tests, if it is named as a test.
func Tested(file string) (subject string, ok bool) {
	l := Of(file)
	if l.Tests == "" && l.Dialect != Unknown {
		l.Tests = "test_* *_test *_spec *Tests *Test *Spec *.test *.spec"
	}
	subject, ok = l.Subject(file)
	return subject, ok && subject != ""
}
