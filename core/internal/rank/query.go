// Package rank finds the conversations that answer a question, best first. It is pure, and keeps no index that forgetting would have to reach.
package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// Query is what someone searches for.
type Query struct {
	terms []term
	// phrase is the whole query, in lower case.
	phrase string
	// question says that it has words such as "why" and "the", which are not looked for.
	question bool
	stems    map[string]string
}

// A term is found wherever its text stands. An English word is also found in its other forms, which all start with root.
type term struct{ text, stem, root string }

// Parse reads a query. What is not a plain word, such as a path, an id or a key, is only found as it stands.
func Parse(text string) *Query {
	words := strings.Fields(strings.ToLower(text))
	q := &Query{phrase: strings.Join(words, " "), stems: map[string]string{}}
	var common []term
	for _, word := range words {
		if bare := strings.TrimRight(strings.TrimLeft(word, "\"'`“(¿"), "\"'`”),?？"); bare != "" {
			word = bare
		}
		t := term{text: word}
		if plain := strings.TrimSuffix(strings.TrimRight(word, ".!"), "'s"); plain != "" && strings.Trim(plain, "abcdefghijklmnopqrstuvwxyz") == "" {
			if english.IsStopWord(plain) {
				common = append(common, t)
				continue
			}
			t.text, t.stem = plain, english.Stem(plain, true)
			// A stem's last letter may be in none of the forms: "retri" stands for "retry".
			t.root = t.stem[:max(min(len(t.stem), 2), len(t.stem)-1)]
		}
		if !slices.Contains(q.terms, t) {
			q.terms = append(q.terms, t)
		}
	}
	if q.question = len(common) > 0; len(q.terms) == 0 {
		q.terms, q.question = common, false
	}
	return q
}

// find counts a term in a text of lower case, and gives the offset of its best place, or -1.
// Another form of the word counts for less, and a part of a longer word for little.
func (q *Query) find(t term, text string) (count float64, at int) {
	const otherForm, inside, plenty = 0.8, 0.15, 20
	at, best := -1, 0.0
	add := func(offset int, worth float64) {
		if count += worth; worth > best {
			at, best = offset, worth
		}
	}
	each(text, t.text, func(start int) bool {
		if end := start + len(t.text); startsWord(text, start) && wordEnd(text, end) == end {
			add(start, 1)
		} else if count < 1 {
			add(start, inside)
		}
		return count < plenty
	})
	each(text, t.root, func(start int) bool {
		if !startsWord(text, start) {
			return true
		}
		if word := text[start:wordEnd(text, start)]; word != t.text && q.stem(word) == t.stem {
			add(start, otherForm)
		}
		return count < plenty
	})
	return count, at
}

func (q *Query) stem(word string) string {
	const longest = 40
	if len(word) > longest {
		return word
	}
	if _, known := q.stems[word]; !known {
		q.stems[word] = english.Stem(word, true)
	}
	return q.stems[word]
}

// each visits the places of part in text, until visit returns false.
func each(text, part string, visit func(start int) bool) {
	for from := 0; part != ""; {
		i := strings.Index(text[from:], part)
		if i < 0 || !visit(from+i) {
			return
		}
		from += i + len(part)
	}
}

func startsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	return !unicode.IsLetter(before)
}

func wordEnd(text string, from int) int {
	if i := strings.IndexFunc(text[from:], func(r rune) bool { return !unicode.IsLetter(r) }); i >= 0 {
		return from + i
	}
	return len(text)
}
