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
		if help := helpOf(lines[main[0].Start:main[0].End]); help != "" {
			return help, false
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

// helpOf is the line of help in a Go function that declares a command.
func helpOf(body []string) string {
	for _, line := range body {
		if help, ok := strings.CutPrefix(oneLine(line), `Short: "`); ok && strings.HasSuffix(help, `",`) {
			return "Command: " + strings.TrimSuffix(help, `",`)
		}
	}
	return ""
}

// mainSymbols lists those of the most prominent kind that a file has: its namesake first,
// then those with a word of its name, and then the longest.
func mainSymbols(source string, symbols []lang.Symbol) []lang.Symbol {
	obscurity := func(s lang.Symbol) int {
		top := !s.Member || path.Ext(source) == ".go" // Go's methods stand apart from their types.
		return slices.Index([]bool{namesake(source, s) || top && !s.Value && !s.Private, !s.Value && !s.Private, !s.Value, true}, true)
	}
	words := lang.Terms(strings.TrimSuffix(path.Base(source), path.Ext(source)))
	echoes := map[string]int{}
	for _, s := range symbols {
		for term := range lang.Terms(s.Name) {
			echoes[s.Name] = max(echoes[s.Name], min(1, words[term]))
		}
	}
	main := slices.Clone(symbols)
	slices.SortStableFunc(main, func(a, b lang.Symbol) int {
		if x, y := namesake(source, a), namesake(source, b); x != y {
			return slices.Index([]bool{x, false, y}, true) - 1
		}
		return cmp.Or(obscurity(a)-obscurity(b), echoes[b.Name]-echoes[a.Name], (b.End-b.Start)-(a.End-a.Start))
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
