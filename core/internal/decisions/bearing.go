package decisions

import (
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/lang"
)

// A file is a source as it is now.
type file struct {
	source, text string
	lines        []string
	declared     []lang.Symbol
	identifiers  map[string]bool
	terms        map[string]int
}

func newFile(source, text string) *file {
	f := &file{source: source, text: text, declared: lang.Symbols(source, text), identifiers: map[string]bool{}, terms: termsOf(text)}
	f.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, name := range lang.Identifiers(text) {
		f.identifiers[name] = true
	}
	return f
}

// A share is what one tasklet wrote of a file. It tells which of the tasklet's sentences bear on the file as it is now.
type share struct {
	Author
	*file
	// symbols are those in which it has a line.
	symbols []lang.Symbol
	// kept and lost are the terms of its lines that remain, and of those that do not.
	kept, lost map[string]int
}

func newShare(author Author, f *file) *share {
	s := &share{Author: author, file: f}
	var own []string
	for _, r := range author.Ranges {
		own = append(own, f.lines[min(r.Start-1, len(f.lines)):min(r.End, len(f.lines))]...)
	}
	for i, symbol := range f.declared {
		// A class reaches to the end of its members. Go's methods stand apart from their types.
		for j := i + 1; !symbol.Member && path.Ext(f.source) != ".go" && j < len(f.declared) && f.declared[j].Member; j++ {
			symbol.End = f.declared[j].End
		}
		if slices.ContainsFunc(author.Ranges, func(r api.Range) bool { return r.Start <= symbol.End && r.End > symbol.Start }) {
			s.symbols = append(s.symbols, symbol)
		}
	}
	remaining := map[string]bool{}
	for _, line := range f.lines {
		remaining[strings.TrimSpace(line)] = true
	}
	gone := slices.DeleteFunc(slices.Clone(author.Added), func(line string) bool { return remaining[line] })
	s.kept, s.lost = termsOf(strings.Join(own, "\n")), termsOf(strings.Join(gone, "\n"))
	return s
}

// named lists the symbols that a text names, of those in which the tasklet has a line.
func (s *share) named(text string) []lang.Symbol {
	code, words := codeIn(text), lang.Identifiers(withoutFiles(text))
	return slices.DeleteFunc(slices.Clone(s.symbols), func(symbol lang.Symbol) bool {
		return !slices.Contains(code, symbol.Name) && (!lang.IsCompound(symbol.Name) || !slices.Contains(words, symbol.Name))
	})
}

func fits(name, file string) bool { return strings.HasSuffix("/"+file, "/"+name) }

// pointsAt tells where a text's file names point: at this file and no other that
// the tasklet changed, or only at others. A name that fits several does neither.
func (s *share) pointsAt(text string) (here, elsewhere bool) {
	mine, others := false, false
	for _, name := range filesIn(text) {
		mine = mine || fits(name, s.source)
		others = others || slices.ContainsFunc(s.Files, func(file string) bool { return file != s.source && fits(name, file) })
	}
	return mine && !others, others && !mine
}

// bears reports whether a point is about the file: by the paths that it names, else by the
// symbols, else by its words, of which fewer are needed under the file's path.
func (s *share) bears(p point) bool {
	claim, subject := p.claim(), p.subject()
	here, elsewhere := s.pointsAt(claim)
	under, underOther := s.pointsAt(p.under)
	found := shared(subject, s.kept)
	_, test := lang.Tested(s.source)
	switch {
	case lang.IsProse(s.source) && p.kind != summary:
		return here && p.kind == rule // A document holds its own reasons, and the talk around it is about its topic.
	case here || elsewhere:
		return here
	case underOther:
		return false
	case len(s.named(claim)) > 0:
		return true
	case len(s.Files) <= 1 && p.kind != reason:
		return len(filesIn(claim)) == 0 || found > 0
	case len(s.Files) <= 1 || under:
		return found > 0 && 3*found >= len(subject)
	case test || lang.IsProse(s.source) || slices.ContainsFunc(codeIn(claim), func(name string) bool { return s.Elsewhere[name] }):
		return false // Tests and documents repeat the words of the code that was decided on.
	}
	return found >= 2 && found > s.rival(subject) && 2*found >= len(subject)
}

// holds reports whether the file still has what a point speaks of: all that its claim quotes, and the words that its tasklet wrote.
func (s *share) holds(p point) bool {
	claim, kept, lost := p.claim(), 0, 0
	for term := range p.subject() {
		switch {
		case s.kept[term] > 0:
			kept++
		case s.lost[term] > 0 && s.terms[term] == 0:
			return false
		case s.lost[term] > 0:
			lost++
		}
	}
	if lost > 0 && 3*lost >= kept {
		return false
	}
	// What the file is told not to do is rightly missing from it.
	return forbids(claim) || !slices.ContainsFunc(codeIn(claim), func(name string) bool { return !s.identifiers[name] }) &&
		!slices.ContainsFunc(literalsIn(claim), func(literal string) bool { return !s.quotes(literal) })
}

