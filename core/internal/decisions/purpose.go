package decisions

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// purpose says what a file is for. Stated is set if the file says so itself, by its words or by a test's name.
func purpose(source, text string, symbols []lang.Symbol, tested []string) (line string, stated bool) {
	lines := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	own := ownWords(source, text, lines, symbols)
	if subject, ok := lang.Tested(source); ok {
		if len(tested) > 0 {
			subject = path.Base(tested[0])
		}
		if own != "" {
			subject += ": " + own
		}
		return "Tests of " + subject, true
	}
	if own != "" {
		return own, true
	}
	main := mainSymbols(source, symbols)
	if len(main) == 0 {
		return "", false
	}
	// The comment of a symbol speaks for the file if that is the only one, or has the file's name.
	if len(main) == 1 || namesake(source, main[0]) {
		if doc := docOf(lines, main[0]); doc != "" {
			return doc, true
		}
	}
	return "Defines " + listNames(main), false
}

func ownWords(source, text string, lines []string, symbols []lang.Symbol) string {
	switch suffix := strings.ToLower(path.Ext(source)); {
	case strings.IndexByte(text, 0) >= 0:
		return ""
	case suffix == ".json":
		var manifest struct{ Description string }
		_ = json.Unmarshal([]byte(text), &manifest) // Most JSON has none.
		return firstSentence(manifest.Description)
	case suffix == ".ipynb":
		_, rest, _ := strings.Cut(text, `"cell_type": "markdown"`)
		_, rest, _ = strings.Cut(rest, `"source":`)
		var first string
		if json.NewDecoder(strings.NewReader(strings.TrimLeft(rest, " \r\n["))).Decode(&first) != nil {
			return ""
		}
		return heading(strings.Split(first, "\n"))
	case suffix == ".html" || suffix == ".htm":
		_, rest, _ := strings.Cut(text, "<title>")
		title, _, _ := strings.Cut(rest, "<")
		return cmp.Or(oneLine(title), header(lines, nil))
	case lang.IsProse(source) && !strings.HasPrefix(path.Base(source), "requirements"):
		return heading(lines)
	}
	return header(lines, symbols)
}

// heading is a document's description or title in its front matter, its first heading, or else its first sentence.
func heading(lines []string) string {
	if strings.TrimSpace(lines[0]) == "---" {
		end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimSpace(line) == "---" })
		for _, key := range []string{"description:", "title:"} {
			for _, line := range lines[:end] {
				if value, ok := strings.CutPrefix(line, key); ok && len(strings.TrimSpace(value)) > len(">-") {
					return firstSentence(strings.Trim(value, " \r\"'"))
				}
			}
		}
		lines = lines[end+1:]
	}
	const near = 30
	first := ""
	for _, line := range lines[:min(len(lines), near)] {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "```"):
			return first
		case strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "## ") && first == "" || strings.HasPrefix(line, "= "):
			return oneLine(strings.Trim(line, "#="))
		case first == "" && len(lang.Identifiers(line)) > 0 && !strings.ContainsAny(line[:1], "<[!.|"):
			first = firstSentence(line)
		}
	}
	return first
}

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
		if doc := describes(body); doc != "" && (!attached || len(symbols) == 1) {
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
		case len(lang.Identifiers(line)) == 0 || len(kept) == 0 && !strings.Contains(line, " ") && path.Ext(line) != "" && len(path.Ext(line)) > 1 ||
			hasPrefix(lower, "@", "spdx-", "go:", "+build", "-*-", "coding", "vim:", "eslint", "prettier-", "biome-", "nolint", "pylint:", "ruff:", "flake8:",
				"mypy:", "type:", "noqa", "shellcheck", "frozen_string", "typed:", "syntax=", "<reference", "yaml-language", "author", "created by", "usage:"):
			if len(kept) > 0 {
				return firstSentence(strings.Join(kept, " "))
			}
		default:
			kept = append(kept, line)
		}
	}
	return firstSentence(strings.Join(kept, " "))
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

// mainSymbols lists those of the most prominent kind that a file has: its namesake first, and then the longest.
func mainSymbols(source string, symbols []lang.Symbol) []lang.Symbol {
	obscurity := func(s lang.Symbol) int {
		return slices.Index([]bool{namesake(source, s) || !s.Member && !s.Value && !s.Private, !s.Value && !s.Private, !s.Value, true}, true)
	}
	main := slices.Clone(symbols)
	slices.SortStableFunc(main, func(a, b lang.Symbol) int {
		if x, y := namesake(source, a), namesake(source, b); x != y {
			return slices.Index([]bool{x, false, y}, true) - 1
		}
		return cmp.Or(obscurity(a)-obscurity(b), (b.End-b.Start)-(a.End-a.Start))
	})
	if i := slices.IndexFunc(main, func(s lang.Symbol) bool { return obscurity(s) > obscurity(main[0]) }); i >= 0 {
		main = main[:i]
	}
	return main
}

// namesake knows Cart in cart.py, and newCartCmd too.
func namesake(source string, s lang.Symbol) bool {
	stem := strings.NewReplacer("_", "", "-", "").Replace(strings.TrimSuffix(path.Base(source), path.Ext(source)))
	name := strings.ReplaceAll(s.Name, "_", "")
	return !s.Member && !s.Value && (strings.EqualFold(name, stem) || strings.EqualFold(name, "new"+stem+"Cmd"))
}

func listNames(symbols []lang.Symbol) string {
	const most = 3
	var names []string
	for _, s := range symbols {
		if !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	if len(names) > most {
		names = append(names[:most], "more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
