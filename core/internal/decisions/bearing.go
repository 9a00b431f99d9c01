package decisions

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// A share is what one tasklet wrote of a file. It tells which of the tasklet's sentences bear on the file as it is now.
type share struct {
	Author
	source string
	// symbols are those in which it has a line.
	symbols []lang.Symbol
	// kept and lost are the terms of its lines that remain, and of those that do not.
	kept, lost map[string]int
	// present has the file's identifiers.
	present map[string]bool
}

func identifierSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, name := range lang.Identifiers(text) {
		set[name] = true
	}
	return set
}

func newShare(author Author, source string, lines []string, symbols []lang.Symbol, present map[string]bool) *share {
	s := &share{Author: author, source: source, present: present}
	var own []string
	for _, r := range author.Ranges {
		own = append(own, lines[min(r.Start-1, len(lines)):min(r.End, len(lines))]...)
	}
	for _, symbol := range symbols {
		for _, r := range author.Ranges {
			if r.Start <= symbol.End && r.End > symbol.Start {
				s.symbols = append(s.symbols, symbol)
				break
			}
		}
	}
	remaining := map[string]bool{}
	for _, line := range lines {
		remaining[strings.TrimSpace(line)] = true
	}
	gone := slices.DeleteFunc(slices.Clone(author.Added), func(line string) bool { return remaining[line] })
	text := strings.Join(own, "\n")
	s.kept, s.lost = lang.Terms(text), lang.Terms(strings.Join(gone, "\n"))
	return s
}

// codeIn lists the identifiers that a sentence marks as code, or that can be nothing else.
func codeIn(sentence string) (names []string) {
	for _, file := range filesIn(sentence) {
		sentence = strings.ReplaceAll(sentence, file, "")
	}
	for i, piece := range strings.Split(sentence, "`") {
		for _, name := range lang.Identifiers(piece) {
			if i%2 == 1 || lang.IsCompound(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// chosen is a sentence without what it turns down.
func chosen(sentence string) string {
	for _, phrase := range []string{" instead of ", " rather than "} {
		sentence, _, _ = strings.Cut(sentence, phrase)
	}
	return sentence
}

func (s *share) isNamed(name string) bool { return strings.HasSuffix("/"+s.source, "/"+name) }

// covers counts a text's terms, and those of them that are in the tasklet's remaining lines.
func (s *share) covers(text string) (found, all int) {
	terms := lang.Terms(text)
	for term := range terms {
		found += min(1, s.kept[term])
	}
	return found, len(terms)
}

// bears reports whether a point is about the file: by the paths that it names, else by the
// symbols, else by the path that it stands under, and else by its words.
func (s *share) bears(p point) bool {
	code := codeIn(p.text)
	declares := slices.ContainsFunc(s.symbols, func(symbol lang.Symbol) bool { return slices.Contains(code, symbol.Name) })
	changed := func(text string) []string { // A file that the tasklet did not change is only talked about.
		return slices.DeleteFunc(filesIn(text), func(name string) bool {
			return !s.isNamed(name) && !slices.ContainsFunc(s.Files, func(file string) bool { return strings.HasSuffix("/"+file, "/"+name) })
		})
	}
	if files := changed(p.text); len(files) > 0 {
		return slices.ContainsFunc(files, s.isNamed)
	}
	if files := changed(p.under); len(files) > 0 && !declares {
		return slices.ContainsFunc(files, s.isNamed)
	}
	found, all := s.covers(p.text)
	_, test := lang.Tested(s.source)
	switch {
	case declares:
		return true
	case len(s.Files) <= 1:
		return len(filesIn(p.text)) == 0 || found > 0 && 2*found >= all
	case test || lang.IsProse(s.source) || slices.ContainsFunc(code, func(name string) bool { return s.Elsewhere[name] }):
		return false // Tests and documents repeat the words of the code that was decided on.
	}
	return found >= 2 && found > s.Rival(p.text) && (p.answered || 3*found >= all)
}

// outlived reports whether the lines of which a point speaks are gone.
func (s *share) outlived(p point) bool {
	text := chosen(p.text)
	kept, lost := 0, 0
	for term := range lang.Terms(text) {
		if s.kept[term] > 0 {
			kept++
		} else if s.lost[term] > 0 {
			lost++
		}
	}
	was := identifierSet(strings.Join(s.Added, "\n"))
	return lost > 0 && 3*lost >= kept || slices.ContainsFunc(codeIn(text), func(name string) bool { return was[name] && !s.present[name] })
}

// reverses reports whether a later sentence about the file takes a point back: it speaks of the same thing, and of a change to it.
func (s *share) reverses(later string, p point) bool {
	terms, name, common := lang.Terms(later), lang.Terms(path.Base(s.source)), 0
	for term := range lang.Terms(chosen(p.text)) {
		if name[term] == 0 {
			common += min(1, terms[term])
		}
	}
	return common >= 2 && (len(s.lost) > 0 && 2*common >= len(lang.Terms(chosen(p.text))) ||
		mentions(later, "instead", "rather than", "no longer", "revert", "reverted", "undo", "drop", "dropped", "remove", "removed", "replace", "replaced", "switch", "switched"))
}

// names reports whether a title tells of the tasklet's lines in this file, and is no stray prompt.
func (s *share) names(title string) bool {
	terms, name, found := lang.Terms(title), lang.Terms(path.Base(s.source)), 0
	for term := range terms {
		found += min(1, s.kept[term]+name[term])
	}
	// Many lines hold one or two words by chance.
	const manyTerms, fewestInMany = 100, 3
	if len(s.kept) > manyTerms && found < fewestInMany {
		return false
	}
	return found > 0 && 3*found >= 2*len(terms) && len(filesIn(title)) <= 1 && !strings.HasSuffix(title, "?") && !strings.HasSuffix(title, "…") && !s.outlived(point{text: title})
}
