package diff

import (
	"bytes"
	"slices"
)

// maxImport is the most lines that one import statement is taken to have.
const maxImport = 200

// importStatement is the lines of an import, with a key that the order of its names does not change.
type importStatement struct {
	span
	key uint64
}

var importStarts = [][]byte{
	[]byte("import "), []byte("import{"), []byte("export {"), []byte("export type {"), []byte("from "), []byte("use "), []byte("pub use "),
}

// startsImport is asked of every line, so it rules most out by their first letter.
func startsImport(line []byte) bool {
	for len(line) > 0 && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	for _, start := range importStarts {
		if len(line) >= len(start) && line[0] == start[0] && line[1] == start[1] && bytes.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

var importWord = hashBytes([]byte("import"))

// imports lists the import statements that start between two lines.
func (t *Text) imports(from, to int) (found []importStatement) {
	for i := from; i < to; i++ {
		if !startsImport(t.code(i)) {
			continue
		}
		s, depth, open := importStatement{span: span{i, i}}, 0, 0
		var name, scope uint64
		for ; s.to < min(t.Len(), i+maxImport) && (s.to == i || open > 0); s.to++ {
			for _, tok := range t.lex(s.to).tokens {
				bracket := tok.is(opening|closing) && !tok.is(quoted|comment)
				if bracket && tok.char == '{' {
					scope = mix(scope, name) // A name that moves to another list has changed.
				}
				if bracket || tok.separator != 0 || tok.is(leading) || tok.hash == importWord {
					s.key, name = s.key+name, 0
				}
				switch {
				case bracket && tok.is(opening):
					open++
					if tok.char == '{' {
						depth++
					}
				case bracket:
					open--
					if tok.char == '}' {
						depth--
					}
				case tok.hash != importWord:
					name = mix(name+scope*uint64(depth), tok.hash)
				}
			}
		}
		s.key += name
		found, i = append(found, s), s.to-1
	}
	return found
}

// sortImports links the lines of an import whose names only changed their
// order. It runs last, since such links need not keep the order of the lines.
func (al *aligner) sortImports() {
	links := al.links
	if !al.new.dialect.IsInfix() {
		return
	}
	changed := func(link Link) bool { return link.Kind == New || link.Kind == Edited }
	first, last := slices.IndexFunc(links, changed), len(links)-1
	if first < 0 {
		return
	}
	for !changed(links[last]) {
		last--
	}
	var olds map[uint64]span
	for _, s := range al.new.imports(max(0, first-maxImport), last+1) {
		if !slices.ContainsFunc(links[s.from:s.to], changed) {
			continue
		}
		if olds == nil {
			olds = al.old.importsNotIn(al.new)
		}
		old, ok := olds[s.key]
		for j := s.from; ok && j < s.to; j++ {
			if link := links[j]; changed(link) {
				from := al.sharingWords(old, j)
				links[j] = Link{Moved, int32(from.from), int32(from.to)}
				if link.Kind == Edited && link.From == links[j].From && link.To == links[j].To {
					links[j].Kind = Reformatted
				}
			}
		}
	}
}

// importsNotIn gives by key the imports of t, unless other has more of them: that is a copy.
func (t *Text) importsNotIn(other *Text) map[uint64]span {
	spans, count := map[uint64]span{}, map[uint64]int{}
	for _, s := range t.imports(0, t.Len()) {
		spans[s.key] = s.span
		count[s.key]++
	}
	for _, s := range other.imports(0, other.Len()) {
		if count[s.key]--; count[s.key] < 0 {
			delete(spans, s.key)
		}
	}
	return spans
}

// sharingWords narrows some old lines to those that have a word of new line j.
func (al *aligner) sharingWords(old span, j int) (lines span) {
	words := map[uint64]bool{}
	for _, tok := range al.new.lex(j).tokens {
		words[tok.hash] = tok.is(word)
	}
	for i := old.from; i < old.to; i++ {
		if slices.ContainsFunc(al.old.lex(i).tokens, func(tok token) bool { return words[tok.hash] }) {
			lines.include(i)
		}
	}
	if lines.size() == 0 {
		return span{old.to - 1, old.to}
	}
	return lines
}
