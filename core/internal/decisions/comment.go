package decisions

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// header is the first sentence of the comment that opens a file, past licences and notes to tools.
func header(lines []string, symbols []lang.Symbol) string {
	for i := 0; i < len(lines); {
		body, end := commentAt(lines, i)
		if line := strings.TrimSpace(lines[i]); end == i {
			if line != "" && !hasPrefix(line, "#!", "<?", `"use `, "'use ", "---", "package ", "#pragma", "set -") {
				return ""
			}
			i++
			continue
		}
		// A comment just above a declaration is that one's, unless its form says otherwise.
		attached := slices.ContainsFunc(symbols, func(s lang.Symbol) bool { return s.Start == end }) &&
			!hasPrefix(lines[i], `"""`, "'''", "//!") && !strings.Contains(body, "@file")
		// A line comment just above an import is that import's, if it speaks of what is imported.
		if end < len(lines) && hasPrefix(lines[i], "//") && hasPrefix(lines[end], "import ") &&
			slices.ContainsFunc(lang.Identifiers(lines[end]), func(name string) bool { return strings.HasPrefix(body, name+" ") }) {
			return ""
		}
		if doc := describes(body); doc != "" && !attached {
			return doc
		}
		i = end
	}
	return ""
}

// commentAt reads the comment or docstring that starts on a line. End is the line after it, or the same line if there is none.
func commentAt(lines []string, start int) (body string, end int) {
	first := strings.TrimSpace(lines[start])
	if hasPrefix(first, `r"""`, `u"""`) {
		first = first[1:]
	}
	for _, marks := range [][2]string{{"/*", "*/"}, {`"""`, `"""`}, {"'''", "'''"}, {"<!--", "-->"}, {"--[[", "]]"}, {"{-", "-}"}, {"(*", "*)"}, {"<#", "#>"}, {"=begin", "=end"}} {
		if line, ok := strings.CutPrefix(first, marks[0]); ok {
			for end = start + 1; ; end++ {
				text, _, closed := strings.Cut(line, marks[1])
				if body += strings.TrimLeft(text, " \t*!") + "\n"; closed || end == len(lines) {
					return body, end
				}
				line = lines[end]
			}
		}
	}
	for end = start; end < len(lines); end++ {
		line := strings.TrimSpace(lines[end]) + " "
		if !hasPrefix(line, "//", "# ", "##", "-- ", ";", "% ") {
			break
		}
		body += strings.TrimLeft(line, "/#-;%! ") + "\n"
	}
	return body, end
}

// describes is the first sentence of a comment, if that is about the code.
func describes(comment string) string {
	var kept []string
	for line := range strings.Lines(comment) {
		line = strings.TrimSpace(strings.NewReplacer("<summary>", "", "</summary>", "").Replace(line))
		for _, tag := range []string{"@fileoverview", "@file", "@brief", "@description"} {
			line = strings.TrimSpace(strings.TrimPrefix(line, tag))
		}
		lower := strings.ToLower(line)
		switch {
		case hasPrefix(lower, "copyright", "(c)", "©", "licensed ", "mit license", "the mit license", "this program is free", "permission is hereby",
			"use of this source", "this source code is", "code generated", "todo", "fixme"):
			return firstSentence(strings.Join(kept, " "))
		case len(kept) > 0 && startsAnew(kept[len(kept)-1], line) && len(strings.Fields(strings.Join(kept, " "))) < 3:
			kept = []string{line} // A bare name stood above the description.
		case len(kept) > 0 && startsAnew(kept[len(kept)-1], line):
			return firstSentence(strings.Join(kept, " "))
		case len(lang.Identifiers(line)) == 0 || hasPrefix(line, "──", "==", "--") || len(kept) == 0 && !strings.Contains(line, " ") && path.Ext(line) != "" && len(path.Ext(line)) > 1 ||
			hasPrefix(lower, "@", "spdx-", "go:", "+build", "-*-", "*- ", "coding", "vim:", "eslint", "prettier-", "biome-", "nolint", "pylint:", "ruff:", "flake8:",
				"mypy:", "type:", "noqa", "shellcheck", "frozen_string", "typed:", "syntax=", "<reference", "yaml-language", "author", "created by", "usage:", "run:", "requires:"):
			if len(kept) > 0 {
				return firstSentence(strings.Join(kept, " "))
			}
		default:
			kept = append(kept, line)
		}
	}
	return firstSentence(strings.Join(kept, " "))
}

// startsAnew reports whether a comment's line opens a sentence, though the line before has no full stop.
func startsAnew(before, line string) bool {
	first, _, _ := strings.Cut(line, " ")
	last := before[strings.LastIndexByte(before, ' ')+1:]
	return len(first) > 1 && first != strings.ToLower(first) && capital(strings.ToLower(first)) == first &&
		len(lang.Terms(last)) > 0 && !strings.ContainsAny(last[len(last)-1:], ".,:;/")
}

// docOf reads the comment above a declaration, or the docstring below it.
func docOf(lines []string, s lang.Symbol) string {
	if s.Start+1 < len(lines) && hasPrefix(strings.TrimSpace(lines[s.Start+1]), `"""`, "'''") {
		body, _ := commentAt(lines, s.Start+1)
		return describes(body)
	}
	above := s.Start
	for above > 0 && hasPrefix(lines[above-1], "@", "#[", "[") {
		above--
	}
	const longest = 60
	for i := max(0, above-longest); i < above; i++ {
		if body, end := commentAt(lines, i); end == above {
			return describes(body)
		}
	}
	return ""
}
