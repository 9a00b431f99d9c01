package outline

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// version is one side of a change, with the places of its changed lines.
type version struct {
	lines   []string
	changed []int
}

func names(file string, old, fresh version) (n Names) {
	before, after := parts(file, old), parts(file, fresh)
	if lang.IsProse(file) && len(after) > 0 && strings.HasPrefix(fresh.lines[after[0].Start], "# ") {
		n.Heading = after[0].Name
	}
	added, removed, touched := map[string]int{}, map[string]int{}, map[string]int{}
	tally := func(v version, own, others []lang.Symbol, only map[string]int) {
		known := map[string]bool{n.Heading: true}
		for _, s := range others {
			known[s.Name] = true
		}
		for _, s := range own {
			from, _ := slices.BinarySearch(v.changed, s.Start)
			to, _ := slices.BinarySearch(v.changed, s.End)
			switch {
			case from == to || s.Name == n.Heading || s.Value && !lang.IsCompound(s.Name):
			case known[s.Name]:
				touched[s.Name] += to - from
			case s.Private || s.Value:
				only[s.Name] += (to - from + 2) / 3
			default:
				only[s.Name] += to - from
			}
		}
	}
	tally(fresh, after, before, added)
	tally(old, before, after, removed)
	n.Added, n.Removed, n.Touched = commonest(added, maxNames), commonest(removed, maxNames), commonest(touched, maxNames)
	if len(fresh.changed) == 1 && len(old.changed) == 1 && slices.Contains([]string{".json", ".toml"}, path.Ext(file)) {
		if words := strings.FieldsFunc(fresh.lines[fresh.changed[0]], func(r rune) bool { return strings.ContainsRune(" \t\r\"':=,", r) }); len(words) == 2 && words[0] == "version" {
			n.Version = words[1]
		}
	}
	return n
}

// parts are a file's symbols, or a document's sections.
func parts(file string, v version) (found []lang.Symbol) {
	if len(v.lines) == 1 && v.lines[0] == "" {
		return nil
	}
	if !lang.IsProse(file) {
		return lang.Symbols(file, strings.Join(v.lines, "\n"))
	}
	fenced := false
	for i, line := range v.lines {
		fenced = fenced != strings.HasPrefix(line, "```")
		if marks, heading, _ := strings.Cut(line, " "); !fenced && slices.Contains([]string{"#", "##", "###"}, marks) && strings.TrimSpace(heading) != "" {
			if len(found) > 0 {
				found[len(found)-1].End = i
			}
			found = append(found, lang.Symbol{Name: strings.TrimSpace(heading[:min(len(heading), maxLine)]), Start: i, End: len(v.lines), Private: marks == "###"})
		}
	}
	return found
}
