package lang

import (
	"path"
	"strings"
	"testing"
)

func TestWhatANameImplies(t *testing.T) {
	for _, c := range []struct {
		file           string
		dialect        Dialect
		fence, subject string
	}{
		{"a/b.go", Infix, "go", ""},
		{"a/b_test.go", Infix, "go", "b"},
		{"B.PY", OneQuote, "python", ""},
		{"test_b.py", OneQuote, "python", "b"},
		{"b_test.pyi", OneQuote, "pyi", "b"},
		{"b.test.ts", JavaScript, "typescript", "b"},
		{"b.spec.tsx", JavaScript, "tsx", "b"},
		{"a/__tests__/b.mjs", JavaScript, "javascript", "b"},
		{"my__tests__/b.js", JavaScript, "javascript", ""},
		{"b.test.vue", JavaScript, "vue", ""},
		{"b.h", Infix, "c", ""},
		{"b.sh", Shell, "bash", ""},
		{"home/.bashrc", Shell, "text", ""},
		{"rs", Infix, "text", ""},
		{"Makefile", Makefile, "makefile", ""},
		{"Makefile.yml", Makefile, "yaml", ""},
		{"Makefile.md", Unknown, "markdown", ""},
		{"Dockerfile.dev", Dockerfile, "dev", ""},
		{"Dockerfile.py", OneQuote, "python", ""},
		{"Containerfile", Dockerfile, "text", ""},
		{"b.zig", Unknown, "zig", ""},
		{"b.c`", Unknown, "text", ""},
		{"b.", Unknown, "text", ""},
		{"LICENSE", Unknown, "text", ""},
	} {
		subject, _ := OfSuffix(strings.TrimPrefix(path.Ext(c.file), ".")).Subject(c.file)
		if dialect, fence := DialectOfName(c.file), Fence(c.file); dialect != c.dialect || fence != c.fence || subject != c.subject {
			t.Errorf("got %v, %q and %q for %+v", dialect, fence, subject, c)
		}
	}
}

func TestShebangs(t *testing.T) {
	for content, want := range map[string]Dialect{
		"#!/bin/sh\n": Shell, "#!/usr/bin/env -S python3.12 -u": OneQuote, "#! /usr/bin/node": JavaScript,
		"#!/usr/bin/perl\nsh": Unknown, "#!1": Unknown, "# sh": Unknown,
	} {
		if got := DialectOfShebang([]byte(content)); got != want {
			t.Errorf("%q: got %v, want %v", content, got, want)
		}
	}
}

func TestEveryRowCanBeReached(t *testing.T) {
	for _, l := range table {
		for suffix := range strings.FieldsSeq(l.Suffixes) {
			if OfSuffix(suffix).Suffixes != l.Suffixes || suffix != strings.ToLower(suffix) {
				t.Errorf("the suffix %s is in two rows, or has capitals", suffix)
			}
		}
		for suffix := range l.Fences {
			if OfSuffix(suffix).Suffixes != l.Suffixes {
				t.Errorf("the fence of %s is in another row than the suffix", suffix)
			}
		}
	}
}
