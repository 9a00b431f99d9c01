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
		if mentions(own, "test", "tests") {
			return own, true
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
	// The comment of a symbol speaks for the file if that is the only one, has the file's name, or is most of it.
	if len(main) == 1 || namesake(source, main[0]) || 2*(main[0].End-main[0].Start) > len(lines) {
		if doc := docOf(lines, main[0]); doc != "" {
			return doc, true
		}
		if help := helpOf(main[0].Name, lines[main[0].Start:main[0].End]); help != "" {
			return help, true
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
	case suffix == ".yml" || suffix == ".yaml":
		if name := valueOf(lines, "name:"); name != "" && valueOf(lines, "description:") == "" && slices.Contains(lines, "jobs:") {
			return cmp.Or(header(lines, nil), "Workflow: "+name)
		}
		return cmp.Or(valueOf(lines, "description:"), header(lines, nil))
	case lang.IsProse(source) && !strings.HasPrefix(path.Base(source), "requirements"):
		return heading(lines)
	}
	return header(lines, symbols)
}

// heading is a document's description or title in its front matter, its first heading, or else its first sentence.
func heading(lines []string) string {
	if strings.TrimSpace(lines[0]) == "---" {
		end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimSpace(line) == "---" })
		if value := cmp.Or(valueOf(lines[:end], "description:"), valueOf(lines[:end], "title:")); value != "" {
			return value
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

// valueOf is the first sentence of a YAML key that is not nested.
func valueOf(lines []string, key string) string {
	for _, line := range lines {
		if value, ok := strings.CutPrefix(line, key); ok && len(strings.TrimSpace(value)) > len(">-") {
			return firstSentence(strings.Trim(value, " \r\"'"))
		}
	}
	return ""
}

// outline names the first rules of a style sheet, or the first sections of a file of settings.
func outline(source, text string) string {
	var found []lang.Symbol
	verb := "Configures "
	for line := range strings.Lines(text) {
		name := ""
		switch line = strings.TrimRight(line, " \r\n"); strings.ToLower(path.Ext(source)) {
		case ".css", ".scss", ".less":
			if verb = "Styles "; strings.HasSuffix(line, "{") && !hasPrefix(line, "@", ":", "*") {
				name, _ = cutAt(line, " ", ",", ":", "{")
			}
		case ".yml", ".yaml":
			if strings.HasSuffix(line, ":") && !hasPrefix(line, " ", "#", "-") {
				name = strings.TrimSuffix(line, ":")
			}
		case ".toml", ".ini", ".cfg":
			if strings.HasPrefix(line, "[") {
				name, _ = cutAt(strings.TrimLeft(line, "["), ".", "]")
			}
		}
		if name = strings.TrimSpace(name); name != "" {
			found = append(found, lang.Symbol{Name: name})
		}
	}
	if len(found) == 0 {
		return ""
	}
	return verb + listNames(found)
}

// helpOf is the line of help in the declaration of a command.
func helpOf(name string, body []string) string {
	if !strings.HasSuffix(name, "Cmd") && !strings.HasSuffix(name, "Command") {
		return ""
	}
	for _, line := range body {
		if key, help, _ := strings.Cut(oneLine(line), ": "); (key == "Short" || key == "description") && hasPrefix(help, `"`, "'") && strings.HasSuffix(help, help[:1]+",") {
			return "Command: " + strings.Trim(help, help[:1]+",")
		}
	}
	return ""
}

// mainSymbols lists those of the most prominent kind that a file has: its namesake first,
// then those with a word of its name, and then the longest.
func mainSymbols(source string, symbols []lang.Symbol) []lang.Symbol {
	obscurity := func(s lang.Symbol) int {
		top := !s.Member || path.Ext(source) == ".go" // Go's methods stand apart from their types.
		public, acts := top && !s.Private, !s.Value && !s.Shape
		return slices.Index([]bool{namesake(source, s) || public && acts, public && !s.Shape, public, top && !s.Value, !s.Value, true}, true)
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

// namesake knows Cart in cart.py, and newCartCmd and cartCommand too.
func namesake(source string, s lang.Symbol) bool {
	stem := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(strings.TrimSuffix(path.Base(source), path.Ext(source))))
	name := strings.ToLower(strings.ReplaceAll(s.Name, "_", ""))
	if s.Value {
		return !s.Private && name == stem+"command"
	}
	return !s.Member && (name == stem || name == "new"+stem+"cmd")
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