func forbids(claim string) bool { return mentions(claim, "never", "not", "don't", "doesn't") }

// literalsIn lists a sentence's quoted strings and command-line flags.
func literalsIn(sentence string) (literals []string) {
	for i, piece := range strings.Split(sentence, `"`) {
		if i%2 == 1 {
			literals = append(literals, piece)
		}
	}
	for _, word := range strings.FieldsFunc(sentence, func(r rune) bool { return !inFlag(r) }) {
		if name, ok := strings.CutPrefix(word, "--"); ok {
			literals = append(literals, name)
		}
	}
	return literals
}

func inFlag(r rune) bool { return r == '-' || len(lang.Identifiers(string(r))) > 0 }

// quotes reports whether the file has a text, and not only as the start of a longer name.
func (f *file) quotes(literal string) bool {
	for _, after := range strings.Split(f.text, literal)[1:] {
		if after == "" || !inFlag(rune(after[0])) {
			return true
		}
	}
	return literal == ""
}

// A remark is a sentence of a tasklet that changed the file.
type remark struct {
	terms map[string]int
	// undoes is set if it speaks of taking something back.
	undoes bool
}

// remarks lists all that the tasklet asked and reported, whether fit to be quoted or not, except what is about other files.
func (s *share) remarks() (remarks []remark) {
	last := s.Prompts[len(s.Prompts)-1]
	texts := slices.Concat([]string{s.Title, s.Summary.Intent, conclusion(last.Reply)}, s.Summary.Decisions, s.Summary.Reasons)
	if len(last.Text) < longPrompt || isPlan(last.Text) {
		texts = append(texts, last.Text)
	}
	for _, text := range texts {
		for _, p := range statements(text) {
			if _, elsewhere := s.pointsAt(p.under); !elsewhere {
				remarks = append(remarks, remark{termsOf(p.text), mentions(p.text, "instead", "rather than", "no longer", "revert", "reverted", "undo",
					"drop", "dropped", "remove", "removed", "replace", "replaced", "switch", "switched")})
			}
		}
	}
	return remarks
}

// supersedes reports whether a later remark is on a point's subject. Words cannot tell
// whether it agrees, and a decision that is missing does less harm than one that is wrong.
func (s *share) supersedes(later remark, p point) bool {
	subject := p.subject()
	// A later change to the same function need not touch the decision.
	for _, symbol := range s.named(p.text) {
		for term := range termsOf(symbol.Name) {
			delete(subject, term)
		}
	}
	common := shared(subject, later.terms)
	switch {
	case p.kind == rule && forbids(p.text): // To do what was forbidden removes no line, so words are the only sign.
		return common > 0 && 3*common >= len(subject)
	case later.undoes:
		return common > 0 && 2*common >= len(subject)
	}
	return common >= 2 && 3*common >= 2*len(subject)
}

// names reports whether a title tells of the tasklet's lines in this file, and is no stray prompt.
func (s *share) names(title string) bool {
	terms := termsOf(withoutFiles(title))
	found := shared(terms, s.kept)
	if found == 0 {
		return false
	}
	for term := range termsOf(path.Base(s.source)) {
		if s.kept[term] == 0 {
			found += min(1, terms[term])
		}
	}
	// Many lines hold one or two words by chance.
	const manyTerms, fewestInMany = 100, 3
	if len(s.kept) > manyTerms && found < fewestInMany {
		return false
	}
	return 3*found >= 2*len(terms) && len(filesIn(title)) <= 1 && !strings.HasSuffix(title, "?") && !strings.HasSuffix(title, "…") && s.holds(point{text: title})
}

// introduction is what the reply says that a new file is for, as in "`cart.py`: holds the items".
func (s *share) introduction() string {
	if 2*s.Lines < len(s.lines) {
		return ""
	}
	for _, p := range statements(conclusion(s.Prompts[len(s.Prompts)-1].Reply)) {
		head := labelOf(p.text)
		rest := p.text[len(head):]
		if head == "" {
			head, rest = cutAt(p.text, ", which ")
			rest = strings.TrimPrefix(rest, ", which ")
		}
		rest = capital(strings.TrimPrefix(strings.TrimPrefix(rest, "New "), "new "))
		about := point{text: rest}
		first, _, _ := strings.Cut(rest, " ")
		reports := strings.HasSuffix(first, "ed") && first != "Shared"
		if here, _ := s.pointsAt(head); here && standsAlone(rest) && !reports && rest[0] != '`' &&
			2*shared(about.subject(), s.kept) >= len(about.subject()) && s.holds(about) {
			return rest
		}
	}
	return ""
}
