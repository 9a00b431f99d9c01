// Package lang is the one table of languages. A new language is one row.
package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// Dialect is what a language says about which differences are mere layout. Package diff applies it.
type Dialect uint8

// The dialects.
const (
	Unknown    Dialect = iota
	Infix              // code with the usual operators and numbers
	OneQuote           // the same, and ' and " never differ in meaning
	Notebook           // the same, in the JSON strings of a list
	JavaScript         // as OneQuote, and every operator's precedence is known
	Shell              // a space ends a word, and the two quotes differ
	Makefile           // shell in recipes
	Dockerfile         // shell in RUN
	Dialects           // how many there are
)

// IsInfix reports whether the dialect has the usual operators and numbers.
func (d Dialect) IsInfix() bool { return Infix <= d && d <= JavaScript }

// Reader names one of the readers in package imports. The zero Reader is none.
type Reader uint8

// The readers.
const (
	GoImports Reader = iota + 1
	ScriptImports
	PythonImports
)

// Language is a row of the table. Spaces separate the members of its lists.
type Language struct {
	// Suffixes end a file's name after a dot, or are the whole name. An import tries them in this order.
	Suffixes string
	// Stems start a name whose suffix implies no dialect, as in Dockerfile.dev. Prose has no stems: Makefile.md is about one.
	Stems string
	Prose bool
	// Programs run a script that names them after "#!".
	Programs string
	// Fences names the suffixes, or the whole names, that Markdown's highlighters know by another word.
	Fences  fences
	Dialect Dialect
	Imports Reader
	// Comments is what the reader of imports skips.
	Comments Comments
	// Tests match the end of a test's path without its suffix. The star is the name of what it tests.
	Tests string
}

// Comments is what starts a comment that ends with its line, and what opens and closes one that need not.
type Comments struct{ Line, Open, Close string }

type fences = map[string]string

var slashes = Comments{"//", "/*", "*/"}

var table = []Language{
	{Suffixes: "go", Dialect: Infix, Imports: GoImports, Comments: slashes, Tests: "*_test"},
	{
		Suffixes: "ts tsx js jsx mts mjs cts cjs", Programs: "node bun deno", Dialect: JavaScript,
		Fences:  fences{"ts": "typescript", "js": "javascript", "mjs": "javascript", "cjs": "javascript"},
		Imports: ScriptImports, Comments: slashes, Tests: "*.spec.test *.test *.spec __tests__/*",
	},
	{
		Suffixes: "py pyi", Programs: "python", Dialect: OneQuote, Fences: fences{"py": "python"},
		Imports: PythonImports, Comments: Comments{Line: "#"}, Tests: "test_* *_test",
	},
	{Suffixes: "ipynb", Dialect: Notebook},
	{Suffixes: "vue svelte astro", Dialect: JavaScript},
	{Suffixes: "css scss less", Dialect: OneQuote},
	{Suffixes: "c h cc cpp cxx hpp", Dialect: Infix, Fences: fences{"h": "c", "cc": "cpp", "hpp": "cpp"}},
	{Suffixes: "cs", Dialect: Infix, Fences: fences{"cs": "csharp"}},
	{Suffixes: "kt", Dialect: Infix, Fences: fences{"kt": "kotlin"}},
	{Suffixes: "rb", Dialect: Infix, Fences: fences{"rb": "ruby"}},
	{Suffixes: "rs", Dialect: Infix, Fences: fences{"rs": "rust"}},
	{Suffixes: "dart groovy java php pl scala swift", Dialect: Infix},
	{
		Suffixes: "sh bash zsh ksh dash bats bashrc bash_profile bash_aliases zshrc zshenv zprofile profile envrc",
		Programs: "sh ash bash dash ksh mksh zsh bats", Dialect: Shell, Fences: fences{"sh": "bash"},
	},
	{Suffixes: "mk mak makefile gnumakefile", Stems: "makefile", Dialect: Makefile, Fences: fences{"makefile": "makefile"}},
	{Suffixes: "dockerfile containerfile", Stems: "dockerfile containerfile", Dialect: Dockerfile, Fences: fences{"dockerfile": "dockerfile"}},
	{Suffixes: "md", Prose: true, Fences: fences{"md": "markdown"}},
	{Suffixes: "yml", Fences: fences{"yml": "yaml"}},
	{Suffixes: "txt", Fences: fences{"txt": "text"}},
}

// find gives the row whose list has a word, or else the zero Language.
func find(word string, list func(*Language) string) Language {
	for i := range table {
		if members := list(&table[i]); strings.Contains(members, word) && slices.Contains(strings.Fields(members), word) {
			return table[i]
		}
	}
	return Language{}
}

// OfSuffix finds the language of a suffix, which has no dot. Case counts.
func OfSuffix(suffix string) Language {
	return find(suffix, func(l *Language) string { return l.Suffixes })
}

// DialectOfName is the dialect that a file's name implies.
func DialectOfName(file string) Dialect {
	name := strings.ToLower(path.Base(file))
	l := OfSuffix(name[strings.LastIndexByte(name, '.')+1:])
	if stem, _, _ := strings.Cut(name, "."); l.Dialect == Unknown && !l.Prose {
		l = find(stem, func(l *Language) string { return l.Stems })
	}
	return l.Dialect
}

// DialectOfShebang is the dialect of the program that a script's first line names.
func DialectOfShebang(content []byte) Dialect {
	if !bytes.HasPrefix(content, []byte("#!")) {
		return Unknown
	}
	line, _, _ := bytes.Cut(content[2:min(len(content), 256)], []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		program := strings.TrimRight(path.Base(word), "0123456789.")
		if l := find(program, func(l *Language) string { return l.Programs }); l.Dialect != Unknown {
			return l.Dialect
		}
	}
	return Unknown
}

// Fence is the info string of a Markdown fence around a file. Highlighters know most languages by their suffix.
func Fence(file string) string {
	name := strings.ToLower(path.Base(file))
	suffix := name[strings.LastIndexByte(name, '.')+1:]
	switch fence := OfSuffix(suffix).Fences[suffix]; {
	case fence == name, fence != "" && fence != suffix && name != suffix:
		return fence
	case suffix == "" || strings.TrimPrefix(name, ".") == suffix || strings.Trim(suffix, "abcdefghijklmnopqrstuvwxyz0123456789") != "":
		return "text"
	}
	return suffix
}

// Subject is the name, without folder or suffix, of what a file tests, if it is named as a test.
func (l Language) Subject(file string) (subject string, ok bool) {
	for pattern := range strings.FieldsSeq(l.Tests) {
		folder, name := path.Split(pattern)
		prefix, suffix, _ := strings.Cut(name, "*")
		rest, starts := strings.CutPrefix(strings.TrimSuffix(path.Base(file), path.Ext(file)), prefix)
		if subject, ok = strings.CutSuffix(rest, suffix); starts && ok && (folder == "" || folder == path.Base(path.Dir(file))+"/") {
			return subject, true
		}
	}
	return "", false
}

// IsLock reports whether a file's name says that a package manager pins versions in it.
func IsLock(file string) bool {
	const names = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum packages.lock.json Package.resolved .terraform.lock.hcl"
	return slices.Contains(strings.Fields(names), path.Base(file)) || path.Ext(file) == ".lock" || path.Ext(file) == ".lockfile"
}
